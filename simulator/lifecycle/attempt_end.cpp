#include "simulator/lifecycle/attempt_end.h"

#include <algorithm>
#include <csignal>

#include "htcondor/hold_codes.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::simulator {
namespace {

using htcondor::Behaviour;
using htcondor::JobStatus;
using policy::Attr;
using policy::Role;
namespace hold_code = htcondor::hold_code;

/// A shadow that has evicted its job waits this long for it to end.
constexpr Seconds kPatienceAfterVacate = 20;
/// On real pools a stopped job reaches the queue this much later, so a pass of the schedd meanwhile misses it.
constexpr Seconds kTimeToLeaveSlot = 2;
/// Three tries to reach a slot that does not listen.
constexpr Seconds kTimeOfTries = 10;

Event::Kind actionOnRunningJob(const policy::Firing& firing) {
    if (firing.notANumber) return Event::Kind::Hold;
    switch (firing.rule->role) {
    case Role::Vacate: return Event::Kind::Vacate;
    case Role::TimerRemove:
    case Role::Remove: return Event::Kind::Remove;
    case Role::ExitRemove: return Event::Kind::Requeue;
    default: return Event::Kind::Hold;
    }
}

/// A hold or remove of a running job is recorded as an eviction too.
policy::Reason vacateReasonFor(const Event& event, const htcondor::Release& release) {
    if (event.kind == Event::Kind::Vacate) return event.reason;
    if (!release.has(Behaviour::DeactivationHasCode)) return {};
    if (event.rule) return {hold_code::kClaimDeactivated, 0, "Claim deactivated"};
    return {event.kind == Event::Kind::Hold ? hold_code::kUserRequest : hold_code::kJobRemoved, 0, event.reason.text};
}

}  // namespace

void AttemptEnd::report(Update update) {
    if (job_.universe == Universe::Scheduler) return;
    job_.starter->report(update, job_.runTime(), world_.program.usage(), job_.shadow);
    if (job_.startd && !job_.attempt.programEnd)
        job_.startd->update(job_.shadow, *job_.starter, world_.program.usage());
    if (update != Update::Periodic) journal_.reconsiderHazards();
    job_.attempt.updated = true;
}

bool AttemptEnd::checkAfterUpdate() {
    if (job_.universe != Universe::Vanilla) return !job_.attempt.stop;
    if (world_.has(Behaviour::UpdateRestartsTimer)) {
        if (world_.pool().shadowInterval == 0) return !job_.attempt.stop;
        job_.startTimer(Timer::ShadowCheck, world_.pool().shadowInterval);
    }
    return check();
}

bool AttemptEnd::check() {
    const policy::Check periodic = world_.shadowCheck();
    if (!job_.attempt.stop) {
        const std::optional<policy::Firing> firing = journal_.evaluate(periodic);
        if (firing) act(*firing, periodic);
        return !job_.attempt.stop && job_.isActive();
    }
    // No recording shows what older shadows make of a job that they are stopping, so there the first decision stands.
    if (!job_.shadow.releaseHas(Attr::NumHolds)) return false;
    if (const std::optional<policy::Firing> firing = journal_.evaluateQuietly(periodic)) overrule(*firing, periodic);
    return false;
}

void AttemptEnd::act(const policy::Firing& firing, const policy::Check& check) {
    const Event::Kind action = actionOnRunningJob(firing);
    if (job_.attempt.stop || (action == Event::Kind::Vacate && job_.universe == Universe::Grid)) return;
    PendingStop stop{.event = journal_.eventFor(action, firing, check), .bySchedd = &check.ad == &job_.queue.ad()};
    if (action == Event::Kind::Hold) stop.holdWrites = 1;
    begin(std::move(stop), gracePeriod());
}

/// How long a job that a policy stops is given before it is killed.
Seconds AttemptEnd::gracePeriod() {
    const evaluator::Value wish = policy::valueAt(slotOf(Attr::WantGracefulRemoval), job_.shadow.ad(), job_.context);
    if (!(wish.isNumber() ? wish.number() != 0 : world_.pool().removesGracefully)) return 0;
    if (world_.conditions->stopDelay == 0) return 1;  // Any time is enough.
    if (job_.startd) return job_.startd->vacateTime(job_.context);
    return Startd(world_.policy, job_.shadow.ad(), job_.attempt.slot, job_.date(), journal_).vacateTime(job_.context);
}

