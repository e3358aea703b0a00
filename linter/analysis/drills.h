#pragma once

#include "simulator/simulate.h"

namespace holdcheck::linter {

/// What gives a job a life of another shape.
struct JobBreed {
    simulator::Universe universe = simulator::Universe::Vanilla;
    bool checkpoints = false;

    auto operator<=>(const JobBreed&) const = default;
};

/// Shows `watcher` jobs that between them take every transition, as their first and after all the others.
void runDrills(const htcondor::Release& release, JobBreed breed, simulator::Watcher& watcher);

}  // namespace holdcheck::linter
