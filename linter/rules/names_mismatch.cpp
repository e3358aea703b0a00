#include <fmt/core.h>

#include "linter/context.h"
#include "linter/macro_uses.h"
#include "readers/macros/holes.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {
namespace {

/// A `_NAMES` list and the knobs that it selects.
class NamesList {
public:
    NamesList(LintContext& context, std::string_view base)
        : context_(context),
          base_(base),
          list_(
              context.subject().config.lookup(base_ + "_NAMES", readers::Daemon::Schedd).value_or(base::MappedText())) {
        for (const std::string_view tag : base::splitWords(list_.text())) listed_.emplace(tag, tag);
    }

    void addKnob(const readers::Definition& definition, std::string_view tag) {
        if (!listed_.contains(tag) && !context_.shared<MacroUses>().isUsed(definition))
            unlisted_.try_emplace(std::string(tag), &definition);
    }

    void report() {
        if (readers::hasHole(list_.text())) return;
        const auto severity = context_.subject().isIncomplete ? std::optional(base::Severity::Note) : std::nullopt;
        for (const std::string_view tag : base::splitWords(list_.text())) {
            if (!context_.subject().config.isSet(fmt::format("{}_{}", base_, tag), readers::Daemon::Schedd))
                context_.report(missingKnob(tag), severity);
        }
        for (const auto& [tag, definition] : unlisted_) {
            context_
                .report(base::Diagnostic(fmt::format("`{}` is never used, as `{}_NAMES` does not list `{}`",
                                                     definition->name, base_, tag))
                            .label(definition->place)
                            .label(list_.locateAll(), "the list")
                            .help(fmt::format("add `{0}_NAMES = $({0}_NAMES) {1}`", base_, tag)),
                        severity)
                .restsOn(*definition);
        }
    }

private:
    base::Diagnostic missingKnob(std::string_view tag) {
        base::Diagnostic diagnostic(fmt::format("`{}` is listed, but `{}_{}` is not set", tag, base_, tag));
        diagnostic.label(list_.locate(readers::spanIn(list_.text(), tag)));
        std::vector<std::string_view> others;
        for (const auto& entry : unlisted_) others.push_back(entry.first);
        if (const auto meant = base::closestName(tag, others)) {
            diagnostic.label(unlisted_[*meant]->place, "not listed").help(fmt::format("did you mean `{}`?", *meant));
            unlisted_.erase(*meant);
        }
        return diagnostic;
    }

    LintContext& context_;
    std::string base_;
    base::MappedText list_;
    base::NameMap<std::string_view> listed_;
    base::NameMap<const readers::Definition*> unlisted_;
};

void checkSystemNames(LintContext& context, std::string_view base) {
    NamesList names(context, base);
    for (const readers::Definition* definition : context.shared<MacroUses>().written()) {
        const auto knob = splitSystemKnob(readers::splitDaemonPrefix(definition->name).first);
        if (knob && knob->family == base && !knob->tag.empty() && !base::sameName(knob->tag, "NAMES"))
            names.addKnob(*definition, knob->tag);
    }
    names.report();
}

void checkNamesMismatch(LintContext& context) {
    if (context.subject().isSubmitFile) return;
    for (const std::string_view base : systemKnobs()) {
        if (context.release().has(htcondor::Behaviour::NamedSystemPolicies)) checkSystemNames(context, base);
    }
    NamesList transforms(context, "JOB_TRANSFORM");
    for (const PolicyExpression& policy : context.policies()) {
        const auto* definition = policy.origin == Origin::Transform
                                     ? context.subject().macros->definitionOf("JOB_TRANSFORM_" + policy.tag)
                                     : nullptr;
        if (definition != nullptr) transforms.addKnob(*definition, policy.tag);
    }
    transforms.report();
    NamesList requirements(context, "SUBMIT_REQUIREMENT");
    for (const readers::Definition* definition : context.shared<MacroUses>().written()) {
        const auto knob = policy::splitPolicyKnob(readers::splitDaemonPrefix(definition->name).first);
        const bool isRequirement =
            knob && knob->kind.role == Role::SubmitRequirement && knob->kind.part == Part::Condition;
        if (isRequirement && !knob->tag.empty() && !base::sameName(knob->tag, "NAMES") &&
            !base::endsWithName(knob->tag, "_IS_WARNING"))
            requirements.addKnob(*definition, knob->tag);
    }
    requirements.report();
}

}  // namespace

RuleCheck namesMismatchCheck() { return {base::Severity::Error, Layer::Grouping, checkNamesMismatch}; }

}  // namespace holdcheck::linter
