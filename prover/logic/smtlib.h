#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "prover/logic/term.h"

// SMT-LIB text. It holds only numbered names and numbers, so nothing that a user wrote reaches the solver.
namespace holdcheck::prover {

struct SolverScript {
    std::string text;
    std::vector<const TermNode*> variables;
};

/// Declares and asserts the formula's requirements and `goal`. Wish number N holds if `wN` is assumed.
SolverScript scriptFor(const Formula& formula, Fact goal, const std::vector<Fact>& wishes);

/// The numbers in the answer to `get-value`, with truth as 1. Nothing unless it has `count` well-formed ones.
std::optional<std::vector<double>> readValues(std::string_view answer, std::size_t count);

/// The numbers of the wishes in the answer to `get-unsat-core`.
std::vector<std::size_t> readCore(std::string_view answer);

}  // namespace holdcheck::prover
