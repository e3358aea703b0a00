#pragma once

#include "evaluator/abstract.h"

namespace holdcheck::evaluator {

/// Bounds by plain interval arithmetic, several times quicker than the whole domain. False unless every part that is
/// reached has one value or one range of ordinary numbers: no error, NaN or overflow, and no mixture of types. Fills
/// `outcome`, which starts empty; its `turnsAfter` is of use either way.
bool boundSimply(const Program& program, const AbstractAd& ads, const htcondor::Release& release,
                 AbstractOutcome& outcome);

}  // namespace holdcheck::evaluator
