#include "linter/analysis/leftovers.h"

#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "simulator/report/advice.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using evaluator::Step;

bool isMissingAttribute(const Step* step) { return step->cause == evaluator::Cause::MissingAttribute; }

void reportLeftover(PolicyGroup& group, const Sighting& sighting, const Step& born, const simulator::Hazard& hazard) {
    const bool isBlind = std::ranges::count(sighting.trial.run.blind, hazard.rule) > 0;
    // The policy may work once the attribute is there, as `NumHolds` is after the first hold.
    const bool mayPass = !isBlind || std::ranges::any_of(evaluator::decidingSteps(born), isMissingAttribute);
    if (mayPass && !hazard.heldJob) return;
    base::Diagnostic diagnostic(fmt::format("`{}` is {} for a healthy job: {}", sighting.policy.name,
                                            print(sighting.step.value), simulator::causeInBrief(born)));
    diagnostic.label(sighting.locate(born), evaluator::summarise(born.cause))
        .note(hazard.heldJob ? "this release then holds the job, with code 5" : "so the policy never takes effect");
    simulator::adviseOnBirth(diagnostic, born, sighting.moment);
    group.search().report(sighting, born, std::move(diagnostic), base::Severity::Error).restsOn(sighting.policy).layer =
        Layer::Symptom;
}

}  // namespace

void reportLeftovers(PolicyGroup& group, std::initializer_list<evaluator::Cause> causes) {
    const auto mayFail = [&](const PolicyExpression* policy) {
        return (policy->part == Part::Condition || isLimit(*policy)) && group.reach().overall(policy->root()).error;
    };
    if (std::ranges::none_of(group.policies(), mayFail)) return;
    Search& search = group.search();
    if (search.trials(ProbeKind::None).empty()) return;
    Trial& healthy = *search.trials(ProbeKind::None).front();
    for (const simulator::Hazard& hazard : search.detail(healthy).hazards) {
        const std::optional<Sighting> sighting = search.sight(healthy, hazard.rule, *hazard.moment);
        const Step* born = sighting ? evaluator::birthplace(sighting->step) : nullptr;
        if (born != nullptr && std::ranges::count(causes, born->cause) > 0 && !restsOnUnseenAttribute(group, *born))
            reportLeftover(group, *sighting, *born, hazard);
    }
}

bool restsOnUnseenAttribute(PolicyGroup& group, const Step& step) {
    return std::ranges::any_of(evaluator::decidingSteps(step), [&](const Step* inner) {
        if (!isMissingAttribute(inner)) return false;
        const Provenance provenance = group.context().provenanceOf(inner->node->name);
        return provenance == Provenance::Site || (provenance == Provenance::Unknown && group.subject().isIncomplete);
    });
}

}  // namespace holdcheck::linter
