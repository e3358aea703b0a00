#pragma once

#include <cmath>

namespace holdcheck::htcondor {

/// The step that the schedd rounds a positive size up to a multiple of, under `SCHEDD_ROUND_ATTR_<name> = <percent>%`.
inline double roundingStep(double size, double percent) {
    double magnitude = 1;
    while (5 * magnitude <= size && std::isfinite(magnitude)) magnitude *= 10;
    return percent / 100 * magnitude;
}

inline double roundedUp(double size, double step) { return std::trunc(std::ceil(size / step) * step); }

}  // namespace holdcheck::htcondor
