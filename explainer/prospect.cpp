#include "explainer/prospect.h"

#include <algorithm>

#include "explainer/reconstruction.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::explainer {
namespace {

using base::Seconds;
using evaluator::Value;
using policy::Attr;
using simulator::JobState;

constexpr std::int64_t kLittleMemoryKiB = 1024;

bool awaitsReport(const QueuedJob& job) {
    return !job.integer(Attr::ResidentSetSize) && !job.integer(Attr::MemoryUsage) && !job.looksUnmeasured() &&
           job.integer(Attr::RemoteUserCpu).value_or(0) + job.integer(Attr::RemoteSysCpu).value_or(0) == 0;
}

/// An attempt that uses CPU at the ad's rate over `measured` seconds. What the ad has no figure for yet is taken to be
/// as in a healthy job: busy cores and little memory.
readers::Attempt steadyAttempt(const QueuedJob& job, Seconds measured, Seconds duration, bool withSizes) {
    readers::Attempt attempt = attemptFromTotals(job, std::nullopt, withSizes);
    attempt.duration = duration;
    attempt.ending = readers::Attempt::Ending::Unknown;
    const bool isUnreported = awaitsReport(job);
    if (isUnreported) attempt.series.push_back({"ResidentSetSize", {{0, Value::ofInteger(kLittleMemoryKiB)}}});
    const auto used = [&](Attr attr) { return static_cast<double>(job.integer(attr).value_or(0)); };
    for (const Attr cpu : {Attr::RemoteUserCpu, Attr::RemoteSysCpu}) {
        double cores = used(cpu) / static_cast<double>(std::max<Seconds>(measured, 1));
        if (isUnreported && cpu == Attr::RemoteUserCpu) cores = std::max(1.0, used(Attr::RequestCpus));
        attempt.series.push_back(
            {job.ad().name(policy::slotOf(cpu)), {{duration, Value::ofReal(cores * static_cast<double>(duration))}}});
    }
    return attempt;
}

/// A daemon's checks fall at times that no ad shows. So this is the first second at which one would find the rule
/// true, between the run's last quiet check and the one that fired.
std::int64_t firstSecondOf(const QueuedJob& job, const simulator::Event& action, const policy::Check& start,
                           std::int64_t firedAt) {
    evaluator::Ad ad = start.ad;
    evaluator::Context context = start.context;
    const evaluator::Slot wallClock = policy::slotOf(Attr::RemoteWallClockTime);
    const Value& ranFor = start.ad.at(wallClock).value;
    const auto firesAt = [&](std::int64_t date) {
        context.now = date;
        if (start.inShadow() && ranFor.isNumber())
            ad.set(wallClock, Value::ofReal(ranFor.number() + static_cast<double>(date - start.context.now)));
        return policy::decide({action.rule}, {ad, context, start.pool, start.status}).has_value();
    };
    // It took a new report to make it fire, or the old figures would have fired it before.
    const std::int64_t earliest = std::max(start.context.now, firedAt - job.checkInterval());
    if (!firesAt(firedAt) || (earliest > start.context.now && firesAt(earliest))) return firedAt;
    for (std::int64_t quiet = earliest - 1; quiet + 1 < firedAt;) {
        const std::int64_t middle = quiet + (firedAt - quiet) / 2;
        (firesAt(middle) ? firedAt : quiet) = middle;
    }
    return firedAt;
}

Prospect follow(const QueuedJob& job, JobState state, const readers::Trace& trace, bool isAfterRelease) {
    Prospect prospect{.start = (state.isActive() ? state.shadow : state.queue).ad(), .date = state.date()};
    // The shadow has had a report that has not reached the queue yet.
    if (state.isExecuting() && state.runTime() >= job.pool().firstUpdate && awaitsReport(job)) {
        state.shadow.setInteger(Attr::ResidentSetSize, kLittleMemoryKiB);
        state.shadow.setInteger(Attr::MemoryUsage, kLittleMemoryKiB / 1024);
        state.shadow.setReal(Attr::RemoteUserCpu,
                             static_cast<double>(state.runTime()) * static_cast<double>(state.attempt.slot.cpus()));
    }
    const std::int64_t submitted = state.date() - state.now;
    const bool executesFirst = !trace.attempts.empty() && !state.isExecuting();
    simulator::Conditions conditions;
    conditions.mostEvents = executesFirst ? 2 : 1;
    conditions.outcomeOnly = !job.inFull() && !job.isPartial();
    if (!job.now() && !isAfterRelease) conditions.until = state.now + job.checkInterval();
    simulator::Run run = job.simulator().resume(std::move(state), trace, conditions);
    prospect.assumptions = std::move(run.assumptions);
    const auto action = std::ranges::find_if(run.events, [](const auto& event) { return event.rule != nullptr; });
    if (action == run.events.end()) return prospect;
    prospect.date = submitted + action->time;
    prospect.action = std::move(*action);
    return prospect;
}

}  // namespace

Prospect prospectOf(const QueuedJob& job, const evaluator::Ad& queue, std::int64_t date) {
    JobState state = job.simulator().stateOf(queue, date);
    const htcondor::JobStatus status = state.status;
    readers::Trace trace;
    if (state.isActive()) {
        useExactSizes(state.shadow);
        const double wallClock = state.queue.number(Attr::RemoteWallClockTime);
        state.shadow.setReal(Attr::RemoteWallClockTime,
                             wallClock + static_cast<double>(state.now - state.attempt.shadowStart));
        // The sizes stay as the ad has them: the machine has let the job have that much, whatever limit it may have.
        trace.attempts = {
            steadyAttempt(job, state.runTime(), state.runTime() + simulator::Conditions().horizon, false)};
    }
    Prospect prospect = follow(job, std::move(state), trace, false);
    const evaluator::Context context = job.contextAt(date, status);
    if (prospect.action)
        prospect.date =
            firstSecondOf(job, *prospect.action, {prospect.start, context, job.pool(), status}, prospect.date);
    return prospect;
}

evaluator::Ad adAfterRelease(const QueuedJob& job, std::int64_t date) {
    policy::JobAd queue(job.release());
    queue.reset(job.ad());
    simulator::transition::clearHold(queue);
    simulator::transition::setStatus(queue, htcondor::JobStatus::Idle, date);
    return std::move(queue.unrecorded());
}

Prospect prospectAfterRelease(const QueuedJob& job, std::int64_t date, bool toTheEnd) {
    const Seconds ranFor = job.lastRunTime().value_or(0);
    // Long enough for the shadow to hear of all that the job had used, and to look at it.
    const Seconds duration = toTheEnd ? ranFor + job.pool().updateInterval + job.pool().shadowInterval + 1 : 1;
    readers::Trace trace{.attempts = {steadyAttempt(job, ranFor, duration, true)}, .sparse = true};
    if (toTheEnd && job.integer(Attr::NumJobCompletions) > 0 &&
        (job.integer(Attr::ExitCode) || job.integer(Attr::ExitBySignal) > 0)) {
        readers::Attempt& attempt = trace.attempts.front();
        attempt.ending = readers::Attempt::Ending::Exit;
        attempt.duration = std::max<Seconds>(ranFor, 1);
        attempt.exitCode = static_cast<int>(job.integer(Attr::ExitCode).value_or(0) & 0xff);
        if (job.integer(Attr::ExitBySignal) > 0)
            attempt.exitSignal = static_cast<int>(job.integer(Attr::ExitSignal).value_or(0) & 0xff);
    }
    return follow(job, job.simulator().stateOf(adAfterRelease(job, date), date), trace, true);
}

}  // namespace holdcheck::explainer