void AttemptEnd::begin(PendingStop stop, Seconds vacateTime) {
    Activation& attempt = job_.attempt;
    const Event& event = attempt.stop.emplace(std::move(stop)).event;
    job_.timer(Timer::Execute) = job_.timer(Timer::SlotUpdate) = job_.timer(Timer::Horizon) = kNever;
    if (!attempt.stop->byMachine) job_.timer(Timer::StartdPoll) = kNever;
    if (event.kind == Event::Kind::Hold) transition::noteHold(job_.shadow, event.reason);
    if (event.kind == Event::Kind::Vacate && !attempt.stop->byMachine)
        transition::noteVacate(job_.shadow, event.reason);
    if (attempt.programEnd) return;  // It ends when its output has been sent.
    if (!attempt.executeStart) return reap();

    if (job_.status == JobStatus::Suspended) {
        job_.status = JobStatus::Running;
        transition::resume(job_.shadow, job_.date());
    }
    // A trace says when the stops that it has were over.
    const Seconds needs = event.rule ? world_.conditions->stopDelay : 0;
    attempt.stop->signal = vacateTime > 0 && needs <= vacateTime ? softKillSignal(job_.shadow.ad()) : SIGKILL;
    const Seconds delay = std::min(needs, vacateTime);
    if (delay == 0) return reap();
    job_.timer(Timer::Kill) = job_.now + delay;
    if (event.kind == Event::Kind::Vacate && !attempt.stop->byMachine && delay > kPatienceAfterVacate)
        job_.timer(Timer::AttemptOver) = job_.now + kPatienceAfterVacate;
}

/// A rule fired on a job that is already being stopped.
void AttemptEnd::overrule(const policy::Firing& firing, const policy::Check& check) {
    PendingStop& stop = *job_.attempt.stop;
    const Event::Kind action = actionOnRunningJob(firing);
    if (stop.byMachine) {
        if (world_.has(Behaviour::ShadowWaitsOutLease)) stall(journal_.eventFor(action, firing, check));
        return;
    }
    if (!stop.event.rule) return;
    if (action == Event::Kind::Hold) return writeHold(reasonFor(firing, check, world_.wantsReasons()));
    if (action == stop.event.kind) return;
    stop.event = journal_.eventFor(action, firing, check);
    if (action == Event::Kind::Remove) conclude();
}

void AttemptEnd::writeHold(const policy::Reason& reason) {
    PendingStop& stop = *job_.attempt.stop;
    transition::noteHold(job_.shadow, reason);
    ++stop.holdWrites;
    if (stop.event.kind == Event::Kind::Hold) stop.event.reason = reason;
    if (std::exchange(stop.vacateIsUnwritten, false)) ++stop.vacateWrites;
}

/// The slot ignores the request to stop the job, and the shadow sleeps while the queue shows the job as running.
void AttemptEnd::stall(Event event) {
    const Seconds lease =
        policy::wholeNumber(policy::valueAt(slotOf(Attr::JobLeaseDuration), job_.shadow.ad(), job_.context))
            .value_or(0);
    event.stalled = true;
    transition::writeToQueue(job_.shadow, job_.queue, world_.pool(), false);
    const int holdWrites = event.kind == Event::Kind::Hold ? 1 : 0;
    job_.attempt.stop = {.event = std::move(event), .holdWrites = holdWrites};
    job_.attempt.programEnd = job_.attempt.programEnd.value_or(job_.now);
    job_.timers.fill(kNever);
    job_.timer(Timer::AttemptOver) = job_.now + kTimeOfTries + std::clamp<Seconds>(lease, 0, base::kLongestDuration);
}

void AttemptEnd::exit() {
    job_.attempt.finished = true;
    reap();
}

void AttemptEnd::kill() {
    if (job_.timer(Timer::Kill) != kNever) job_.attempt.stop->signal = SIGKILL;
    reap();
}

/// One of the updates that follow the end of the program. False if the attempt is then over.
bool AttemptEnd::lastUpdate(std::initializer_list<Attr> changed) {
    if (job_.universe != Universe::Vanilla) return true;
    if (std::optional<PendingStop>& stop = job_.attempt.stop) {
        stop->vacateIsUnwritten = true;
        if (world_.has(Behaviour::DeactivationHasCode))
            transition::noteVacate(job_.shadow, vacateReasonFor(stop->event, world_.policy.release()));
    } else if (changed.size() > 0 && !world_.readsAny(changed)) {
        return true;  // It would go as the check before it did.
    }
    checkAfterUpdate();
    return !isOver();
}

