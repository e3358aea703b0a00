#include "simulator/lifecycle/usage_proof.h"

#include <algorithm>

namespace holdcheck::simulator {

void UsageProof::begin() {
    if (!world_.conditions->withinLastBounds) attemptStart_.reset();
}

void UsageProof::executed() {
    if (isWanted()) {
        most_.load(world_.conditions->mostUsage->at(job_.attempt.plan));
        if (!canBoundUsage()) giveUp();
    } else if (world_.conditions->withinLastBounds && attemptStart_ == job_.now) {
        Skipper::Progress& progress = skipper_.progress();
        progress.quietUntil = quietUntil_;
        progress.window =
            std::max(reached_ - job_.now - world_.pool().firstUpdate, kChecksWorthSkipping * skipper_.interval());
    }
}

/// Whether nothing but the starter's regular updates lets usage decide anything in this attempt.
bool UsageProof::canBoundUsage() const {
    const readers::Attempt& plan = world_.program.plan();
    const TrueUsage& least = world_.program.usage();
    const auto isRead = [&](const readers::Series* series) {
        const std::optional<evaluator::Slot> slot = job_.shadow.ad().findSlot(series->attribute);
        return slot && world_.reads(*slot);
    };
    const auto comesEarly = [&](const readers::TraceEvent& event) {
        return event.time < plan.duration || event.kind == readers::TraceEvent::Kind::Suspend;
    };
    const Seconds end = job_.now + plan.duration;
    const bool endsEarly = world_.conditions->until.value_or(kNever) < end || job_.timer(Timer::DurationCheck) < end ||
                           std::ranges::any_of(plan.events, comesEarly) || job_.attempt.resumesFrom > 0;
    const bool readsLoad = world_.reads(slotOf(policy::Attr::CpusUsage)) || (job_.startd && job_.startd->readsLoad());
    return world_.trace->sparse && !endsEarly && !readsLoad && !job_.attempt.limits.firstTimePassed(most_) &&
           least.onlyGrows && most_.onlyGrows && world_.pool().shadowInterval > 0 &&
           std::ranges::none_of(least.others, isRead);
}

bool UsageProof::prove() {
    if (job_.attempt.stop) {
        giveUp();
        return false;
    }
    const Seconds first = job_.now;
    const Seconds last = *job_.attempt.executeStart + world_.program.plan().duration;
    const Seconds shortest = kChecksWorthSkipping * world_.pool().shadowInterval;
    if (world_.has(htcondor::Behaviour::UpdateRestartsTimer))
        job_.startTimer(Timer::ShadowCheck, world_.pool().shadowInterval);
    for (Seconds length = firstTurn_;;) {
        length = std::min(length, last - job_.now);
        if (skipper_.isQuietUntil(job_.now + length, &most_)) {
            skipper_.skipTo(job_.now + length);
            if (job_.now == last) return true;
            length *= 2;
        } else if (const Seconds turn = skipper_.turnsAfter(); turn >= shortest && turn < length) {
            length = turn;
            if (job_.now == first) firstTurn_ = turn;
        } else if (length /= 4; length < shortest) {
            attemptStart_ = job_.attempt.executeStart;
            quietUntil_ = skipper_.progress().quietUntil;
            reached_ = job_.now;
            giveUp();
            return job_.now > first;
        }
    }
}

}  // namespace holdcheck::simulator
