#include "readers/traces/job_ad.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/limits.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "htcondor/job_status.h"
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

/// Whether `counts`, such as `NumHoldsByReason`, has an entry for a policy.
bool countsPolicyAction(const Ad& ad, std::string_view counts) {
    const Ad::Attribute* found = ad.find(counts);
    if (found == nullptr || !found->expression) return false;
    return std::ranges::any_of(found->expression->root.operands, [](const grammar::Node& field) {
        const auto info = std::ranges::find(htcondor::holdCodes(), field.name, &htcondor::HoldCodeInfo::name);
        return info != htcondor::holdCodes().end() && isPolicyCode(info->code);
    });
}

bool wasStoppedByPolicy(const Ad& ad) {
    return isPolicyCode(codeIn(ad, "LastHoldReasonCode").value_or(0)) ||
           isPolicyCode(codeIn(ad, "VacateReasonCode").value_or(0)) || countsPolicyAction(ad, "NumHoldsByReason") ||
           countsPolicyAction(ad, "NumVacatesByReason");
}

/// A job is mostly run again because it failed, but not if its `on_exit_remove` never looks at how it ended.
int exitCodeOfEarlierAttempts(const Ad& ad, const Attempt& last) {
    if (last.ending == Attempt::Ending::Exit && last.exitCode != 0) return last.exitCode;
    const Ad::Attribute* policy = ad.find("OnExitRemove");
    bool readsExit = policy == nullptr || !policy->expression;
    if (!readsExit)
        grammar::forEachNode(policy->expression->root,
                             [&](const grammar::Node& node) { readsExit |= base::startsWithName(node.name, "Exit"); });
    return readsExit ? 1 : 0;
}

/// The ad counts them from 0, over all attempts.
void addCheckpoints(const Ad& ad, Trace& trace) {
    constexpr Seconds kMostCheckpoints = 1000;
    const std::optional<int> last = codeIn(ad, "CheckpointNumber");
    if (!(last >= 0)) return;
    Seconds total = 0;
    for (const Attempt& attempt : trace.attempts) total += attempt.duration;
    const Seconds interval = std::max<Seconds>(1, total / (std::min<Seconds>(*last, kMostCheckpoints) + 2) + 1);
    for (Attempt& attempt : trace.attempts) {
        std::vector<TraceEvent> events;
        for (Seconds time = interval; time < attempt.duration; time += interval)
            events.push_back({.kind = TraceEvent::Kind::Checkpoint, .time = time});
        attempt.events.insert(attempt.events.begin(), events.begin(), events.end());
    }
    addNote(trace, "the job's checkpoints are taken as evenly spaced");
}

/// Where the record of a job that never started ends.
IdleEnd idleEndOf(const Ad& ad) {
    const bool isIdle = codeIn(ad, "JobStatus") == static_cast<int>(htcondor::JobStatus::Idle);
    std::optional<std::int64_t> end = isIdle ? dateIn(ad, "ServerTime") : std::nullopt;
    if (!end) end = dateIn(ad, "EnteredCurrentStatus");
    const Seconds time = end ? *end - dateIn(ad, "QDate").value_or(*end) : 0;
    return {std::clamp<Seconds>(time, 0, base::kLongestDuration), isByHand(textIn(ad, "RemoveReason"))};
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
    attempt.exitCode = exitCodeOfEarlierAttempts(ad, latest.attempt);
    Attempt evicted = attempt;
    evicted.exitCode = 0;
    evicted.ending = Attempt::Ending::Unknown;
    evicted.events.push_back({.kind = TraceEvent::Kind::Evict, .time = evicted.duration});
    trace.attempts.assign(static_cast<std::size_t>(std::min(evictions, kMostEarlierAttempts)), evicted);
    trace.attempts.insert(trace.attempts.end(), static_cast<std::size_t>(std::min(exits, kMostEarlierAttempts)),
                          attempt);
    trace.gaps.averagedAttempts = static_cast<int>(trace.attempts.size());
    trace.gaps.attemptsLeftOut = earlier - trace.gaps.averagedAttempts;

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
                                                "GlobalJobId",
                                                "JobUniverse",
                                                "MinHosts",
                                                "OnExitRemove",
                                                "ActivationExecutionDuration",
                                                "CheckpointNumber",
                                                "SuccessCheckpointExitCode",
                                                "NumHoldsByReason",
                                                "NumVacatesByReason",
                                                "VacateReason",
                                                "VacateReasonSubCode",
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
    return cluster ? std::to_string(*cluster) + '.' + std::to_string(codeIn(ad, "ProcId").value_or(0)) : "";
}

