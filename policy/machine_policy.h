#pragma once

#include "policy/policy_set.h"
#include "policy/rule.h"

namespace holdcheck::policy {

/// The attributes that the lifecycle gives a slot. Each is its own slot in every slot ad.
enum class SlotAttr : evaluator::Slot {
    Cpus,
    Memory,
    Disk,
    GPUs,
    State,
    Activity,
    EnteredCurrentState,
    EnteredCurrentActivity,
    JobStart,
    CpusUsage,
    TotalJobRunTime,
    TotalJobSuspendTime,
    Count,
};

constexpr evaluator::Slot slotOf(SlotAttr attr) { return static_cast<evaluator::Slot>(attr); }

/// The execute machine's own policy. Each member is null if its knob is unset and has no default, or does not parse.
/// For a vanilla job a `Vanilla` member counts first, and the plain one if that is null or not a number.
struct MachinePolicy {
    /// Holds `STARTD_ATTRS` and the startd's own expressions, and has a slot for every name that they read.
    evaluator::Ad slotAd;
    bool acts = false;       ///< It may evict or suspend a job, so its polls matter.
    bool readsLoad = false;  ///< The slot's `CpusUsage`.
    std::vector<evaluator::Slot> jobSlotsRead;

    // These are compiled against `slotAd`, and have the job as their target.
    RulePtr preempt;  ///< Null also if it is literally false, as is `wantHoldRule`.
    RulePtr preemptVanilla;
    RulePtr wantHoldRule;
    evaluator::CompiledPtr holdReason;
    evaluator::CompiledPtr holdSubcode;
    evaluator::CompiledPtr wantSuspend;
    evaluator::CompiledPtr wantSuspendVanilla;
    evaluator::CompiledPtr suspend;
    evaluator::CompiledPtr suspendVanilla;
    evaluator::CompiledPtr resume;  ///< `CONTINUE`.
    evaluator::CompiledPtr resumeVanilla;
    evaluator::CompiledPtr kill;
    evaluator::CompiledPtr killVanilla;
    evaluator::CompiledPtr wantVacate;
    evaluator::CompiledPtr wantVacateVanilla;
    evaluator::CompiledPtr retirementTime;
    evaluator::CompiledPtr vacateTime;
    evaluator::CompiledPtr start;  ///< Null unless somebody set it.
    evaluator::CompiledPtr memoryLimit;

    // `MODIFY_REQUEST_EXPR_*` are compiled against the job's ad, and have the slot as their target. They are null
    // unless somebody set them.
    evaluator::CompiledPtr slotCpus;
    evaluator::CompiledPtr slotMemory;
    evaluator::CompiledPtr slotDisk;

    static MachinePolicy of(const PolicySet& set, evaluator::Ad& jobAd, const htcondor::Release& release);
};

}  // namespace holdcheck::policy
