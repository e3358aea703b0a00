#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "policy/job_ad.h"
#include "policy/rule.h"

namespace holdcheck::policy {

/// Where a job keeps the expressions of one role.
struct JobRuleInfo {
    Role role;
    std::string_view command;
    Attr condition;
    std::optional<Attr> reason;
    std::optional<Attr> subcode;
};

/// In the order of Role.
std::span<const JobRuleInfo> jobRuleTable();
const JobRuleInfo& jobRuleInfo(Role role);
bool releaseEvaluates(Role role, const htcondor::Release& release);
bool isPolicySlot(evaluator::Slot slot);

/// Null if the expression is a constant that changes nothing, such as `PeriodicHold = false`.
RulePtr makeJobRule(const JobRuleInfo& info, const evaluator::Ad& ad, const htcondor::Release& release);

bool isLiteralUndefined(const grammar::Expression& expression);
std::size_t countNodes(const grammar::Expression& expression);

}  // namespace holdcheck::policy
