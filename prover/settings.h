#pragma once

#include "prover/diff.h"

namespace holdcheck::prover {

/// The timers and limits of the pool that differ. Between two releases, only those that the policy's rules depend on.
std::vector<Difference> differentSettings(const ProofSubject& old, const ProofSubject& changed);

}  // namespace holdcheck::prover
