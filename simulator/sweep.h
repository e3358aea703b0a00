#pragma once

#include <string>
#include <vector>

#include "simulator/simulate.h"

namespace holdcheck::simulator {

/// `base` with each combination of schedd phase, start delay, set-up time, stop delay and sample age that it leaves
/// open, and with a late notice of input where the policy can tell. The first is `base`.
std::vector<Conditions> sweepConditions(Simulator& simulator, const readers::Trace& trace, const Conditions& base);

/// Runs in which the same things happen, in the same order and for the same reasons, though not at the same times.
struct SweepOutcome {
    Run example;  ///< The run under the first of `conditions`.
    std::vector<Conditions> conditions;
};

/// The distinct outcomes, that of `base` first.
std::vector<SweepOutcome> sweep(Simulator& simulator, const readers::Trace& trace, const Conditions& base);

/// Equal for two runs that have the same outcome.
std::string outlineOf(const Run& run);

}  // namespace holdcheck::simulator
