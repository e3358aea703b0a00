// What the schedd does with a job that is idle, held or kept after completion.
#include <algorithm>

#include "simulator/lifecycle/lifecycle.h"

namespace holdcheck::simulator {

using htcondor::JobStatus;
using policy::Attr;

void Lifecycle::enter(JobStatus status) {
    status_ = status;
    statusSince_ = now_;
    skip_ = {};
    // What a person does to a job does not depend on its status.
    const Seconds traceEvent = timer(Timer::TraceEvent);
    timers_.fill(kNever);
    if (status != JobStatus::Running) timer(Timer::TraceEvent) = traceEvent;
    if (!inShadow()) {
        timer(Timer::ScheddPass) = nextPass();
        const Seconds lastAct =
            traceEvent == kNever ? now_ : *attempt_.executeStart + attempt_.plan->events.back().time;
        if (!conditions_->until) timer(Timer::Horizon) = std::max(now_, lastAct) + conditions_->horizon;
    }
    if (conditions_->outcomeOnly) return;
    const policy::Check next{queue_.ad(), context_, policy_.pool(), status};
    hazards_.close(now_, [&](const policy::RulePtr& rule) {
        return !policy::applies(*rule, next) || std::ranges::count(rules(), rule) == 0;
    });
}

void Lifecycle::becomeIdle(Seconds coolDown) {
    enter(JobStatus::Idle);
    const Seconds wait = trace_->attempts.empty() ? kNever : timeToMatch(nextPlan());
    ++timesIdle_;
    if (wait != kNever) {
        timer(Timer::Match) = now_ + std::max(wait, coolDown);
        timer(Timer::Horizon) = kNever;
    }
    watchForLoop();
}

void Lifecycle::watchForLoop() {
    // The first few turns are shown in full, and cost nothing.
    constexpr int kRestartsBeforeLooking = 3;
    if (timesIdle_ <= kRestartsBeforeLooking) return;
    if (!run_.loopIsProved && timesIdle_ >= std::ssize(conditions_->startDelays) &&
        timer(Timer::TraceEvent) == kNever) {
        constexpr std::size_t kWorkOfComparingANode = 20;
        for (const policy::RulePtr& rule : rules()) spend(kWorkOfComparingANode * rule->size);
        const Seconds phase = timer(Timer::ScheddPass) == kNever ? 0 : timer(Timer::ScheddPass) - now_;
        const std::size_t placeInTrace = std::min<std::size_t>(executions_, trace_->attempts.size());
        run_.loopIsProved = loops_.repeats(policy_, queue_.ad(), date(), phase, placeInTrace);
    }
    run_.loops = run_.loopIsProved || timesIdle_ > conditions_->mostRestarts;
    if (run_.loops && !conditions_->until) finish(Ending::Loop);
}

Seconds Lifecycle::timeToMatch(const readers::Attempt& plan) const {
    const std::vector<Seconds>& delays = conditions_->startDelays;
    if (delays.empty() && plan.wait && plan.inputTransfer > 0) return *plan.wait;
    const Seconds delay = delays.empty() ? plan.wait.value_or(kDefaultStartDelay)
                                         : delays[std::min<std::size_t>(timesIdle_, delays.size() - 1)];
    return delay == kNever ? kNever : std::max<Seconds>(delay - 1, 0);
}

Seconds Lifecycle::nextPass() const {
    const Seconds interval = policy_.pool().scheddInterval;
    if (interval == 0) return kNever;
    const Seconds phase = conditions_->scheddPhase.value_or(interval / 2);
    const Seconds earliest = std::max(now_, lastPass_ + 1);
    return earliest <= phase ? phase : phase + (earliest - phase + interval - 1) / interval * interval;
}

void Lifecycle::scheddPass() {
    lastPass_ = now_;
    timer(Timer::ScheddPass) = nextPass();
    const policy::Check pass = check();
    const std::optional<policy::Firing> firing = evaluate(pass);
    if (!firing) return skipQuietChecks();
    switch (firing->rule->role) {
    case policy::Role::Hold: return holdInQueue(eventFor(Event::Kind::Hold, *firing, pass));
    case policy::Role::Release: return release(eventFor(Event::Kind::Release, *firing, pass));
    case policy::Role::LeaveInQueue: return finish(Ending::Completed);
    default: return remove(eventFor(Event::Kind::Remove, *firing, pass));
    }
}

void Lifecycle::holdInQueue(Event event) {
    queue_.move(Attr::ReleaseReason, Attr::LastReleaseReason);
    hold(std::move(event), 1);
}

void Lifecycle::hold(Event event, int writes) {
    transition::recordHold(queue_, event.reason, writes);
    transition::setStatus(queue_, JobStatus::Held, date());
    record(std::move(event));
    enter(JobStatus::Held);
}

void Lifecycle::release(Event event) {
    transition::clearHold(queue_);
    queue_.set(Attr::ReleaseReason, evaluator::Value::ofString(event.reason.text));
    transition::setStatus(queue_, JobStatus::Idle, date());
    record(std::move(event));
    becomeIdle();
}

void Lifecycle::remove(Event event) {
    transition::clearHold(queue_);
    queue_.set(Attr::RemoveReason, evaluator::Value::ofString(event.reason.text));
    const bool keepsDate = event.rule && !event.runTime && !event.beforeExecute;  // The schedd's own policy remove.
    transition::setStatus(queue_, JobStatus::Removed, keepsDate ? queue_.integer(Attr::EnteredCurrentStatus) : date());
    record(std::move(event));
    enter(JobStatus::Removed);
    finish(Ending::Removed);
}

}  // namespace holdcheck::simulator
