#include <fmt/core.h>

#include <algorithm>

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
bool isMissingAtThatTime(PolicyGroup& group, const Step* born) {
    if (born == nullptr || born->cause != evaluator::Cause::MissingAttribute || catalogued(*born->node) == nullptr)
        return false;
    const bool comesFromCommand = catalogued(*born->node)->definedFrom == htcondor::DefinedFrom::NeverGuaranteed;
    if (comesFromCommand && group.subject().isSubmitFile && (group.subject().isOpen || !group.knowsJob())) return false;
    const auto isIt = [&](const std::string& name) { return base::sameName(name, born->node->name); };
    return std::ranges::none_of(group.subject().siteAttributes, isIt);
}

RuleReport& reportMissing(PolicyGroup& group, const Sighting& sighting, const Step& born, std::string headline,
                          Severity severity) {
    Diagnostic diagnostic(std::move(headline));
    diagnostic.label(sighting.locate(born), "undefined at " + base::formatClock(sighting.moment.time));
    simulator::adviseOnBirth(diagnostic, born, sighting.moment);
    return group.search().report(sighting, born, std::move(diagnostic), severity);
}

void witnessMisfires(PolicyGroup& group) {
    const auto misfired = [](const Event& event) {
        return event.premature &&
               (event.premature->kind == Premature::NotANumber || event.premature->kind == Premature::TurnedTrue);
    };
    group.search().forEachFiring(
        std::array{ProbeKind::None, ProbeKind::Overrun, ProbeKind::Idleness, ProbeKind::Failure, ProbeKind::Gpu,
                   ProbeKind::Universe},
        misfired, [&](const Sighting& sighting) {
            const bool isCode5 = sighting.event->premature->kind == Premature::NotANumber;
            const Step* born =
                isCode5 ? evaluator::birthplace(sighting.step) : simulator::faultTurnedTrue(sighting.step);
            if (!isMissingAtThatTime(group, born)) return;
            reportMissing(group, sighting, *born,
                          isCode5
                              ? fmt::format("`{}` is undefined without `{}`, so this release holds the job with code 5",
                                            sighting.policy.name, born->node->name)
                              : fmt::format("`{}` {} the job because `{}` is still undefined", sighting.policy.name,
                                            verbOf(*sighting.event), born->node->name),
                          Severity::Error);
        });
}

/// A reason or subcode that is undefined just when its policy fires.
void witnessLostText(PolicyGroup& group, const PolicyExpression& condition, const PolicyExpression& text) {
    Search& search = group.search();
    const auto isOfCondition = [&](const Event& event) {
        return !event.premature && search.policyOf(event.rule) == &condition;
    };
    search.forEachFiring(kEveryProbeKind, isOfCondition, [&](const Sighting& firing) {
        const Sighting sighting{
            firing.trial,  text,
            firing.moment, evaluator::explain(text.expression, firing.moment.ad, firing.moment.context),
            nullptr,       firing.grounds};
        const Step* born = evaluator::birthplace(sighting.step);
        const bool isLost = sighting.step.value.isUndefined() || sighting.step.value.isError();
        if (!isLost || !isMissingAtThatTime(group, born)) return;
        const bool isReason = text.part == Part::Reason;
        reportMissing(group, sighting, *born,
                      fmt::format("`{}` is undefined without `{}`, so the job gets {}", text.name, born->node->name,
                                  isReason ? "HTCondor's stock reason" : "subcode 0"),
                      isReason ? Severity::Warning : Severity::Note)
            .restsOn(text);
    });
}

/// A release that cannot decide on a hold by a policy, such as one that counts starts of a job that has had none.
void witnessUndecidedRelease(PolicyGroup& group) {
    Search& search = group.search();
    for (Trial* trial : search.trials(ProbeKind::Overrun)) {
        if (trial->run.ending != simulator::Ending::Stranded || trial->run.events.size() != 1 ||
            !trial->run.events.front().rule)
            continue;
        const simulator::Run& run = search.detail(*trial);
        for (const policy::RulePtr& rule : run.blind) {
            const auto sighting = rule->role == Role::Release ? search.sight(*trial, rule, *run.last) : std::nullopt;
            const Step* born = sighting ? evaluator::birthplace(sighting->step) : nullptr;
            if (!isMissingAtThatTime(group, born) || !marksProgress(*catalogued(*born->node))) continue;
            reportMissing(group, *sighting, *born,
                          fmt::format("`{}` is undefined without `{}`, so the job stays held", sighting->policy.name,
                                      born->node->name),
                          Severity::Warning);
        }
    }
}

