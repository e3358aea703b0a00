#include <fmt/core.h>

#include <algorithm>

#include "htcondor/submit_commands.h"
#include "linter/context.h"
#include "linter/macro_uses.h"

namespace holdcheck::linter {
namespace {

std::optional<std::string> commandMeantBy(std::string_view name) {
    std::vector<std::string_view> names;
    for (const htcondor::SubmitCommand& command : htcondor::submitCommands()) {
        if (!isPolicySetting(command.name, true)) continue;
        if (sameLetters(name, command.name) || sameLetters(name, command.attribute)) return std::string(command.name);
        names.push_back(command.name);
    }
    if (base::sameName(name, "max_retry") || base::sameName(name, "retries")) return "max_retries";
    if (base::sameName(name, "allowed_duration")) return "allowed_job_duration";
    return base::closestName(name, names);
}

/// The job attribute that a name such as `periodic_remove_reason` spells.
std::optional<std::string> attributeSpeltBy(std::string_view name) {
    std::string attribute;
    for (const std::string_view word : base::splitWords(name, "_"))
        attribute += base::upper(word.substr(0, 1)) + std::string(word.substr(1));
    return kindOfJobAttribute(attribute) ? std::optional(attribute) : std::nullopt;
}

void checkCommandName(LintContext& context, const readers::Definition& definition) {
    const std::string& name = definition.name;
    base::Diagnostic diagnostic(fmt::format("`{}` is not a submit command, so this line does nothing", name));
    diagnostic.label(definition.place);
    const auto attribute = attributeSpeltBy(name);
    auto meant =
        attribute && htcondor::findSubmitCommand(*attribute) == nullptr ? "+" + *attribute : commandMeantBy(name);
    // Any other word after `request_` asks for a custom resource.
    if (base::startsWithName(name, "request_") && context.subject().macros->used().contains(&definition))
        diagnostic.message = fmt::format("`{}` asks for a custom resource that no machine has", name);
    if (base::startsWithName(name, "system_periodic_")) {
        diagnostic.help("it is a knob of the pool's configuration; leave out `system_` for the job's own policy");
    } else if (meant) {
        diagnostic.help(fmt::format("did you mean `{}`?", *meant))
            .fix(definition.place, *meant, base::FixSafety::ChangesBehaviour);
    } else if (!base::startsWithName(name, "periodic_") && !base::startsWithName(name, "on_exit_")) {
        return;
    }
    context.report(std::move(diagnostic));
}

void checkAttributeName(LintContext& context, const readers::Definition& definition, std::string_view attribute) {
    const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(attribute);
    if (command == nullptr || !isPolicySetting(command->name, true) || base::sameName(command->attribute, attribute))
        return;
    const auto namesIt = [&](const PolicyExpression& policy) {
        return base::lower(policy.expression->text.text()).find(command->name) != std::string::npos;
    };
    if (std::ranges::any_of(context.policies(), namesIt)) return;
    context.report(base::Diagnostic(fmt::format("`+{}` makes an attribute that HTCondor never looks at", attribute))
                       .label(definition.place)
                       .help(fmt::format("for the command, write `{}`", command->name))
                       .fix(definition.place, std::string(command->name), base::FixSafety::ChangesBehaviour));
}

void checkUnknownCommand(LintContext& context) {
    if (!context.subject().isSubmitFile) return;
    const MacroUses& uses = context.shared<MacroUses>();
    for (const readers::Definition* definition : uses.written()) {
        const std::string_view name = definition->name;
        if (base::startsWithName(name, "MY.")) {
            checkAttributeName(context, *definition, name.substr(3));
        } else if (htcondor::findSubmitCommand(name) == nullptr && uses.of(name).empty() &&
                   (base::startsWithName(name, "request_") || !uses.isUsed(*definition))) {
            checkCommandName(context, *definition);
        }
    }
}

}  // namespace

RuleCheck unknownCommandCheck() { return {base::Severity::Error, Layer::Spelling, checkUnknownCommand}; }

}  // namespace holdcheck::linter
