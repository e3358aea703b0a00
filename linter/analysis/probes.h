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
    /// What stops the attempt just before it would end. It takes a trace to say that.
    std::optional<readers::TraceEvent> interruption;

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
    bool facesStartd = false;  ///< The startd looks every few seconds, so its policy is off for all other probes.
    bool isAimed = false;      ///< The attributes are those that the policies ask for.
    std::vector<ProbeWorkload> earlier;  ///< The attempts before `workload`, which repeats.

    bool needsTrace() const { return !earlier.empty(); }
    bool isEvictedOnce() const {
        return earlier.size() == 1 && earlier.front().interruption &&
               earlier.front().interruption->kind == readers::TraceEvent::Kind::Evict;
    }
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
    Waiting,   ///< A healthy job waits longer for a machine than the policies let it run.
    AllCores,  ///< A healthy job asks for several cores, and uses them.
    Overuse,   ///< It uses more cores than it asked for.
    Gpu,       ///< It has a GPU, and uses it or not.
    Transfer,  ///< Its files cannot be transferred, or its program cannot be started.
    Universe,  ///< A healthy job in another universe that the policies name.
};

/// What makes a job one that a pool's policies are about: `WantGPU = true` for `WantGPU && ...`, and so on.
/// Empty where the files describe the job.
AttributeValues aimedAttributes(PolicyGroup& group);

/// The probes of one kind, sized by the constants in the policies. `timeLimit` is when they stop a busy job, if ever.
std::vector<Probe> probesFor(ProbeKind kind, PolicyGroup& group, const policy::Policy& policy,
                             std::optional<Seconds> timeLimit);

/// Whether any policy tests for too much CPU, as opposed to too little.
bool limitsCpuFromAbove(PolicyGroup& group);
/// The small numbers that the policies compare counters with, in rising order.
std::vector<int> countLimitsOf(PolicyGroup& group);

/// A whole number of days, hours or minutes, not far above `seconds`.
Seconds roundedUpDuration(Seconds seconds);

/// A job that waits for a month, and never starts.
Probe unmatchedProbe();

}  // namespace holdcheck::linter
