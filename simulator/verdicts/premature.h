#pragma once

#include <optional>

#include "simulator/run.h"
#include "simulator/usage/starter.h"

namespace holdcheck::simulator {

/// What is really so about the attempt in progress, or else about the last one.
struct AttemptTruth {
    const policy::Policy& policy;
    const TrueUsage* usage;  ///< Null before execute, and if the job has never run.
    const Starter* starter;  ///< Null with `usage`.
    Seconds runTime;
    bool ranBefore;       ///< An attempt has ended.
    bool exitedWithCode;  ///< In the attempt in progress.
    bool exitedBySignal;
};

/// Why the hold or remove that `firing` makes should not happen, if it should not. Without `inWords`, the kind alone.
std::optional<Prematurity> judge(const policy::Firing& firing, const policy::Check& check, const AttemptTruth& truth,
                                 bool inWords = true);

}  // namespace holdcheck::simulator
