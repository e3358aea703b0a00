#pragma once

#include <functional>
#include <optional>

#include "prover/jobs/world.h"
#include "prover/logic/solver.h"

namespace holdcheck::prover {

/// How a search for a job ends.
struct Sought {
    bool isImpossible = false;
    std::optional<ProofJob> example;  ///< With neither, the question is undecided.
    std::string whyUndecided;
};

/// A small, round, realistic job for which `goal` holds and that `confirms`, which asks the real evaluator, accepts.
/// Throws LimitError.
Sought seek(JobWorld& world, Fact goal, Solver& solver, const std::function<bool(const ProofJob&)>& confirms);

}  // namespace holdcheck::prover
