#pragma once

#include "grammar/expression.h"

namespace holdcheck::policy {

/// Whether the expression may give another value when the clock and every date in the ad move on by the same amount.
/// It may if it uses a date written in it, the calendar or chance.
bool tellsTimesApart(const grammar::Node& root);

}  // namespace holdcheck::policy
