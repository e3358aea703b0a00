#pragma once

#include "prover/diff.h"

namespace holdcheck::prover {

/// The timers and limits of the pool that differ. Between two releases, only those that the policy's rules depend on.
std::vector<Difference> differentSettings(const ProofSubject& old, const ProofSubject& changed);

/// The knobs and submit commands whose values differ, and that compare() does not look at. The files are null for
/// configurations.
std::vector<std::string> uncomparedSettings(const ProofSubject& old, const ProofSubject& changed,
                                            const std::array<base::SourcePtr, 2>& submitFiles);

}  // namespace holdcheck::prover
