#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "policy/policy_loader.h"
#include "simulator/node_retries.h"
#include "simulator/report/findings.h"
#include "simulator/simulate.h"
#include "simulator/sweep.h"

namespace holdcheck::commands {

struct SimulateRequest {
    PoolRequest pool;
    /// Which job. Its `config` and `attributes` are filled in from `pool` and `attributes`.
    policy::PolicyFiles job;
    AttributeTexts attributes;
    std::optional<std::size_t> proc;  ///< Which job of the submit file; by default a recorded job's own.
    std::string traceFile;
    std::string recordedJob;             ///< Only this job of the trace.
    std::vector<std::string> workloads;  ///< Used without a trace; if empty, all.
    simulator::Conditions conditions;
    std::string machines;  ///< As readMachines() takes them; they replace those of `conditions`.
    bool sweep = false;
    bool limitsJobs = true;           ///< Whether a trace with more jobs than a report can show is refused.
    std::vector<std::string> failOn;  ///< Names from runGates().
};

/// Which of a DAG node's jobs a run is, and what DAGMan makes of it.
struct NodeTry {
    std::string node;
    int retry = 0;
    simulator::NodeResult result = simulator::NodeResult::Unknown;
};

/// One job on one release.
struct Simulation {
    std::shared_ptr<simulator::Simulator> simulator;  ///< To run it again, with a watcher.
    std::shared_ptr<const readers::Trace> trace;
    simulator::Conditions conditions;
    simulator::Run run;
    std::vector<simulator::RunFinding> findings;
    std::vector<simulator::SweepOutcome> outcomes;  ///< Empty without a sweep.
    base::Assumptions assumptions;                  ///< All that this one rests on.
    std::optional<NodeTry> nodeTry;
    std::optional<std::string> otherOutcome;  ///< With another timing, if one was tried and ends otherwise.
};

struct SimulateResult {
    std::vector<htcondor::Release> releases;
    /// For each job, one for each release. A DAG node's retries follow it as jobs, on the releases that come to them.
    std::vector<std::vector<Simulation>> jobs;
    Assumed assumed;
    bool failed = false;  ///< A `failOn` condition is met, or an assumption keeps it from being ruled out.
};

/// Throws InputError.
SimulateResult simulate(const SimulateRequest& request);

/// Something in a run that a caller may want to fail on.
struct RunGate {
    std::string_view name;
    bool (*fails)(const simulator::Run&);
};

const std::vector<RunGate>& runGates();

}  // namespace holdcheck::commands
