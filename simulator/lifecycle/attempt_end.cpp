// The ways in which an attempt ends: exit, policy, eviction and a person's hold.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "htcondor/hold_codes.h"
#include "simulator/lifecycle/lifecycle.h"

namespace holdcheck::simulator {
namespace {

using htcondor::JobStatus;
using policy::Attr;
using policy::Check;
using policy::Firing;
using policy::Role;

/// How often the shadow writes the reasons of one hold while the job shuts down, as measured on 25.7.2.
struct HoldWrites {
    int holds;
    int vacates;
};
constexpr HoldWrites kWritesAtExitCheck{1, 0};
constexpr HoldWrites kWritesAtLastUpdate{4, 2};
constexpr HoldWrites kWritesWhileExecuting{3, 2};
constexpr HoldWrites kWritesBeforeExecute{2, 1};
constexpr HoldWrites kWritesIfNoLongerTrue{1, 1};

bool firingHolds(const Firing& firing) {
    const Role role = firing.rule->role;
    return firing.notANumber || role == Role::Hold || role == Role::ExitHold || role == Role::JobDuration ||
           role == Role::ExecuteDuration;
}

policy::Reason claimDeactivated() { return {htcondor::hold_code::kClaimDeactivated, 0, "Claim deactivated"}; }

}  // namespace

void Lifecycle::endProgram() {
    if (attempt_.plan->ending == readers::Attempt::Ending::Unknown) return finish(Ending::Unknown);
    if (status_ == JobStatus::Suspended) {
        setSuspended(false);
        if (!isExecuting()) return;
    }
    attempt_.programEnd = now_;
    attempt_.finished = true;
    timer(Timer::StarterUpdate) = kNever;
    transition::exit(shadow_, attempt_.plan->exitCode, attempt_.plan->exitSignal);
    report(Update::Final);
    timer(Timer::OutputDone) = now_ + attempt_.plan->outputTransfer;
    if (usesFileTransfer(shadow_)) transition::startOutputTransfer(shadow_, date());
    if (attempt_.plan->outputTransfer == 0) return;
    refreshQueue();
    checkAfterUpdate();
}

void Lifecycle::finishOutput() {
    if (usesFileTransfer(shadow_)) transition::finishOutputTransfer(shadow_, date());
    if (checkAfterUpdate()) exitCheck();
}

void Lifecycle::exitCheck() {
    shadow_.add(Attr::NumJobCompletions, 1);
    const Check atExit = check(true);
    const std::optional<Firing> firing = evaluate(atExit);
    if (firing && firingHolds(*firing)) return holdInShadow(*firing, atExit);
    // A periodic remove that fires here ends the job as completed.
    if (!firing || firing->rule->role != Role::ExitRemove) return complete();

    Event event = eventFor(Event::Kind::Requeue, *firing, atExit);
    endAttempt(event.exitCode == 0 ? Loss::Whole : Loss::None);
    queue_.set(Attr::RequeueReason, evaluator::Value::ofString(event.reason.text));
    transition::setStatus(queue_, JobStatus::Idle, date());
    record(std::move(event));
    becomeIdle();
}

void Lifecycle::complete() {
    record(eventNow(Event::Kind::Complete));
    const bool leavesQueue = !shadow_.ad().at(policy::slotOf(Attr::LeaveJobInQueue)).expression &&
                             shadow_.number(Attr::LeaveJobInQueue) == 0;
    if (leavesQueue && conditions_->outcomeOnly && watcher_ == nullptr) {  // Nobody will see the final ad.
        run_.coreHours += coreHoursOfAttempt();
        enter(JobStatus::Completed);
        return finish(Ending::Completed);
    }
    transition::commit(shadow_, attempt_.slot,
                       shadow_.integer(Attr::CumulativeSuspensionTime) - attempt_.suspendedBefore, date());
    endAttempt(Loss::None, true);
    transition::setStatus(queue_, JobStatus::Completed, date());
    queue_.setInteger(Attr::CompletionDate, date());
    timer(Timer::TraceEvent) = kNever;
    enter(JobStatus::Completed);
    if (policy::wholeNumber(policy::valueAt(policy::slotOf(Attr::LeaveJobInQueue), queue_.ad(), context_))
            .value_or(0) == 0)
        finish(Ending::Completed);
}

void Lifecycle::actInShadow(const Firing& firing, const Check& check) {
    if (firingHolds(firing)) return holdInShadow(firing, check);
    if (firing.rule->role == Role::Vacate) return evict(eventFor(Event::Kind::Vacate, firing, check), Loss::Whole);
    Event event = eventFor(Event::Kind::Remove, firing, check);
    stopProgram();
    endAttempt(Loss::Whole);
    remove(std::move(event));
}

void Lifecycle::holdInShadow(const Firing& firing, const Check& check) {
    Event event = eventFor(Event::Kind::Hold, firing, check);
    HoldWrites writes = check.atExit ? kWritesAtExitCheck : kWritesAtLastUpdate;
    if (!check.atExit) stopProgram();
    if (!event.finished) {
        // The shadow goes on evaluating as the job shuts down, and the last reason that it writes stands.
        const Check shutdown = this->check();
        const std::optional<Firing> again =
            shadow_.releaseHas(Attr::NumHolds) ? policy::decide(rules(), shutdown) : std::nullopt;
        const bool staysTrue = again && firingHolds(*again);
        if (staysTrue) event.reason = policy::reasonFor(*again, shutdown);
        writes = !staysTrue            ? kWritesIfNoLongerTrue
                 : event.beforeExecute ? kWritesBeforeExecute
                                       : kWritesWhileExecuting;
    }
    const bool failedAnyway = check.atExit && event.exitCode != 0;
    endAttempt(failedAnyway ? Loss::None : Loss::Whole);
    if (writes.vacates > 0) queue_.setInteger(Attr::LastVacateTime, date());
    transition::recordVacate(queue_, claimDeactivated(), writes.vacates, event.beforeExecute);
    hold(std::move(event), writes.holds);
}

/// The job is asked to stop, and dies at once.
void Lifecycle::stopProgram() {
    if (attempt_.finished) return shadow_.add(Attr::NumJobCompletions, 1);
    if (!attempt_.executeStart) {
        // The starter's last update measures a sandbox that holds the input alone.
        if (usesFileTransfer(shadow_) && policy_.release().has(htcondor::Behaviour::DiskUsagePerAttempt))
            shadow_.set(Attr::DiskUsage, policy_.submitted().at(policy::slotOf(Attr::DiskUsage)).value);
        return;
    }
    attempt_.programEnd = now_;
    if (status_ == JobStatus::Suspended) transition::resume(shadow_, date());
    transition::exit(shadow_, 0, SIGTERM);
    report(Update::Final);
}

void Lifecycle::endAttempt(Loss loss, bool completed) {
    transition::writeToQueue(shadow_, queue_, policy_.pool(),
                             completed || policy_.release().has(htcondor::Behaviour::ExitReachesQueue));
    transition::endAttempt(queue_, attempt_.slot, attempt_.executeStart ? std::optional(runTime()) : std::nullopt,
                           now_ - attempt_.programEnd.value_or(now_), date());
    ++attemptsEnded_;
    transition::recordMachine(queue_, policy_.machineHistory(), attempt_.slot, attemptsEnded_);
    run_.coreHours += coreHoursOfAttempt();
    if (loss == Loss::Whole) run_.coreHoursLost += coreHoursOfAttempt();
    startd_.reset();
}

double Lifecycle::coreHoursOfAttempt() const {
    return static_cast<double>(now_ - attempt_.shadowStart) * static_cast<double>(attempt_.slot.cpus()) / base::kHour;
}

/// Sends the job back to idle, or holds it if the reason has a hold code and no retry or cool-down applies.
void Lifecycle::evict(Event event, Loss loss) {
    stopProgram();
    endAttempt(loss);
    queue_.setInteger(Attr::LastVacateTime, date());
    transition::recordVacate(queue_, event.reason, 1, event.beforeExecute);

    bool retries = false;
    for (const policy::RetryTransform& retry : policy_.retries()) retries |= retry.apply(queue_.unrecorded(), context_);
    const evaluator::CompiledPtr& coolDownKnob = policy_.coolDown();
    const Seconds coolDown = std::clamp<Seconds>(
        coolDownKnob ? policy::wholeNumber(coolDownKnob->run(queue_.ad(), context_).value).value_or(0) : 0, 0,
        base::kLongestDuration);
    constexpr int kLowestHoldSubcode = -999;
    const bool asksForHold =
        event.reason.code < htcondor::hold_code::kJobPolicyVacate && event.reason.subcode >= kLowestHoldSubcode;
    if (asksForHold && !retries && coolDown == 0) {
        event.kind = Event::Kind::Hold;
        return hold(std::move(event), 1);
    }
    if (coolDown > 0) {
        queue_.add(Attr::NumJobCoolDowns, 1);
        queue_.setInteger(Attr::JobCoolDownExpiration, date() + coolDown);
    }
    transition::setStatus(queue_, JobStatus::Idle, date());
    record(std::move(event));
    becomeIdle(coolDown);
}

std::optional<std::int64_t> Lifecycle::slotOutgrownIn(const readers::TraceEvent& traced) const {
    namespace hold_code = htcondor::hold_code;
    const bool isForMemory = traced.kind == readers::TraceEvent::Kind::Hold &&
                             traced.code == hold_code::kOutOfResources && traced.subcode != hold_code::kDiskSubcode;
    // The recorded request may have changed since the first attempt.
    if (!isForMemory || attempt_.plan != trace_->attempts.data()) return std::nullopt;
    const evaluator::Ad::Attribute* request = trace_->attributes.find("RequestMemory");
    const std::optional<std::int64_t> megabytes =
        request != nullptr ? policy::wholeNumber(request->value) : std::nullopt;
    return megabytes ? std::optional(SlotSize{1, *megabytes}.memory()) : std::nullopt;
}

void Lifecycle::holdAsTraced(const readers::TraceEvent& traced) {
    namespace hold_code = htcondor::hold_code;
    const bool byUser = traced.code == hold_code::kUserRequest;
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(traced.code);
    const std::string usual =
        byUser ? "via condor_hold (by user user)" : std::string(info != nullptr ? info->meaning : "Held");
    Event event =
        eventNow(Event::Kind::Hold, {traced.code, traced.subcode, traced.reason.empty() ? usual : traced.reason});
    if (!byUser) {
        const std::optional<std::int64_t> outgrown = slotOutgrownIn(traced);
        if (!inShadow() || (outgrown && attempt_.slot.memory() > *outgrown)) return;
        event.kind = Event::Kind::Vacate;
        return evict(std::move(event), Loss::None);
    }
    if (inShadow()) {
        stopProgram();
        endAttempt(Loss::None);
        queue_.setInteger(Attr::LastVacateTime, date());
    }
    if (status_ != JobStatus::Held) holdInQueue(std::move(event));
}

}  // namespace holdcheck::simulator
