#include "simulator/lifecycle/schedd.h"

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "simulator/lifecycle/transitions.h"
#include "simulator/machine/matching.h"

namespace holdcheck::simulator {

using htcondor::Behaviour;
using htcondor::JobStatus;
using policy::Attr;
using policy::Role;

void Schedd::submit() {
    policy::JobAd& queue = job_.queue;
    const Faults& faults = world_.conditions->faults;
    if (faults.has(Fault::DockerNoUsage) || faults.has(Fault::DockerNoSystemCpu))
        queue.setBoolean(Attr::WantDocker, true);
    if (faults.has(Fault::UntrackedSession)) queue.setBoolean(Attr::InteractiveJob, true);
    transition::submit(queue, world_.pool(), job_.date());
    if (queue.integer(Attr::JobStatus) == static_cast<int>(JobStatus::Held)) return enter(JobStatus::Held);
    queue.setInteger(Attr::JobStatus, static_cast<int>(JobStatus::Idle));
    becomeIdle();
}

void Schedd::takeUp() {
    if (!job_.isActive() || job_.universe == Universe::Scheduler || job_.universe == Universe::Local)
        job_.timer(Timer::ScheddPass) = nextPass();
    if (job_.isActive()) return;
    waitForGood();
    if (job_.status == JobStatus::Idle)
        awaitMatch(std::max<Seconds>(job_.queue.integer(Attr::JobCoolDownExpiration) - job_.date(), 0));
}

void Schedd::enter(JobStatus status) {
    job_.status = status;
    job_.statusSince = job_.now;
    ++world_.statusChanges;
    // What a person does to a job does not depend on its status.
    const Seconds traceEvent = job_.timer(Timer::TraceEvent);
    job_.timers.fill(kNever);
    if (status != JobStatus::Running) job_.timer(Timer::TraceEvent) = traceEvent;
    takeUp();
    journal_.statusChanged();
}

void Schedd::waitForGood() {
    if (world_.conditions->until) return;
    const Seconds next = job_.timer(Timer::TraceEvent);
    const Seconds lastAct = next == kNever ? job_.now
                            : world_.program.planCount() == 0
                                ? next
                                : job_.attempt.traceStart() + world_.program.plan().events.back().time;
    job_.timer(Timer::Horizon) = std::max(job_.now, lastAct) + world_.conditions->horizon;
}

void Schedd::becomeIdle(Seconds coolDown) {
    if (coolDown > 0) {
        job_.queue.add(Attr::NumJobCoolDowns, 1);
        job_.queue.setInteger(Attr::JobCoolDownExpiration, job_.date() + coolDown);
    }
    enter(JobStatus::Idle);
}

void Schedd::awaitMatch(Seconds coolDown) {
    const std::size_t turn = job_.timesIdle++;
    if (world_.program.planCount() == 0) return;
    const readers::Attempt& plan = world_.program.planAt(job_.plansUsed);
    const std::vector<Seconds>& delays = world_.conditions->startDelays;
    // A start delay lasts until execute, but input transfer adds to it.
    Seconds setUp = world_.conditions->setUpTime(turn);
    const Seconds delay = !delays.empty() ? delays[std::min(turn, delays.size() - 1)]
                          : plan.wait     ? *plan.wait + (plan.inputTransfer > 0 ? setUp : 0)
                                          : kDefaultStartDelay - 1 + setUp;
    if (const std::optional<Deferral> deferral = deferralOf(world_.scheddCheck(), *world_.trace))
        setUp = std::max(setUp, deferral->date - job_.date());
    if (delay == kNever) return;
    job_.timer(Timer::Match) = job_.now + std::max(delay - setUp, coolDown);
    job_.timer(Timer::Horizon) = kNever;
}

bool Schedd::match() {
    const Match match = findSlot(world_.policy, world_.scheddCheck(), job_.universe, *world_.trace,
                                 world_.conditions->machines.get(), world_.conditions->horizon);
    journal_.run().unmatched = match.refusal;
    if (match.refusal) {
        if (match.tryAgainIn) job_.timer(Timer::Match) = job_.now + *match.tryAgainIn;
        if (job_.timer(Timer::Horizon) == kNever) waitForGood();
        return false;
    }
    const std::size_t planCount = world_.program.planCount();
    const bool isRepeat = job_.plansUsed >= planCount;
    const Seconds checkpoint = isRepeat ? job_.attempt.checkpointed : 0;
    job_.attempt = {.slot = match.slot,
                    .plan = std::min(job_.plansUsed, planCount - 1),
                    .isRepeat = isRepeat,
                    .resumesFrom = checkpoint,
                    .checkpointed = checkpoint,
                    .shadowStart = job_.now,
                    .suspendedBefore = job_.queue.integer(Attr::CumulativeSuspensionTime)};
    transition::start(job_.queue, job_.universe != Universe::Scheduler, job_.date());
    if (job_.universe == Universe::Vanilla) {
        transition::match(job_.queue, match.slot, job_.date());
        transition::recordMachine(job_.queue, world_.policy.machineHistory(), match.slot);
    }
    enter(JobStatus::Running);
    return true;
}

Seconds Schedd::nextPass() const {
    const Seconds interval = world_.pool().scheddInterval;
    if (interval == 0) return kNever;
    const Seconds phase = world_.conditions->scheddPhase.value_or(job_.firstPass.value_or(interval / 2));
    const Seconds earliest = std::max(job_.now, job_.lastPass + 1);
    return earliest <= phase ? phase : phase + (earliest - phase + interval - 1) / interval * interval;
}

void Schedd::skipPassesTo(Seconds time) {
    job_.lastPass = time;
    job_.timer(Timer::ScheddPass) = nextPass();
}

std::optional<policy::Firing> Schedd::pass() {
    skipPassesTo(job_.now);
    const policy::Check check = world_.scheddCheck();
    std::optional<policy::Firing> firing = journal_.evaluate(check);
    if (!firing || firing->notANumber) return std::nullopt;
    if (job_.isActive()) return firing;
    switch (firing->rule->role) {
    case Role::Hold: holdInQueue(journal_.eventFor(Event::Kind::Hold, *firing, check)); break;
    case Role::Release: release(journal_.eventFor(Event::Kind::Release, *firing, check)); break;
    case Role::LeaveInQueue: journal_.finish(Ending::Completed); break;
    default: remove(journal_.eventFor(Event::Kind::Remove, *firing, check));
    }
    return std::nullopt;
}

void Schedd::holdInQueue(Event event) {
    job_.queue.move(Attr::ReleaseReason, Attr::LastReleaseReason);
    hold(std::move(event), 1);
}

void Schedd::hold(Event event, int writes) {
    transition::recordHold(job_.queue, event.reason, writes);
    transition::setStatus(job_.queue, JobStatus::Held, job_.date());
    journal_.record(std::move(event));
    enter(JobStatus::Held);
}

void Schedd::release(Event event) {
    transition::clearHold(job_.queue);
    job_.queue.set(Attr::ReleaseReason, evaluator::Value::ofString(event.reason.text));
    transition::setStatus(job_.queue, JobStatus::Idle, job_.date());
    journal_.record(std::move(event));
    becomeIdle();
}

void Schedd::remove(Event event) {
    policy::JobAd& queue = job_.queue;
    transition::clearHold(queue);
    queue.set(Attr::RemoveReason, evaluator::Value::ofString(event.reason.text));
    const bool keepsDate = event.rule && !event.runTime && !event.beforeExecute;  // The schedd's own policy remove.
    transition::setStatus(queue, JobStatus::Removed,
                          keepsDate ? queue.integer(Attr::EnteredCurrentStatus) : job_.date());
    journal_.record(std::move(event));
    enter(JobStatus::Removed);
    journal_.finish(Ending::Removed);
}

void Schedd::endAttempt(bool losesWork, bool completed) {
    const Activation& attempt = job_.attempt;
    transition::writeToQueue(job_.shadow, job_.queue, world_.pool(),
                             completed || world_.has(Behaviour::ExitReachesQueue));
    transition::endAttempt(job_.queue, attempt.slot, job_.date());
    ++job_.attemptsEnded;
    if (job_.universe == Universe::Vanilla) {
        transition::endActivation(
            job_.queue, job_.now - attempt.shadowStart,
            attempt.executeStart ? std::optional(job_.now - attempt.programEnd.value_or(job_.now)) : std::nullopt);
        transition::shiftMachineHistory(job_.queue, world_.policy.machineHistory());
    }
    journal_.countCoreHours(losesWork);
    job_.startd.reset();
}

Seconds Schedd::coolDown() {
    const evaluator::CompiledPtr& knob = world_.policy.coolDown();
    if (!knob) return 0;
    const policy::Check check = world_.scheddCheck();
    journal_.evaluatedKnob(knob->expression(), check.ad, check.context);
    return std::clamp<Seconds>(policy::wholeNumber(knob->run(check.ad, check.context).value).value_or(0), 0,
                               base::kLongestDuration);
}

void Schedd::evicted(Event event) {
    constexpr int kLowestHoldSubcode = -999;
    const bool asksForHold = event.reason.code < htcondor::hold_code::kJobPolicyVacate &&
                             (event.reason.subcode >= kLowestHoldSubcode || !world_.has(Behaviour::LowSubcodesRequeue));
    const evaluator::Context& context = world_.scheddCheck().context;
    const bool retries = asksForHold && std::ranges::any_of(world_.policy.retries(), [&](const auto& retry) {
                             return retry.apply(job_.queue.unrecorded(), context);
                         });
    const Seconds pause = retries ? 0 : coolDown();
    if (asksForHold && !retries && pause == 0) {
        event.kind = Event::Kind::Hold;
        return hold(std::move(event), 1);
    }
    transition::setStatus(job_.queue, JobStatus::Idle, job_.date());
    journal_.record(std::move(event));
    becomeIdle(pause);
}

void Schedd::requeue(Event event) {
    job_.queue.set(Attr::RequeueReason, evaluator::Value::ofString(event.reason.text));
    const bool failed = event.exitCode.value_or(0) != 0;
    const Seconds pause = job_.universe != Universe::Scheduler ? coolDown()
                          : failed                             ? world_.pool().schedulerCoolDown
                                                               : 0;
    transition::setStatus(job_.queue, JobStatus::Idle, job_.date());
    journal_.record(std::move(event));
    becomeIdle(pause);
}

void Schedd::complete() {
    transition::setStatus(job_.queue, JobStatus::Completed, job_.date());
    job_.queue.setInteger(Attr::CompletionDate, job_.date());
    job_.timer(Timer::TraceEvent) = kNever;
    enter(JobStatus::Completed);
    const policy::Check check = world_.scheddCheck();
    if (policy::wholeNumber(policy::valueAt(slotOf(Attr::LeaveJobInQueue), check.ad, check.context)).value_or(0) == 0)
        journal_.finish(Ending::Completed);
}

}  // namespace holdcheck::simulator
