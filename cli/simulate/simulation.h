#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.h"
#include "simulator/simulate.h"
#include "simulator/sweep.h"

namespace holdcheck::cli {

/// One job on one release.
struct Simulation {
    std::shared_ptr<simulator::Simulator> simulator;  ///< To run it again, with a watcher.
    std::shared_ptr<const readers::Trace> trace;
    simulator::Conditions conditions;
    simulator::Run run;
    std::vector<base::Diagnostic> findings;
    std::vector<simulator::SweepOutcome> outcomes;  ///< Empty without `--sweep`.
};

/// All that one `simulate` command line asks for.
struct Simulations {
    std::string policyName;  ///< The submit file, else the configuration.
    std::string traceName;   ///< Empty for workloads.
    std::vector<htcondor::Release> releases;
    std::vector<std::vector<Simulation>> jobs;  ///< For each job, one for each release.
    bool showsMoment = false;                   ///< `--at`
    bool leavesOutRule = false;                 ///< A knob does not parse.
};

/// Reads the inputs and runs them. Warnings about the inputs go to the console.
Simulations simulateAll(const Arguments& arguments, Console& console);

}  // namespace holdcheck::cli
