#pragma once

#include <string>
#include <vector>

#include "simulator/report/advice.h"

namespace holdcheck::simulator {

/// What a user should know about a run, gravest first: its hazards and verdicts, and why each rule fired.
/// `elsewhere`, such as "on 9.0.20 the job is held", is added to the hazards that another release treats differently.
std::vector<base::Diagnostic> findingsOf(const Run& run, const std::string& elsewhere = {},
                                         AttributeHint hint = AttributeHint::SetFlag);

base::Diagnostic explainHazard(const Hazard& hazard, const Run& run, AttributeHint hint = AttributeHint::SetFlag);
/// For an event that has a rule and a moment.
base::Diagnostic explainEvent(const Event& event);
/// "`periodic_hold` is false", with the clauses that make it so.
base::Diagnostic explainRule(const policy::Rule& rule, const Moment& moment);

/// The release nearest to `run`'s that treats its hazards differently, if it has any such hazard.
std::optional<htcondor::Release> contrastingRelease(const Run& run);

}  // namespace holdcheck::simulator
