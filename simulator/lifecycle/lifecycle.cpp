#include "simulator/lifecycle/lifecycle.h"

#include <algorithm>

#include "simulator/simulate.h"

namespace holdcheck::simulator {

using htcondor::JobStatus;

Run Lifecycle::run(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    if (!conditions.withinLastBounds && conditions.live == nullptr) world_.policy.adopt(trace);
    job_.restart(world_.policy.submitted(), trace.submitTime.value_or(evaluator::kDefaultDate));
    begin(trace, conditions, watcher);
    schedd_.submit();
    outside_.scheduleEndOfWait();
    return runToEnd();
}

Run Lifecycle::resume(JobState state, const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    job_ = std::move(state);
    begin(trace, conditions, watcher);
    // A state that was made from an ad has no timers yet.
    const bool isNew = std::ranges::min(job_.timers) == kNever;
    const bool hasPlan = world_.program.planCount() > 0;
    if (hasPlan) shadow_.loadPlan();
    if (isNew && hasPlan && job_.isActive()) shadow_.takeUp();
    if (isNew) schedd_.takeUp();
    if (isNew && hasPlan && job_.isExecuting()) outside_.schedule();
    if (job_.status == JobStatus::Removed) journal_.finish(Ending::Removed);
    if (job_.isActive() && !hasPlan) journal_.finish(Ending::Unknown);
    return runToEnd();
}

void Lifecycle::begin(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    world_.trace = &trace;
    world_.conditions = &conditions;
    world_.watcher = watcher;
    ++world_.statusChanges;
    const policy::Attr code = policy::Attr::SuccessCheckpointExitCode;
    world_.program.load(trace, job_.queue.value(code).isNumber()
                                   ? std::optional(static_cast<int>(job_.queue.integer(code)))
                                   : std::nullopt);
    journal_.begin();
    loops_.begin();
    usageProof_.begin();
}

Run Lifecycle::runToEnd() {
    while (true) {
        if (world_.watcher != nullptr) {
            const bool executes = job_.isExecuting() && world_.program.planCount() > 0;
            world_.watcher->advanced({job_.now, job_.status, job_.executions,
                                      executes ? std::optional(job_.runTime()) : std::nullopt, job_.queue.ad(),
                                      job_.isActive() ? &job_.shadow.ad() : nullptr,
                                      executes ? &world_.program.usage() : nullptr, job_});
        }
        if (!journal_.hasEnded() && journal_.run().events.size() >= world_.conditions->mostEvents)
            journal_.finish(Ending::Stopped);
        if (journal_.hasEnded()) return journal_.close();
        const int timesIdle = job_.timesIdle;
        step();
        if (job_.timesIdle != timesIdle && !journal_.hasEnded()) loops_.becameIdle(journal_);
    }
}

void Lifecycle::step() {
    const Conditions& conditions = *world_.conditions;
    Timer which = job_.nextTimer();
    const Seconds due = job_.timer(which);
    // A job that loses its slot and gets another within a second is still idle for a pass in that second.
    const bool isBetweenSlots = due == job_.timer(Timer::Match) && due == job_.statusSince && job_.attemptsEnded > 0;
    if (isBetweenSlots && due == job_.timer(Timer::ScheddPass)) which = Timer::ScheddPass;
    if (conditions.until && due > *conditions.until) {
        job_.setNow(std::max(job_.now, *conditions.until));
        if (job_.status == JobStatus::Completed) return journal_.finish(Ending::Completed);
        // What was taken for a loop by its length alone may have come to an end since.
        const Run& run = journal_.run();
        const bool isOver = run.loops && !run.loopIsProved && job_.status == JobStatus::Held &&
                            job_.timer(Timer::TraceEvent) == kNever &&
                            skipper_.isQuietUntil(job_.now + conditions.horizon);
        return journal_.finish(isOver ? Ending::Stranded : Ending::Stopped);
    }
    if (due == kNever) return fire(Timer::Horizon);
    constexpr std::size_t kWorkOfAStep = 10;
    journal_.spend(kWorkOfAStep);
    if (conditions.stepping == Stepping::EverySecond && due > job_.now) {
        job_.setNow(job_.now + 1);
        if (job_.isExecuting()) job_.timer(Timer::ResourceLimit) = job_.now;
        return;
    }
    job_.setNow(due);
    job_.timer(which) = kNever;
    const bool isUnproved = conditions.mostUsage != nullptr && job_.isExecuting() &&
                            (which == Timer::ShadowCheck || which == Timer::StartdPoll || which == Timer::ScheddPass);
    const int statusChanges = world_.statusChanges;
    fire(which);
    // What happens while usage is unmeasured depends on it too, if only in whether it is premature.
    if (isUnproved && (statusChanges != world_.statusChanges || job_.attempt.stop)) usageProof_.giveUp();
}

void Lifecycle::fire(Timer timer) {
    switch (timer) {
    case Timer::Match:
        if (schedd_.match()) shadow_.start();
        return;
    case Timer::SlotUpdate: return shadow_.slotUpdate();
    case Timer::Execute:
        shadow_.execute();
        if (job_.attempt.nextEvent > 0 || job_.isExecuting()) outside_.schedule();
        if (job_.isExecuting()) usageProof_.executed();
        return;
    case Timer::ResourceLimit: return shadow_.enforceLimits();
    case Timer::StarterUpdate:
        shadow_.starterUpdate();
        if (usageProof_.isWanted() && usageProof_.prove()) return;
        if (end_.checkAfterUpdate() && job_.timer(Timer::ShadowCheck) != kNever) skipper_.skipQuietChecks();
        return;
    case Timer::DurationCheck: end_.check(); return;
    case Timer::ShadowCheck:
        job_.startTimer(Timer::ShadowCheck, world_.pool().shadowInterval);
        if (end_.check() && !usageProof_.isWanted()) skipper_.skipQuietChecks();
        return;
    case Timer::StartdPoll: return shadow_.pollStartd();
    case Timer::QueueWrite: return shadow_.writeToQueue();
    case Timer::TraceEvent: return outside_.fire();
    case Timer::ProgramEnd: return endProgram();
    case Timer::Kill: return end_.kill();
    case Timer::OutputDone: return end_.finishOutput();
    case Timer::AttemptOver: return end_.conclude();
    case Timer::ScheddPass: {
        const int statusChanges = world_.statusChanges;
        if (const auto firing = schedd_.pass()) return end_.act(*firing, world_.scheddCheck());
        if (statusChanges == world_.statusChanges && !journal_.hasEnded()) skipper_.skipQuietChecks();
        return;
    }
    case Timer::Horizon:
    case Timer::Count:
        return journal_.finish(job_.status == JobStatus::Held   ? Ending::Stranded
                               : job_.status == JobStatus::Idle ? Ending::NeverStarts
                               : job_.isActive()                ? Ending::Unknown
                                                                : Ending::Completed);
    }
}

void Lifecycle::endProgram() {
    if (world_.program.plan().ending == readers::Attempt::Ending::Unknown)
        return job_.attempt.stop ? end_.kill() : journal_.finish(Ending::Unknown);
    if (job_.startd && job_.startd->hasSuspended()) {  // It ends once the machine lets it go on, if ever.
        if (!world_.conditions->until) job_.timer(Timer::Horizon) = job_.now + world_.conditions->horizon;
        return;
    }
    shadow_.setSuspended(false);
    if (job_.isExecuting()) end_.exit();
}

}  // namespace holdcheck::simulator
