#pragma once

#include <optional>

#include "base/assumption.h"
#include "commands/simulate.h"

namespace holdcheck::commands {

/// Says so if the job fares otherwise under one of a few other timings. A sweep tries many more.
std::optional<base::Assumption> timingAssumption(const Simulation& simulation);

}  // namespace holdcheck::commands
