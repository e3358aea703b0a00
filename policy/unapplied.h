#pragma once

#include <vector>

#include "base/assumption.h"
#include "policy/policy_set.h"

namespace holdcheck::policy {

/// What the files say about policy, and holdcheck could not read or does not apply. `set` is the pool with its job.
base::Assumptions unappliedInput(const PolicySet& set, const readers::Job& job, const readers::Config& config,
                                 bool isRouted);

/// Whether the note says that a file, a template or a value was left out.
bool isSkippedInput(const base::Diagnostic& note);
base::Assumption assumptionOfSkipped(const base::Diagnostic& note);

/// The calls of `userMap` in a tree.
std::vector<const grammar::Node*> userMapCalls(const grammar::Node& root);
/// The map that such a call names, less any `.method`; empty if the name is worked out.
std::string mapNamedBy(const grammar::Node& call);

}  // namespace holdcheck::policy