void AttemptEnd::reap() {
    Activation& attempt = job_.attempt;
    policy::JobAd& shadow = job_.shadow;
    for (const Timer timer : {Timer::StarterUpdate, Timer::ProgramEnd, Timer::Kill, Timer::AttemptOver})
        job_.timer(timer) = kNever;
    if (!attempt.executeStart) {
        // The starter's last update measures a sandbox that holds the input alone.
        if (usesFileTransfer(shadow) && world_.has(Behaviour::DiskUsagePerAttempt))
            shadow.set(Attr::DiskUsage, world_.policy.submitted().at(slotOf(Attr::DiskUsage)).value);
        if (lastUpdate({})) conclude();
        return;
    }
    attempt.programEnd = job_.now;
    const readers::Attempt& plan = world_.program.plan();
    if (job_.universe == Universe::Vanilla) transition::endProgram(shadow, job_.date());
    report(Update::Reaped);
    if (world_.has(Behaviour::UpdateAtReap) && !lastUpdate({})) return;

    if (attempt.finished) {
        transition::exit(shadow, plan.exitCode, plan.exitSignal);
    } else if (job_.universe == Universe::Vanilla) {
        transition::exit(shadow, 0, attempt.stop->signal);
    }
    if (job_.universe == Universe::Vanilla) report(Update::Sandbox);
    const bool goesOn =
        !world_.has(Behaviour::UpdateAtReap)
            ? lastUpdate({})
            : lastUpdate({Attr::ExitCode, Attr::ExitSignal, Attr::ExitBySignal, Attr::ExitReason, Attr::DiskUsage});
    if (!goesOn) return;
    if (!attempt.finished) return conclude();
    if (job_.universe != Universe::Vanilla) return attempt.stop ? conclude() : checkAtExit();

    if (usesFileTransfer(shadow)) transition::startOutputTransfer(shadow, job_.date());
    if (plan.outputTransfer == 0) return finishOutput();
    job_.timer(Timer::OutputDone) = job_.now + plan.outputTransfer;
    if (!world_.conditions->outcomeOnly) transition::writeToQueue(shadow, job_.queue, world_.pool(), false);
}

void AttemptEnd::finishOutput() {
    const readers::Attempt& plan = world_.program.plan();
    const std::size_t fired = job_.attempt.nextEvent;
    // Newer starters send one more update than older ones, after a transfer that a stop does not cut short.
    const bool seesTransferEnd = world_.has(Behaviour::DeactivationHasCode);
    if (job_.attempt.stop) {
        if (seesTransferEnd && !lastUpdate({})) return;
    } else if (fired > 0 && isOutputFailure(plan.events[fired - 1])) {
        return failAsTraced(plan.events[fired - 1]);
    }
    if (usesFileTransfer(job_.shadow) && (!job_.attempt.stop || plan.outputTransfer > 0 || seesTransferEnd))
        transition::finishOutputTransfer(job_.shadow, job_.date());
    job_.shadow.add(Attr::NumJobCompletions, 1);
    const bool wasStopped = job_.attempt.stop.has_value();
    const bool goesOn = plan.outputTransfer > 0
                            ? lastUpdate({})
                            : lastUpdate({Attr::NumJobCompletions, Attr::TransferringOutput, Attr::TransferOutStarted,
                                          Attr::TransferOutFinished, Attr::NumOutputTransferStarts});
    if (!goesOn) return;
    if (!job_.attempt.stop) return checkAtExit();
    if (!wasStopped) check();
    if (!isOver()) conclude();
}

void AttemptEnd::checkAtExit() {
    const policy::Check atExit = world_.shadowCheck(true);
    const std::optional<policy::Firing> firing = journal_.evaluate(atExit);
    // A periodic remove that fires here ends the job as completed.
    if (!firing || actionOnRunningJob(*firing) == Event::Kind::Remove) return complete();
    Event event = journal_.eventFor(actionOnRunningJob(*firing), *firing, atExit);
    schedd_.endAttempt(event.exitCode == 0);
    event.kind == Event::Kind::Hold ? schedd_.hold(std::move(event), 1) : schedd_.requeue(std::move(event));
}

