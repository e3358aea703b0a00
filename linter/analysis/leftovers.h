#pragma once

#include "linter/analysis/search.h"

namespace holdcheck::linter {

/// Reports the policies that have no value for a healthy job, for one of these causes.
/// The proofs cannot see into lists, nested ads and cycles, but a run can.
void reportLeftovers(PolicyGroup& group, std::initializer_list<evaluator::Cause> causes);

/// Whether the step rests on an attribute that real jobs may have, but that the simulated ones lack.
bool restsOnUnseenAttribute(PolicyGroup& group, const evaluator::Step& step);

}  // namespace holdcheck::linter
