#include "simulator/lifecycle/skipper.h"

#include <algorithm>

#include "simulator/simulate.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Bounds;
using policy::Attr;
using policy::Hidden;

constexpr Seconds kLongestPauseInChecks = 512;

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

Skipper::Progress& Skipper::progress() {
    if (std::exchange(progressIsFor_, world_.statusChanges) != world_.statusChanges) {
        progress_.quietUntil.assign(world_.rules().size(), -1);
        progress_.window = kNever;
        progress_.blockedUntil = progress_.pause = 0;
    }
    return progress_;
}

Seconds Skipper::interval() const {
    const policy::Pool& pool = world_.pool();
    if (!job_.isActive() || job_.universe == Universe::Scheduler) return pool.scheddInterval;
    const bool polls = job_.timer(Timer::StartdPoll) != kNever;
    return std::max<Seconds>(polls ? std::min(pool.shadowInterval, pool.startdPollInterval) : pool.shadowInterval, 1);
}

bool Skipper::maySkip() const {
    if (world_.conditions->stepping != Stepping::Skipping) return false;
    if (!job_.isActive()) return true;
    if (world_.watcher != nullptr && !world_.watcher->skipsQuietChecks()) return false;
    if (!job_.isExecuting() || job_.attempt.stop) return false;
    if (job_.universe != Universe::Vanilla) return true;
    // A hazard of the machine's that an update began or ended is noted at the next poll.
    const bool missesHazard = job_.startd && job_.startd->hasUnseenUpdate() && !world_.conditions->outcomeOnly;
    return job_.attempt.updated && world_.program.usage().onlyGrows && !missesHazard;
}

void Skipper::skipQuietChecks() {
    if (!maySkip()) return;
    Progress& known = progress();
    if (job_.now < known.blockedUntil) return;
    const Seconds shortest = kChecksWorthSkipping * interval();
    const Seconds last = lastSkippableTime();
    while (last - job_.now >= shortest) {
        const Seconds length = std::min(known.window, last - job_.now);
        if (isQuietUntil(job_.now + length)) {
            skipTo(job_.now + length);
            known.window = 2 * length;
            known.pause = 0;
            continue;
        }
        const Seconds turn = turnsAfter_;
        if (turn < interval()) {
            // The next check will tell.
            known.window = std::max(length / 4, 2 * shortest);
            known.blockedUntil = job_.now + interval() + known.pause;
            known.pause = std::clamp(2 * known.pause, interval(), kLongestPauseInChecks * interval());
            return;
        }
        if (turn < length && isQuietUntil(job_.now + turn)) return skipTo(job_.now + turn);
        if (length / 4 >= shortest) {
            known.window = length / 4;
        } else {
            known.window = 2 * shortest;
            known.pause = std::clamp(2 * known.pause, shortest, kLongestPauseInChecks * interval());
            known.blockedUntil = job_.now + known.pause;
            return;
        }
    }
}

Seconds Skipper::lastSkippableTime() const {
    Seconds next = world_.conditions->until ? *world_.conditions->until + 1 : kNever;
    for (const Timer landmark : {Timer::Match, Timer::ResourceLimit, Timer::DurationCheck, Timer::TraceEvent,
                                 Timer::ProgramEnd, Timer::Horizon})
        next = std::min(next, job_.timer(landmark));
    return next - 1;
}

bool Skipper::isQuietUntil(Seconds time, const TrueUsage* most) {
    isAssumed_.reset();
    turnsAfter_ = kNever;
    return rulesAreQuietUntil(time, most) && (job_.timer(Timer::StartdPoll) > time || startdIsQuietUntil(time, most));
}

