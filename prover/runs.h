#pragma once

#include "prover/diff.h"
#include "simulator/simulate.h"

// Whole runs of the simulator under both policies.
namespace holdcheck::prover {

/// The first point at which two runs of one job part.
struct Divergence {
    std::array<Treatment, 2> treatments;                ///< Action::None for a side that does nothing then.
    std::array<std::optional<base::Seconds>, 2> times;  ///< Of each side's next event.
    bool isOfMachine = false;                           ///< A knob of the machine brought it about.
};

/// Times within `tolerance` of each other count as one.
std::optional<Divergence> divergenceOf(const simulator::Run& old, const simulator::Run& changed,
                                       base::Seconds tolerance = 0);

/// The difference that accounts for it; null if none does.
const Difference* differenceBehind(const Divergence& divergence, const std::vector<const Difference*>& differences);

/// A workload like the difference's example, if the simulator shows the difference on one.
std::optional<Showing> showingOf(const Difference& difference, const ProofSubject& old, const ProofSubject& changed);

/// How the runs of a job like the example part later on, as they may if a rule reads the words that changed.
std::optional<Difference> differenceAfter(const Difference& wording, const ProofSubject& old,
                                          const ProofSubject& changed);

/// Adds what no single check shows: how two releases take the standard workloads through their lives.
void compareReleases(const ProofSubject& old, const ProofSubject& changed, Comparison& comparison);

}  // namespace holdcheck::prover
