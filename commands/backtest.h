#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backtester/backtest.h"
#include "backtester/thresholds.h"
#include "commands/assumed.h"
#include "commands/pool_request.h"

namespace holdcheck::commands {

struct BacktestRequest {
    PoolRequest pool;
    std::vector<std::string> files;      ///< The records of jobs; `-` is standard input.
    std::string submit;                  ///< Its policy replaces each job's own; may be empty.
    std::vector<std::string> against;    ///< The old configuration, or old submit file; may be empty.
    std::vector<std::string> groupings;  ///< Expressions to group the jobs by.
    std::vector<backtester::Threshold> thresholds;
    std::size_t threads = 1;
    std::function<void(backtester::BacktestProgress)> showProgress;
};

/// What gives a simulation the policy that a backtest tried.
struct BacktestPolicy {
    std::string submit;
    std::vector<std::string> configPaths;
    Assignments macros;
    std::string release;  ///< Empty for the default.
    std::vector<std::string> allowedPaths;
    bool useEnvironment = false;
};

struct BacktestFile {
    std::string path;
    bool wasPiped = false;  ///< It cannot be read again.
};

struct ThresholdMet {
    backtester::Threshold threshold;
    double value = 0;
};

struct BacktestResult {
    backtester::BacktestReport report;
    std::string release;
    std::vector<BacktestFile> files;
    std::vector<std::string> groupings;
    BacktestPolicy policy;
    std::optional<BacktestPolicy> oldPolicy;
    bool leavesOutRule = false;  ///< A knob of the new policy does not parse.
    std::vector<std::string> notes;
    Assumed assumed;
    std::vector<ThresholdMet> thresholdsMet;

    bool fails() const { return !thresholdsMet.empty() || assumed.blocksGate(); }
};

/// Says what a policy would have done to recorded jobs. Throws InputError.
BacktestResult backtest(const BacktestRequest& request);

}  // namespace holdcheck::commands
