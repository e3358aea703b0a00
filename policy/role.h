#pragma once

namespace holdcheck::policy {

/// What an expression is for.
enum class Role {
    // The schedd's and the shadow's, on the job's ad, in the order in which one check tries them.
    JobDuration,
    ExecuteDuration,
    Vacate,
    TimerRemove,
    Hold,
    Release,
    Remove,
    ExitHold,
    ExitRemove,
    LeaveInQueue,

    // The machine's, on the slot's ad with the job as its target.
    Preempt,
    WantHold,
    WantSuspend,
    Suspend,
    Continue,
    Kill,
    WantVacate,
    Start,
    RetirementTime,
    VacateTime,
    SlotSize,     ///< `MODIFY_REQUEST_EXPR_*`.
    MemoryLimit,  ///< `CGROUP_HARD_MEMORY_LIMIT_EXPR`.

    MemoryMetric,          ///< `MEMORY_USAGE_METRIC`, which becomes the job's `MemoryUsage`.
    CoolDown,              ///< `SYSTEM_ON_VACATE_COOL_DOWN`.
    Request,               ///< `RequestMemory` and its kin, which see the machine as `TARGET` at the match.
    TransformRequirement,  ///< The `REQUIREMENTS` of a transform or route.
    SubmitRequirement,     ///< Has the schedd as `MY` and the job as `TARGET`.
    Helper,                ///< An attribute of the job or the slot that another expression reads.
};

/// Whether the schedd and the shadow try it in their checks.
constexpr bool isJobRule(Role role) { return role <= Role::LeaveInQueue; }
constexpr bool isMachineRole(Role role) { return role >= Role::Preempt && role <= Role::MemoryLimit; }

/// Whether its value is true or false, not a limit, a date or an amount.
constexpr bool isCondition(Role role) {
    return role == Role::Vacate || (role >= Role::Hold && role <= Role::Start) || role == Role::TransformRequirement ||
           role == Role::SubmitRequirement;
}

}  // namespace holdcheck::policy
