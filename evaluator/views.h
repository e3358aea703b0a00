#pragma once

#include <cstdint>

#include "base/truncate.h"
#include "evaluator/value.h"

// Making and reading the less common kinds of View.
namespace holdcheck::evaluator {

constexpr View relativeTime(double seconds) { return {.type = Type::RelativeTime, .real = seconds}; }
constexpr View absoluteTime(std::int64_t seconds, std::int32_t offset) {
    return {.type = Type::AbsoluteTime, .zoneOffset = offset, .integer = seconds};
}
/// A relative time as HTCondor has it wherever it wants whole seconds, even to make a string or a list of it.
constexpr std::int32_t wholeSeconds(View time) { return base::truncateTo<std::int32_t>(time.real); }
constexpr bool isAggregate(View view) { return view.type == Type::List || view.type == Type::Ad; }

/// A value that stays valid when the one that `view` came from is gone.
Value copyOf(View view);

/// A value of any type but List and Ad.
grammar::Literal literalOf(View view);

}  // namespace holdcheck::evaluator
