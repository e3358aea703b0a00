#include <fmt/core.h>

#include <algorithm>

#include "evaluator/functions.h"
#include "htcondor/attributes.h"
#include "htcondor/submit_commands.h"
#include "linter/context.h"
#include "linter/macro_uses.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

base::Diagnostic cameLater(const LintContext& context, std::string_view name, const std::string& since,
                           const base::Location& place, std::string effect) {
    return base::Diagnostic(
               fmt::format("HTCondor {} does not have `{}`, which came in {}", context.release().text(), name, since))
        .label(place, std::move(effect));
}

std::optional<htcondor::Behaviour> behaviourBehind(const readers::Definition& definition, bool inSubmitFile) {
    if (inSubmitFile) {
        const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(
            std::string_view(definition.name).substr(base::startsWithName(definition.name, "MY.") ? 3 : 0));
        return command == nullptr ? std::nullopt : command->onlyWith;
    }
    const std::string_view name = readers::splitDaemonPrefix(definition.name).first;
    if (base::sameName(name, "SYSTEM_MAX_RELEASES")) return htcondor::Behaviour::SystemMaxReleases;
    if (base::sameName(name, "SYSTEM_ON_VACATE_COOL_DOWN")) return htcondor::Behaviour::ExecuteHoldsAreEvictions;
    const auto knob = splitSystemKnob(name);
    return knob && base::sameName(knob->tag, "NAMES") ? std::optional(htcondor::Behaviour::NamedSystemPolicies)
                                                      : std::nullopt;
}

void checkSettingsExist(LintContext& context) {
    const MacroUses& uses = context.shared<MacroUses>();
    for (const readers::Definition* definition : uses.written()) {
        const auto behaviour = behaviourBehind(*definition, context.subject().isSubmitFile);
        if (behaviour && !context.release().has(*behaviour) && uses.of(definition->name).empty())
            context.report(cameLater(context, definition->place.text(), htcondor::firstReleaseWith(*behaviour),
                                     definition->place, "ignored"));
    }
}

void checkAttributesExist(LintContext& context, const PolicyExpression& policy) {
    for (const AttributeUse& use : attributesIn(policy.root())) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(use.name);
        if (info == nullptr || info->existsIn(context.release()) || context.subject().job.find(use.name) != nullptr)
            continue;
        context
            .report(cameLater(context, use.name, info->since->text(), policy.locate(*use.node), "always undefined"),
                    isGuarded(use.name, policy.root()) ? base::Severity::Note : base::Severity::Error)
            .blames(policy, *use.node);
    }
}

/// What the transform holds is still checked, since it will matter again once it is rewritten.
void checkTransformsAreRead(LintContext& context) {
    using State = policy::Transform::State;
    for (const policy::Transform& transform : context.subject().pool->transforms) {
        if (transform.state != State::DeadSyntax && transform.state != State::NotInRelease) continue;
        const auto step = std::ranges::find_if(transform.steps, [](const policy::TransformStep& each) {
            return each.setsAttribute() && kindOfJobAttribute(each.name);
        });
        const bool setsPolicy = step != transform.steps.end();
        base::Diagnostic diagnostic(
            fmt::format("HTCondor {} ignores `{}`{}", context.release().text(), transform.knob,
                        setsPolicy ? fmt::format(", so no job gets this `{}`", step->name) : ""));
        if (setsPolicy) diagnostic.label(step->statement);
        diagnostic.label(transform.statement, transform.state == State::DeadSyntax ? "in the ClassAd syntax" : "");
        if (transform.state == State::DeadSyntax)
            diagnostic.help(fmt::format(
                "write it as statements such as `SET`, in a `{}`",
                transform.kind == policy::Transform::Kind::Schedd ? transform.knob : "JOB_ROUTER_ROUTE_<name>"));
        context.report(std::move(diagnostic), setsPolicy ? base::Severity::Error : base::Severity::Note);
    }
}

void checkNotInRelease(LintContext& context) {
    checkSettingsExist(context);
    if (!context.subject().isSubmitFile) checkTransformsAreRead(context);
    for (const PolicyExpression& policy : context.policies()) {
        checkAttributesExist(context, policy);
        if (policy.origin != Origin::System || policy.role != Role::Vacate) continue;
        if (policy.part == Part::Condition) {
            context.report(
                base::Diagnostic(fmt::format("no release evaluates `{}`, though the manual describes it", policy.name))
                    .label(policy.statement)
                    .help("set `PeriodicVacate` in a `JOB_TRANSFORM`"));
        }
        context.reportSilently().blames(policy);
    }
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        const evaluator::Builtin* function =
            node.kind == grammar::Kind::Call ? evaluator::findBuiltin(node.name) : nullptr;
        if (function == nullptr || !function->since || context.release().has(*function->since)) return;
        context
            .report(cameLater(context, node.name, firstReleaseWith(*function->since), policy.locate(node.tokenSpan),
                              "gives `error`"))
            .blames(policy, node);
    });
}

}  // namespace

RuleCheck notInReleaseCheck() { return {base::Severity::Error, Layer::Spelling, checkNotInRelease}; }

}  // namespace holdcheck::linter
