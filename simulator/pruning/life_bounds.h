#pragma once

#include <array>
#include <optional>
#include <vector>

#include "evaluator/abstract.h"
#include "simulator/machine/slot.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

/// What the starter reports as a peak, or the schedd keeps of one.
inline constexpr std::array kPeakAttributes{policy::Attr::MemoryUsage,         policy::Attr::ResidentSetSize,
                                            policy::Attr::ResidentSetSize_RAW, policy::Attr::ImageSize,
                                            policy::Attr::ImageSize_RAW,       policy::Attr::DiskUsage,
                                            policy::Attr::DiskUsage_RAW};

/// Bounds that hold for an attribute in every copy of a job's ad, at every time of its life, whenever its usage peaks.
/// Of what the lifecycle writes, only peaks, requests and the status are known.
class LifeBounds {
public:
    /// `policy` has adopted `trace`, and must outlive the calls that follow. False if nothing can be said of this job.
    bool load(const policy::Policy& policy, const readers::Trace& trace);

    /// Whether of() gives the same for every job.
    static bool isSameForAll(evaluator::Slot slot);
    evaluator::Bounds of(evaluator::Slot slot) const { return of(slot, 0); }
    /// The job at any time, as far as an expression that names only `slots` can tell.
    evaluator::AbstractAd adWith(const std::vector<evaluator::Slot>& slots) const;
    /// The slot of every attempt; nothing if they may differ.
    std::optional<SlotSize> slot() const;

private:
    evaluator::Bounds of(evaluator::Slot slot, int depth) const;
    evaluator::Bounds asSubmitted(evaluator::Slot slot, int depth) const;
    evaluator::Bounds ofFormula(const evaluator::CompiledPtr& formula, int depth) const;
    evaluator::Bounds ofPeak(policy::Attr rounded, policy::Attr attr, std::int64_t peak) const;
    evaluator::Bounds ofMemoryUsage(int depth) const;
    evaluator::Bounds ofRequest(evaluator::Slot slot, int depth) const;

    const policy::Policy* policy_ = nullptr;
    TrueUsage usage_;
    std::int64_t memory_ = 0;  ///< The most of any attempt, in KiB, as are the next two.
    std::int64_t image_ = 0;
    std::int64_t disk_ = 0;
    std::vector<evaluator::Slot> moving_;  ///< What the trace or the machine writes, beside peaks.
};

}  // namespace holdcheck::simulator
