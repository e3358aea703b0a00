#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backtester/report.h"

namespace holdcheck::backtester {

/// A condition on a report that should fail a build: `held>5%`, `core-hours-lost>100`, or `looping` for any at all.
struct Threshold {
    std::string text;
    std::string name;
    double most = 0;
    bool isPercent = false;

    /// Throws InputError.
    static Threshold parse(std::string_view text);

    bool needsOldPolicy() const;
    /// In percent if the threshold is; the highest of any variant.
    double valueIn(const BacktestReport& report) const;
    bool isPassedBy(const BacktestReport& report) const { return valueIn(report) > most; }
};

}  // namespace holdcheck::backtester
