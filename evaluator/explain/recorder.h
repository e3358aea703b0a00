#pragma once

#include "base/limits.h"
#include "evaluator/explanation.h"

namespace holdcheck::evaluator {

/// The steps of evaluating `node`, with their values and causes but nothing about exactness. Throws LimitError.
Step recordSteps(const grammar::ExpressionPtr& expression, const grammar::Node& node, const Ad& ad,
                 const Context& context, const base::Limit& mostSteps);

/// Fills in Step::exact in and below `root`.
void addExactResults(Step& root, const Ad& ad, const Context& context);

}  // namespace holdcheck::evaluator
