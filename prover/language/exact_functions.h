#pragma once

#include <vector>

#include "evaluator/context.h"
#include "prover/language/theory.h"

namespace holdcheck::prover {

struct PartialResult {
    Fact holds;
    Symbolic value = Symbolic::error();
};

/// The function's result as a formula, for those arguments where it has one. The checks that the function's table row
/// declares are the caller's. Throws ConstantTooLarge.
PartialResult exactResult(Theory& theory, const evaluator::Builtin& builtin, const std::vector<Symbolic>& arguments,
                          const evaluator::Context& context);

}  // namespace holdcheck::prover
