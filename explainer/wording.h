#pragma once

#include "explainer/queued_job.h"
#include "simulator/run.h"

// The simulator's findings, for a job that has an ad but no timeline.
namespace holdcheck::explainer {

/// "`periodic_hold` holds it", for an event that has a rule.
std::string deedOf(const simulator::Event& event);
/// As explainEvent(), or hazardFinding() for a hold with code 5.
base::Diagnostic firingFinding(const simulator::Event& event, const htcondor::Release& release);
/// As explainHazard(), for a rule that is not a number, or rests on NaN, at `moment`.
base::Diagnostic hazardFinding(const policy::RulePtr& rule, const simulator::Moment& moment, bool heldJob,
                               const htcondor::Release& release);

/// Why the rule should not fire, if it does so only because the job's CPU time looks unmeasured.
std::optional<simulator::Prematurity> unmeasuredUsage(const QueuedJob& job, const policy::Rule& rule,
                                                      const simulator::Moment& moment);

}  // namespace holdcheck::explainer