bool isEpochRecord(const Ad& ad, std::string_view banner) {
    return banner.find("RunInstanceId=") != std::string_view::npos ||
           banner.find("CurrentTime=") != std::string_view::npos || ad.find("EpochWriteDate") != nullptr ||
           ad.find("EpochAdType") != nullptr;
}

bool endsAttemptOfJob(const Ad& ad) { return ad.find("JobStatus") != nullptr && codeIn(ad, "ProcId").value_or(0) >= 0; }

std::optional<std::int64_t> dateOfEpochRecord(const Ad& ad, std::string_view banner) {
    if (const std::optional<std::int64_t> written = dateIn(ad, "EpochWriteDate")) return written;
    constexpr std::string_view kLabel = "CurrentTime=";
    const std::size_t at = banner.rfind(kLabel);
    const long long time =
        at == std::string_view::npos ? 0 : base::toInteger(banner.substr(at + kLabel.size())).value_or(0);
    return time > 0 && time < 10'000'000'000 ? std::optional<std::int64_t>(time) : std::nullopt;
}

std::optional<base::Diagnostic> whyUnusable(const Ad& ad) {
    bool tellsOfCourse = false;
    for (const std::string_view attribute :
         {"ClusterId", "JobStatus", "QDate", "RemoteWallClockTime", "CommittedTime", "JobStartDate"}) {
        const Ad::Attribute* found = ad.find(attribute);
        if (found == nullptr) continue;
        tellsOfCourse = true;
        if (found->value.isString()) return base::Diagnostic(fmt::format("`{}` must be a number, not text", attribute));
        if (found->value.isNumber() && found->value.number() > 0 && !dateIn(ad, attribute) &&
            htcondor::kindOfAttribute(attribute) == htcondor::AttributeKind::Date)
            return base::Diagnostic(fmt::format("`{}` must be in seconds since 1970", attribute));
    }
    if (tellsOfCourse) return std::nullopt;
    // A CSV trace whose `time` column has another name looks like a table of jobs.
    return base::Diagnostic("this record does not say when or for how long the job ran")
        .help(
            "a CSV trace needs a column named `time`; an ad or a table of jobs needs `RemoteWallClockTime` or "
            "`ServerTime`");
}

const JobAdReader::Meaning& JobAdReader::learnMeaning(const Ad& ad, Slot slot) {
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
    meaning = {name, isSubmitTimeAttribute(name) ? std::optional(submitted_.slot(name)) : std::nullopt, "",
               isExact ? "" : name + std::string(kExact)};
    if (isMeasuredUsage(figure) && !base::sameName(figure, "CpusUsage")) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(figure);
        meaning.usage = info != nullptr ? info->name : figure;
    }
    return meaning;
}

void JobAdReader::forEachUsage(const Ad& ad, const AdMoment& moment,
                               const std::function<void(const std::string&, const Value&)>& take) {
    ad.forEach([&](Slot slot, const Ad::Attribute& attribute) {
        const Value& value = attribute.value;
        if (value.isUndefined() || value.isError()) return;
        const Meaning& meaning = meaningOf(ad, slot);
        if (meaning.usage.empty()) return;
        // The shadow's copy has exact figures under the plain names, and stale ones beside them.
        const bool isBest = meaning.exactTwin.empty() ? !moment.endsAttempt
                                                      : moment.endsAttempt || ad.find(meaning.exactTwin) == nullptr;
        if (isBest && (!isCpuTime(meaning.usage) || numberIn(ad, meaning.name))) take(meaning.usage, value);
    });
    if (ad.find("ResidentSetSize") != nullptr || ad.find("ResidentSetSize_RAW") != nullptr) return;
    if (const std::optional<double> megabytes = numberIn(ad, "MemoryUsage"))
        take("ResidentSetSize", Value::ofInteger(static_cast<std::int64_t>(std::min(*megabytes, 1e12)) * 1024));
}

