#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/leftovers.h"
#include "linter/analysis/reach.h"
#include "simulator/report/advice.h"
#include "simulator/report/labels.h"
#include "simulator/report/summary.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using evaluator::Step;
using grammar::Node;
using grammar::Op;
using simulator::Event;

bool mayDivideByZero(const Reachability& reach, const Node& node) {
    if (node.op != Op::Divide && node.op != Op::Modulo) return false;
    const Bounds& divisor = reach.overall(node.operands[1]);
    return mayBeFalse(divisor) && !isOpen(divisor);
}

const Step* zeroDivisionIn(const Step& root) {
    for (const Step* step : evaluator::decidingSteps(root)) {
        if (step->cause == evaluator::Cause::DivisionByZero) return step;
    }
    return nullptr;
}

void reportZeroDivision(PolicyGroup& group, const Sighting& sighting, Severity severity,
                        const std::string& consequence) {
    const Step* division = zeroDivisionIn(sighting.step);
    if (division == nullptr || restsOnUnseenAttribute(group, division->operands.back())) return;
    Diagnostic diagnostic(fmt::format("`{}` divides by zero {} after submission", sighting.policy.name,
                                      base::formatDuration(sighting.moment.time)));
    simulator::labelBirth(diagnostic, sighting.step, *division);
    simulator::adviseOnBirth(diagnostic.note(consequence), *division, sighting.moment);
    group.search().report(sighting, *division, std::move(diagnostic), severity);
}

void witnessZeroDivisions(PolicyGroup& group, Trial& trial) {
    Search& search = group.search();
    search.forEachFiring(
        trial, [](const Event& event) { return event.premature.has_value(); },
        [&](const Sighting& sighting) {
            const bool isCode5 = sighting.event->premature->kind == simulator::Prematurity::Kind::NotANumber;
            reportZeroDivision(group, sighting, Severity::Error,
                               isCode5 ? "this release holds a job whose policy is an error, with code 5"
                                       : "the policy takes the result for true");
        });
    const simulator::Run& run = search.detail(trial);
    for (const simulator::Hazard& hazard : run.hazards) {
        const auto sighting = hazard.kind == simulator::Hazard::Kind::Error
                                  ? search.sight(trial, hazard.rule, *hazard.moment)
                                  : std::nullopt;
        if (!sighting) continue;
        const bool isBlind = std::ranges::count(run.blind, hazard.rule) > 0;
        std::string consequence = fmt::format("HTCondor ignores the error, so all of the policy is off {}",
                                              isBlind ? "for good" : simulator::whenOf(hazard));
        if (!hazard.rule->system && sighting->moment.status == htcondor::JobStatus::Running)
            consequence += fmt::format("; releases before {} hold the job, with code 5",
                                       firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored));
        reportZeroDivision(group, *sighting, isBlind ? Severity::Error : Severity::Warning, consequence);
    }
}

/// A divisor that the proofs know nothing of counts too, as does one inside a list, which they do not enter.
bool mayDivideByZeroAnywhere(PolicyGroup& group) {
    bool found = false;
    for (const PolicyExpression* policy : group.policies()) {
        const bool mayHideOne = policy->role == Role::Helper || group.reach().overall(policy->root()).error;
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            if (found || (node.op != Op::Divide && node.op != Op::Modulo)) return;
            const Bounds& divisor = group.reach().overall(node.operands[1]);
            found =
                divisor.empty() ? mayHideOne && constantNumber(node.operands[1]).value_or(0) == 0 : mayBeFalse(divisor);
        });
    }
    return found;
}

void checkDivisionByZero(PolicyGroup& group) {
    if (!mayDivideByZeroAnywhere(group)) return;
    for (const ProbeKind kind : {ProbeKind::None, ProbeKind::Idleness, ProbeKind::Failure, ProbeKind::Overrun}) {
        for (Trial* trial : group.search().trials(kind)) witnessZeroDivisions(group, *trial);
    }
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        if (!mayDivideByZero(group.reach(), node)) return;
        const Node& divisor = node.operands[1];
        const bool isSure = isSurelyZero(group.reach().overall(divisor));
        Diagnostic diagnostic(fmt::format("`{}` {} by zero", policy.name, isSure ? "always divides" : "may divide"));
        diagnostic.label(policy.locate(divisor), isSure ? "always 0 here" : "can be 0");
        if (!isSure) diagnostic.help(fmt::format("test first that {} is above 0", quoted(policy, divisor)));
        reportCause(group, policy, node, std::move(diagnostic), isSure ? Severity::Error : Severity::Note);
    });
}

}  // namespace

RuleCheck divisionByZeroCheck() { return {base::Severity::Error, Layer::Arithmetic, inEachGroup<checkDivisionByZero>}; }

}  // namespace holdcheck::linter
