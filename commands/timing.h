#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/assumption.h"
#include "commands/simulate.h"

namespace holdcheck::commands {

/// What happens instead, if the job fares otherwise under one of a few other timings. A sweep tries many more.
std::optional<std::string> outcomeWithOtherTiming(const Simulation& simulation);

/// One assumption for all of them that have such an outcome; none if none has.
base::Assumptions timingAssumptionOf(const std::vector<const Simulation*>& simulations);

}  // namespace holdcheck::commands
