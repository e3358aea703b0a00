#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/policy_set.h"

// What the rules ask about an expression of the policy set.
namespace holdcheck::linter {

using policy::kindOfJobAttribute;
using policy::Origin;
using policy::Part;
using policy::PolicyExpression;
using policy::Role;

/// `AllowedJobDuration`, `AllowedExecuteDuration` or `TimerRemove`.
inline bool isLimit(const PolicyExpression& policy) { return isJobRule(policy.role) && policy.part == Part::Amount; }
/// Whether it is evaluated on the job's ad as the job goes through its phases. The others see a slot or the schedd
/// beside the job, or the job at a moment of their own.
bool followsPhases(const PolicyExpression& policy);

/// Adds a fix that may change behaviour, if `span` stands in a file just as it does in the expression.
base::Diagnostic& offerFix(base::Diagnostic& diagnostic, const PolicyExpression& policy, base::Span span,
                           std::string replacement);

/// A knob of the `SYSTEM_PERIODIC_` families, taken apart.
std::optional<policy::PolicyKnob> splitSystemKnob(std::string_view name);
/// `SYSTEM_PERIODIC_HOLD` and its kin.
const std::vector<std::string_view>& systemKnobs();

/// Whether a submit command, `MY.Attr` or knob of this name decides when a job is stopped or retried.
bool isPolicySetting(std::string_view name, bool inSubmitFile);

}  // namespace holdcheck::linter
