#include <fmt/core.h>

#include "linter/analysis/leftovers.h"
#include "linter/analysis/reach.h"
#include "simulator/report/advice.h"
#include "simulator/verdicts/turned_true.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using grammar::Node;
using grammar::Op;
using simulator::Event;

using Premature = simulator::Prematurity::Kind;

/// Whether the step reads one of HTCondor's own attributes, which is not there.
bool isMissingAtThatTime(Scene& scene, const Step* born) {
    if (born == nullptr || born->cause != evaluator::Cause::MissingAttribute || catalogued(*born->node) == nullptr)
        return false;
    const auto isIt = [&](const std::string& name) { return base::sameName(name, born->node->name); };
    return std::ranges::none_of(scene.subject().siteAttributes, isIt);
}

void reportMissing(Scene& scene, const Sighting& sighting, const Step& born, std::string headline, Severity severity) {
    Diagnostic diagnostic(std::move(headline));
    diagnostic.label(sighting.locate(born), "undefined at " + base::formatClock(sighting.moment.time));
    simulator::adviseOnBirth(diagnostic, born, sighting.moment);
    scene.search().report(sighting, born, std::move(diagnostic), severity);
}

void witnessMisfires(Scene& scene) {
    const auto misfired = [](const Event& event) {
        return event.premature &&
               (event.premature->kind == Premature::NotANumber || event.premature->kind == Premature::TurnedTrue);
    };
    scene.search().forEachFiring(
        std::array{Trouble::None, Trouble::Overrun, Trouble::Idleness, Trouble::Failure}, misfired,
        [&](const Sighting& sighting) {
            const bool isCode5 = sighting.event->premature->kind == Premature::NotANumber;
            const Step* born =
                isCode5 ? evaluator::birthplace(sighting.step) : simulator::faultTurnedTrue(sighting.step);
            if (!isMissingAtThatTime(scene, born)) return;
            reportMissing(scene, sighting, *born,
                          isCode5
                              ? fmt::format("`{}` is undefined without `{}`, so this release holds the job with code 5",
                                            sighting.policy.name, born->node->name)
                              : fmt::format("`{}` {} the job because `{}` is still undefined", sighting.policy.name,
                                            verbOf(*sighting.event), born->node->name),
                          Severity::Error);
        });
}

/// A reason or subcode that is undefined just when its policy fires.
void witnessLostText(Scene& scene, const Policy& condition, const Policy& text) {
    Search& search = scene.search();
    const auto isOfCondition = [&](const Event& event) {
        return !event.premature && search.policyOf(event.rule) == &condition;
    };
    search.forEachFiring(kEveryTrouble, isOfCondition, [&](const Sighting& firing) {
        const Sighting sighting{firing.trial, text, firing.moment,
                                evaluator::explain(text.expression, firing.moment.ad, firing.moment.context)};
        const Step* born = evaluator::birthplace(sighting.step);
        const bool isLost = sighting.step.value.isUndefined() || sighting.step.value.isError();
        if (!isLost || !isMissingAtThatTime(scene, born) || scene.context().isBlamed(text)) return;
        const bool isReason = text.role == Role::Reason;
        reportMissing(scene, sighting, *born,
                      fmt::format("`{}` is undefined without `{}`, so the job gets {}", text.name, born->node->name,
                                  isReason ? "HTCondor's stock reason" : "subcode 0"),
                      isReason ? Severity::Warning : Severity::Note);
    });
}

/// A release that cannot decide on a hold by a policy, such as one that counts starts of a job that has had none.
void witnessUndecidedRelease(Scene& scene) {
    Search& search = scene.search();
    for (Trial* trial : search.trials(Trouble::Overrun)) {
        if (trial->run.ending != simulator::Ending::Stranded || trial->run.events.size() != 1 ||
            !trial->run.events.front().rule)
            continue;
        const simulator::Run& run = search.detail(*trial);
        for (const policy::RulePtr& rule : run.blind) {
            const auto sighting =
                rule->role == policy::Role::Release ? search.sight(*trial, rule, *run.last) : std::nullopt;
            const Step* born = sighting ? evaluator::birthplace(sighting->step) : nullptr;
            if (!isMissingAtThatTime(scene, born) || !marksProgress(*catalogued(*born->node))) continue;
            reportMissing(scene, *sighting, *born,
                          fmt::format("`{}` is undefined without `{}`, so the job stays held", sighting->policy.name,
                                      born->node->name),
                          Severity::Warning);
        }
    }
}

