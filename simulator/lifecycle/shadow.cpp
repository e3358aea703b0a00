#include "simulator/lifecycle/shadow.h"

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "simulator/lifecycle/transitions.h"
#include "simulator/machine/limits.h"
#include "simulator/machine/matching.h"

namespace holdcheck::simulator {

using htcondor::Behaviour;
using htcondor::JobStatus;
using policy::Attr;

void Shadow::loadPlan() {
    const Conditions& conditions = *world_.conditions;
    world_.program.start(job_.attempt.plan, job_.attempt.resumesFrom,
                         {world_.pool().firstUpdate, world_.pool().updateInterval, conditions.sampleAge,
                          conditions.faults.has(Fault::StaleFirstSample)});
}

void Shadow::start() {
    loadPlan();
    const bool hasShadow = job_.universe == Universe::Vanilla;
    const Seconds setUp =
        std::max(world_.program.plan().inputTransfer, world_.conditions->setUpTime(job_.timesIdle - 1));
    job_.timer(Timer::Execute) = job_.now + (hasShadow ? setUp : 1);
    if (!hasShadow) return job_.shadow.reset(job_.queue.ad());

    transition::startShadow(job_.shadow, job_.queue, job_.attempt.slot, world_.policy.release());
    if (usesFileTransfer(job_.shadow)) transition::startInputTransfer(job_.shadow, job_.date());
    writeToQueue();
    job_.timer(Timer::SlotUpdate) = job_.now + 1;
    if (world_.has(Behaviour::TimerRunsDuringTransfer))
        job_.startTimer(Timer::ShadowCheck, world_.pool().shadowInterval);
    if (world_.machineActs()) {
        job_.startd.emplace(world_.policy, job_.shadow.ad(), job_.attempt.slot, job_.date(), journal_);
        job_.startTimer(Timer::StartdPoll, world_.pool().startdPollInterval);
    }
}

void Shadow::takeUp() {
    if (job_.universe == Universe::Vanilla && world_.machineActs()) {
        job_.startd.emplace(world_.policy, job_.shadow.ad(), job_.attempt.slot,
                            job_.date() - job_.now + job_.attempt.shadowStart, journal_);
        job_.startTimer(Timer::StartdPoll, world_.pool().startdPollInterval);
    }
    if (job_.isExecuting()) return startMeasuring();
    job_.timer(Timer::SlotUpdate) = job_.universe == Universe::Vanilla ? job_.now : kNever;
    job_.timer(Timer::Execute) = job_.now + 1;
}

bool Shadow::checkBeforeExecute() {
    const bool timerIsRunning = job_.timer(Timer::ShadowCheck) != kNever;
    const bool evaluates =
        world_.has(Behaviour::SlotUpdate) && (timerIsRunning || !world_.has(Behaviour::UpdateRestartsTimer));
    return !evaluates || end_.checkAfterUpdate();
}

void Shadow::slotUpdate() { checkBeforeExecute(); }

/// The starter's update, which brings a check, races with the end of the shadow's own side of the transfer.
bool Shadow::finishInput() {
    const auto passesCheck = [&] { return job_.now <= job_.attempt.shadowStart + 1 || checkBeforeExecute(); };
    const bool isCheckFirst = world_.conditions->faults.has(Fault::LateInputNotice);
    if (isCheckFirst && !passesCheck()) return false;
    transition::finishInputTransfer(job_.shadow, job_.date());
    writeToQueue();
    return isCheckFirst || passesCheck();
}

void Shadow::execute() {
    const readers::Attempt& plan = world_.program.plan();
    if (const readers::TraceEvent* failure = failureBeforeExecute(plan)) {
        ++job_.plansUsed;
        job_.attempt.nextEvent = 1;
        return end_.failAsTraced(*failure);
    }
    const bool isTransferring = job_.universe == Universe::Vanilla && job_.shadow.number(Attr::TransferringInput) != 0;
    if (isTransferring && !finishInput()) return;
    // The starter works the date out once, when the job arrives.
    evaluator::Context arrival = job_.context;
    arrival.now -= job_.now - job_.attempt.shadowStart;
    if (const auto deferral = deferralOf({job_.shadow.ad(), arrival, world_.pool(), job_.status}, *world_.trace)) {
        if (job_.date() < deferral->date) return job_.startTimer(Timer::Execute, deferral->date - job_.date());
        if (job_.date() > deferral->date + deferral->window)
            return end_.failOnMachine({htcondor::hold_code::kMissedDeferral, 0, "Job missed deferred execution time"});
    }

    // A record that stops before the job executed.
    if (plan.ending == readers::Attempt::Ending::Unknown && plan.duration == 0 && plan.events.empty() &&
        plan.series.empty())
        return journal_.finish(Ending::Unknown);

    job_.attempt.executeStart = job_.now;
    ++job_.executions;
    ++job_.plansUsed;
    if (job_.universe == Universe::Vanilla) {
        transition::execute(job_.shadow, job_.date());
        if (world_.has(Behaviour::QueueWriteAtExecute)) writeToQueue();
    }
    job_.shadow.add(Attr::NumJobStarts, 1);
    if (job_.universe != Universe::Vanilla) writeToQueue();
    journal_.record(journal_.eventNow(Event::Kind::Execute));
    startMeasuring();
}

void Shadow::startMeasuring() {
    const Conditions& conditions = *world_.conditions;
    job_.starter.emplace(world_.policy, world_.program.usage(), job_.shadow, conditions.faults, conditions.sampleAge,
                         job_.universe == Universe::Vanilla);
    if (conditions.live != nullptr) job_.starter->reportOnly(conditions.live->isNamed);
    startTimers();
    if (job_.universe != Universe::Vanilla) return;
    setLimits();
    if (job_.attempt.updated) job_.starter->takeAsMeasured(job_.shadow);
}

/// Each is next due where it would be had it run since execute.
void Shadow::startTimers() {
    const policy::Pool& pool = world_.pool();
    const Seconds start = *job_.attempt.executeStart;
    const auto nextTick = [&](Seconds first, Seconds interval) {
        if (first > job_.now || (first == job_.now && first == start)) return first;
        return interval > 0 ? first + ((job_.now - first) / interval + 1) * interval : kNever;
    };
    job_.timer(Timer::ProgramEnd) = std::max(job_.now, start + world_.program.plan().duration);
    if (job_.universe != Universe::Scheduler && pool.shadowInterval > 0)
        job_.timer(Timer::ShadowCheck) = nextTick(start + pool.shadowInterval, pool.shadowInterval);
    if (job_.universe != Universe::Vanilla) return;

    const Seconds firstUpdate = start + pool.firstUpdate;
    job_.timer(Timer::StarterUpdate) = nextTick(firstUpdate, pool.updateInterval);
    job_.attempt.updated = job_.timer(Timer::StarterUpdate) > firstUpdate;
    if (job_.attempt.updated && world_.has(Behaviour::UpdateRestartsTimer) && pool.shadowInterval > 0) {
        const Seconds lastUpdate =
            pool.updateInterval > 0 ? job_.timer(Timer::StarterUpdate) - pool.updateInterval : firstUpdate;
        job_.timer(Timer::ShadowCheck) = nextTick(lastUpdate + pool.shadowInterval, pool.shadowInterval);
    }
    if (!world_.has(Behaviour::AllowedJobDuration)) return;
    const auto limit =
        policy::wholeNumber(policy::valueAt(slotOf(Attr::AllowedJobDuration), job_.shadow.ad(), job_.context));
    if (limit && *limit >= 0 && start + *limit + 1 > job_.now) job_.timer(Timer::DurationCheck) = start + *limit + 1;
}

void Shadow::setLimits() {
    Activation& attempt = job_.attempt;
    attempt.limits = limitsOf(world_.policy, attempt.slot, job_.shadow.ad(), job_.context, job_.starter->isDocker());
    if (attempt.limits.memory) job_.starter->capMemory(*attempt.limits.memory);
    if (const std::optional<Seconds> over = attempt.limits.firstTimePassed(world_.program.usage()))
        job_.timer(Timer::ResourceLimit) = std::max(job_.now, *attempt.executeStart + *over);
}

void Shadow::starterUpdate() {
    job_.startTimer(Timer::StarterUpdate, world_.pool().updateInterval);
    end_.report(job_.attempt.updated ? Update::Periodic : Update::First);
}

void Shadow::checkpoint() {
    if (!job_.isExecuting()) return;
    if (job_.universe == Universe::Vanilla) end_.report(Update::Extra);
    if (!end_.checkAfterUpdate()) return;
    job_.attempt.checkpointed = job_.attempt.resumesFrom + job_.runTime();
    transition::checkpoint(job_.shadow, job_.attempt.slot, job_.date());
    ++world_.statusChanges;
    writeToQueue();
    end_.checkAfterUpdate();
}

void Shadow::setSuspended(bool suspended) {
    if (!job_.isExecuting() || suspended == (job_.status == JobStatus::Suspended)) return;
    job_.status = suspended ? JobStatus::Suspended : JobStatus::Running;
    ++world_.statusChanges;
    if (suspended) {
        transition::suspend(job_.shadow, job_.date());
    } else {
        transition::resume(job_.shadow, job_.date());
        job_.timer(Timer::ProgramEnd) = std::max(job_.now, *job_.attempt.executeStart + world_.program.plan().duration);
        job_.timer(Timer::Horizon) = kNever;
    }
    journal_.record(journal_.eventNow(suspended ? Event::Kind::Suspend : Event::Kind::Resume));
    if (job_.universe == Universe::Vanilla) end_.report(Update::Extra);
    writeToQueue();
    end_.checkAfterUpdate();
}

void Shadow::pollStartd() {
    constexpr std::size_t kWorkOfAPoll = 40;
    journal_.spend(kWorkOfAPoll);
    job_.startTimer(Timer::StartdPoll, world_.pool().startdPollInterval);
    if (job_.attempt.programEnd) return;
    // A container's processes are not the starter's.
    const bool showsLoad = job_.isExecuting() && !job_.starter->isDocker() && job_.status == JobStatus::Running;
    Startd& startd = *job_.startd;
    const double cores = showsLoad ? world_.program.usage().cores(job_.runTime()) : 0;
    const policy::Check check = world_.shadowCheck();
    Startd::Order order = startd.poll(cores, job_.isExecuting(), check);
    if (order.kind == Startd::Order::Kind::Retire) {
        ++world_.statusChanges;
        job_.attempt.preemption =
            journal_.momentIfWanted({startd.slotAd(), startd.matched(check.context), check.pool, check.status});
        order = startd.poll(cores, job_.isExecuting(), check);
    }
    switch (order.kind) {
    case Startd::Order::Kind::None:
    case Startd::Order::Kind::Retire: return;
    case Startd::Order::Kind::Suspend: return setSuspended(true);
    case Startd::Order::Kind::Continue: return setSuspended(false);
    case Startd::Order::Kind::Kill: return end_.kill();
    case Startd::Order::Kind::Evict: break;
    }
    Event event = journal_.eventNow(Event::Kind::Vacate, std::move(order.reason));
    event.rule = startd.preemptedBy();
    event.moment = job_.attempt.preemption;
    end_.preempt(std::move(event), order.vacateTime, true);
}

void Shadow::enforceLimits() {
    if (!job_.isExecuting()) return;
    std::optional<policy::Reason> reason = job_.attempt.limits.reasonToStop(
        world_.program.usage(), job_.runTime(), job_.attempt.slot, job_.starter->isDocker(), world_.policy.release());
    if (!reason) return;
    if (job_.attempt.stop) return end_.kill();
    end_.report(Update::Reaped);
    Event event = journal_.eventNow(Event::Kind::Vacate, std::move(*reason));
    event.passedMemoryLimit =
        job_.attempt.limits.memory < world_.program.usage().memory.peak(job_.runTime()) && job_.attempt.limits.memory;
    end_.preempt(std::move(event), 0, true);
}

/// No policy reads the queue's copy while a shadow runs, so a run for its outcome alone writes only at the end.
void Shadow::writeToQueue() {
    if (world_.conditions->outcomeOnly && job_.universe == Universe::Vanilla) return;
    transition::writeToQueue(job_.shadow, job_.queue, world_.pool(), false);
    if (job_.universe == Universe::Vanilla && (job_.timer(Timer::QueueWrite) == kNever || !job_.attempt.executeStart))
        job_.startTimer(Timer::QueueWrite, world_.pool().queueUpdateInterval);
}

}  // namespace holdcheck::simulator
