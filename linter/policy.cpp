#include "linter/policy.h"

#include <algorithm>

#include "base/text.h"
#include "htcondor/submit_commands.h"
#include "policy/job_rules.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {
namespace {

/// Takes `_REASON` or `_SUBCODE` off the end of `name`.
Role takeRoleSuffix(std::string_view& name) {
    for (const auto& [suffix, role] : {std::pair<std::string_view, Role>("_REASON", Role::Reason),
                                       std::pair<std::string_view, Role>("_SUBCODE", Role::Subcode)}) {
        if (!base::endsWithName(name, suffix)) continue;
        name.remove_suffix(suffix.size());
        return role;
    }
    return Role::Condition;
}

PolicyKind kindOfRule(policy::Role role) {
    switch (role) {
    case policy::Role::JobDuration:
    case policy::Role::ExecuteDuration: return {Action::Hold, Role::Seconds};
    case policy::Role::Vacate: return {Action::Vacate, Role::Condition};
    case policy::Role::TimerRemove: return {Action::Remove, Role::Seconds};
    case policy::Role::Hold: return {Action::Hold, Role::Condition};
    case policy::Role::Release: return {Action::Release, Role::Condition};
    case policy::Role::Remove: return {Action::Remove, Role::Condition};
    case policy::Role::ExitHold: return {Action::ExitHold, Role::Condition};
    case policy::Role::ExitRemove: return {Action::ExitRemove, Role::Condition};
    case policy::Role::LeaveInQueue: return {Action::LeaveInQueue, Role::Condition};
    case policy::Role::Preempt: return {Action::Preempt, Role::Condition};
    default: return {};
    }
}

base::NameMap<PolicyKind> kindsOfJobAttributes() {
    base::NameMap<PolicyKind> kinds;
    for (const char* request : {"RequestCpus", "RequestMemory", "RequestDisk"})
        kinds.emplace(request, PolicyKind{Action::None, Role::Request});
    const evaluator::Ad& job = policy::emptyJobAd();
    for (const policy::JobRuleInfo& info : policy::jobRuleTable()) {
        const PolicyKind kind = kindOfRule(info.role);
        kinds.emplace(job.name(slotOf(info.condition)), kind);
        if (info.reason) kinds.emplace(job.name(slotOf(*info.reason)), PolicyKind{kind.action, Role::Reason});
        if (info.subcode) kinds.emplace(job.name(slotOf(*info.subcode)), PolicyKind{kind.action, Role::Subcode});
    }
    return kinds;
}

}  // namespace

base::Location PolicyExpression::locate(base::Span span) const {
    const base::Location written = expression->text.locate(span);
    return written ? written : statement;
}

std::string_view PolicyExpression::textOf(const grammar::Node& node) const {
    return readers::partOf(expression->text.text(), node.span);
}

base::Diagnostic& offerFix(base::Diagnostic& diagnostic, const PolicyExpression& policy, base::Span span,
                           std::string replacement) {
    const base::Location place = policy.locate(span);
    if (!place || place.text() != readers::partOf(policy.expression->text.text(), span)) return diagnostic;
    return diagnostic.fix(place, std::move(replacement), base::FixSafety::ChangesBehaviour);
}

std::optional<PolicyKind> kindOfJobAttribute(std::string_view name) {
    static const base::NameMap<PolicyKind> kKinds = kindsOfJobAttributes();
    const auto found = kKinds.find(name);
    return found == kKinds.end() ? std::nullopt : std::optional(found->second);
}

const std::vector<std::pair<std::string_view, Action>>& systemKnobs() {
    static const std::vector<std::pair<std::string_view, Action>> kKnobs{{"SYSTEM_PERIODIC_HOLD", Action::Hold},
                                                                         {"SYSTEM_PERIODIC_RELEASE", Action::Release},
                                                                         {"SYSTEM_PERIODIC_REMOVE", Action::Remove},
                                                                         {"SYSTEM_PERIODIC_VACATE", Action::Vacate}};
    return kKnobs;
}

const std::vector<std::pair<std::string_view, PolicyKind>>& startdKnobs() {
    static const std::vector<std::pair<std::string_view, PolicyKind>> kKnobs{
        {"PREEMPT", {Action::Preempt, Role::Condition}},
        {"WANT_HOLD", {Action::Hold, Role::Condition}},
        {"WANT_HOLD_REASON", {Action::Hold, Role::Reason}},
        {"WANT_HOLD_SUBCODE", {Action::Hold, Role::Subcode}}};
    return kKnobs;
}

std::optional<SystemKnob> splitSystemKnob(std::string_view name) {
    for (const auto& [base, action] : systemKnobs()) {
        if (!base::startsWithName(name, base)) continue;
        std::string_view rest = name.substr(base.size());
        if (!rest.empty() && !rest.starts_with('_')) break;
        const Role role = takeRoleSuffix(rest);
        return SystemKnob{base, rest.substr(rest.empty() ? 0 : 1), {action, role}};
    }
    return std::nullopt;
}

bool isPolicySetting(std::string_view name, bool inSubmitFile) {
    if (!inSubmitFile) {
        const std::string_view knob = readers::splitDaemonPrefix(name).first;
        return splitSystemKnob(knob) ||
               std::ranges::any_of(startdKnobs(), [&](const auto& row) { return base::sameName(row.first, knob); });
    }
    if (base::startsWithName(name, "MY.")) return kindOfJobAttribute(name.substr(3)).has_value();
    const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(name);
    // Every command that came with a release is about policy.
    return command != nullptr && (kindOfJobAttribute(command->attribute) || command->onlyWith);
}

}  // namespace holdcheck::linter
