#pragma once

#include <limits>

namespace holdcheck::base {

/// `value` without its fraction. NaN and what does not fit give the least integer, as they do in HTCondor on x86-64.
template <class Integer>
constexpr Integer truncateTo(double value) {
    constexpr Integer kLeast = std::numeric_limits<Integer>::min();
    constexpr auto kBound = -static_cast<double>(kLeast);
    return value > -kBound && value < kBound ? static_cast<Integer>(value) : kLeast;
}

}  // namespace holdcheck::base
