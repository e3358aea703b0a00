#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backtester/backtest.h"
#include "backtester/thresholds.h"
#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "commands/variations.h"
#include "policy/memory_limit.h"
#include "simulator/simulate_command.h"

namespace holdcheck::commands {

/// A backtest sets it to `none` unless the configuration sets it.
using policy::kMemoryLimitKnob;

struct BacktestRequest {
    PoolRequest pool;
    std::vector<std::string> files;      ///< The records of jobs; `-` is standard input.
    std::string submit;                  ///< Its policy replaces each job's own; may be empty.
    std::string route;                   ///< Each job is taken as this route of the job router leaves it; may be empty.
    std::vector<std::string> against;    ///< The old configuration, or old submit file; may be empty.
    std::vector<std::string> groupings;  ///< Expressions to group the jobs by.
    std::vector<MacroVariation> variations;  ///< Every combination is tried, on each of the pool's releases.
    std::vector<backtester::Threshold> thresholds;
    std::size_t threads = 1;
    std::function<void(backtester::BacktestProgress)> showProgress;
};

struct BacktestFile {
    std::string path;
    bool wasPiped = false;  ///< It cannot be read again.
};

/// What sets one of several policies apart.
struct BacktestVariant {
    std::string release;
    Assignments macros;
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
    simulator::PolicySources policy;  ///< Of the first variant, if there are several.
    std::optional<simulator::PolicySources> oldPolicy;
    std::string fingerprint;     ///< The same for backtests of the same policies.
    bool leavesOutRule = false;  ///< A knob of the new policy does not parse.
    std::vector<std::string> policyNotes;
    std::vector<BacktestVariant> variants;  ///< Those of the report.
    base::Assumptions assumptions;

    // These follow from the rest, and from the request's gates.
    std::vector<std::string> notes;
    Assumed assumed = Assumed();
    std::vector<ThresholdMet> thresholdsMet;

    /// The policy of one of `variants`.
    simulator::PolicySources policyOf(const BacktestVariant& variant) const;
    bool fails() const { return !thresholdsMet.empty() || assumed.blocksGate(); }
};

/// Says what a policy would have done to recorded jobs. Throws InputError.
BacktestResult backtest(const BacktestRequest& request);

/// The result for all the files of `parts`, in order. Of `request`, only the gates count. Throws InputError unless the
/// parts are of the same policies and of different files.
BacktestResult mergeBacktests(std::vector<BacktestResult> parts, const BacktestRequest& request);

}  // namespace holdcheck::commands
