#pragma once

#include <vector>

#include "evaluator/compiled.h"
#include "evaluator/explanation.h"

namespace holdcheck::simulator {

/// Whether any part of the expression is UNDEFINED, ERROR or not finite. Far cheaper than explaining it.
/// `isRead` marks the slots that it can read.
bool meetsFault(const evaluator::Compiled& condition, const std::vector<char>& isRead, const evaluator::Ad& ad,
                const evaluator::Context& context);

/// In a policy that fired, the division by zero or missing value that it fired on; null if there is none.
/// A missing value that the author plainly provided for, as in `isUndefined(x)` or `Flag =!= true`, is not one.
const evaluator::Step* faultTurnedTrue(const evaluator::Step& policy);

}  // namespace holdcheck::simulator
