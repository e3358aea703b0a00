// Jumps over checks at which bounds prove that no rule can act, or enter or leave a hazard.
#include <algorithm>

#include "simulator/lifecycle/lifecycle.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Bounds;
using policy::Attr;
using policy::Hidden;
using policy::slotOf;

/// Bounding a rule costs about as much as this many evaluations, so shorter stretches are stepped through.
constexpr Seconds kChecksWorthSkipping = 8;
constexpr Seconds kLongestPauseInChecks = 512;

bool isNeverNumber(const Bounds& bounds) {
    return !bounds.isFalse && !bounds.isTrue && !bounds.nan && !bounds.integers && !bounds.reals;
}

/// Whether the rule is a hazard of one kind throughout, or never.
bool isSteady(const evaluator::AbstractOutcome& outcome) {
    const Bounds& bounds = outcome.bounds;
    if (!bounds.mayBeNonNumber()) return !outcome.mayMeetNaN || outcome.mustMeetNaN;
    return bounds.only().has_value() || (bounds.other && isNeverNumber(bounds) && !bounds.undefined && !bounds.error);
}

/// The last tick, at or before `time`, of a timer that is next due at `due`.
Seconds lastTick(Seconds due, Seconds interval, Seconds time) {
    return interval > 0 ? due + (time - due) / interval * interval : due;
}

Bounds boundsOfSamples(const readers::Series& series, Seconds from, Seconds to) {
    Bounds bounds;
    const readers::Sample* last = sampleAt(series, to);
    const readers::Sample* first = sampleAt(series, from);
    if (last == nullptr) return bounds;
    for (const readers::Sample* sample = first != nullptr ? first : series.samples.data(); sample <= last; ++sample)
        bounds = join(bounds, Bounds::of(sample->value));
    return bounds;
}

}  // namespace

/// Call straight after a check at which nothing fired.
void Lifecycle::skipQuietChecks() {
    if (conditions_->stepping != Stepping::Skipping || now_ < skip_.blockedUntil) return;
    if (inShadow()) {
        const bool isWatched = watcher_ != nullptr && !watcher_->skipsQuietChecks();
        if (isWatched || !isExecuting() || !attempt_.updated || !usage_.onlyGrows || startd_) return;
    }
    const Seconds interval = inShadow() ? policy_.pool().shadowInterval : policy_.pool().scheddInterval;
    const Seconds shortest = kChecksWorthSkipping * interval;
    const Seconds last = lastSkippableTime();
    skip_.quietUntil.resize(rules().size(), -1);
    while (last - now_ >= shortest) {
        const Seconds length = std::min(skip_.window, last - now_);
        if (isQuietUntil(now_ + length)) {
            skipTo(now_ + length);
            skip_.window = 2 * length;
            skip_.pause = 0;
        } else if (length / 4 >= shortest) {
            skip_.window = length / 4;
        } else {
            skip_.window = 2 * shortest;
            skip_.pause = std::clamp(2 * skip_.pause, shortest, kLongestPauseInChecks * interval);
            skip_.blockedUntil = now_ + skip_.pause;
            return;
        }
    }
}

/// Whether nothing but the starter's regular updates lets usage decide anything in this attempt.
bool Lifecycle::canBoundUsage() const {
    const auto isSuspension = [](const readers::TraceEvent& event) {
        return event.kind == readers::TraceEvent::Kind::Suspend;
    };
    const auto isRead = [&](const readers::Series* series) {
        return policy_.reads(shadow_.ad().findSlot(series->attribute).value());
    };
    const Seconds end = *attempt_.executeStart + attempt_.plan->duration;
    const bool endsEarly =
        conditions_->until.value_or(kNever) < end || timers_[static_cast<std::size_t>(Timer::DurationCheck)] < end ||
        (!attempt_.plan->events.empty() && attempt_.plan->events.front().time < attempt_.plan->duration);
    const bool mayPassLimit = limitsMemory() && mostUsage_.memory.firstTimeAbove(attempt_.slot.memory() * 1024);
    return !endsEarly && !mayPassLimit && !startd_ && usage_.onlyGrows && mostUsage_.onlyGrows &&
           policy_.pool().shadowInterval > 0 && !policy_.reads(slotOf(Attr::CpusUsage)) &&
           std::ranges::none_of(attempt_.plan->events, isSuspension) && std::ranges::none_of(usage_.others, isRead);
}

