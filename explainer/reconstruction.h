#pragma once

#include <functional>
#include <string>
#include <vector>

#include "explainer/queued_job.h"
#include "simulator/verdicts/premature.h"

namespace holdcheck::explainer {

/// One guess at what a daemon saw as it held or removed a job. It lasts only as long as the call that is given it.
struct Reconstruction {
    const policy::Check& check;
    const simulator::AttemptTruth& truth;
    bool finished;                   ///< The program had ended by itself.
    std::string where;               ///< Such as "9s into its run".
    std::vector<std::string> notes;  ///< What was put back or assumed, of what the rule can read.
};

/// Takes a guess, and says whether it will do.
using ReconstructionVisitor = std::function<bool(const Reconstruction&)>;

/// Undoes what stopping the job did to its ad. Gives the guesses that suit `rule`, likeliest first, until one will do.
void reconstruct(const QueuedJob& job, const policy::RulePtr& rule, const ReconstructionVisitor& visit);

/// Puts the `_RAW` figures in place of those that the schedd rounded.
void useExactSizes(policy::JobAd& ad);
/// An attempt that reached the ad's peaks at once, if `withSizes`, and used its CPU time evenly over any `runTime`.
readers::Attempt attemptFromTotals(const QueuedJob& job, std::optional<base::Seconds> runTime, bool withSizes);

}  // namespace holdcheck::explainer
