#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backtester/report.h"
#include "backtester/variants.h"
#include "base/files.h"

namespace holdcheck::backtester {

struct BacktestProgress {
    std::int64_t records = 0;
    std::optional<double> share;  ///< From 0 to 1, if the size of the input is known.
};

struct ReplayPlan {
    const base::Files* files = nullptr;
    std::vector<std::string> paths;  ///< History, epoch history and event logs; `-` is standard input.
    std::vector<Variant> proposed;   ///< At least one. The first is reported in full, the others in total.
    std::optional<Scenario> old;
    std::vector<grammar::ExpressionPtr> groupings;  ///< Evaluated in each job's ad.
    std::vector<std::string> accepted;              ///< Assumptions; an attribute accepted as missing gets its default.
    std::size_t threads = 1;
    /// Called now and then, by one thread at a time.
    std::function<void(BacktestProgress)> showProgress;
};

/// Replays every job. The report is the same for any number of threads. Throws InputError.
BacktestReport replayRecords(const ReplayPlan& plan);

}  // namespace holdcheck::backtester
