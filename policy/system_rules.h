#pragma once

#include "policy/policy_set.h"
#include "policy/rule.h"

namespace holdcheck::policy {

/// Null if the knob is unset, does not parse or is not in force.
evaluator::CompiledPtr compileKnob(const PolicySet& set, std::string_view knob, readers::Daemon daemon,
                                   evaluator::Ad& ad, const htcondor::Release& release);

/// The rule of a knob, without its reason and subcode. Null if there is no knob, or if it is literally false.
std::shared_ptr<Rule> makeKnobRule(const PolicyExpression* knob, evaluator::Ad& ad, const htcondor::Release& release);

/// The `SYSTEM_PERIODIC_*` rules of one daemon, in order. Those that read as one of `shared` are that one.
Rules systemRules(const PolicySet& set, readers::Daemon daemon, evaluator::Ad& jobAd, const htcondor::Release& release,
                  const Rules& shared);

}  // namespace holdcheck::policy
