#include "backtester/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "readers/traces/building.h"
#include "simulator/pruning/life_bounds.h"

namespace holdcheck::backtester {
namespace {

using base::Seconds;
using evaluator::Value;
using policy::Attr;
using policy::slotOf;

Seconds idleSecondsOf(const readers::Attempt& attempt, double cores) {
    double cpu = 0;
    for (const readers::Series& series : attempt.series)
        if (readers::isCpuTime(series.attribute)) cpu += series.samples.back().value.number();
    const double busy = std::ceil(cpu / cores);
    return cpu > 0 && busy < static_cast<double>(attempt.duration) ? attempt.duration - static_cast<Seconds>(busy) : 0;
}

void reshapeCpu(std::vector<readers::Sample>& samples, UsageShape::Cpu shape, Seconds duration, Seconds idle) {
    const Value total = samples.back().value;
    samples.resize(1);
    if (shape == UsageShape::Cpu::Early && idle > 0) samples.push_back({duration - idle, total});
    if (shape == UsageShape::Cpu::Late && idle > 0) samples.push_back({idle, Value::ofReal(0)});
    samples.push_back({duration, total});
}

void reshapePeak(std::vector<readers::Sample>& samples, bool isLate, Seconds duration) {
    const Value peak = samples.back().value;
    samples.assign(1, {0, peak});
    if (!isLate || (peak.type() != evaluator::Type::Integer && peak.type() != evaluator::Type::Real)) return;
    samples.front().value = peak.type() == evaluator::Type::Real ? Value::ofReal(peak.real() / 100)
                                                                 : Value::ofInteger(peak.integer() / 100);
    samples.push_back({duration, peak});
}

/// An average over the attempt so far is lowest if the GPUs are idle first, and then all busy.
void reshapeAverage(std::vector<readers::Sample>& samples, bool isLate, Seconds duration, Seconds idle) {
    constexpr Seconds kSteps = 32;
    const Value average = samples.back().value;
    samples.assign(1, {0, average});
    if (!isLate || idle == 0 || idle == duration) return;
    samples.front().value = Value::ofReal(0);
    const auto busyShareAt = [&](Seconds time) { return static_cast<double>(time - idle) / static_cast<double>(time); };
    for (Seconds step = 1; step < kSteps; ++step)
        if (const Seconds time = idle + (duration - idle) * step / kSteps; time > samples.back().time)
            samples.push_back({time, Value::ofReal(average.number() * busyShareAt(time) / busyShareAt(duration))});
    samples.push_back({duration, average});
}

/// `isRead` marks the slots that some rules can read.
UsageRead usageAmong(std::vector<char> isRead, const evaluator::Ad& job, const readers::Trace& trace) {
    // A slot is as large as the request, which may follow usage.
    for (const auto& [size, request] :
         {std::pair(Attr::MemoryProvisioned, Attr::RequestMemory), {Attr::DiskProvisioned, Attr::RequestDisk}}) {
        const evaluator::CompiledPtr& formula = job.at(slotOf(request)).compiled;
        if (isRead[slotOf(size)] != 0 && formula) markSlotsRead(*formula, job, isRead);
    }
    const auto reads = [&](Attr attr) { return isRead[slotOf(attr)] != 0; };
    UsageRead read{std::ranges::any_of(policy::kCpuAttributes, reads),
                   std::ranges::any_of(simulator::kPeakAttributes, reads)};
    for (const readers::Attempt& attempt : trace.attempts) {
        for (const readers::Series& series : attempt.series) {
            if (read.peaks || readers::isCpuTime(series.attribute)) continue;
            const std::optional<evaluator::Slot> slot = job.findSlot(series.attribute);
            read.peaks = slot && isRead[*slot] != 0;
        }
    }
    return read;
}

}  // namespace

UsageRead usageReadBy(const policy::Policy& policy, const simulator::LivePolicy& live, const readers::Trace& trace) {
    UsageRead read = usageAmong(live.isRead, policy.submitted(), trace);
    read.cpu |= live.machineActs && policy.machine().readsLoad;
    read.peaks |= live.machineActs || policy.pool().limitsMemory || policy.pool().limitsDisk;
    return read;
}

bool readCpuApart(const std::vector<std::string>& named, const policy::Policy& policy, const readers::Trace& trace) {
    if (policy.machine().acts) return false;
    std::vector<std::string> others = named;
    for (const policy::RulePtr& rule : policy.allRules()) {
        std::vector<char> isRead;
        markSlotsRead(*rule->condition, policy.submitted(), isRead);
        const UsageRead read = usageAmong(std::move(isRead), policy.submitted(), trace);
        if (read.cpu && read.peaks) return false;
        if (read.cpu) std::erase(others, rule->name);
    }
    return others.empty();
}

double coresOf(const readers::Trace& trace) {
    return std::clamp(readers::numberIn(trace.attributes, "RequestCpus").value_or(1), 1.0, 1e6);
}

TraceShaper::TraceShaper(readers::Trace& trace) {
    const double cores = coresOf(trace);
    for (readers::Attempt& attempt : trace.attempts) {
        if (attempt.duration == 0) continue;
        if (series_.empty()) series_.reserve(attempt.series.size());
        const Seconds idle = idleSecondsOf(attempt, cores);
        for (readers::Series& series : attempt.series) {
            std::vector<readers::Sample>& samples = series.samples;
            if (readers::isCpuTime(series.attribute)) {
                if (samples.size() != 2 || samples.back().time != attempt.duration || idle == 0) continue;
                series_.push_back({&samples, Figure::Cpu, attempt.duration, idle});
                hasIdleTime_ = true;
            } else if (samples.size() != 1 || samples.front().time != 0 || !samples.front().value.isNumber()) {
                continue;
            } else if (base::sameName(series.attribute, "GPUsAverageUsage")) {
                const double gpus = std::max(1.0, readers::numberIn(trace.attributes, "RequestGPUs").value_or(1));
                const double share = std::clamp(1 - samples.front().value.number() / gpus, 0.0, 1.0);
                series_.push_back(
                    {&samples, Figure::GpuAverage, attempt.duration,
                     static_cast<Seconds>(std::isnan(share) ? 0 : share * static_cast<double>(attempt.duration))});
            } else if (!series.attribute.ends_with("Provisioned") &&
                       !(trace.gaps.timesMemory && readers::isMemoryPeak(series.attribute))) {
                series_.push_back({&samples, Figure::Peak, attempt.duration, 0});
            }
        }
    }
}

void TraceShaper::apply(UsageShape shape) {
    for (const auto& [samples, figure, duration, idle] : series_) {
        if (figure == Figure::Cpu && shape.cpu != shape_.cpu) reshapeCpu(*samples, shape.cpu, duration, idle);
        if (shape.peaksLate == shape_.peaksLate) continue;
        if (figure == Figure::Peak) reshapePeak(*samples, shape.peaksLate, duration);
        if (figure == Figure::GpuAverage) reshapeAverage(*samples, shape.peaksLate, duration, idle);
    }
    shape_ = shape;
}

readers::Trace withOneLongAttempt(readers::Trace trace, bool isFirst) {
    const int count = trace.gaps.averagedAttempts;
    for (int at = 0; at < count; ++at) {
        readers::Attempt& attempt = trace.attempts[static_cast<std::size_t>(at)];
        const Seconds before = attempt.duration;
        attempt.duration = at == (isFirst ? 0 : count - 1) ? before * count - (count - 1) : 1;
        const double scale = static_cast<double>(attempt.duration) / static_cast<double>(before);
        for (readers::TraceEvent& event : attempt.events)
            event.time = std::llround(static_cast<double>(event.time) * scale);
        for (readers::Series& series : attempt.series)
            if (readers::isCpuTime(series.attribute))
                series.samples.back() = {attempt.duration,
                                         Value::ofReal(std::round(series.samples.back().value.number() * scale))};
    }
    return trace;
}

readers::Trace withoutStoppedAttempts(readers::Trace trace) {
    const auto wasStopped = [](const readers::Attempt& attempt) {
        return attempt.ending == readers::Attempt::Ending::Unknown && !readers::canBeRemovedAfter(attempt);
    };
    const auto last = std::prev(trace.attempts.end());
    trace.attempts.erase(std::remove_if(trace.attempts.begin(), last, wasStopped), last);
    return trace;
}

readers::Trace withOtherEarlierExits(readers::Trace trace) {
    for (int at = 0; at < trace.gaps.averagedAttempts; ++at) {
        readers::Attempt& attempt = trace.attempts[static_cast<std::size_t>(at)];
        if (attempt.ending == readers::Attempt::Ending::Exit) attempt.exitCode = attempt.exitCode == 0 ? 1 : 0;
    }
    return trace;
}

}  // namespace holdcheck::backtester
