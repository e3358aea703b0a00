#include "readers/traces/logged_usage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "readers/traces/building.h"

namespace holdcheck::readers {
namespace {

using evaluator::Value;

constexpr std::array<std::string_view, 2> kCpuAttributes{kUserCpu, kSystemCpu};
constexpr std::array<std::string_view, 4> kSlotResources{"Cpus", "Memory", "Disk", "GPUs"};

struct LoggedPeak {
    std::string_view field;
    std::string_view attribute;
};
constexpr std::array<LoggedPeak, 3> kLoggedPeaks{
    {{"ResidentSetSize", "ResidentSetSize"}, {"Size", "ImageSize"}, {"ProportionalSetSize", "ProportionalSetSizeKb"}}};

/// An event is logged a little after the update that it reports, and a replay must not miss that update.
constexpr Seconds kLoggingDelay = 5;
/// The first update comes 8 s into the run; what it reports stands for the time before it as well.
constexpr Seconds kFirstUpdateIsLoggedBy = 15;

/// Reads `Usr 0 00:20:01, Sys 0 00:00:07`.
std::optional<std::array<double, 2>> readUsageLine(std::string_view text) {
    const std::vector<std::string_view> words = base::splitWords(text);
    if (words.size() != 6) return std::nullopt;
    const std::optional<Seconds> user = base::parseDuration(fmt::format("{}+{}", words[1], words[2]));
    const std::optional<Seconds> system = base::parseDuration(fmt::format("{}+{}", words[4], words[5]));
    if (!user || !system) return std::nullopt;
    return std::array{static_cast<double>(*user), static_cast<double>(*system)};
}

Value wholeValue(double number) { return Value::ofInteger(static_cast<std::int64_t>(number)); }

/// What event 028 repeats from a submit event.
bool isFieldOfSubmitEvent(std::string_view name) {
    constexpr std::array<std::string_view, 9> kFields{
        "Cluster", "Proc", "Subproc", "MyType", "SubmitHost", "LogNotes", "UserNotes", "Warnings", "StructuredNotes"};
    return name.starts_with("EventT") || name.starts_with("TriggerEvent") ||
           std::ranges::find(kFields, name) != kFields.end();
}

bool lacksCpu(const Attempt& attempt) { return attempt.duration > 0 && findSeries(attempt, kUserCpu) == nullptr; }

/// Gives the attempts without a figure what the others leave of the total, in proportion to their lengths.
bool shareOutCpu(Trace& trace, std::array<double, 2> rest) {
    std::vector<Attempt*> lacking;
    double seconds = 0;
    for (Attempt& attempt : trace.attempts) {
        if (lacksCpu(attempt)) {
            lacking.push_back(&attempt);
            seconds += static_cast<double>(attempt.duration);
        }
        for (std::size_t kind = 0; kind < rest.size(); ++kind)
            if (const Series* series = findSeries(attempt, kCpuAttributes[kind]))
                rest[kind] -= series->samples.back().value.number();
    }
    // Old releases repeat the last attempt's figure as the total.
    if (lacking.empty() || rest[0] < 0 || rest[1] < 0 || rest[0] + rest[1] == 0) return false;
    for (Attempt* attempt : lacking)
        for (std::size_t kind = 0; kind < rest.size(); ++kind)
            addCpuSample(*attempt, kCpuAttributes[kind], attempt->duration,
                         std::round(rest[kind] * static_cast<double>(attempt->duration) / seconds));
    return true;
}

}  // namespace

void LoggedUsage::addStep(Attempt& attempt, std::string_view attribute, Seconds time, const Value& value) {
    budget_.spendSamples(attempt.series.size());
    if (value.isString()) budget_.spendText(value.string().size());
    Series& series = seriesOf(attempt, attribute);
    if (!series.samples.empty() && evaluator::print(series.samples.back().value) == evaluator::print(value)) return;
    addSample(series,
              series.samples.empty() && time <= kFirstUpdateIsLoggedBy ? 0 : std::max<Seconds>(0, time - kLoggingDelay),
              value);
}

void LoggedUsage::addSlot(const LogEvent& execute, Trace& trace) {
    evaluator::Ad slot;
    const evaluator::Ad::Attribute* nested = execute.fields.find("ExecuteProps");
    const bool isNested =
        nested != nullptr && nested->expression && nested->expression->root.kind == grammar::Kind::Record;
    if (isNested)
        for (const grammar::Node& field : nested->expression->root.operands)
            slot.set(field.name, Value::ofLiteral(field.operands.front().literal));
    for (const std::string_view resource : kSlotResources)
        if (const std::optional<double> size = numberIn(isNested ? slot : execute.fields, resource))
            seriesOf(trace.attempts.back(), fmt::format("{}Provisioned", resource)).samples = {{0, wholeValue(*size)}};
}

void LoggedUsage::addMemoryLimit(std::string_view reason, Trace& trace) {
    constexpr std::string_view kLead = "memory limit of ";
    const std::size_t lead = reason.find(kLead);
    if (lead == std::string_view::npos || findSeries(trace.attempts.back(), "MemoryProvisioned") != nullptr) return;
    reason.remove_prefix(lead + kLead.size());
    if (const std::optional<long long> megabytes = base::toInteger(reason.substr(0, reason.find(' '))); megabytes > 0)
        seriesOf(trace.attempts.back(), "MemoryProvisioned").samples = {{0, Value::ofInteger(*megabytes)}};
}

void LoggedUsage::addImageSize(const LogEvent& event, Seconds time, Trace& trace) {
    for (std::size_t kind = 0; kind < kLoggedPeaks.size(); ++kind) {
        const std::optional<double> size = numberIn(event.fields, kLoggedPeaks[kind].field);
        if (!size) continue;
        Attempt& attempt = trace.attempts.back();
        const bool isFirstOfAttempt = findSeries(attempt, kLoggedPeaks[kind].attribute) == nullptr;
        if (isFirstOfAttempt ? !isNewPeak(*size, peaks_[kind]) : *size <= peaks_[kind]) continue;
        peaks_[kind] = *size;
        addStep(attempt, kLoggedPeaks[kind].attribute, time, wholeValue(*size));
    }
}

void LoggedUsage::addFinalFigures(const LogEvent& event, Trace& trace) {
    Attempt& attempt = trace.attempts.back();
    if (const auto cpu = readUsageLine(textIn(event.fields, "RunRemoteUsage")))
        for (std::size_t kind = 0; kind < cpu->size(); ++kind)
            addCpuSample(attempt, kCpuAttributes[kind], attempt.duration, (*cpu)[kind]);
    totalCpu_ = readUsageLine(textIn(event.fields, "TotalRemoteUsage"));

    addSlot(event, trace);
    if (const std::optional<double> disk = numberIn(event.fields, "DiskUsage"))
        addStep(attempt, "DiskUsage", findSeries(attempt, "DiskUsage") != nullptr ? attempt.duration : 0,
                wholeValue(*disk));
    if (const std::optional<double> megabytes = numberIn(event.fields, "MemoryUsage"); megabytes > 0 && peaks_[0] == 0)
        addStep(attempt, "ResidentSetSize", 0, wholeValue(*megabytes * 1024));
    for (const std::string_view attribute : {"GPUsUsage", "GPUsAverageUsage", "GPUsMemoryUsage"})
        if (const std::optional<double> usage = numberIn(event.fields, attribute);
            usage && findSeries(attempt, attribute) == nullptr)
            addStep(attempt, attribute, 0, Value::ofReal(*usage));
    addRequests(event, trace);
}

void LoggedUsage::addRequests(const LogEvent& event, Trace& trace) {
    for (const std::string_view attribute : {"RequestCpus", "RequestMemory", "RequestDisk", "RequestGPUs"})
        if (const std::optional<double> request = numberIn(event.fields, attribute);
            request && trace.attributes.find(attribute) == nullptr)
            trace.attributes.set(attribute, wholeValue(*request));
}

void LoggedUsage::addSubmitAttributes(const LogEvent& information, Trace& trace) {
    for (evaluator::Slot slot = 0; slot < information.fields.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& field = information.fields.at(slot);
        const std::string& name = information.fields.name(slot);
        if (!field.present || field.expression || isFieldOfSubmitEvent(name) || !isSubmitTimeAttribute(name)) continue;
        budget_.spendText(name.size() + (field.value.isString() ? field.value.string().size() : 0));
        trace.attributes.set(name, field.value);
    }
}

void LoggedUsage::addInformation(const LogEvent& information, Seconds time, Trace& trace) {
    for (evaluator::Slot slot = 0; slot < information.fields.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& field = information.fields.at(slot);
        const std::string& name = information.fields.name(slot);
        if (!field.present || field.expression || !isMeasuredUsage(name)) continue;
        if (std::ranges::any_of(kLoggedPeaks,
                                [&](const LoggedPeak& peak) { return base::sameName(peak.attribute, name); }))
            continue;
        budget_.spendSamples(1);
        if (!isCpuTime(name))
            addStep(trace.attempts.back(), name, time, field.value);
        else if (const std::optional<double> seconds = numberIn(information.fields, name))
            addCpuSample(trace.attempts.back(), name, time, *seconds);
    }
}

void LoggedUsage::finish(Trace& trace) const {
    const Series* slotMemory = findSeries(trace.attempts.front(), "MemoryProvisioned");
    if (slotMemory != nullptr && trace.attributes.find("RequestMemory") == nullptr) {
        trace.attributes.set("RequestMemory", slotMemory->samples.front().value);
        addNote(trace, "the log does not have `RequestMemory`, so the size of the first slot stands for it");
    }
    if (totalCpu_ && shareOutCpu(trace, *totalCpu_))
        addNote(trace, "attempts without a CPU figure of their own share what the others leave of the job's total");
    for (std::size_t at = 0; at < trace.attempts.size(); ++at) {
        Attempt& attempt = trace.attempts[at];
        if (lacksCpu(attempt))
            addNote(trace,
                    fmt::format("the log has no CPU figure for attempt {}, so it is replayed as using none", at + 1));
        // The last update may be logged while output is being transferred.
        for (Series& series : attempt.series) {
            if (series.samples.back().time <= attempt.duration) continue;
            Value last = series.samples.back().value;
            std::erase_if(series.samples, [&](const Sample& sample) { return sample.time > attempt.duration; });
            addSample(series, attempt.duration, std::move(last));
        }
    }
    noteZeroCpu(trace);
}

}  // namespace holdcheck::readers
