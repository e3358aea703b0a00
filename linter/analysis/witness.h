#pragma once

#include "linter/analysis/search.h"

// A probe twice over: as the simulator's input, and as the command line that gives the same.
namespace holdcheck::linter {

/// The group's job and pool, with the probe's settings. Throws InputError.
policy::Policy policyFor(const PolicyGroup& group, const Probe& probe);

/// The flags for those settings, each after a space.
std::string settingsOf(const Probe& probe);

Witness witnessOf(const PolicyGroup& group, const Trial& trial);

}  // namespace holdcheck::linter
