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

}  // namespace holdcheck::cli
