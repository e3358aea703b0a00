#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "policy/machine_policy.h"
#include "simulator/machine/machine.h"

namespace holdcheck::simulator {

inline constexpr std::string_view kExecuteHost = "slot1_1@ep.example.org";

/// What the job asked for at match time, and the slot that it got.
struct SlotSize {
    std::int64_t requestCpus = 1;
    std::int64_t requestMemory = 0;  ///< MiB
    std::int64_t requestDisk = 0;    ///< KiB
    std::int64_t gpus = 0;
    // Each is 0 unless the machine gave something else than the request, rounded up as usual.
    std::int64_t givenCpus = 0;
    std::int64_t givenMemory = 0;
    std::int64_t givenDisk = 0;
    const Machine* machine = nullptr;

    std::int64_t cpus() const { return givenCpus > 0 ? givenCpus : roundedUp(requestCpus, 1); }
    std::int64_t memory() const { return givenMemory > 0 ? givenMemory : roundedUp(requestMemory, 128); }
    std::int64_t disk() const { return givenDisk > 0 ? givenDisk : roundedUp(requestDisk, 1024); }
    static std::int64_t roundedUp(std::int64_t size, std::int64_t step) {
        return std::max<std::int64_t>((size + step - 1) / step, 1) * step;
    }
};

/// The slot that the job would get on `machine`, or else on the usual one, if that were large enough. `rounding` has
/// the pool's own `MODIFY_REQUEST_EXPR_*`. Nothing if a request is not a number, so that no machine matches.
std::optional<SlotSize> slotFor(const evaluator::Ad& job, const evaluator::Context& context,
                                const policy::MachinePolicy* rounding = nullptr, const Machine* machine = nullptr);

/// The slot's ad at `date`, when a job has just been given it.
evaluator::Ad slotAdOf(const policy::MachinePolicy& policy, const SlotSize& slot, std::int64_t date);

}  // namespace holdcheck::simulator