void witnessUnmatchableRequest(PolicyGroup& group, const PolicyExpression& request) {
    const auto isOwn = [&](std::string_view name) { return htcondor::findAttribute(name) != nullptr; };
    const auto isOfMachine = [](const AttributeUse& use) { return use.isTarget; };
    if (!std::ranges::all_of(group.reads(request), isOwn) ||
        std::ranges::any_of(attributesIn(request.root()), isOfMachine))
        return;
    for (const ProbeKind kind : {ProbeKind::None, ProbeKind::Memory, ProbeKind::Failure}) {
        for (Trial* trial : group.search().trials(kind)) {
            if (trial->run.ending != simulator::Ending::NeverStarts) continue;
            const simulator::Moment& last = *group.search().detail(*trial).last;
            const Sighting sighting{*trial, request, last,
                                    evaluator::explain(request.expression, last.ad, last.context)};
            const Step* born = evaluator::birthplace(sighting.step);
            if (!isMissingAtThatTime(group, born)) continue;
            reportMissing(group, sighting, *born,
                          fmt::format("`{}` is undefined without `{}`, so no machine matches the job", request.name,
                                      born->node->name),
                          Severity::Error)
                .restsOn(request);
        }
    }
}

/// An operand that no state of the job has where it is evaluated.
void proveNeverDefined(PolicyGroup& group, const PolicyExpression& policy, const Node& parent) {
    if (testedForUndefined(parent) || parent.op == Op::Elvis || parent.op == Op::LooseElvis) return;
    for (const Node& operand : parent.operands) {
        const htcondor::AttributeInfo* info = catalogued(operand);
        if (info == nullptr || !isSurelyUndefined(group.reach().overall(operand))) continue;
        Diagnostic diagnostic(fmt::format("`{}` is never defined when `{}` reads it", info->name, policy.name));
        diagnostic.label(policy.locate(operand.bare()), "always undefined here");
        if (isTiedToStatus(*info)) diagnostic.note(fmt::format("it exists only {}", nameOf(info->definedFrom)));
        if (!info->note.empty()) diagnostic.note(fmt::format("`{}`: {}", info->name, info->note));
        if (htcondor::findAttribute(fmt::format("Last{}", info->name)) != nullptr)
            diagnostic.help(fmt::format("`Last{}` keeps the value afterwards", info->name));
        // `x =!= 1` is then merely true: a needless guard.
        reportCause(group, policy, operand, std::move(diagnostic),
                    parent.op == Op::IsNot ? Severity::Note : Severity::Warning);
    }
}

void noteOlderReleases(PolicyGroup& group, const PolicyExpression& policy) {
    const NodeBounds& whole = group.reach().of(policy.root());
    if (policy.origin == Origin::System || !whole.in(Phase::Starting).undefined || whole.in(Phase::Starting).error)
        return;
    for (const AttributeUse& use : attributesIn(policy.root())) {
        const htcondor::AttributeInfo* info = catalogued(*use.node);
        if (info == nullptr || info->since || !isSurelyUndefined(group.reach().of(*use.node).in(Phase::Starting)))
            continue;
        Diagnostic diagnostic(fmt::format("`{}` is undefined while a job starts", policy.name));
        diagnostic.label(policy.locate(*use.node), "not there yet")
            .note(fmt::format("this release ignores that, but those before {} may hold the job, with code 5",
                              firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored)));
        reportCause(group, policy, *use.node, std::move(diagnostic), Severity::Note).restsOn(policy);
        return;
    }
}

void checkUndefinedValue(PolicyGroup& group) {
    witnessMisfires(group);
    if (!group.conditions({Role::Release}).empty()) witnessUndecidedRelease(group);
    forEachReachedNode(
        group, [&](const PolicyExpression& policy, const Node& node) { proveNeverDefined(group, policy, node); });
    for (const PolicyExpression* condition :
         group.conditions({Role::Hold, Role::Remove, Role::ExitHold, Role::Vacate})) {
        for (const Part part : {Part::Reason, Part::Subcode}) {
            const PolicyExpression* text = group.companionOf(*condition, part);
            if (text != nullptr &&
                (group.reach().overall(text->root()).undefined || group.reach().overall(text->root()).error))
                witnessLostText(group, *condition, *text);
        }
        if (group.subject().release.has(htcondor::Behaviour::NonNumberIsIgnored)) noteOlderReleases(group, *condition);
    }
    for (const PolicyExpression* policy : group.policies()) {
        if (policy->role == Role::Request && group.reach().overall(policy->root()).mayBeNonNumber())
            witnessUnmatchableRequest(group, *policy);
    }
    reportLeftovers(group, {evaluator::Cause::Cycle});
}

}  // namespace

RuleCheck undefinedValueCheck() { return {base::Severity::Error, Layer::Result, inEachGroup<checkUndefinedValue>}; }

}  // namespace holdcheck::linter
