#pragma once

#include <optional>

#include "simulator/lifecycle/transitions.h"
#include "simulator/usage/starter.h"

namespace holdcheck::simulator {

/// The machine stops the job. A code below 1000 asks for a hold.
policy::Reason memoryLimitReason(const SlotSize& slot, bool docker, const htcondor::Release& release);

/// Applies the execute machine's `PREEMPT` and `WANT_HOLD` to one attempt.
class Startd {
public:
    Startd(const policy::MachinePolicy& machine, const evaluator::Ad& job, const SlotSize& slot, std::int64_t now);

    /// Takes what the starter has just reported.
    void update(const evaluator::Ad& shadow, const Starter& starter);
    /// Why the machine evicts the job now, if it does. `cores` is the slot's load.
    std::optional<policy::Reason> poll(double cores, const policy::Check& jobCheck,
                                       policy::EvaluationListener* listener);

    const evaluator::Ad& slotAd() const { return slotAd_; }
    const evaluator::Ad& job() const { return job_; }

private:
    const policy::MachinePolicy* machine_;
    evaluator::Ad slotAd_;
    evaluator::Ad job_;
    std::int64_t started_;
};

}  // namespace holdcheck::simulator