bool Skipper::rulesAreQuietUntil(Seconds time, const TrueUsage* most) {
    const policy::Check now = world_.check();
    const policy::Rules& rules = world_.rules();
    std::vector<Seconds>& quietUntil = progress().quietUntil;
    bool quiet = true;
    std::optional<policy::Role> masked;
    for (std::size_t i = 0; i < rules.size(); ++i) {
        const policy::Rule& rule = *rules[i];
        if (quietUntil[i] >= time || rule.role == masked || !applies(rule, now)) continue;
        if (!assumeUntil(time, most)) return false;
        const evaluator::AbstractOutcome outcome = boundsOf(rule, now);
        if (!mayAct(rule, outcome.bounds, now, window_.now.high) &&
            (world_.conditions->outcomeOnly || isSteady(outcome))) {
            const Hidden hidden =
                isNeverNumber(outcome.bounds) ? hiddenByNonNumber(rule, world_.policy.release()) : Hidden::None;
            if (hidden == Hidden::All) break;
            if (hidden == Hidden::SameRole) masked = rule.role;
            // One that hides others must be met again, to hide them again.
            if (hidden == Hidden::None) quietUntil[i] = time;
        } else {
            turnsAfter_ = std::min(turnsAfter_, outcome.turnsAfter.value_or(kNever));
            quiet = false;  // The other rules are still tried, so that a shorter window need not try them again.
        }
    }
    return quiet;
}

/// Over `window_`.
evaluator::AbstractOutcome Skipper::boundsOf(const policy::Rule& rule, const policy::Check& now) {
    journal_.spend(kChecksWorthSkipping * rule.size);
    if (!job_.isActive() && window_.assumed.empty()) {
        // The queue's ad stands still, so a rule that does not get as far as the clock stays as it is.
        const evaluator::Outcome still = rule.condition->run(now.ad, now.context);
        if (!still.readClock) return {Bounds::of(still.value), still.metNaN, still.metNaN};
    }
    return evaluator::boundRoughly(*rule.condition, window_, world_.policy.release());
}

bool Skipper::readsUsage() const {
    const auto isRead = [&](Attr attr) { return world_.reads(slotOf(attr)); };
    const auto isReadSeries = [&](const readers::Series* series) {
        const std::optional<evaluator::Slot> slot = job_.shadow.ad().findSlot(series->attribute);
        return slot && world_.reads(*slot);
    };
    return job_.startd || std::ranges::any_of(policy::kReportedAttributes, isRead) ||
           std::ranges::any_of(world_.program.usage().others, isReadSeries);
}

/// Fills `window_` with all that the job's ad can be between now and `time`. False if that cannot be done.
bool Skipper::assumeUntil(Seconds time, const TrueUsage* most) {
    if (isAssumed_) return *isAssumed_;
    const policy::Check now = world_.check();
    window_.ad = &now.ad;
    window_.maps = now.context.maps;
    window_.now = {job_.date(), job_.date() + time - job_.now};
    window_.assumed.clear();
    if (job_.isActive() && job_.universe != Universe::Scheduler && world_.readsAny({Attr::RemoteWallClockTime})) {
        const double live = job_.shadow.number(Attr::RemoteWallClockTime);
        const double least = job_.universe == Universe::Local ? job_.queue.number(Attr::RemoteWallClockTime) : live;
        window_.assumed.emplace_back(slotOf(Attr::RemoteWallClockTime),
                                     Bounds::ofReals(least, live + static_cast<double>(time - job_.now)));
    }
    isAssumed_ =
        (job_.timer(Timer::StarterUpdate) > time && most == nullptr) || !readsUsage() || assumeUsageUntil(time, most);
    loops_.widen(window_);
    return *isAssumed_;
}

