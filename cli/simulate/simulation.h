#pragma once

#include <string>

#include "commands/simulate.h"

namespace holdcheck::cli {

using commands::Simulation;

/// The result of `simulate`, with what its renderers need to know of the command line.
struct Simulations : commands::SimulateResult {
    std::string policyName;    ///< The submit file, else the configuration.
    std::string traceName;     ///< Empty for workloads.
    bool showsMoment = false;  ///< `--at`
};

/// The job or workload, and which retry of a DAG node it is, if any.
std::string jobNameOf(const Simulation& simulation);

/// What DAGMan does after the run, as in "DAGMan retries node `a`"; empty if the job is no node's.
std::string nodeSentence(const Simulation& simulation);

}  // namespace holdcheck::cli
