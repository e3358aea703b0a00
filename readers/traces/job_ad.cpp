#include "readers/traces/job_ad.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "htcondor/attributes.h"
#include "readers/traces/building.h"

namespace holdcheck::readers {
namespace {

using evaluator::Ad;
using evaluator::Slot;
using evaluator::Value;

/// More than any policy counts to, and few enough to replay quickly.
constexpr int kMostEarlierAttempts = 200;

/// One of `count` equal attempts that make up what the job's totals have beyond its latest attempt.
Attempt averageEarlierAttempt(const Ad& ad, const LatestAttempt& latest, int count) {
    const Attempt& last = latest.attempt;
    const Seconds counted = latest.isRunning ? 0 : last.inputTransfer + last.duration + last.outputTransfer;
    const Seconds each = (secondsIn(ad, "RemoteWallClockTime").value_or(0) - counted) / count;
    Attempt attempt{.duration = std::max<Seconds>(1, each - last.inputTransfer), .inputTransfer = last.inputTransfer};
    for (const Series& series : last.series) {
        if (!isCpuTime(series.attribute)) {
            attempt.series.push_back(series);
            continue;
        }
        const double inLast = series.samples.back().value.number();
        const std::optional<double> total = numberIn(ad, "Cumulative" + series.attribute);
        const double atSameRate =
            inLast * static_cast<double>(attempt.duration) / static_cast<double>(std::max<Seconds>(1, last.duration));
        addCpuSample(attempt, series.attribute, attempt.duration,
                     std::round(total >= inLast ? (*total - inLast) / count : atSameRate));
    }
    return attempt;
}

void addEarlierAttempts(const Ad& ad, const LatestAttempt& latest, Trace& trace) {
    const int earlier = std::max(1, codeIn(ad, "NumJobStarts").value_or(1)) - 1;
    if (earlier == 0) return;
    const bool hasExited = latest.attempt.ending == Attempt::Ending::Exit;
    const int exits = std::clamp(codeIn(ad, "NumJobCompletions").value_or(0) - (hasExited ? 1 : 0), 0, earlier);
    // What a policy did to the real job is for the policy under test to decide.
    const bool wasHeldByPolicy = isPolicyCode(codeIn(ad, "LastHoldReasonCode").value_or(0));
    const int evictions = wasHeldByPolicy ? 0 : earlier - exits;

    Attempt attempt = averageEarlierAttempt(ad, latest, earlier);
    attempt.exitCode = hasExited && latest.attempt.exitCode != 0 ? latest.attempt.exitCode : 1;
    Attempt evicted = attempt;
    evicted.exitCode = 0;
    evicted.ending = Attempt::Ending::Unknown;
    evicted.events.push_back({.kind = TraceEvent::Kind::Evict, .time = evicted.duration});
    trace.attempts.assign(static_cast<std::size_t>(std::min(evictions, kMostEarlierAttempts)), evicted);
    trace.attempts.insert(trace.attempts.end(), static_cast<std::size_t>(std::min(exits, kMostEarlierAttempts)),
                          attempt);

    if (evictions > 0)
        addNote(trace, fmt::format("only totals are known of {}, taken as evictions after equal times",
                                   base::counted(evictions, "earlier attempt")));
    if (exits > 0)
        addNote(trace, fmt::format("only totals are known of {}, taken as exits with code {} after equal times",
                                   base::counted(exits, "earlier attempt"), attempt.exitCode));
    if (earlier > exits + evictions)
        addNote(trace, fmt::format("left out: {} that a policy's hold may have ended",
                                   base::counted(earlier - exits, "earlier attempt")));
    if (std::max(exits, evictions) > kMostEarlierAttempts)
        addNote(trace, fmt::format("at most {} of each kind are replayed", kMostEarlierAttempts));
}

}  // namespace

const std::vector<std::string>& jobAdAttributes() {
    static const std::vector<std::string> names{"ClusterId",
                                                "ProcId",
                                                "QDate",
                                                "JobStatus",
                                                "LastJobStatus",
                                                "EnteredCurrentStatus",
                                                "ServerTime",
                                                "EpochWriteDate",
                                                "EpochAdType",
                                                "JobStartDate",
                                                "JobCurrentStartDate",
                                                "JobCurrentStartExecutingDate",
                                                "JobCurrentStartTransferOutputDate",
                                                "CompletionDate",
                                                "LastVacateTime",
                                                "LastJobLeaseRenewal",
                                                "RemoteWallClockTime",
                                                "LastRemoteWallClockTime",
                                                "CommittedTime",
                                                "CumulativeSuspensionTime",
                                                "StatsLifetimeStarter",
                                                "NumJobStarts",
                                                "NumShadowStarts",
                                                "NumJobCompletions",
                                                "ExitBySignal",
                                                "ExitCode",
                                                "ExitSignal",
                                                "JobSuccessExitCode",
                                                "HoldReason",
                                                "HoldReasonCode",
                                                "HoldReasonSubCode",
                                                "LastHoldReason",
                                                "LastHoldReasonCode",
                                                "LastHoldReasonSubCode",
                                                "RemoveReason",
                                                "VacateReasonCode",
                                                "RemoteUserCpu",
                                                "RemoteSysCpu",
                                                "CumulativeRemoteUserCpu",
                                                "CumulativeRemoteSysCpu",
                                                "MemoryUsage",
                                                "ResidentSetSize",
                                                "ResidentSetSize_RAW",
                                                "ImageSize",
                                                "ImageSize_RAW",
                                                "DiskUsage",
                                                "DiskUsage_RAW",
                                                "ProportionalSetSizeKb_RAW"};
    return names;
}

std::string jobIdOf(const Ad& ad) {
    const std::optional<int> cluster = codeIn(ad, "ClusterId");
    return cluster ? fmt::format("{}.{}", *cluster, codeIn(ad, "ProcId").value_or(0)) : "";
}

bool isEpochRecord(const Ad& ad, std::string_view banner) {
    return banner.find("RunInstanceId=") != std::string_view::npos ||
           banner.find("CurrentTime=") != std::string_view::npos || ad.find("EpochWriteDate") != nullptr ||
           ad.find("EpochAdType") != nullptr;
}

std::optional<base::Diagnostic> whyUnusable(const Ad& ad) {
    bool tellsOfCourse = false;
    for (const std::string_view attribute :
         {"ClusterId", "JobStatus", "QDate", "RemoteWallClockTime", "CommittedTime", "JobStartDate"}) {
        const Ad::Attribute* found = ad.find(attribute);
        if (found == nullptr) continue;
        tellsOfCourse = true;
        if (found->value.isString()) return base::Diagnostic(fmt::format("`{}` must be a number, not text", attribute));
        if (htcondor::kindOfAttribute(attribute) == htcondor::AttributeKind::Date && found->value.isNumber() &&
            found->value.number() > 0 && !dateIn(ad, attribute))
            return base::Diagnostic(fmt::format("`{}` must be in seconds since 1970", attribute));
    }
    if (tellsOfCourse) return std::nullopt;
    // A CSV trace whose `time` column has another name looks like a table of jobs.
    return base::Diagnostic("this record does not say when or for how long the job ran")
        .help(
            "a CSV trace needs a column named `time`; an ad or a table of jobs needs `RemoteWallClockTime` or "
            "`ServerTime`");
}

const JobAdReader::Meaning& JobAdReader::meaningOf(const Ad& ad, Slot slot) {
    constexpr std::string_view kExact = "_RAW";
    if (!ad.sharesSlotsWith(layout_)) {
        meanings_.resize(ad.slotCount());
        for (Slot known = 0; known < std::min(layout_.slotCount(), ad.slotCount()); ++known)
            if (meanings_[known] && meanings_[known]->name != ad.name(known)) meanings_[known].reset();
        layout_ = ad.emptied();
    }
    if (meanings_[slot]) return *meanings_[slot];
    Meaning& meaning = meanings_[slot].emplace();
    const std::string& name = ad.name(slot);
    const bool isExact = base::endsWithName(name, kExact);
    const std::string figure = name.substr(0, name.size() - (isExact ? kExact.size() : 0));
    meaning = {name, isSubmitTimeAttribute(name), "", isExact ? "" : name + std::string(kExact)};
    if (isMeasuredUsage(figure) && !base::sameName(figure, "CpusUsage")) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(figure);
        meaning.usage = info != nullptr ? info->name : figure;
    }
    return meaning;
}

