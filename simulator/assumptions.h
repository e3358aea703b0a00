#pragma once

#include "base/assumption.h"
#include "policy/policy.h"
#include "simulator/conditions.h"
#include "simulator/run.h"

// What a run rests on that the lifecycle leaves out or has to make up, where that can change what happens.
namespace holdcheck::simulator {

/// Those that hold for every job of the pool.
base::Assumptions assumptionsOnMachine(const policy::Policy& policy, const Machines* machines);

/// All of them, the policy's own included.
void addAssumptions(Run& run, const policy::Policy& policy, const readers::Trace& trace, const Conditions& conditions);

}  // namespace holdcheck::simulator