/// Call straight after the first update, instead of its check. Goes to the last second of the attempt.
void Lifecycle::skipForAnyUsage() {
    const Seconds last = *attempt_.executeStart + attempt_.plan->duration;
    if (policy_.release().has(htcondor::Behaviour::UpdateRestartsTimer))
        startTimer(Timer::ShadowCheck, policy_.pool().shadowInterval);
    skip_.quietUntil.resize(rules().size(), -1);
    for (Seconds length = kNever;;) {
        length = std::min(length, last - now_);
        if (isQuietUntil(now_ + length)) {
            skipTo(now_ + length);
            if (now_ == last) return;
            length *= 4;
        } else if (length /= 4; length < kChecksWorthSkipping * policy_.pool().shadowInterval) {
            proof_.attemptStart = attempt_.executeStart;
            proof_.quietUntil = skip_.quietUntil;
            proof_.reached = now_;
            return giveUpOnUsage();
        }
    }
}

void Lifecycle::giveUpOnUsage() {
    run_.dependsOnUsage = true;
    finish(Ending::Unknown);
}

void Lifecycle::resumeProof() {
    const policy::Pool& pool = policy_.pool();
    skip_.quietUntil = proof_.quietUntil;
    skip_.window = std::max(proof_.reached - now_ - pool.firstUpdate, kChecksWorthSkipping * pool.shadowInterval);
}

Seconds Lifecycle::lastSkippableTime() {
    Seconds next = conditions_->until ? *conditions_->until + 1 : kNever;
    for (const Timer landmark :
         {Timer::Match, Timer::MemoryLimit, Timer::DurationCheck, Timer::TraceEvent, Timer::ProgramEnd, Timer::Horizon})
        next = std::min(next, timer(landmark));
    return next - 1;
}

bool Lifecycle::isQuietUntil(Seconds time) {
    const policy::Check now = check();
    window_.ad = &now.ad;
    window_.now = {date(), submitDate_ + time};
    window_.assumed.clear();
    bool assumed = !inShadow();
    bool quiet = true;
    std::optional<policy::Role> masked;
    for (std::size_t i = 0; i < rules().size(); ++i) {
        const policy::Rule& rule = *rules()[i];
        if (skip_.quietUntil[i] >= time || rule.role == masked || !policy::applies(rule, now)) continue;
        if (!assumed && !assumeUsageUntil(time)) return false;
        assumed = true;
        const evaluator::AbstractOutcome outcome = boundsOf(rule, now);
        if (!policy::mayAct(rule, outcome.bounds, now, window_.now.high) &&
            (conditions_->outcomeOnly || isSteady(outcome))) {
            const Hidden hidden =
                isNeverNumber(outcome.bounds) ? policy::hiddenByNonNumber(rule, policy_.release()) : Hidden::None;
            if (hidden == Hidden::All) break;
            if (hidden == Hidden::SameRole) masked = rule.role;
            // One that hides others must be met again, to hide them again.
            if (hidden == Hidden::None) skip_.quietUntil[i] = time;
        } else {
            quiet = false;  // The other rules are still tried, so that a shorter window need not try them again.
        }
    }
    return quiet;
}

/// Over `window_`.
evaluator::AbstractOutcome Lifecycle::boundsOf(const policy::Rule& rule, const policy::Check& now) {
    spend(kChecksWorthSkipping * rule.size);
    if (!inShadow()) {
        // The queue's ad stands still, so a rule that does not get as far as the clock stays as it is.
        const evaluator::Outcome still = rule.condition->run(now.ad, context_);
        if (!still.readClock) return {Bounds::of(still.value), still.metNaN, still.metNaN};
    }
    return evaluator::boundRoughly(*rule.condition, window_, policy_.release());
}

