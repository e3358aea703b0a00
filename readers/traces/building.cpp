#include "readers/traces/building.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "htcondor/rounding.h"

namespace holdcheck::readers {
namespace {

using htcondor::AttributeInfo;

/// How the names start that daemons add to a job for their own use, and that the catalogue does not describe.
constexpr std::array<std::string_view, 24> kBookkeepingPrefixes{"AllRemoteHosts",
                                                                "AutoCluster",
                                                                "DAG_",
                                                                "Epoch",
                                                                "ExecuteDirWasEncrypted",
                                                                "JobCurrent",
                                                                "JobFinishedHookDone",
                                                                "LastCkpt",
                                                                "LastMatch",
                                                                "LastPublic",
                                                                "LastRej",
                                                                "LastRemote",
                                                                "NumCkpts",
                                                                "PublicClaimId",
                                                                "RecentBlock",
                                                                "RecentStats",
                                                                "RecentWindow",
                                                                "RemoteSlotID",
                                                                "RunInstanceID",
                                                                "Shadow",
                                                                "Startd",
                                                                "StatsL",
                                                                "TerminationPending",
                                                                "ToE"};

}  // namespace

bool isCpuTime(std::string_view attribute) {
    return base::sameName(attribute, kUserCpu) || base::sameName(attribute, kSystemCpu);
}

bool isMemoryPeak(std::string_view attribute) {
    return base::sameName(attribute, "ResidentSetSize") || base::sameName(attribute, "ImageSize") ||
           base::sameName(attribute, "ProportionalSetSizeKb");
}

bool isSubmitTimeAttribute(std::string_view attribute) {
    if (const AttributeInfo* info = htcondor::findAttributeOrPattern(attribute); info != nullptr && info->isDescribed())
        return info->lifetime == htcondor::Lifetime::Constant &&
               (info->definedFrom == htcondor::DefinedFrom::Submit ||
                info->definedFrom == htcondor::DefinedFrom::NeverGuaranteed);
    return std::ranges::none_of(kBookkeepingPrefixes,
                                [&](std::string_view prefix) { return attribute.starts_with(prefix); });
}

bool isMeasuredUsage(std::string_view attribute) {
    const AttributeInfo* info = htcondor::findAttributeOrPattern(attribute);
    if (info == nullptr) return false;
    if (info->updatedBy == htcondor::UpdatedBy::Job) return true;
    return info->updatedBy == htcondor::UpdatedBy::StarterUpdate && info->lifetime != htcondor::Lifetime::Cumulative &&
           !isDate(*info) && info->name != "MemoryUsage";
}

bool isPolicyCode(long long code) {
    using namespace htcondor::hold_code;
    return code == kJobPolicy || code == kJobPolicyUndefined || code == kSystemPolicy || code == kJobDurationExceeded ||
           code == kExecuteDurationExceeded || code == kJobPolicyVacate || code == kSystemPolicyUndefined ||
           code == kSystemPolicyVacate;
}

bool isMachineHoldCode(long long code) {
    using namespace htcondor::hold_code;
    return code > kUserRequest && code < kJobPolicyVacate && code != kSubmittedOnHold && code != kSpoolingInput &&
           !isPolicyCode(code);
}

bool isReasonOfPolicy(std::string_view reason) {
    return reason.starts_with("The job attribute ") || reason.starts_with("The system macro ");
}

bool isByHand(std::string_view reason) {
    if (isReasonOfPolicy(reason)) return false;
    return std::ranges::any_of(std::array{"via condor_", "(by user ", "OtherJobRemoveRequirements", "DAG"},
                               [&](const char* sign) { return reason.find(sign) != std::string_view::npos; });
}

bool isWantedJob(std::string_view job, std::string_view wanted) {
    return wanted.empty() || job == wanted || (job.starts_with(wanted) && job[wanted.size()] == '.');
}

void addSample(Series& series, Seconds time, evaluator::Value value) {
    if (!series.samples.empty() && series.samples.back().time >= time)
        series.samples.back().value = std::move(value);
    else
        series.samples.push_back({time, std::move(value)});
}

const Series* findSeries(const Attempt& attempt, std::string_view attribute) {
    const auto found = std::ranges::find_if(
        attempt.series, [&](const Series& series) { return base::sameName(series.attribute, attribute); });
    return found == attempt.series.end() ? nullptr : &*found;
}

Series& seriesOf(Attempt& attempt, std::string_view attribute) {
    for (Series& series : attempt.series)
        if (base::sameName(series.attribute, attribute)) return series;
    return attempt.series.emplace_back(Series{std::string(attribute), {}});
}

void addCpuSample(Attempt& attempt, std::string_view attribute, Seconds time, double seconds) {
    Series& series = seriesOf(attempt, attribute);
    if (series.samples.empty()) series.samples.reserve(3);  // A backtest adds one more.
    if (series.samples.empty()) addSample(series, 0, evaluator::Value::ofReal(0));
    if (seconds >= series.samples.back().value.number()) addSample(series, time, evaluator::Value::ofReal(seconds));
}

bool isNewPeak(double reported, double oldPeak) {
    constexpr double kUsualPercent = 25;
    return oldPeak <= 0 || (reported > oldPeak &&
                            reported != htcondor::roundedUp(oldPeak, htcondor::roundingStep(oldPeak, kUsualPercent)));
}

bool canBeRemovedAfter(const Attempt& attempt) {
    using Kind = TraceEvent::Kind;
    return std::ranges::any_of(
        attempt.events, [](const TraceEvent& event) { return event.kind == Kind::Evict || event.kind == Kind::Hold; });
}

void noteEndOfRecord(Trace& trace, std::string_view what) {
    addNote(trace, fmt::format("attempt {} is unknown after {}: {}", trace.attempts.size(),
                               base::formatDuration(trace.attempts.back().duration), what));
}

void noteZeroCpu(Trace& trace) {
    const auto isZero = [](const Series* series) {
        return series != nullptr && series->samples.back().value.number() == 0;
    };
    for (const Attempt& attempt : trace.attempts)
        if (isZero(findSeries(attempt, kUserCpu)) && isZero(findSeries(attempt, kSystemCpu)))
            addNote(trace, "0 CPU seconds may mean that none were measured, as in short, Docker and interactive jobs");
}

void addNote(Trace& trace, std::string note) {
    constexpr std::size_t kMostNotes = 50;
    if (trace.notes.size() < kMostNotes && std::ranges::find(trace.notes, note) == trace.notes.end())
        trace.notes.push_back(std::move(note));
}

}  // namespace holdcheck::readers