void witnessUnmatchableRequest(Scene& scene, const Policy& request) {
    const auto isOwn = [&](std::string_view name) { return htcondor::findAttribute(name) != nullptr; };
    const auto isOfMachine = [](const AttributeUse& use) { return use.isTarget; };
    if (!std::ranges::all_of(scene.reads(request), isOwn) ||
        std::ranges::any_of(attributesIn(request.root()), isOfMachine))
        return;
    for (const Trouble trouble : {Trouble::None, Trouble::Memory, Trouble::Failure}) {
        for (Trial* trial : scene.search().trials(trouble)) {
            if (trial->run.ending != simulator::Ending::NeverStarts || scene.context().isBlamed(request)) continue;
            const simulator::Moment& last = *scene.search().detail(*trial).last;
            const Sighting sighting{*trial, request, last,
                                    evaluator::explain(request.expression, last.ad, last.context)};
            const Step* born = evaluator::birthplace(sighting.step);
            if (!isMissingAtThatTime(scene, born)) continue;
            reportMissing(scene, sighting, *born,
                          fmt::format("`{}` is undefined without `{}`, so no machine matches the job", request.name,
                                      born->node->name),
                          Severity::Error);
        }
    }
}

/// An operand that no state of the job has where it is evaluated.
void proveNeverDefined(Scene& scene, const Policy& policy, const Node& parent) {
    if (testedForUndefined(parent) || parent.op == Op::Elvis || parent.op == Op::LooseElvis) return;
    for (const Node& operand : parent.operands) {
        const htcondor::AttributeInfo* info = catalogued(operand);
        if (info == nullptr || !isSurelyUndefined(scene.reach().overall(operand))) continue;
        Diagnostic diagnostic(fmt::format("`{}` is never defined when `{}` reads it", info->name, policy.name));
        diagnostic.label(policy.locate(operand.bare()), "always undefined here");
        if (info->definedFrom.starts_with("while"))
            diagnostic.note(fmt::format("it exists only {}", info->definedFrom));
        if (!info->note.empty()) diagnostic.note(fmt::format("`{}`: {}", info->name, info->note));
        if (htcondor::findAttribute(fmt::format("Last{}", info->name)) != nullptr)
            diagnostic.help(fmt::format("`Last{}` keeps the value afterwards", info->name));
        // `x =!= 1` is then merely true: a needless guard.
        reportCause(scene, policy, operand, std::move(diagnostic),
                    parent.op == Op::IsNot ? Severity::Note : Severity::Warning);
    }
}

void noteOlderReleases(Scene& scene, const Policy& policy) {
    const NodeBounds& whole = scene.reach().of(policy.root());
    if (policy.scope == Scope::System || !whole.in(Phase::Starting).undefined || whole.in(Phase::Starting).error ||
        scene.context().isBlamed(policy))
        return;
    for (const AttributeUse& use : attributesIn(policy.root())) {
        const htcondor::AttributeInfo* info = catalogued(*use.node);
        if (info == nullptr || info->since || !isSurelyUndefined(scene.reach().of(*use.node).in(Phase::Starting)))
            continue;
        Diagnostic diagnostic(fmt::format("`{}` is undefined while a job starts", policy.name));
        diagnostic.label(policy.locate(*use.node), "not there yet")
            .note(fmt::format("this release ignores that, but those before {} may hold the job, with code 5",
                              firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored)));
        return reportCause(scene, policy, *use.node, std::move(diagnostic), Severity::Note);
    }
}

void checkUndefinedValue(Scene& scene) {
    witnessMisfires(scene);
    if (!scene.conditions({Action::Release}).empty()) witnessUndecidedRelease(scene);
    forEachReachedNode(scene, [&](const Policy& policy, const Node& node) { proveNeverDefined(scene, policy, node); });
    for (const Policy* condition : scene.conditions({Action::Hold, Action::Remove, Action::ExitHold, Action::Vacate})) {
        for (const Role role : {Role::Reason, Role::Subcode}) {
            const Policy* text = scene.companionOf(*condition, role);
            if (text != nullptr &&
                (scene.reach().overall(text->root()).undefined || scene.reach().overall(text->root()).error))
                witnessLostText(scene, *condition, *text);
        }
        if (scene.subject().release.has(htcondor::Behaviour::NonNumberIsIgnored)) noteOlderReleases(scene, *condition);
    }
    for (const Policy* policy : scene.policies()) {
        if (policy->role == Role::Request && scene.reach().overall(policy->root()).mayBeNonNumber())
            witnessUnmatchableRequest(scene, *policy);
    }
}

void checkAttributeCycles(Scene& scene) { reportLeftovers(scene, {evaluator::Cause::Cycle}); }

}  // namespace

Check undefinedValueCheck() {
    return {Stage::Values, inEachScene<checkUndefinedValue>, inEachScene<checkAttributeCycles>};
}

}  // namespace holdcheck::linter
