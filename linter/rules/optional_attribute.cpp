#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "policy/decision.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Value;
using grammar::Node;

/// The value that says what the lack of the attribute says: no GPUs, no group, not interactive.
std::optional<Value> valueMeaningNone(PolicyGroup& group, const AttributeUse& use) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(use.name);
    const auto isIt = [&](const std::string& name) { return base::sameName(name, use.name); };
    if (info == nullptr || info->definedFrom != htcondor::DefinedFrom::NeverGuaranteed || !describesJob(*info) ||
        group.job().find(use.name) != nullptr || std::ranges::any_of(group.subject().siteAttributes, isIt))
        return std::nullopt;
    if (info->type == htcondor::AttributeType::String) return Value::ofString("");
    if (info->type == htcondor::AttributeType::Boolean) return Value::ofBoolean(false);
    return isRequest(*info) ? std::optional(Value::ofInteger(0)) : std::nullopt;
}

/// Whether `node` is true once the job has that value, and undefined before.
bool turnsOnPresence(PolicyGroup& group, Role role, const Node& node, evaluator::Ad job, std::string_view name,
                     const Value& none) {
    const auto part = std::make_shared<const grammar::Expression>(grammar::Expression{node});
    const auto valueNow = [&] {
        return evaluator::explain(part, job, {.release = group.subject().release, .target = &job}).value;
    };
    if (!valueNow().isUndefined()) return false;
    job.set(name, none);
    const Value value = valueNow();
    return value.isNumber() && isTrueFor(role, value.number());
}

void reportOptional(PolicyGroup& group, const PolicyExpression& policy, const AttributeUse& use, const Value& none,
                    std::string_view effect, Severity severity) {
    Diagnostic diagnostic(fmt::format("`{}` {} without `{}`", policy.name, effect, use.name));
    diagnostic.label(policy.locate(*use.node), "undefined unless the job sets it")
        .help(fmt::format("give it a default: `({} ?: {})`", policy.textOf(*use.node), print(none)));
    reportCause(group, policy, *use.node, std::move(diagnostic), severity);
}

/// An undefined requirement refuses the job even if it is meant only to warn.
void checkRequirementOnPlainJob(PolicyGroup& group, const PolicyExpression& requirement) {
    const policy::Policy* simulated = group.search().simulated();
    if (simulated == nullptr) return;
    for (const AttributeUse& use : attributesIn(requirement.root())) {
        const std::optional<Value> none = valueMeaningNone(group, use);
        if (none &&
            turnsOnPresence(group, requirement.role, requirement.root(), simulated->submitted(), use.name, *none))
            reportOptional(group, requirement, use, *none, "refuses every job", Severity::Error);
    }
}

/// `AcctGroup != "physics" && ...` is meant for all other jobs, those with no group among them.
void checkExemption(PolicyGroup& group, const PolicyExpression& policy) {
    for (const Node* clause : positiveClauses(policy.root())) {
        const std::vector<AttributeUse> uses = attributesIn(*clause);
        const std::optional<Value> none = uses.size() == 1 ? valueMeaningNone(group, uses.front()) : std::nullopt;
        if (!none || isGuarded(uses.front().name, policy.root()) ||
            !group.reach().overall(*uses.front().node).undefined)
            continue;
        // Who tests the attribute twice is sorting the jobs that have it.
        const auto isSame = [&](const AttributeUse& use) { return base::sameName(use.name, uses.front().name); };
        const auto selects = [&](const Node* other) {
            return std::ranges::any_of(attributesIn(*other), isSame) &&
                   !turnsOnPresence(group, policy.role, *other, {}, uses.front().name, *none);
        };
        if (std::ranges::none_of(positiveClauses(policy.root()), selects))
            reportOptional(group, policy, uses.front(), *none, "passes over every job",
                           group.knowsJob() ? Severity::Note : Severity::Warning);
    }
}

void checkOptionalAttribute(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.conditions({Role::SubmitRequirement}))
        checkRequirementOnPlainJob(group, *policy);
    for (const PolicyExpression* policy : group.conditions({Role::Hold, Role::Release, Role::Remove, Role::Vacate}))
        checkExemption(group, *policy);
}

}  // namespace

RuleCheck optionalAttributeCheck() { return {Severity::Warning, Layer::Operand, inEachGroup<checkOptionalAttribute>}; }

}  // namespace holdcheck::linter