/// Bounds what the starter can report between now and `time`. False if that cannot be done from the two ends.
bool Lifecycle::assumeUsageUntil(Seconds time) {
    const auto assume = [&](evaluator::Slot slot, const Bounds& later) {
        Bounds& bounds = window_.assumed.emplace_back(slot, later).second;
        bounds.notZero = false;  // Later samples may avoid zero although the present value is zero.
        bounds.include(shadow_.ad().at(slot).value);
    };
    if (policy_.reads(slotOf(Attr::RemoteWallClockTime))) {
        const double last = shadow_.number(Attr::RemoteWallClockTime) + static_cast<double>(time - now_);
        assume(slotOf(Attr::RemoteWallClockTime), Bounds::ofReals(last, last));
    }
    const bool anyUsage = conditions_->mostUsage != nullptr;
    if (timer(Timer::StarterUpdate) > time && !anyUsage) return true;

    const Seconds lastUpdate =
        (anyUsage ? time : lastTick(timer(Timer::StarterUpdate), policy_.pool().updateInterval, time)) -
        *attempt_.executeStart;
    const Seconds oldestSample = std::max<Seconds>(runTime() - conditions_->sampleAge, 0);
    Starter later = *starter_;
    later.reportOnlyWhatIsRead();
    if (anyUsage) later.measure(mostUsage_);
    lookAhead_.resetUsage(shadow_.ad());
    later.report(Update::Periodic, lastUpdate, lookAhead_);
    for (const evaluator::Slot slot : lookAhead_.changes()) {
        if (!policy_.reads(slot)) continue;
        const auto attr = static_cast<Attr>(slot);
        const evaluator::Ad::Attribute& first = shadow_.ad().at(slot);
        const evaluator::Ad::Attribute& last = lookAhead_.ad().at(slot);
        const auto series = std::ranges::find_if(usage_.others, [&](const readers::Series* s) {
            return base::sameName(s->attribute, shadow_.ad().name(slot));
        });
        if (first.expression || last.expression) return false;
        if (series != usage_.others.end()) {
            spend((*series)->samples.size() / kChecksWorthSkipping);
            assume(slot, boundsOfSamples(**series, oldestSample, lastUpdate));
        } else if (attr == Attr::CpusUsage) {
            const evaluator::Range<double> cores = usage_.coresBetween(oldestSample, lastUpdate);
            assume(slot, join(Bounds::ofReals(cores.low, cores.high), Bounds::of(last.value)));
        } else if (first.present && (attr != Attr::DiskUsage || starter_->hasMeasured(attr))) {
            assume(slot, Bounds::of(last.value));
        } else {
            return false;
        }
    }
    // An old peak of disk use may be replaced in between by a figure that later grows back to it.
    return !policy_.reads(slotOf(Attr::DiskUsage)) ||
           later.hasMeasured(Attr::DiskUsage) == starter_->hasMeasured(Attr::DiskUsage);
}

void Lifecycle::skipTo(Seconds time) {
    if (!inShadow()) {
        lastPass_ = time;
        setNow(time);
        timer(Timer::ScheddPass) = nextPass();
        return;
    }
    if (timer(Timer::QueueWrite) <= time) {
        skipUpdatesTo(lastTick(timer(Timer::QueueWrite), policy_.pool().queueUpdateInterval, time));
        timer(Timer::QueueWrite) = kNever;
        refreshQueue();
    }
    skipUpdatesTo(time);
}

void Lifecycle::skipUpdatesTo(Seconds time) {
    const policy::Pool& pool = policy_.pool();
    if (timer(Timer::StarterUpdate) <= time) {
        setNow(lastTick(timer(Timer::StarterUpdate), pool.updateInterval, time));
        startTimer(Timer::StarterUpdate, pool.updateInterval);
        report(Update::Periodic);
        if (policy_.release().has(htcondor::Behaviour::UpdateRestartsTimer))
            startTimer(Timer::ShadowCheck, pool.shadowInterval);
    }
    if (timer(Timer::ShadowCheck) <= time)
        timer(Timer::ShadowCheck) =
            lastTick(timer(Timer::ShadowCheck), pool.shadowInterval, time) + pool.shadowInterval;
    setNow(time);
}

}  // namespace holdcheck::simulator
