#pragma once

#include "prover/diff.h"
#include "readers/traces/trace.h"
#include "simulator/simulate.h"

namespace holdcheck::prover {

/// Replays recorded jobs under both policies, and counts each for the difference at which its two runs first part.
class HistoryCounter {
public:
    /// `differences` must outlive it.
    HistoryCounter(const ProofSubject& old, const ProofSubject& changed, std::vector<Difference>& differences);

    /// Throws LimitError.
    void add(const readers::Trace& trace);

    const policy::Policy& policy() const { return simulators_[1].policy(); }
    std::size_t jobs() const { return jobs_; }
    std::size_t jobsChanged() const { return jobsChanged_; }

private:
    std::array<simulator::Simulator, 2> simulators_;
    std::vector<Difference>& differences_;
    std::size_t jobs_ = 0;
    std::size_t jobsChanged_ = 0;
};

}  // namespace holdcheck::prover
