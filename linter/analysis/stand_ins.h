#pragma once

#include <string>
#include <vector>

#include "linter/policy.h"

namespace holdcheck::linter {

/// An ordinary value for a hole whose place shows it to be an amount, so that a job can be run past it.
struct StandIn {
    std::string hole;
    std::int64_t value = 0;
};

/// For the holes that are limits on a count, a time or a size, and those in requests.
std::vector<StandIn> standInsFor(const std::vector<const PolicyExpression*>& policies);

}  // namespace holdcheck::linter
