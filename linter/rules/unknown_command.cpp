#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "htcondor/submit_commands.h"
#include "linter/analysis/quantities.h"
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

/// Any word after `request_` asks for a custom resource, and many are one letter away from `cpus`.
bool isCustomResource(LintContext& context, std::string_view name) {
    if (!base::startsWithName(name, "request_")) return false;
    const std::string resource = base::lower(name.substr(std::string_view("request_").size()));
    for (const std::string_view knob : {"MACHINE_RESOURCE_", "MACHINE_RESOURCE_INVENTORY_"}) {
        if (context.subject().config.isSet(fmt::format("{}{}", knob, resource), readers::Daemon::Startd)) return true;
    }
    const auto isSlipFor = [&](std::string_view meant) {
        return meant.starts_with(resource) || resource.starts_with(meant) ||
               std::ranges::is_permutation(resource, meant) ||
               (meant.size() > 4 && base::closestName(resource, {meant}));
    };
    return std::ranges::none_of(std::array<std::string_view, 4>{"cpus", "gpus", "disk", "memory"}, isSlipFor);
}

void checkCommandName(LintContext& context, const readers::Definition& definition) {
    const std::string& name = definition.name;
    if (isCustomResource(context, name)) return;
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

/// A transform sets attributes, which are spelt otherwise than the submit commands that make them.
void checkTransformedNames(LintContext& context) {
    for (const policy::Transform& transform : context.subject().pool->transforms) {
        for (const policy::TransformStep& step : transform.steps) {
            const htcondor::SubmitCommand* command =
                step.setsAttribute() ? htcondor::findSubmitCommand(step.name) : nullptr;
            if (command == nullptr || !kindOfJobAttribute(command->attribute) ||
                base::sameName(command->attribute, step.name))
                continue;
            const auto readsIt = [&](const PolicyExpression& policy) {
                return findAttributeIn(policy.root(), step.name) != nullptr;
            };
            if (std::ranges::any_of(context.policies(), readsIt)) continue;
            context.report(base::Diagnostic(fmt::format("`{}` is an attribute that HTCondor never looks at", step.name))
                               .label(step.statement)
                               .help(fmt::format("did you mean `{}`?", command->attribute)));
        }
    }
}

void checkUnknownCommand(LintContext& context) {
    if (!context.subject().isSubmitFile) return checkTransformedNames(context);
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
