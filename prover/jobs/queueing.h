#pragma once

#include <string>
#include <vector>

#include "prover/language/translator.h"
#include "prover/subject.h"

namespace holdcheck::prover {

/// A transform that fails, and so refuses the job.
struct FailingTransform {
    std::string knob;
    Fact fails;
};

/// Applies the schedd's transforms to `job`. After a step that has no formula, what it writes may be anything, and is
/// only known to be the same for subjects with one queueKey().
std::vector<FailingTransform> applyTransforms(Theory& theory, const Surroundings& surroundings,
                                              const ProofSubject& subject, SymbolicAd& job);

/// The attributes that the transforms name as written, copied to, renamed or deleted.
std::vector<std::string> attributesTransformed(const ProofSubject& subject);
/// Whether a step may write attributes that it does not name.
bool transformsUnnamedAttributes(const ProofSubject& subject);

}  // namespace holdcheck::prover
