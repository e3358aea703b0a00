#include "readers/submit/job_attributes.h"

namespace holdcheck::readers {
namespace {

using htcondor::SubmitCommand;

void applyPlainCommands(JobDraft& draft) {
    for (const SubmitCommand& command : htcondor::submitCommands()) {
        const auto setting = command.kind == SubmitCommand::Kind::Special ? std::nullopt : draft.command(command);
        if (!setting) continue;
        if (command.kind == SubmitCommand::Kind::Expression) {
            draft.setExpression(command.attribute, *setting);
        } else if (command.kind == SubmitCommand::Kind::String) {
            draft.setLiteral(command.attribute, setting->text(), setting->place);
        } else if (command.kind == SubmitCommand::Kind::Integer) {
            draft.setInteger(command.attribute, *setting);
        } else if (const auto value = draft.boolean(*setting)) {
            draft.setLiteral(command.attribute, *value, setting->place);
        }
    }
}

void applyDefaults(JobDraft& draft) {
    draft.setDefault("LeaveJobInQueue", false);
    if (draft.release().has(htcondor::Behaviour::NoDefaultPolicyAttributes)) return;
    for (const std::string_view attribute : {"PeriodicHold", "PeriodicRelease", "PeriodicRemove", "OnExitHold"})
        draft.setDefault(attribute, false);
    draft.setDefault("OnExitRemove", true);
}

/// The knobs that the pool's `SUBMIT_ATTRS` copies into every job.
void applySiteAttributes(JobDraft& draft) {
    for (const std::string_view list : {"SUBMIT_ATTRS", "SUBMIT_EXPRS"}) {
        const auto names = draft.knob(list);
        if (!names) continue;
        for (std::string_view name : base::splitWords(names->text())) {
            if (name.starts_with('+')) name.remove_prefix(1);
            const auto setting = draft.knob(name);
            if (setting && draft.job.find(name) == nullptr) draft.setExpression(name, *setting);
        }
    }
}

void applyCustomAttributes(JobDraft& draft) {
    constexpr std::string_view kPrefix = "MY.";
    for (const Definition* definition : draft.expander().table().inForce()) {
        if (!base::startsWithName(definition->name, kPrefix)) continue;
        const std::string attribute = definition->name.substr(kPrefix.size());
        draft.expander().spend(draft.job.attributes.size() / 64, definition->place);
        if (attribute.empty()) {
            draft.expander().problems().reject(
                problem("invalid-statement", "this attribute has no name", definition->place));
        } else if (auto setting = draft.macro(definition->name)) {
            setting->name = "+" + attribute;
            draft.setExpression(attribute, *setting);
        } else {
            draft.setLiteral(attribute, grammar::Undefined{}, definition->place);
        }
    }
}

}  // namespace

void applySubmitCommands(JobDraft& draft) {
    draft.expander().spend(draft.expander().table().definitions().size() / 4, {});
    applySiteAttributes(draft);
    applyPlainCommands(draft);
    applyRetries(draft);
    applyRequests(draft);
    applyDescription(draft);
    applyDefaults(draft);
    applyCustomAttributes(draft);
}

}  // namespace holdcheck::readers
