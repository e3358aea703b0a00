#pragma once

#include <optional>

#include "backtester/job_outcome.h"
#include "readers/ads/ad_reader.h"
#include "simulator/simulate.h"

namespace holdcheck::backtester {

/// A policy to try on history.
struct Scenario {
    readers::Config config = readers::Config();
    /// Takes the place of the policy that each job was submitted with.
    std::optional<readers::Job> submitted;
    htcondor::Release release;
};

/// Replays jobs from their ads against one scenario. Only one thread may use an object.
class Replayer {
public:
    explicit Replayer(const Scenario& scenario);

    /// Adds the attributes that a replay can depend on.
    void addWants(readers::AdOptions& options) const;
    const policy::Policy& policy() const { return simulator_.policy(); }

    /// Tries each shape of usage that the policy could tell from the others. Leaves `trace` in any of them.
    /// Throws LimitError.
    JobOutcome replay(readers::Trace& trace, std::optional<base::Seconds> until);

private:
    JobOutcome outcomeOf(const simulator::Run& run) const;

    simulator::Simulator simulator_;
    std::vector<readers::Attempt> mostUsage_;
};

/// The cores that the job asked for.
double coresOf(const readers::Trace& trace);

}  // namespace holdcheck::backtester