void AttemptEnd::complete() {
    journal_.record(journal_.eventNow(Event::Kind::Complete));
    policy::JobAd& shadow = job_.shadow;
    const grammar::ExpressionPtr& stays = shadow.ad().at(slotOf(Attr::LeaveJobInQueue)).expression;
    const bool leavesQueue =
        stays ? stays->root.kind == grammar::Kind::Literal && stays->root.literal == grammar::Literal(false)
              : shadow.number(Attr::LeaveJobInQueue) == 0;
    if (leavesQueue && world_.conditions->outcomeOnly && world_.watcher == nullptr) {  // Nobody will see the final ad.
        journal_.countCoreHours(false);
        job_.status = JobStatus::Completed;
        job_.statusSince = job_.now;
        return journal_.finish(Ending::Completed);
    }
    transition::commit(shadow, job_.attempt.slot, job_.date());
    shadow.add(Attr::CommittedSuspensionTime,
               shadow.integer(Attr::CumulativeSuspensionTime) - job_.attempt.suspendedBefore);
    schedd_.endAttempt(false, true);
    schedd_.complete();
}

void AttemptEnd::conclude() {
    const PendingStop& stop = *job_.attempt.stop;
    Event event = stop.event;
    const bool isVacate = event.kind == Event::Kind::Vacate;
    if (!isVacate || stop.byMachine) {
        const Event now = journal_.eventNow(event.kind);
        std::tie(event.time, event.runTime, event.finished, event.exitCode, event.exitSignal) =
            std::tie(now.time, now.runTime, now.finished, now.exitCode, now.exitSignal);
    }
    policy::JobAd& queue = job_.queue;
    schedd_.endAttempt(stop.losesWork);
    if (job_.universe == Universe::Vanilla && job_.attempt.executeStart)
        job_.lastPass = std::max(job_.lastPass, job_.now + kTimeToLeaveSlot);
    const bool keepsVacateTime = !isVacate && event.beforeExecute && world_.has(Behaviour::DeactivationHasCode);
    if (job_.universe == Universe::Vanilla && !keepsVacateTime) queue.setInteger(Attr::LastVacateTime, job_.date());
    if (stop.bySchedd && world_.has(Behaviour::DeactivationHasCode)) {
        transition::recordVacate(queue, event.reason, 1, false);
    } else if (job_.universe == Universe::Vanilla) {
        const int writes = isVacate ? 1 : std::clamp(stop.vacateWrites + (stop.vacateIsUnwritten ? 1 : 0), 1, 2);
        transition::recordVacate(queue, vacateReasonFor(event, world_.policy.release()), writes, event.beforeExecute);
    }
    if (event.kind == Event::Kind::Hold)
        return event.rule ? schedd_.hold(std::move(event), stop.holdWrites) : schedd_.holdInQueue(std::move(event));
    if (stop.holdWrites > 0) transition::recordHold(queue, transition::holdIn(job_.shadow), stop.holdWrites);
    isVacate ? schedd_.evicted(std::move(event)) : schedd_.remove(std::move(event));
}

void AttemptEnd::preempt(Event event, Seconds vacateTime, bool losesWork) {
    if (job_.attempt.stop) return;
    if (event.reason.code < hold_code::kJobPolicyVacate) return fail(std::move(event), losesWork);
    begin({.event = std::move(event), .byMachine = true, .losesWork = losesWork}, vacateTime);
}

void AttemptEnd::fail(Event event, bool losesWork) {
    Activation& attempt = job_.attempt;
    if (attempt.executeStart && !attempt.programEnd) attempt.programEnd = job_.now;
    if (job_.status == JobStatus::Suspended) transition::resume(job_.shadow, job_.date());
    attempt.stop = {.event = std::move(event), .byMachine = true, .losesWork = losesWork};
    conclude();
}

void AttemptEnd::failOnMachine(policy::Reason reason) {
    fail(journal_.eventNow(Event::Kind::Vacate, std::move(reason)), false);
}

void AttemptEnd::failAsTraced(const readers::TraceEvent& failure) {
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(failure.code);
    const std::string_view usual = info != nullptr ? info->meaning : "Held";
    failOnMachine({failure.code, failure.subcode, failure.reason.empty() ? std::string(usual) : failure.reason});
}

void AttemptEnd::stopByHand(Event event) {
    job_.attempt.stop.reset();
    begin({.event = std::move(event), .losesWork = false}, gracePeriod());
    if (job_.isActive()) conclude();
}

}  // namespace holdcheck::simulator
