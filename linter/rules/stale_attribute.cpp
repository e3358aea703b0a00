#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "simulator/report/advice.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

/// Whether the policy would read the attribute of a running job too, and so is not meant for the last attempt's value.
bool isReadWhileRunning(PolicyGroup& group, const PolicyExpression& policy, std::string_view attribute) {
    const auto isThere = [&](const AttributeUse& use) {
        const NodeBounds& bounds = group.reach().of(*use.node);
        return base::sameName(use.name, attribute) &&
               (bounds.isReachedIn(Phase::Running) || bounds.isReachedIn(Phase::ExitedByCode));
    };
    return findAttributeIn(policy.root(), attribute) == nullptr ||
           std::ranges::any_of(attributesIn(policy.root()), isThere);
}

/// Whether a policy had sent the job back to idle before the event.
bool followsRestartBy(const Sighting& sighting, Event::Kind kind) {
    const Event* restart = sighting.trial.run.first(kind);
    return restart != nullptr && restart->rule && restart < sighting.event;
}

void checkLeftover(PolicyGroup& group, const Sighting& sighting) {
    const simulator::Prematurity& premature = *sighting.event->premature;
    for (const simulator::Prematurity::Culprit& culprit : premature.culprits) {
        const htcondor::AttributeInfo& info = *htcondor::findAttribute(culprit.attribute);
        const bool isReleased = followsRestartBy(sighting, Event::Kind::Release);
        // A peak that an eviction leaves would have stopped the job anyway.
        if (!isReadWhileRunning(group, sighting.policy, info.name) || (isPeak(info) && !isReleased)) continue;
        for (const Step* step : sighting.decidingAttributes()) {
            if (!namesAttribute(*step->node, info.name)) continue;
            Diagnostic diagnostic(fmt::format("`{}` {} a job on the `{}` of an earlier attempt", sighting.policy.name,
                                              verbOf(*sighting.event), info.name));
            diagnostic.label(
                sighting.locate(*step),
                fmt::format("left over while the job is {}",
                            sighting.event->beforeExecute ? "starting again" : nameOf(sighting.moment.status)));
            simulator::adviseOnPrematurity(diagnostic, premature, sighting.moment);
            group.search().report(sighting, *step, std::move(diagnostic),
                                  isReleased ? Severity::Error : Severity::Warning);
            return;
        }
    }
}

bool isTotalOfTime(const htcondor::AttributeInfo& info) {
    return (info.lifetime == htcondor::Lifetime::Cumulative && isDuration(info)) ||
           (info.lifetime == htcondor::Lifetime::Constant && isDate(info));
}

/// A limit on all attempts together is still passed after a release; and one attempt's CPU is no share of their time.
void checkCarriedTotal(PolicyGroup& group, const Sighting& sighting) {
    const Step* total = sighting.deciding(isTotalOfTime);
    const Event& previous = *(sighting.event - (sighting.event->runTime ? 2 : 1));
    if (total == nullptr) return;
    const bool isRatio = sighting.deciding([](const htcondor::AttributeInfo& info) {
        return isCpuTime(info) && info.lifetime == htcondor::Lifetime::PerAttempt;
    }) != nullptr && !isDate(*catalogued(*total->node));
    const Event* firstHold = sighting.trial.run.first(Event::Kind::Hold);
    const bool repeatsHold = previous.kind == Event::Kind::Release && firstHold->rule == sighting.event->rule &&
                             firstHold->runTime > base::kMinute;
    if (!repeatsHold && !(isRatio && sighting.trial.probe.isEvictedOnce())) return;
    Diagnostic diagnostic(fmt::format("`{}` {} a restarted job at once, because `{}` does not start again",
                                      sighting.policy.name, verbOf(*sighting.event), total->node->name));
    diagnostic.label(sighting.locate(*total), "spans all attempts")
        .help("time one attempt with `JobStatus == 2 && time() - EnteredCurrentStatus`");
    if (isRatio) diagnostic.note("the CPU time that it is compared with does start again from 0");
    group.search().report(sighting, *total, std::move(diagnostic), repeatsHold ? Severity::Error : Severity::Note);
}

void checkStaleAttribute(PolicyGroup& group) {
    const auto isLeftover = [](const Event& event) {
        return event.premature && event.premature->kind == simulator::Prematurity::Kind::Leftover;
    };
    group.search().forEachFiring(kEveryProbeKind, isLeftover,
                                 [&](const Sighting& sighting) { checkLeftover(group, sighting); });
    if (!group.anyReads(isTotalOfTime)) return;
    const auto stopsRestart = [](const Event& event) {
        const bool isEarly = event.runTime ? event.attempt > 1 && *event.runTime < base::kMinute : event.attempt > 0;
        return event.stopsJob() && !event.finished && isEarly;
    };
    group.search().forEachFiring(std::array{ProbeKind::Overrun, ProbeKind::Idleness, ProbeKind::Eviction}, stopsRestart,
                                 [&](const Sighting& sighting) { checkCarriedTotal(group, sighting); });
}

}  // namespace

RuleCheck staleAttributeCheck() { return {base::Severity::Error, Layer::Carryover, inEachGroup<checkStaleAttribute>}; }

}  // namespace holdcheck::linter
