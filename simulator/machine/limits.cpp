#include "simulator/machine/limits.h"

#include <fmt/core.h>

#include "htcondor/hold_codes.h"

namespace holdcheck::simulator {
namespace {

using htcondor::Behaviour;

std::optional<Seconds> timeOverMemory(const ResourceLimits& limits, const TrueUsage& usage) {
    return limits.memory ? usage.memory.firstTimeAbove(*limits.memory) : std::nullopt;
}

std::optional<Seconds> timeOverDisk(const ResourceLimits& limits, const TrueUsage& usage) {
    constexpr Seconds kCheckInterval = 10;
    const std::optional<Seconds> over = limits.disk ? usage.disk.firstTimeAbove(*limits.disk - 1) : std::nullopt;
    return over ? std::optional(SlotSize::roundedUp(*over, kCheckInterval)) : std::nullopt;
}

/// HTCondor gives the slot's size as the limit, even where a custom one was enforced.
std::string memoryLimitText(const SlotSize& slot, std::int64_t usedKib, bool docker, const htcondor::Release& release) {
    if (docker) return fmt::format("Docker job has gone over memory limit of {} Mb", slot.memory());
    const bool namesCgroup = release.has(Behaviour::CgroupWordingInReason);
    return fmt::format("Job has gone over {1}memory limit of {0} megabytes. {2} usage: {4} megabytes.{3}",
                       slot.memory(), namesCgroup ? "cgroup " : "",
                       release.has(Behaviour::LastMeasuredInReason) ? "Last measured" : "Peak",
                       namesCgroup ? "  Consider resubmitting with a higher request_memory." : "", usedKib / 1024);
}

std::string diskLimitText(std::int64_t kib) {
    auto amount = static_cast<double>(kib);
    std::string_view units = "KMGT";
    for (; amount >= 1024 && units.size() > 1; units.remove_prefix(1)) amount /= 1024;
    return fmt::format("Job has exceeded allocated disk ({:.2f} {}B). Consider increasing the value of request_disk.",
                       amount, units.front());
}

}  // namespace

std::string errorFromSlot(std::string_view text) { return fmt::format("Error from {}: {}", kExecuteHost, text); }

std::optional<Seconds> ResourceLimits::firstTimePassed(const TrueUsage& usage) const {
    const std::optional<Seconds> ofMemory = timeOverMemory(*this, usage);
    const std::optional<Seconds> ofDisk = timeOverDisk(*this, usage);
    return ofMemory && ofDisk ? std::min(ofMemory, ofDisk) : std::max(ofMemory, ofDisk);
}

std::optional<policy::Reason> ResourceLimits::reasonToStop(const TrueUsage& usage, Seconds runTime,
                                                           const SlotSize& slot, bool docker,
                                                           const htcondor::Release& release) const {
    using namespace htcondor::hold_code;
    const auto reason = [&](int subcode, const std::string& text) {
        return policy::Reason{kOutOfResources, release.has(Behaviour::ResourceSubcodes) ? subcode : 0,
                              errorFromSlot(text)};
    };
    if (timeOverMemory(*this, usage).value_or(runTime + 1) <= runTime)
        return reason(kMemorySubcode, memoryLimitText(slot, *memory, docker, release));
    if (timeOverDisk(*this, usage).value_or(runTime + 1) <= runTime) return reason(kDiskSubcode, diskLimitText(*disk));
    return std::nullopt;
}

ResourceLimits limitsOf(const policy::Policy& policy, const SlotSize& slot, const evaluator::Ad& job,
                        const evaluator::Context& context, bool docker) {
    const policy::Pool& pool = policy.pool();
    ResourceLimits limits;
    constexpr int kUsablePercentOfVolume = 98;
    if (pool.limitsDisk) limits.disk = slot.disk() * kUsablePercentOfVolume / 100;
    // A limit that is only assumed is not applied to a request that is only assumed.
    if (docker || (pool.limitsMemory && !(pool.memoryLimitIsAssumed && policy.guessesMemoryRequest())))
        limits.memory = slot.memory() * 1024;
    if (docker || !pool.memoryLimitIsCustom) return limits;
    limits.memory.reset();
    if (const evaluator::CompiledPtr& custom = policy.machine().memoryLimit) {
        evaluator::Context matched = context;
        matched.target = &job;
        const evaluator::Value value = custom->run(slotAdOf(policy.machine(), slot, context.now), matched).value;
        if (const auto mebibytes = policy::wholeNumber(value); mebibytes > 0) limits.memory = *mebibytes * 1024;
    }
    return limits;
}

}  // namespace holdcheck::simulator
