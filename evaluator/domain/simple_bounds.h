#pragma once

#include <optional>

#include "evaluator/abstract.h"

namespace holdcheck::evaluator {

/// Bounds by plain interval arithmetic, several times quicker than the whole domain. Nothing unless every part that is
/// reached has one value or one range of ordinary numbers: no error, NaN or overflow, and no mixture of types.
std::optional<Bounds> boundSimply(const Program& program, const AbstractAd& ads, const htcondor::Release& release);

}  // namespace holdcheck::evaluator
