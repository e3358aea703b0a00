#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include "base/limits.h"
#include "evaluator/interpreter.h"
#include "readers/traces/trace.h"

// An ad's attributes by name. Each job of a history is asked some sixty times, so these are inline.
namespace holdcheck::readers {

/// Undefined unless the expression gives a number.
[[gnu::noinline]] inline evaluator::View evaluatedNumber(const grammar::ExpressionPtr& expression,
                                                         const evaluator::Ad& ad) {
    const evaluator::Value value = evaluator::evaluate(expression, ad, {});
    return value.isNumber() ? value.view() : evaluator::View::undefined();
}

/// The value of an attribute if it is a number from 0 to 2^53.
[[gnu::always_inline]] inline std::optional<double> numberIn(const evaluator::Ad& ad, std::string_view attribute) {
    const evaluator::Ad::Attribute* found = ad.find(attribute);
    if (found == nullptr) return std::nullopt;
    const evaluator::View value = found->expression ? evaluatedNumber(found->expression, ad) : found->value.view();
    return value.isNumber() && value.number() >= 0 && value.number() <= 0x1p53 ? std::optional(value.number())
                                                                               : std::nullopt;
}

/// The same for a Unix time; 0 is none.
[[gnu::always_inline]] inline std::optional<std::int64_t> dateIn(const evaluator::Ad& ad, std::string_view attribute) {
    const double date = numberIn(ad, attribute).value_or(0);
    return date >= 1 && date < 1e10 ? std::optional(static_cast<std::int64_t>(date)) : std::nullopt;
}

/// The same for a length of time.
[[gnu::always_inline]] inline std::optional<Seconds> secondsIn(const evaluator::Ad& ad, std::string_view attribute) {
    const std::optional<double> seconds = numberIn(ad, attribute);
    return seconds && *seconds <= base::kLongestDuration ? std::optional(static_cast<Seconds>(*seconds)) : std::nullopt;
}

/// The same for a code, which may be negative.
[[gnu::always_inline]] inline std::optional<int> codeIn(const evaluator::Ad& ad, std::string_view attribute) {
    const evaluator::Ad::Attribute* found = ad.find(attribute);
    if (found == nullptr || !found->value.isNumber() || !(std::abs(found->value.number()) < 0x1p31))
        return std::nullopt;
    return static_cast<int>(found->value.number());
}

/// Empty unless the attribute is a string.
inline std::string_view textIn(const evaluator::Ad& ad, std::string_view attribute) {
    const evaluator::Ad::Attribute* found = ad.find(attribute);
    return found != nullptr && found->value.isString() ? std::string_view(found->value.string()) : std::string_view();
}

}  // namespace holdcheck::readers