/// Bounds what the starter can report between now and `time`. False if that cannot be done from the two ends.
bool Skipper::assumeUsageUntil(Seconds time, const TrueUsage* most) {
    const evaluator::Ad& shadow = job_.shadow.ad();
    const TrueUsage& usage = world_.program.usage();
    const auto assume = [&](evaluator::Slot slot, const Bounds& later) {
        Bounds& bounds = window_.assumed.emplace_back(slot, later).second;
        bounds.notZero = false;  // Later samples may avoid zero although the present value is zero.
        bounds.include(shadow.at(slot).value);
    };
    const Seconds lastUpdate =
        (most != nullptr ? time : lastTick(job_.timer(Timer::StarterUpdate), world_.pool().updateInterval, time)) -
        *job_.attempt.executeStart;
    const Seconds oldestSample = std::max<Seconds>(job_.runTime() - world_.conditions->sampleAge, 0);
    const Starter& starter = *job_.starter;
    Starter later = starter;
    later.reportOnly(world_.slotsRead());
    lookAhead_.resetUsage(shadow, world_.slotsRead());
    later.report(Update::Periodic, lastUpdate, most != nullptr ? *most : usage, lookAhead_);
    for (const evaluator::Slot slot : lookAhead_.changes()) {
        if (!world_.reads(slot)) continue;
        const auto attr = static_cast<Attr>(slot);
        const evaluator::Ad::Attribute& first = shadow.at(slot);
        const evaluator::Ad::Attribute& last = lookAhead_.ad().at(slot);
        const auto series = std::ranges::find_if(
            usage.others, [&](const readers::Series* s) { return base::sameName(s->attribute, shadow.name(slot)); });
        if (first.expression || last.expression) return false;
        if (series != usage.others.end()) {
            journal_.spend((*series)->samples.size() / kChecksWorthSkipping);
            assume(slot, boundsOfSamples(**series, oldestSample, lastUpdate));
        } else if (attr == Attr::CpusUsage) {
            const evaluator::Range<double> cores = usage.coresBetween(oldestSample, lastUpdate);
            assume(slot, join(Bounds::ofReals(cores.low, cores.high), Bounds::of(last.value)));
        } else if (first.present && (attr != Attr::DiskUsage || starter.hasMeasured(attr))) {
            assume(slot, Bounds::of(last.value));
        } else {
            return false;
        }
    }
    // The startd sees this attempt's memory alone, which may grow below the peak that the shadow keeps.
    if (job_.startd && later.memoryOfAttempt() != starter.memoryOfAttempt() &&
        lookAhead_.integer(Attr::ResidentSetSize) == job_.shadow.integer(Attr::ResidentSetSize))
        assume(slotOf(Attr::ResidentSetSize), Bounds::of(lookAhead_.value(Attr::ResidentSetSize)));
    // An old peak of disk use may be replaced in between by a figure that later grows back to it.
    return !world_.reads(slotOf(Attr::DiskUsage)) ||
           later.hasMeasured(Attr::DiskUsage) == starter.hasMeasured(Attr::DiskUsage);
}

bool Skipper::startdIsQuietUntil(Seconds time, const TrueUsage* most) {
    constexpr std::size_t kWorkOfBoundingAMachine = 400;
    journal_.spend(kWorkOfBoundingAMachine);
    if (!assumeUntil(time, most)) return false;
    // From the last poll on, whose hazards are those on record.
    const Seconds sincePoll = world_.pool().startdPollInterval;
    evaluator::Range<double> cores{0, 0};
    if (job_.status == htcondor::JobStatus::Running && !job_.starter->isDocker() && job_.startd->readsLoad()) {
        if (most != nullptr) return false;
        cores = world_.program.usage().coresBetween(job_.runTime() - sincePoll, time - *job_.attempt.executeStart);
    }
    evaluator::AbstractAd since = window_;
    since.now.low -= sincePoll;
    return slotBounds_.isQuiet(*job_.startd, std::move(since), cores, !world_.conditions->outcomeOnly);
}

void Skipper::skipTo(Seconds time) {
    if (job_.timer(Timer::QueueWrite) <= time) {
        skipUpdatesTo(lastTick(job_.timer(Timer::QueueWrite), world_.pool().queueUpdateInterval, time));
        job_.timer(Timer::QueueWrite) = kNever;
        shadow_.writeToQueue();
    }
    skipUpdatesTo(time);
    skipTicks(Timer::StartdPoll, world_.pool().startdPollInterval, time);
    if (job_.timer(Timer::ScheddPass) != kNever) schedd_.skipPassesTo(time);
}

void Skipper::skipUpdatesTo(Seconds time) {
    const policy::Pool& pool = world_.pool();
    if (job_.timer(Timer::StarterUpdate) <= time) {
        job_.setNow(lastTick(job_.timer(Timer::StarterUpdate), pool.updateInterval, time));
        shadow_.starterUpdate();
        if (world_.has(htcondor::Behaviour::UpdateRestartsTimer))
            job_.startTimer(Timer::ShadowCheck, pool.shadowInterval);
    }
    skipTicks(Timer::ShadowCheck, pool.shadowInterval, time);
    job_.setNow(time);
}

void Skipper::skipTicks(Timer timer, Seconds interval, Seconds time) {
    Seconds& due = job_.timer(timer);
    if (due <= time) due = lastTick(due, interval, time) + interval;
}

}  // namespace holdcheck::simulator