void JobAdReader::startFile(const AdFile& file) {
    if (file.format != AdFormat::Table)
        columns_.reset();
    else if (!columns_ || *columns_ != file.columns)
        columns_ = std::make_shared<const std::vector<std::string>>(file.columns);
}

Trace JobAdReader::submittedJobOf(const Ad& ad) {
    if (submitted_.slotCount() > ad.slotCount()) {  // Names of other ads have piled up.
        submitted_ = layout_ = {};
        meanings_.clear();
    }
    Trace trace{
        .job = jobIdOf(ad), .attributes = submitted_.emptied(), .submitTime = dateIn(ad, "QDate"), .sparse = true};
    ad.forEach([&](Slot slot, const Ad::Attribute& attribute) {
        const std::optional<Slot> kept = meaningOf(ad, slot).submitted;
        if (!kept) return;
        while (*kept >= trace.attributes.slotCount())
            trace.attributes.slot(submitted_.name(trace.attributes.slotCount()));
        trace.attributes.set(*kept, attribute);
    });
    trace.gaps.source = columns_         ? RecordGaps::Source::Table
                        : !isWholeAd(ad) ? RecordGaps::Source::Excerpt
                                         : RecordGaps::Source::Whole;
    trace.gaps.columns = columns_;
    return trace;
}

Trace JobAdReader::traceOf(const Ad& ad) {
    Trace trace = submittedJobOf(ad);
    const AdMoment moment{.time = dateIn(ad, "ServerTime")};
    std::optional<LatestAttempt> latest = latestAttemptOf(ad, moment);
    if (!latest) {
        addNote(trace, "the ad does not show the job executing for any length of time");
        if (hasStarted(ad))
            trace.attempts.push_back({.ending = Attempt::Ending::Unknown});
        else
            trace.idleEnd = idleEndOf(ad);
        trace.gaps.hidesPolicyAction = wasStoppedByPolicy(ad);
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
    const bool hasExecuted = attempt.duration > 0 || attempt.ending == Attempt::Ending::Exit;
    constexpr std::size_t kUsualSeries = 6;
    attempt.series.reserve(kUsualSeries);
    forEachUsage(ad, moment, [&](const std::string& name, const Value& value) {
        if (!hasExecuted) return;
        if (isCpuTime(name))
            addCpuSample(attempt, name, attempt.duration, value.number());
        else
            attempt.series.push_back({name, {{0, value}}});
    });
    base::kTraceColumns.check(attempt.series.size());
    addEarlierAttempts(ad, *latest, trace);
    trace.attempts.push_back(std::move(attempt));
    addCheckpoints(ad, trace);
    // The ad shows a policy's action in full only if that ended the one attempt that the job had.
    const bool wasRestarted =
        codeIn(ad, "NumJobStarts") > 1 || codeIn(ad, "NumShadowStarts") > 1 || latest->isFollowedByStart;
    const bool wasReleased = ad.find("LastHoldReasonCode") != nullptr &&
                             codeIn(ad, "LastJobStatus") != static_cast<int>(htcondor::JobStatus::Held);
    trace.gaps.hidesPolicyAction = (wasRestarted || wasReleased) && wasStoppedByPolicy(ad);
    if (const std::optional<std::int64_t> started = dateIn(ad, "JobStartDate");
        trace.submitTime && started >= trace.submitTime)
        trace.attempts.front().wait = std::min(*started - *trace.submitTime, base::kLongestDuration);
    if (!latest->unknownBecause.empty()) noteEndOfRecord(trace, latest->unknownBecause);
    noteZeroCpu(trace);
    return trace;
}

}  // namespace holdcheck::readers