void JobAdReader::forEachUsage(const Ad& ad, const AdMoment& moment,
                               const std::function<void(const std::string&, const Value&)>& take) {
    for (Slot slot = 0; slot < ad.slotCount(); ++slot) {
        const Value& value = ad.at(slot).value;
        if (value.isUndefined() || value.isError()) continue;
        const Meaning& meaning = meaningOf(ad, slot);
        if (meaning.usage.empty()) continue;
        // The shadow's copy has exact figures under the plain names, and stale ones beside them.
        const bool isBest = meaning.exactTwin.empty() ? !moment.endsAttempt
                                                      : moment.endsAttempt || ad.find(meaning.exactTwin) == nullptr;
        if (isBest && (!isCpuTime(meaning.usage) || numberIn(ad, meaning.name))) take(meaning.usage, value);
    }
    if (ad.find("ResidentSetSize") != nullptr || ad.find("ResidentSetSize_RAW") != nullptr) return;
    if (const std::optional<double> megabytes = numberIn(ad, "MemoryUsage"))
        take("ResidentSetSize", Value::ofInteger(static_cast<std::int64_t>(std::min(*megabytes, 1e12)) * 1024));
}

Trace JobAdReader::submittedJobOf(const Ad& ad) {
    Trace trace{.job = jobIdOf(ad), .attributes = ad.emptied(), .submitTime = dateIn(ad, "QDate"), .sparse = true};
    for (Slot slot = 0; slot < ad.slotCount(); ++slot)
        if (ad.at(slot).present && meaningOf(ad, slot).isSubmitTime) trace.attributes.set(slot, ad.at(slot));
    return trace;
}

