#include "policy/job_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "grammar/printer.h"

namespace holdcheck::policy {
namespace {

constexpr std::array<JobRuleInfo, 10> kJobRules{{
    {Role::JobDuration, "allowed_job_duration", Attr::AllowedJobDuration},
    {Role::ExecuteDuration, "allowed_execute_duration", Attr::AllowedExecuteDuration},
    {Role::Vacate, "periodic_vacate", Attr::PeriodicVacate, Attr::PeriodicVacateReason, Attr::PeriodicVacateSubCode},
    {Role::TimerRemove, "TimerRemove", Attr::TimerRemove},
    {Role::Hold, "periodic_hold", Attr::PeriodicHold, Attr::PeriodicHoldReason, Attr::PeriodicHoldSubCode},
    {Role::Release, "periodic_release", Attr::PeriodicRelease, Attr::PeriodicReleaseReason},
    {Role::Remove, "periodic_remove", Attr::PeriodicRemove, Attr::PeriodicRemoveReason},
    {Role::ExitHold, "on_exit_hold", Attr::OnExitHold, Attr::OnExitHoldReason, Attr::OnExitHoldSubCode},
    {Role::ExitRemove, "on_exit_remove", Attr::OnExitRemove},
    {Role::LeaveInQueue, "leave_in_queue", Attr::LeaveJobInQueue},
}};

bool changesNothing(Role role, const grammar::Expression& expression) {
    if (role == Role::TimerRemove || expression.root.kind != grammar::Kind::Literal) return false;
    if (role == Role::ExitRemove) return expression.root.literal == grammar::Literal(true);
    return expression.root.literal == grammar::Literal(false) || isLiteralUndefined(expression);
}

}  // namespace

std::span<const JobRuleInfo> jobRuleTable() { return kJobRules; }

const JobRuleInfo& jobRuleInfo(Role role) { return kJobRules.at(static_cast<std::size_t>(role)); }

bool releaseEvaluates(Role role, const htcondor::Release& release) {
    switch (role) {
    case Role::JobDuration: return release.has(htcondor::Behaviour::AllowedJobDuration);
    case Role::ExecuteDuration: return release.has(htcondor::Behaviour::AllowedExecuteDuration);
    case Role::Vacate: return release.has(htcondor::Behaviour::PeriodicVacate);
    default: return true;
    }
}

bool isPolicySlot(evaluator::Slot slot) {
    static constexpr auto kIsPolicy = [] {
        std::array<bool, slotOf(Attr::Count)> isPolicy{};
        for (const JobRuleInfo& info : kJobRules) {
            for (const Attr attr :
                 {info.condition, info.reason.value_or(info.condition), info.subcode.value_or(info.condition)})
                isPolicy[slotOf(attr)] = true;
        }
        return isPolicy;
    }();
    return slot < kIsPolicy.size() && kIsPolicy[slot];
}

RulePtr makeJobRule(const JobRuleInfo& info, const evaluator::Ad& ad, const htcondor::Release& release) {
    const evaluator::CompiledPtr& condition = ad.at(slotOf(info.condition)).compiled;
    if (!condition || !releaseEvaluates(info.role, release) || changesNothing(info.role, *condition->expression()))
        return nullptr;
    const grammar::Expression& expression = *condition->expression();
    return std::make_shared<const Rule>(Rule{
        .role = info.role,
        .name = std::string(info.command),
        .condition = condition,
        .description = fmt::format("The job attribute {} expression '{}'", ad.name(slotOf(info.condition)),
                                   grammar::print(expression.root, release)),
        .size = countNodes(expression),
    });
}

bool isLiteralUndefined(const grammar::Expression& expression) {
    return expression.root.kind == grammar::Kind::Literal &&
           std::holds_alternative<grammar::Undefined>(expression.root.literal);
}

std::size_t countNodes(const grammar::Expression& expression) {
    std::size_t count = 0;
    grammar::forEachNode(expression.root, [&](const grammar::Node&) { ++count; });
    return count;
}

}  // namespace holdcheck::policy
