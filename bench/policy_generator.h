#pragma once

#include <string>

#include "bench/process.h"

namespace holdcheck::bench {

/// Writes `jobs/0.sub` and so on, all different.
void writeSubmitFiles(const Scratch& scratch, int count);

/// One of many configurations of one to four limits, some with a release, a clean-up or a startd's rule.
std::string sitePolicyOf(unsigned seed);

/// A configuration whose hold policy has a clause for each of so many groups.
std::string poolPolicyOf(int clauses);

}  // namespace holdcheck::bench
