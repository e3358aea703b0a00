#pragma once

#include <map>
#include <string>
#include <vector>

#include "policy/policy.h"

namespace holdcheck::tester {

/// The expressions of the set that decide what happens to a job. Reasons and subcodes decide nothing.
std::vector<policy::PolicyExpression> policyParts(const policy::Policy& policy);

/// Whether the text was written in a submit or config file, and not in a test or by HTCondor.
bool isInPolicyFile(const base::Location& place);

/// The text at `place` on one line, without its line continuations.
std::string oneLineAt(const base::Location& place);

/// Whether it depends on the job or the clock; no test can flip what does not.
bool canVary(const grammar::Node& node);

/// The whole numbers that the adopted job has in attributes which transforms set.
std::map<std::string, std::string> amountsFromTransforms(const policy::Policy& policy);

}  // namespace holdcheck::tester
