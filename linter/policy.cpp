#include "linter/policy.h"

#include "base/text.h"
#include "htcondor/submit_commands.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {

bool followsPhases(const PolicyExpression& policy) {
    return policy.origin != Origin::Machine &&
           (isJobRule(policy.role) || policy.role == Role::Request || policy.role == Role::Helper);
}

base::Diagnostic& offerFix(base::Diagnostic& diagnostic, const PolicyExpression& policy, base::Span span,
                           std::string replacement) {
    const base::Location place = policy.locate(span);
    if (!place || place.text() != readers::partOf(policy.expression->text.text(), span)) return diagnostic;
    return diagnostic.fix(place, std::move(replacement), base::FixSafety::ChangesBehaviour);
}

std::optional<policy::PolicyKnob> splitSystemKnob(std::string_view name) {
    const std::optional<policy::PolicyKnob> knob = policy::splitPolicyKnob(name);
    return knob && isJobRule(knob->kind.role) ? knob : std::nullopt;
}

const std::vector<std::string_view>& systemKnobs() {
    static const std::vector<std::string_view> kKnobs = [] {
        std::vector<std::string_view> knobs = policy::policyKnobs();
        std::erase_if(knobs, [](std::string_view knob) { return !splitSystemKnob(knob); });
        return knobs;
    }();
    return kKnobs;
}

bool isPolicySetting(std::string_view name, bool inSubmitFile) {
    if (!inSubmitFile) {
        const auto knob = policy::splitPolicyKnob(readers::splitDaemonPrefix(name).first);
        return knob &&
               (knob->origin == Origin::System || knob->kind.role == Role::Preempt ||
                knob->kind.role == Role::WantHold) &&
               (knob->kind.role != Role::SubmitRequirement || !base::sameName(knob->tag, "NAMES"));
    }
    if (base::startsWithName(name, "MY.")) return kindOfJobAttribute(name.substr(3)).has_value();
    const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(name);
    // Every command that came with a release is about policy.
    return command != nullptr && (kindOfJobAttribute(command->attribute) || command->onlyWith);
}

}  // namespace holdcheck::linter
