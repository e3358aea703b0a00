#pragma once

#include <memory>
#include <string>
#include <vector>

#include "evaluator/compiled.h"
#include "htcondor/job_status.h"
#include "policy/role.h"

namespace holdcheck::policy {

using htcondor::JobStatus;

/// One policy expression, of the job or of the pool.
struct Rule {
    Role role = Role::Hold;
    bool system = false;
    std::string name;  ///< As users write it: `periodic_hold`, `SYSTEM_PERIODIC_HOLD_Memory`.
    evaluator::CompiledPtr condition;
    evaluator::CompiledPtr reason;   ///< System rules only; a job's reason and subcode are attributes of its ad.
    evaluator::CompiledPtr subcode;  ///< Likewise.
    /// How HTCondor's default reasons begin: "The job attribute PeriodicHold expression '...'".
    std::string description;
    std::size_t size = 0;  ///< Nodes in the condition, as a measure of work.

    const grammar::ExpressionPtr& expression() const { return condition->expression(); }
    bool isCondition() const { return policy::isCondition(role); }
};

using RulePtr = std::shared_ptr<const Rule>;
using Rules = std::vector<RulePtr>;

}  // namespace holdcheck::policy
