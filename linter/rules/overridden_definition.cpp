#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "htcondor/submit_commands.h"
#include "linter/context.h"
#include "linter/macro_uses.h"

namespace holdcheck::linter {
namespace {

/// Whether nothing is lost when the value goes.
bool isPlaceholderValue(const readers::Definition& definition) {
    const std::string& text = definition.value.text();
    return text.empty() || base::sameName(text, "false");
}

bool isNumeric(const readers::Definition& definition) {
    return !definition.value.empty() && base::isDigit(definition.value.text().front());
}

base::Diagnostic replacement(const readers::Definition& winner, const readers::Definition& loser) {
    return base::Diagnostic(
               fmt::format("`{}` replaces an earlier setting, which then does nothing", winner.place.text()))
        .label(winner.place, "only this counts")
        .label(loser.place, "replaced");
}

/// Whether a job was made while `earlier` was in force.
bool wasQueued(const Subject& subject, const readers::Definition& earlier, const readers::Definition& later) {
    const auto next = std::ranges::upper_bound(subject.queuedAt, earlier.order);
    return next != subject.queuedAt.end() && *next <= later.order;
}

/// The macros that went into any policy.
struct MacrosInPolicies {
    explicit MacrosInPolicies(LintContext& context) {
        for (const PolicyExpression& policy : context.policies()) {
            for (const auto& expansion : policy.expression->text.expansions()) names.emplace(expansion.macro, true);
        }
    }

    base::NameMap<bool> names;
};

/// A policy that was written between two values of a macro gets the second.
void checkLateBinding(LintContext& context, const readers::Definition& earlier, const readers::Definition& later) {
    if (earlier.place.source != later.place.source || !context.shared<MacrosInPolicies>().names.contains(later.name))
        return;
    const std::vector<const readers::Definition*>& users = context.shared<MacroUses>().of(later.name);
    const auto user = std::ranges::lower_bound(users, earlier.order, {}, &readers::Definition::order);
    if (user == users.end() || (*user)->order > later.order) return;
    // Set, used and then set again for another use, it was meant to differ; otherwise it is a default being tuned.
    const bool isReused = users.back()->order > later.order;
    context.report(replacement(later, earlier)
                       .label((*user)->place, "gets the later value too")
                       .note("macros are expanded after the whole file is read"),
                   isReused ? base::Severity::Warning : base::Severity::Note);
}

/// HTCondor passes over `x~` and `x.rpmsave` in a folder, but reads these.
bool isInBackup(const readers::Definition& definition) {
    return std::ranges::any_of(std::array{".bak", ".old", ".orig", ".save"},
                               [&](const char* ending) { return definition.place.source->name().ends_with(ending); });
}

void checkRepeatedName(LintContext& context, const readers::Definition& later) {
    using Origin = readers::Definition::Origin;
    const Subject& subject = context.subject();
    const readers::Definition* earlier = subject.macros->table().find(later.name, later.order);
    if (earlier == nullptr || later.origin != Origin::File ||
        (earlier->origin != Origin::File && earlier->origin != Origin::Template))
        return;
    if (later.refersToItself || isPlaceholderValue(*earlier) || earlier->value.text() == later.value.text() ||
        wasQueued(subject, *earlier, later))
        return;
    if (isInBackup(later) && !isInBackup(*earlier)) {
        context.report(replacement(later, *earlier)
                           .note("HTCondor reads this file too, though it is named as a backup")
                           .help("move the file out of the folder"));
        return;
    }
    if (!isPolicySetting(later.name, subject.isSubmitFile)) {
        checkLateBinding(context, *earlier, later);
        return;
    }
    // Overriding a number, switching a policy off, or choosing under an `if` is what later lines are for.
    const bool isDeliberate = later.isConditional || isPlaceholderValue(later) || isNumeric(*earlier);
    base::Diagnostic diagnostic = replacement(later, *earlier);
    if (!isDeliberate) diagnostic.help(fmt::format("to add to it, start the value with `$({})`", later.name));
    context.report(std::move(diagnostic), isDeliberate ? base::Severity::Note : base::Severity::Warning);
}

/// `+PeriodicHold` beats `periodic_hold`, which beats `PeriodicHold`, whatever their order.
void checkOtherNames(LintContext& context, const htcondor::SubmitCommand& command) {
    const readers::MacroExpander& macros = *context.subject().macros;
    const readers::Definition* winner = nullptr;
    for (const std::string& name :
         {fmt::format("MY.{}", command.attribute), std::string(command.name), std::string(command.attribute)}) {
        const readers::Definition* definition = macros.definitionOf(name);
        if (definition == nullptr || definition->origin != readers::Definition::Origin::File) continue;
        if (winner == nullptr) winner = definition;
        if (winner->value.text() == definition->value.text() || isPlaceholderValue(*definition) ||
            !context.shared<MacroUses>().of(name).empty())
            continue;
        if (wasQueued(context.subject(), *definition, *winner)) continue;
        // A later number for an earlier one is what the author expects to count.
        const bool isDeliberate = winner->order > definition->order && isNumeric(*winner) && isNumeric(*definition);
        context.report(base::Diagnostic(fmt::format("`{}` does nothing, as `{}` sets the same attribute",
                                                    definition->place.text(), winner->place.text()))
                           .label(definition->place)
                           .label(winner->place, "only this counts")
                           .help("join the two into one"),
                       isDeliberate ? base::Severity::Note : base::Severity::Warning);
    }
}

void checkOverriddenDefinition(LintContext& context) {
    for (const readers::Definition& definition : context.subject().macros->table().definitions())
        checkRepeatedName(context, definition);
    for (const htcondor::SubmitCommand& command : htcondor::submitCommands()) {
        if (context.subject().isSubmitFile && kindOfJobAttribute(command.attribute)) checkOtherNames(context, command);
    }
}

}  // namespace

RuleCheck overriddenDefinitionCheck() { return {base::Severity::Warning, Layer::Spelling, checkOverriddenDefinition}; }

}  // namespace holdcheck::linter
