#pragma once

#include <cstdint>
#include <string_view>

#include "base/text.h"

namespace holdcheck::grammar {

struct WholeNumber {
    std::int64_t value = 0;
    bool isReal = false;
    bool isValid = false;
};

/// Most numbers in an ad are like `120` or `120.0`, and std::from_chars takes three times as long over them.
[[gnu::always_inline]] inline WholeNumber readWholeNumber(std::string_view text) {
    constexpr std::size_t kMostExactDigits = 15;
    const bool isReal = text.ends_with(".0");
    if (isReal) text.remove_suffix(2);
    if (text.empty() || text.size() > kMostExactDigits || (text.size() > 1 && text[0] == '0')) return {};
    std::int64_t value = 0;
    for (const char c : text) {
        if (!base::isDigit(c)) return {};
        value = 10 * value + (c - '0');
    }
    return {value, isReal, true};
}

}  // namespace holdcheck::grammar
