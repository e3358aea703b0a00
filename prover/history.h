#pragma once

#include <array>
#include <string>
#include <vector>

#include "policy/record_needs.h"
#include "prover/diff.h"
#include "readers/traces/trace.h"
#include "simulator/simulate.h"

namespace holdcheck::prover {

struct HistoryCount {
    std::size_t jobs = 0;
    std::size_t changed = 0;
    std::size_t uncertain = 0;      ///< Their records lack what a policy reads, so they count for no difference.
    bool liftsMemoryLimit = false;  ///< The machine has one by default, and the jobs were replayed without it.
};

/// Replays recorded jobs under both policies, and counts each for the difference at which its two runs first part.
class HistoryCounter {
public:
    /// `differences` must outlive it. An attribute whose lack is among the `accepted` assumptions has its default.
    HistoryCounter(const ProofSubject& old, const ProofSubject& changed, std::vector<Difference>& differences,
                   std::vector<std::string> accepted);

    /// Gives what the record lacks for each policy. Throws LimitError.
    std::array<policy::RecordLacks, 2> add(const readers::Trace& trace);

    const policy::Policy& policy() const { return simulators_[1].policy(); }
    const HistoryCount& count() const { return count_; }

private:
    void countDifferences(const std::array<simulator::Run, 2>& runs);

    std::array<simulator::Simulator, 2> simulators_;
    std::array<policy::RecordNeeds, 2> needs_;
    std::vector<Difference>& differences_;
    std::vector<std::string> accepted_;
    HistoryCount count_;
};

}  // namespace holdcheck::prover
