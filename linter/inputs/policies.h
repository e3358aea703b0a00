#pragma once

#include <string>
#include <vector>

#include "linter/policy.h"
#include "readers/macros/problems.h"
#include "readers/submit/job.h"

namespace holdcheck::linter {

/// The policy that somebody wrote for the job, and the job's own attributes that it draws on.
std::vector<PolicyExpression> policiesOfJob(const readers::Job& job);

struct ConfigPolicies {
    std::vector<PolicyExpression> policies;
    std::vector<std::string> attributesSet;  ///< By transforms and routes.
};

/// The system, startd, transform and route policies. What cannot be parsed goes to `problems`.
ConfigPolicies policiesOfConfig(const readers::Config& config, readers::Problems& problems);

/// Adds what the schedd's transforms and the router's routes set.
void addTransformPolicies(const readers::Config& config, readers::Problems& problems, ConfigPolicies& found);

}  // namespace holdcheck::linter
