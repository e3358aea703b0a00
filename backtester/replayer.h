#pragma once

#include <optional>

#include "backtester/job_outcome.h"
#include "backtester/record_findings.h"
#include "backtester/shapes.h"
#include "readers/ads/ad_reader.h"
#include "simulator/pruning/policy_pruner.h"
#include "simulator/simulate.h"

namespace holdcheck::backtester {

/// A policy to try on history.
struct Scenario {
    readers::Config config = readers::Config();
    /// Takes the place of the policy that each job was submitted with.
    std::optional<readers::Job> submitted;
    htcondor::Release release;
    std::string route;  ///< Each job is taken as this route of the job router leaves it; may be empty.
};

/// Replays jobs from their ads against one scenario. Only one thread may use an object.
class Replayer {
public:
    /// An attribute whose lack is among the `accepted` assumptions is taken at its default.
    explicit Replayer(const Scenario& scenario, std::vector<std::string> accepted = {});

    /// Adds the attributes that a replay can depend on.
    void addWants(readers::AdOptions& options) const;
    const policy::Policy& policy() const { return simulator_.policy(); }

    /// Tries each shape of usage and of hidden attempts that the policy could tell from the others, and leaves `trace`
    /// as it was. `findings` hears what had to be assumed. Throws LimitError.
    JobOutcome replay(readers::Trace& trace, RecordFindings& findings);

private:
    JobOutcome replayAttemptShapes(readers::Trace& trace);
    JobOutcome replayUsageShapes(readers::Trace& trace);
    JobOutcome replayOtherUsage(const readers::Trace& trace, TraceShaper& shaper, UsageRead read,
                                const simulator::Run& least);
    JobOutcome outcomeOf(const simulator::Run& run);
    void allowForLacks(const readers::Trace& trace, JobOutcome& outcome, RecordFindings& findings) const;
    void addRareAssumptions(const readers::Trace& trace, RecordFindings& findings);
    bool hasRules() const;

    simulator::Simulator simulator_;
    simulator::PolicyPruner pruner_;
    const simulator::LivePolicy* live_ = nullptr;  ///< For the job that is being replayed.
    policy::RecordNeeds needs_;
    std::vector<std::string> accepted_;
    bool keepsOwnPolicy_;
    base::Assumptions onMachine_;
    std::vector<readers::Attempt> mostUsage_;
    bool isUnmatched_ = false;  ///< No machine took the job in the last run.
    int completedAttempt_ = 0;  ///< In which the last run's job completed; 0 if it did not.
};

}  // namespace holdcheck::backtester
