#include "readers/submit/job_attributes.h"

#include "readers/macros/expression_reader.h"

namespace holdcheck::readers {
namespace {

using htcondor::SubmitCommand;

bool closesBracketFirst(std::string_view text) {
    const std::vector<bool> inString = stringMask(text);
    int depth = 0;
    for (std::size_t at = 0; at < text.size() && depth >= 0; ++at) {
        if (!inString[at] && text[at] == '(') ++depth;
        if (!inString[at] && text[at] == ')') --depth;
    }
    return depth < 0;
}

void applyPlainCommands(JobDraft& draft) {
    for (const SubmitCommand& command : htcondor::submitCommands()) {
        const auto setting = command.kind == SubmitCommand::Kind::Special ? std::nullopt : draft.command(command);
        if (!setting) continue;
        if (command.name == "requirements" && closesBracketFirst(setting->text())) {
            // condor_submit puts it in brackets before it parses it.
            Setting wrapped{setting->name, base::MappedText::generated("("), setting->place};
            wrapped.value.append(setting->value);
            wrapped.value.appendGenerated(")");
            draft.setExpression(command.attribute, wrapped);
        } else if (command.kind == SubmitCommand::Kind::Expression) {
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
    if (draft.release().has(htcondor::Behaviour::NoDefaultPolicyAttributes)) {
        const auto wanted = draft.knob("SUBMIT_INSERT_DEFAULT_POLICY_EXPRS");
        if (!wanted || !draft.boolean(*wanted).value_or(false)) return;
        if (draft.release().has(htcondor::Behaviour::PeriodicVacate)) draft.setDefault("PeriodicVacate", false);
    }
    for (const std::string_view attribute : {"PeriodicHold", "PeriodicRelease", "PeriodicRemove", "OnExitHold"})
        draft.setDefault(attribute, false);
    draft.setDefault("OnExitRemove", true);
}

/// The knobs that the pool's `SUBMIT_ATTRS` copies into a cluster. Those listed as `+X` or `MY.X` are forced: they beat
/// the submit commands, though not the user's own `+X`.
void applySiteAttributes(JobDraft& draft, bool forced) {
    if (draft.job.proc > 0) return;
    for (const std::string_view list : {"SUBMIT_ATTRS", "SUBMIT_EXPRS", "SYSTEM_SUBMIT_ATTRS"}) {
        const auto names = draft.knob(list);
        if (!names) continue;
        for (const std::string_view listed : base::splitWords(names->text())) {
            const std::string_view name = listed.substr(listed.starts_with('+')               ? 1
                                                        : base::startsWithName(listed, "MY.") ? 3
                                                                                              : 0);
            auto setting = (name != listed) == forced ? draft.knob(name) : std::nullopt;
            if (!setting) continue;
            if (forced) setting->place = setting->value.locateAll();
            draft.setExpression(name, *setting);
            JobAttribute attribute = *draft.job.find(name);
            attribute.transform = "SUBMIT_ATTRS";
            draft.job.set(std::move(attribute));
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

void noteUnreadCommands(JobDraft& draft) {
    static constexpr std::pair<std::string_view, std::string_view> kCommands[] = {
        {"checkpoint_destination", "CheckpointDestination"},
        {"concurrency_limits", "ConcurrencyLimits"},
        {"environment", "Environment"},
        {"getenv", "Environment"},
        {"gpus_minimum_capability", "GPUsMinCapability"},
        {"gpus_minimum_memory", "GPUsMinMemory"},
        {"image_size", "ImageSize"},
        {"initialdir", "Iwd"},
        {"keep_claim_idle", "KeepClaimIdle"},
        {"log", "UserLog"},
        {"machine_count", "MaxHosts"},
        {"max_idle", "JobMaterializeMaxIdle"},
        {"max_materialize", "JobMaterializeLimit"},
        {"notification", "JobNotification"},
        {"notify_user", "NotifyUser"},
        {"output_destination", "OutputDestination"},
        {"require_gpus", "RequireGPUs"},
        {"transfer_executable", "TransferExecutable"},
        {"transfer_input_files", "TransferInput"},
        {"transfer_input_files", "TransferInputSizeMB"},
        {"transfer_input_files", "WantTransferPluginMethods"},
        {"transfer_output_files", "TransferOutput"},
        {"transfer_output_remaps", "TransferOutputRemaps"},
        {"use_oauth_services", "OAuthServicesNeeded"},
        {"use_x509userproxy", "X509UserProxyExpiration"},
        {"when_to_transfer_output", "WhenToTransferOutput"},
        {"x509userproxy", "x509userproxy"},
        {"x509userproxy", "X509UserProxyExpiration"},
    };
    draft.job.unread.clear();
    for (const auto& [command, attribute] : kCommands) {
        const Definition* definition = draft.expander().table().find(command);
        if (definition != nullptr && !definition->value.empty())
            draft.job.unread.push_back({std::string(attribute), definition->place});
    }
}

}  // namespace

void applySubmitCommands(JobDraft& draft) {
    draft.expander().spend(draft.expander().table().definitions().size() / 4, {});
    applySiteAttributes(draft, false);
    applyPlainCommands(draft);
    applyRetries(draft);
    applyRequests(draft);
    applyDescription(draft);
    applyTiming(draft);
    applyDefaults(draft);
    applySiteAttributes(draft, true);
    applyCustomAttributes(draft);
    noteUnreadCommands(draft);
}

}  // namespace holdcheck::readers