Trace JobAdReader::traceOf(const Ad& ad) {
    Trace trace = submittedJobOf(ad);
    const AdMoment moment{.time = dateIn(ad, "ServerTime")};
    std::optional<LatestAttempt> latest = latestAttemptOf(ad, moment);
    if (!latest) {
        addNote(trace, "the ad does not show the job executing for any length of time");
        if (hasStarted(ad)) trace.attempts.push_back({.ending = Attempt::Ending::Unknown});
        return trace;
    }
    addNote(trace,
            "from one ad, which has only totals and peaks; CPU use is taken as even, and each peak as reached at once");
    if (latest->isRunning) addNote(trace, "the queue's figures for a running job are up to 15 minutes old");
    if (const std::optional<Seconds> suspended = secondsIn(ad, "CumulativeSuspensionTime"); suspended > 0)
        addNote(trace, fmt::format("the {} for which the job was suspended count as running",
                                   base::formatDuration(*suspended)));
    if (ad.find("ResidentSetSize") != nullptr && ad.find("ResidentSetSize_RAW") == nullptr)
        addNote(trace,
                "without `ResidentSetSize_RAW`, memory is the figure that the schedd rounded up, by as much as half");
    Attempt& attempt = latest->attempt;
    forEachUsage(ad, moment, [&](const std::string& name, const Value& value) {
        if (isCpuTime(name))
            addCpuSample(attempt, name, attempt.duration, value.number());
        else
            attempt.series.push_back({name, {{0, value}}});
    });
    base::kTraceColumns.check(attempt.series.size());
    addEarlierAttempts(ad, *latest, trace);
    trace.attempts.push_back(std::move(attempt));
    if (const std::optional<std::int64_t> started = dateIn(ad, "JobStartDate");
        trace.submitTime && started >= trace.submitTime)
        trace.attempts.front().wait = std::min(*started - *trace.submitTime, base::kLongestDuration);
    if (!latest->unknownBecause.empty()) noteEndOfRecord(trace, latest->unknownBecause);
    noteZeroCpu(trace);
    return trace;
}

}  // namespace holdcheck::readers
