#include "linter/analysis/leftovers.h"

#include <fmt/core.h>

#include "linter/analysis/reach.h"
#include "simulator/report/advice.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using evaluator::Step;

bool isMissingAttribute(const Step* step) { return step->cause == evaluator::Cause::MissingAttribute; }

void reportLeftover(Scene& scene, const Sighting& sighting, const Step& born, const simulator::Hazard& hazard) {
    const bool isBlind = std::ranges::count(sighting.trial.run.blind, hazard.rule) > 0;
    // The policy may work once the attribute is there, as `NumHolds` is after the first hold.
    const bool mayPass = !isBlind || std::ranges::any_of(evaluator::decidingSteps(born), isMissingAttribute);
    if (mayPass && !hazard.heldJob) return;
    base::Diagnostic diagnostic(fmt::format("`{}` is {} for a healthy job: {}", sighting.policy.name,
                                            print(sighting.step.value), simulator::causeInBrief(born)));
    diagnostic.label(sighting.locate(born), evaluator::summarise(born.cause))
        .note(hazard.heldJob ? "this release then holds the job, with code 5" : "so the policy never takes effect");
    simulator::adviseOnBirth(diagnostic, born, sighting.moment);
    scene.search().report(sighting, born, std::move(diagnostic), base::Severity::Error);
}

}  // namespace

void reportLeftovers(Scene& scene, std::initializer_list<evaluator::Cause> causes) {
    const auto mayFail = [&](const Policy* policy) {
        return (policy->role == Role::Condition || policy->role == Role::Seconds) &&
               scene.reach().overall(policy->root()).error && !scene.context().isBlamed(*policy);
    };
    if (std::ranges::none_of(scene.policies(), mayFail)) return;
    Search& search = scene.search();
    if (search.trials(Trouble::None).empty()) return;
    Trial& healthy = *search.trials(Trouble::None).front();
    for (const simulator::Hazard& hazard : search.detail(healthy).hazards) {
        const std::optional<Sighting> sighting = search.sight(healthy, hazard.rule, *hazard.moment);
        const Step* born = sighting ? evaluator::birthplace(sighting->step) : nullptr;
        if (born != nullptr && std::ranges::count(causes, born->cause) > 0 && !restsOnUnseenAttribute(scene, *born))
            reportLeftover(scene, *sighting, *born, hazard);
    }
}

bool restsOnUnseenAttribute(Scene& scene, const Step& step) {
    return std::ranges::any_of(evaluator::decidingSteps(step), [&](const Step* inner) {
        if (!isMissingAttribute(inner)) return false;
        const Provenance provenance = scene.context().provenanceOf(inner->node->name);
        return provenance == Provenance::Site || (provenance == Provenance::Unknown && scene.subject().isIncomplete);
    });
}

}  // namespace holdcheck::linter
