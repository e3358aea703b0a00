#pragma once

#include "simulator/simulate.h"

namespace holdcheck::linter {

/// Shows `watcher` jobs that between them take every transition, as their first and after all the others.
void runDrills(const htcondor::Release& release, simulator::Watcher& watcher);

}  // namespace holdcheck::linter
