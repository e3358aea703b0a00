#include <fmt/core.h>

#include <algorithm>

#include "htcondor/job_status.h"
#include "readers/traces/building.h"
#include "readers/traces/job_ad.h"

namespace holdcheck::readers {
namespace {

using evaluator::Ad;
using htcondor::JobStatus;

constexpr int kAdIdle = static_cast<int>(JobStatus::Idle);
constexpr int kAdRunning = static_cast<int>(JobStatus::Running);
constexpr int kAdRemoved = static_cast<int>(JobStatus::Removed);
constexpr int kAdCompleted = static_cast<int>(JobStatus::Completed);
constexpr int kAdHeld = static_cast<int>(JobStatus::Held);

int statusOfAd(const Ad& ad) {
    if (const std::optional<int> status = codeIn(ad, "JobStatus")) return *status > kAdHeld ? kAdRunning : *status;
    // A table or an excerpt may lack the status.
    const bool hasCompleted = ad.find("CompletionDate") != nullptr
                                  ? dateIn(ad, "CompletionDate").has_value()
                                  : numberIn(ad, "CommittedTime") > 0 || ad.find("ExitCode") != nullptr;
    return hasCompleted ? kAdCompleted : 0;
}

/// From the start of the latest shadow to its end, once the schedd has closed the attempt.
std::optional<Seconds> lengthOfClosedAttempt(const Ad& ad, std::optional<std::int64_t> start) {
    if (const std::optional<Seconds> last = secondsIn(ad, "LastRemoteWallClockTime")) return last;
    const Seconds wallClock = secondsIn(ad, "RemoteWallClockTime").value_or(0);
    const int starts = std::max({1, codeIn(ad, "NumShadowStarts").value_or(1), codeIn(ad, "NumJobStarts").value_or(1)});
    if (starts == 1 && wallClock > 0) return wallClock;
    for (const std::string_view attribute : {"CompletionDate", "LastVacateTime"})
        if (const std::optional<std::int64_t> end = dateIn(ad, attribute); start && end >= start) return *end - *start;
    if (const std::optional<Seconds> committed = secondsIn(ad, "CommittedTime"); committed > 0) return committed;
    return wallClock > 0 ? std::optional(wallClock / starts) : std::nullopt;
}

void endByExit(const Ad& ad, std::int64_t executed, Attempt& attempt) {
    attempt.ending = Attempt::Ending::Exit;
    if (codeIn(ad, "ExitBySignal") == 1)
        attempt.exitSignal = codeIn(ad, "ExitSignal").value_or(9);
    else
        attempt.exitCode = codeIn(ad, "ExitCode").value_or(0);
    const std::optional<std::int64_t> output = dateIn(ad, "JobCurrentStartTransferOutputDate");
    if (executed == 0 || output < executed || *output - executed > attempt.duration) return;
    attempt.outputTransfer = attempt.duration - (*output - executed);
    attempt.duration -= attempt.outputTransfer;
}

/// `prefix` is `Last` if the hold is over.
void endByHold(const Ad& ad, const std::string& prefix, LatestAttempt& latest) {
    const int code = codeIn(ad, prefix + "HoldReasonCode").value_or(0);
    if (isPolicyCode(code))
        latest.unknownBecause = fmt::format("a policy held the real job (code {})", code);
    else
        latest.attempt.events.push_back({TraceEvent::Kind::Hold, latest.attempt.duration, code,
                                         codeIn(ad, prefix + "HoldReasonSubCode").value_or(0),
                                         std::string(textIn(ad, prefix + "HoldReason"))});
}

void endByEviction(const Ad& ad, LatestAttempt& latest) {
    const int code = codeIn(ad, "VacateReasonCode").value_or(0);
    if (isPolicyCode(code) || isReasonOfPolicy(textIn(ad, "VacateReason")))
        latest.unknownBecause = "a policy stopped the real job";
    else if (isMachineHoldCode(code))
        latest.attempt.events.push_back({TraceEvent::Kind::Hold, latest.attempt.duration, code,
                                         codeIn(ad, "VacateReasonSubCode").value_or(0),
                                         std::string(textIn(ad, "VacateReason"))});
    else
        latest.attempt.events.push_back({.kind = TraceEvent::Kind::Evict, .time = latest.attempt.duration});
}

void endByRemoval(const Ad& ad, std::int64_t executed, LatestAttempt& latest) {
    const int before = codeIn(ad, "LastJobStatus").value_or(kAdRunning);
    if (before == kAdHeld) endByHold(ad, "Last", latest);
    if (before == kAdIdle) endByEviction(ad, latest);
    if (!latest.unknownBecause.empty()) return;
    Attempt& attempt = latest.attempt;
    const std::string_view reason = textIn(ad, "RemoveReason");
    if (isByHand(reason)) {
        const Seconds removed =
            executed > 0 && !attempt.events.empty() ? dateIn(ad, "EnteredCurrentStatus").value_or(0) - executed : 0;
        attempt.events.push_back({.kind = TraceEvent::Kind::Remove, .time = std::max(removed, attempt.duration)});
    } else if (attempt.events.empty()) {
        latest.unknownBecause = reason.empty() ? "the real job was removed" : "a policy removed the real job";
    }
}

void endLatestAttempt(const Ad& ad, const AdMoment& moment, std::int64_t executed, LatestAttempt& latest) {
    const int status = statusOfAd(ad);
    const long long earlierExits =
        moment.earlierExits.value_or(std::max(1, codeIn(ad, "NumJobStarts").value_or(1)) - 1LL);
    if (latest.isRunning)
        latest.unknownBecause = "the job was still running";
    else if (status == kAdCompleted || codeIn(ad, "NumJobCompletions") > earlierExits)
        endByExit(ad, executed, latest.attempt);
    else if (status == kAdHeld || (moment.endsAttempt && ad.find("HoldReasonCode") != nullptr))
        endByHold(ad, "", latest);
    else if (status == kAdRemoved || (moment.endsAttempt && ad.find("RemoveReason") != nullptr))
        endByRemoval(ad, executed, latest);
    else if (status == kAdIdle && codeIn(ad, "LastJobStatus") == kAdHeld)
        endByHold(ad, "Last", latest);
    else if (status == kAdIdle || moment.endsAttempt)
        endByEviction(ad, latest);
    else
        latest.unknownBecause = "the ad does not say how the job ended";
}

/// The latest shadow ended before the job executed. Nothing unless a policy or a failure stopped it.
std::optional<LatestAttempt> attemptThatNeverExecuted(const Ad& ad, const AdMoment& moment, std::int64_t start) {
    const std::optional<Seconds> length = !moment.endsAttempt    ? lengthOfClosedAttempt(ad, start)
                                          : moment.time >= start ? std::optional(*moment.time - start)
                                                                 : std::nullopt;
    LatestAttempt latest{.attempt = {.inputTransfer = length.value_or(0), .ending = Attempt::Ending::Unknown},
                         .startDate = start};
    AdMoment noExit = moment;
    noExit.earlierExits = codeIn(ad, "NumJobCompletions").value_or(0);
    endLatestAttempt(ad, noExit, start + latest.attempt.inputTransfer, latest);
    const std::vector<TraceEvent>& events = latest.attempt.events;
    const bool hasFailed =
        !events.empty() && events.front().kind == TraceEvent::Kind::Hold && isMachineHoldCode(events.front().code);
    // What the job would have done is better told by a later record, if there is one.
    return hasFailed || (events.empty() && !moment.endsAttempt) ? std::optional(latest) : std::nullopt;
}

/// The ad's times are those of a shadow under which the job never executed, but its usage is that of this attempt.
LatestAttempt attemptBeforeLatestShadow(const Ad& ad, std::int64_t executed) {
    const std::optional<std::int64_t> output = dateIn(ad, "JobCurrentStartTransferOutputDate");
    std::optional<Seconds> length = output >= executed ? std::optional(*output - executed) : std::nullopt;
    const bool hasExited = length && codeIn(ad, "NumJobCompletions") >= codeIn(ad, "NumJobStarts");
    if (!length) length = secondsIn(ad, "ActivationExecutionDuration");
    if (!(length > 0)) length = secondsIn(ad, "StatsLifetimeStarter");
    LatestAttempt latest{.attempt = {.duration = length.value_or(0), .ending = Attempt::Ending::Unknown},
                         .startDate = executed,
                         .isFollowedByStart = true};
    if (hasExited)
        endByExit(ad, executed, latest.attempt);
    else
        latest.unknownBecause = "the ad says how a later start ended, in which the job never executed";
    return latest;
}

}  // namespace

bool hasStarted(const Ad& ad) { return statusOfAd(ad) == kAdRunning || statusOfAd(ad) == kAdCompleted; }

bool hasSucceeded(const Ad& ad) {
    return statusOfAd(ad) == kAdCompleted && codeIn(ad, "ExitBySignal") != 1 &&
           codeIn(ad, "ExitCode").value_or(0) == codeIn(ad, "JobSuccessExitCode").value_or(0);
}

std::optional<LatestAttempt> latestAttemptOf(const Ad& ad, const AdMoment& moment) {
    const int status = statusOfAd(ad);
    std::optional<std::int64_t> start = dateIn(ad, "JobCurrentStartDate");
    if (!start && codeIn(ad, "NumJobStarts") <= 1) start = dateIn(ad, "JobStartDate");
    const std::optional<std::int64_t> executingDate = dateIn(ad, "JobCurrentStartExecutingDate");
    const bool isOpen = moment.endsAttempt || status == kAdRunning || (status == 0 && moment.time);
    const bool isRunning = isOpen && !moment.endsAttempt;
    // While a job runs, the queue's copy of these can still describe the attempt before.
    const bool isStale = !isRunning && status != kAdCompleted && executingDate && executingDate < start;
    if ((!isRunning && status != kAdCompleted && codeIn(ad, "NumJobStarts") == 0) || (isStale && moment.endsAttempt))
        return start && codeIn(ad, "NumShadowStarts") > 0 ? attemptThatNeverExecuted(ad, moment, *start) : std::nullopt;
    if (isStale) return attemptBeforeLatestShadow(ad, *executingDate);

    std::optional<Seconds> length = isOpen ? std::nullopt : lengthOfClosedAttempt(ad, start);
    if (const std::optional<std::int64_t> now = moment.time ? moment.time : dateIn(ad, "LastJobLeaseRenewal");
        isOpen && start && now >= start)
        length = *now - *start;
    if (!length) return std::nullopt;

    LatestAttempt latest{
        .attempt = {.ending = Attempt::Ending::Unknown}, .startDate = start.value_or(0), .isRunning = isRunning};
    const Seconds setup = start && executingDate >= start ? std::min(*executingDate - *start, *length) : 0;
    latest.attempt.inputTransfer = setup;
    latest.attempt.duration = std::min(*length - setup, base::kLongestDuration);
    endLatestAttempt(ad, moment, start ? *start + setup : 0, latest);
    return latest;
}

}  // namespace holdcheck::readers
