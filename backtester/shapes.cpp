#include "backtester/shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "readers/traces/building.h"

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

std::vector<evaluator::Slot> peakSlotsOf(const evaluator::Ad& job, const readers::Trace& trace) {
    std::vector slots{slotOf(Attr::MemoryUsage), slotOf(Attr::ResidentSetSize), slotOf(Attr::ResidentSetSize_RAW),
                      slotOf(Attr::ImageSize),   slotOf(Attr::ImageSize_RAW),   slotOf(Attr::DiskUsage_RAW)};
    for (const readers::Series& series : trace.attempts.back().series)
        if (const std::optional<evaluator::Slot> slot = job.findSlot(series.attribute);
            slot && !readers::isCpuTime(series.attribute))
            slots.push_back(*slot);
    return slots;
}

UsageRead usageReadByRule(const policy::Rule& rule, const evaluator::Ad& job,
                          const std::vector<evaluator::Slot>& peaks) {
    std::vector<char> isRead;
    markSlotsRead(*rule.condition, job, isRead);
    // A slot is as large as the request, which may follow usage.
    for (const auto& [size, request] :
         {std::pair(Attr::MemoryProvisioned, Attr::RequestMemory), {Attr::DiskProvisioned, Attr::RequestDisk}}) {
        const evaluator::CompiledPtr& formula = job.at(slotOf(request)).compiled;
        if (isRead[slotOf(size)] != 0 && formula) markSlotsRead(*formula, job, isRead);
    }
    return {std::ranges::any_of(policy::kCpuAttributes, [&](Attr attr) { return isRead[slotOf(attr)] != 0; }),
            std::ranges::any_of(peaks, [&](evaluator::Slot slot) { return isRead[slot] != 0; })};
}

}  // namespace

bool hasMachineRule(const policy::Policy& policy) {
    const policy::MachinePolicy& machine = policy.machine();
    return machine.preempt || machine.preemptVanilla;
}

UsageRead usageReadBy(const policy::Policy& policy, const readers::Trace& trace) {
    if (hasMachineRule(policy)) return {true, true, true};
    UsageRead all{.peaks = policy.pool().limitsMemory};
    const std::vector<evaluator::Slot> peaks = peakSlotsOf(policy.submitted(), trace);
    for (const policy::RulePtr& rule : policy.allRules()) {
        const UsageRead read = usageReadByRule(*rule, policy.submitted(), peaks);
        all.cpu |= read.cpu;
        all.peaks |= read.peaks;
        all.together |= read.cpu && read.peaks;
        if (read.cpu && !read.peaks) all.cpuOnlyRules.push_back(rule->name);
    }
    return all;
}

void reshape(readers::Trace& trace, UsageShape shape, double cores) {
    for (readers::Attempt& attempt : trace.attempts) {
        if (attempt.duration == 0) continue;
        const Seconds idle = idleSecondsOf(attempt, cores);
        for (readers::Series& series : attempt.series) {
            if (readers::isCpuTime(series.attribute))
                reshapeCpu(series.samples, shape.cpu, attempt.duration, idle);
            else
                reshapePeak(series.samples, shape.peaksLate, attempt.duration);
        }
    }
}

bool hasIdleTime(const readers::Trace& trace, double cores) {
    return std::ranges::any_of(trace.attempts,
                               [&](const readers::Attempt& attempt) { return idleSecondsOf(attempt, cores) > 0; });
}

}  // namespace holdcheck::backtester
