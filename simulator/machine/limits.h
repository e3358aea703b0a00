#pragma once

#include <optional>

#include "policy/decision.h"
#include "policy/policy.h"
#include "simulator/machine/slot.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

/// What the machine enforces on one attempt, in KiB.
struct ResourceLimits {
    std::optional<std::int64_t> memory;
    std::optional<std::int64_t> disk;

    /// The run time at which the machine finds one of them passed.
    std::optional<Seconds> firstTimePassed(const TrueUsage& usage) const;
    /// The hold that the starter asks for, if it has found one passed by then.
    std::optional<policy::Reason> reasonToStop(const TrueUsage& usage, Seconds runTime, const SlotSize& slot,
                                               bool docker, const htcondor::Release& release) const;
};

ResourceLimits limitsOf(const policy::Policy& policy, const SlotSize& slot, const evaluator::Ad& job,
                        const evaluator::Context& context, bool docker);

/// How a reason from the execute side begins.
std::string errorFromSlot(std::string_view text);

}  // namespace holdcheck::simulator
