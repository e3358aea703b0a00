#pragma once

#include <string>
#include <vector>

#include "linter/analysis/policy_group.h"
#include "policy/policy.h"
#include "simulator/conditions.h"

namespace holdcheck::linter {

using base::Seconds;
using AttributeValues = std::vector<std::pair<std::string, evaluator::Value>>;

/// A built-in workload, and what is changed in it.
struct ProbeWorkload {
    std::string_view name = "busy";
    std::optional<Seconds> duration;
    std::optional<double> cores;
    std::optional<std::int64_t> memoryMiB;
    std::optional<std::int64_t> peakMiB;
    std::optional<std::int64_t> diskMiB;
    std::optional<int> exitCode;

    /// As for `--workload`.
    std::string text() const;
};

/// One job to try a group's policies on, in terms that `holdcheck simulate` takes.
struct Probe {
    std::string job;  ///< In words: "a job that exits with code 1".
    ProbeWorkload workload;
    simulator::Conditions conditions;
    AttributeValues attributes;                ///< As for `--set`.
    std::map<std::string, std::string> knobs;  ///< As for `-D`.
    bool facesStartd = false;    ///< The startd looks every few seconds, so its policy is off for all other probes.
    bool isAimed = false;        ///< The attributes are those that the policies ask for.
    bool isEvictedOnce = false;  ///< Just before the first attempt would end.
};

/// The kinds of job that rules ask to see.
enum class ProbeKind {
    None,      ///< A healthy job, started at once or after a wait.
    Overrun,   ///< It runs or waits past the policies' limit on time.
    Idleness,  ///< It uses no CPU.
    Failure,   ///< It exits with a code other than 0, or is killed.
    Memory,
    Disk,
    Eviction,  ///< A healthy job loses its machine once.
};

/// What makes a job one that a pool's policies are about: `WantGPU = true` for `WantGPU && ...`, and so on.
/// Empty where the files describe the job.
AttributeValues aimedAttributes(PolicyGroup& group);

/// The probes of one kind, sized by the constants in the policies. `timeLimit` is when they stop a busy job, if ever.
std::vector<Probe> probesFor(ProbeKind kind, PolicyGroup& group, const policy::Policy& policy,
                             std::optional<Seconds> timeLimit);

/// A whole number of days, hours or minutes, not far above `seconds`.
Seconds roundedUpDuration(Seconds seconds);

/// A job that waits for a month, and never starts.
Probe unmatchedProbe();

}  // namespace holdcheck::linter
