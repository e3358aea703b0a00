#pragma once

#include <optional>
#include <string_view>

#include "linter/policy.h"

namespace holdcheck::linter {

struct UnitOfMeasure {
    std::string_view name;
    bool isTime = false;
    double size = 1;  ///< In seconds or bytes.
};

/// What a sub-expression counts, as the catalogue or the author's own names tell.
struct Measurement {
    const UnitOfMeasure* unit = nullptr;  ///< Of the attribute or macro that it is built on.
    double scale = 1;                     ///< The seconds or bytes in 1 of the result, after constant factors.
    base::Location place;                 ///< Of that attribute or macro.
};

std::optional<Measurement> measureOf(const PolicyExpression& policy, const grammar::Node& node);
std::optional<Measurement> measureOfAttribute(std::string_view name, const base::Location& place);

}  // namespace holdcheck::linter
