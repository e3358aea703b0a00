// What the shadow and the execute machine do while an attempt lasts.
#include <fmt/core.h>

#include <algorithm>

#include "simulator/lifecycle/lifecycle.h"

namespace holdcheck::simulator {

using htcondor::Behaviour;
using htcondor::JobStatus;

const readers::Attempt& Lifecycle::nextPlan() const {
    return trace_->attempts[std::min<std::size_t>(executions_, trace_->attempts.size() - 1)];
}

void Lifecycle::match() {
    const std::optional<SlotSize> slot = slotFor(queue_.ad(), context_);
    if (!slot) {
        note("a `request_*` expression is not a number, so no machine matches the job");
        if (!conditions_->until) timer(Timer::Horizon) = now_ + conditions_->horizon;
        return;
    }
    attempt_ = {.plan = &nextPlan(),
                .slot = *slot,
                .shadowStart = now_,
                .suspendedBefore = queue_.integer(policy::Attr::CumulativeSuspensionTime),
                .isRepeat = executions_ >= std::ssize(trace_->attempts)};
    transition::match(queue_, *slot, date());
    transition::recordMachine(queue_, policy_.machineHistory(), *slot, attemptsEnded_);
    transition::startShadow(shadow_, queue_, *slot, policy_.release());
    enter(JobStatus::Running);
    if (usesFileTransfer(shadow_)) transition::startInputTransfer(shadow_, date());
    refreshQueue();
    timer(Timer::Execute) = now_ + std::max<Seconds>(attempt_.plan->inputTransfer, 1);
    if (policy_.release().has(Behaviour::TimerRunsDuringTransfer))
        startTimer(Timer::ShadowCheck, policy_.pool().shadowInterval);
}

void Lifecycle::execute() {
    const htcondor::Release& release = policy_.release();
    const policy::Pool& pool = policy_.pool();
    if (usesFileTransfer(shadow_)) {
        transition::finishInputTransfer(shadow_, date());
        refreshQueue();
    }
    const bool timerIsRunning = timer(Timer::ShadowCheck) != kNever;
    if (release.has(Behaviour::SlotUpdate) && (timerIsRunning || !release.has(Behaviour::UpdateRestartsTimer)) &&
        !shadowCheck())
        return;

    attempt_.executeStart = now_;
    ++executions_;
    transition::execute(shadow_, date());
    if (release.has(Behaviour::QueueWriteAtExecute)) refreshQueue();
    shadow_.add(policy::Attr::NumJobStarts, 1);
    record(eventNow(Event::Kind::Execute));

    if (!attempt_.isRepeat) usage_ = TrueUsage(*attempt_.plan);
    if (!attempt_.isRepeat && conditions_->mostUsage != nullptr)
        mostUsage_ = TrueUsage(conditions_->mostUsage->at(executions_ - 1));
    starter_.emplace(policy_, usage_, shadow_, conditions_->faults, conditions_->sampleAge);
    startTimer(Timer::ShadowCheck, pool.shadowInterval);
    timer(Timer::StarterUpdate) = now_ + pool.firstUpdate;
    timer(Timer::ProgramEnd) = now_ + attempt_.plan->duration;
    scheduleTraceEvent();
    if (release.has(Behaviour::AllowedJobDuration)) {
        const auto limit = policy::wholeNumber(
            policy::valueAt(policy::slotOf(policy::Attr::AllowedJobDuration), shadow_.ad(), context_));
        if (limit && *limit >= 0) timer(Timer::DurationCheck) = now_ + *limit + 1;
    }
    if (limitsMemory()) {
        starter_->capMemory(attempt_.slot.memory() * 1024);
        if (const auto over = usage_.memory.firstTimeAbove(attempt_.slot.memory() * 1024))
            timer(Timer::MemoryLimit) = now_ + *over;
    }
    if (policy_.machine().preempt) {
        startd_.emplace(policy_.machine(), shadow_.ad(), attempt_.slot, date());
        startTimer(Timer::StartdPoll, pool.startdPollInterval);
    }
    if (conditions_->mostUsage != nullptr && !canBoundUsage()) giveUpOnUsage();
    if (conditions_->withinLastBounds && proof_.attemptStart == now_) resumeProof();
}

void Lifecycle::starterUpdate() {
    startTimer(Timer::StarterUpdate, policy_.pool().updateInterval);
    report(attempt_.updated ? Update::Periodic : Update::First);
    if (conditions_->mostUsage != nullptr) return skipForAnyUsage();
    if (checkAfterUpdate() && timer(Timer::ShadowCheck) != kNever) skipQuietChecks();
}

void Lifecycle::report(Update update) {
    starter_->report(update, runTime(), shadow_);
    if (startd_) startd_->update(shadow_.ad(), *starter_);
    if (update != Update::Periodic) hazards_.reconsider();
    attempt_.updated = true;
}

/// True if the attempt goes on.
bool Lifecycle::checkAfterUpdate() {
    if (policy_.release().has(Behaviour::UpdateRestartsTimer)) {
        if (policy_.pool().shadowInterval == 0) return true;
        startTimer(Timer::ShadowCheck, policy_.pool().shadowInterval);
    }
    return shadowCheck();
}

/// True if the attempt goes on.
bool Lifecycle::shadowCheck() {
    const policy::Check periodic = check();
    const std::optional<policy::Firing> firing = evaluate(periodic);
    if (firing) actInShadow(*firing, periodic);
    return !firing;
}

void Lifecycle::setSuspended(bool suspended) {
    if (!isExecuting() || suspended == (status_ == JobStatus::Suspended)) return;
    status_ = suspended ? JobStatus::Suspended : JobStatus::Running;
    skip_ = {};
    if (suspended) {
        transition::suspend(shadow_, date());
    } else {
        transition::resume(shadow_, date());
    }
    record(eventNow(suspended ? Event::Kind::Suspend : Event::Kind::Resume));
    report(attempt_.updated ? Update::Periodic : Update::First);
    refreshQueue();
    checkAfterUpdate();
}

void Lifecycle::pollStartd() {
    constexpr std::size_t kWorkOfAPoll = 40;
    spend(kWorkOfAPoll);
    if (!isExecuting()) return;
    startTimer(Timer::StartdPoll, policy_.pool().startdPollInterval);
    const policy::Check jobCheck = check();
    std::optional<policy::Reason> reason = startd_->poll(usage_.cores(runTime()), jobCheck, this);
    if (!reason) return;
    Event event = eventNow(Event::Kind::Vacate, std::move(*reason));
    event.rule = policy_.machine().preempt;
    evaluator::Context matched = context_;
    matched.target = &startd_->job();
    if (wantsMoment()) event.moment = capture({startd_->slotAd(), matched, policy_.pool(), status_});
    evict(std::move(event), Loss::Whole);
}

/// A limit that is only assumed is not applied to a request that is only assumed.
bool Lifecycle::limitsMemory() const {
    const policy::Pool& pool = policy_.pool();
    return starter_->isDocker() ||
           (pool.limitsMemory && !(pool.memoryLimitIsAssumed && policy_.guessesMemoryRequest()));
}

void Lifecycle::enforceMemoryLimit() {
    if (!isExecuting() || !limitsMemory()) return;
    const bool docker = starter_->isDocker();
    if (usage_.memory.peak(runTime()).value_or(0) <= attempt_.slot.memory() * 1024) return;
    if (!docker && policy_.pool().memoryLimitIsAssumed) {
        note(
            fmt::format("the cgroup memory limit was assumed, because it is on by default in {}; if your pool does not "
                        "enforce it, add `-D CGROUP_MEMORY_LIMIT_POLICY=none`",
                        policy_.release().text()));
    }
    evict(eventNow(Event::Kind::Vacate, memoryLimitReason(attempt_.slot, docker, policy_.release())), Loss::Whole);
}

/// No policy reads the queue's copy while the job runs, so a run for its outcome alone writes only at the end.
void Lifecycle::refreshQueue() {
    if (conditions_->outcomeOnly) return;
    transition::writeToQueue(shadow_, queue_, policy_.pool(), false);
    if (timer(Timer::QueueWrite) == kNever || !attempt_.executeStart)
        startTimer(Timer::QueueWrite, policy_.pool().queueUpdateInterval);
}

}  // namespace holdcheck::simulator
