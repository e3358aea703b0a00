#pragma once

#include <vector>

#include "backtester/replayer.h"

namespace holdcheck::backtester {

/// One of the policies that a backtest tries side by side.
struct Variant {
    Scenario scenario;
    /// Neighbours with the same series differ in the value of one macro alone, and this is its value if a number.
    std::size_t series = 0;
    std::optional<double> value;
};

/// Whether the policies differ only in numbers that each move one comparison of a rule, and that rise or fall from the
/// first policy to the last. If two of them do just the same to a job, so then does every one in between.
bool differOnlyInThreshold(const std::vector<const Scenario*>& scenarios,
                           const std::vector<const policy::Policy*>& policies);

/// Replays a job under each variant. Only one thread may use an object.
class VariantReplayer {
public:
    VariantReplayer(const std::vector<Variant>& variants, const std::vector<std::string>& accepted);

    void addWants(readers::AdOptions& options) const;
    /// An outcome for each variant, valid until the next call. Throws LimitError.
    const std::vector<JobOutcome>& replay(readers::Trace& trace, RecordFindings& findings);

private:
    struct Series {
        std::vector<std::size_t> variants;  ///< In order of value if `isThreshold`.
        bool isThreshold = false;
    };

    void replayBetween(const Series& series, std::size_t low, std::size_t high, readers::Trace& trace,
                       RecordFindings& findings);

    std::vector<Replayer> replayers_;
    std::vector<Series> series_;
    std::vector<JobOutcome> outcomes_;
};

}  // namespace holdcheck::backtester
