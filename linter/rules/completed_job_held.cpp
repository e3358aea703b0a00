#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using simulator::Event;

void reportHeldAfterCompletion(PolicyGroup& group, Trial& trial, Severity severity) {
    const auto holdsCompletedJob = [](const Event& event) {
        return event.kind == Event::Kind::Hold && event.finished && !event.runTime;
    };
    group.search().forEachFiring(trial, holdsCompletedJob, [&](const Sighting& sighting) {
        Diagnostic diagnostic(
            fmt::format("`{}` holds a job that has completed and is kept in the queue", sighting.policy.name));
        simulator::labelDecidingClauses(diagnostic, sighting.step);
        diagnostic
            .note(fmt::format("releases before {} try hold policies on such jobs; if released, the job runs again",
                              firstReleaseWith(htcondor::Behaviour::CompletedJobsNotHeld)))
            .help("put `JobStatus != 4 &&` in front");
        group.search().report(sighting, sighting.step, std::move(diagnostic), severity);
    });
}

void checkCompletedJobHeld(PolicyGroup& group) {
    const auto mayHold = [&](const PolicyExpression* policy) {
        return canBeTrue(*policy, group.reach().of(policy->root()).in(Phase::Completed));
    };
    if (std::ranges::none_of(group.conditions({Role::Hold}), mayHold)) return;
    for (Trial* trial : group.search().trials(ProbeKind::None)) {
        reportHeldAfterCompletion(group, *trial, Severity::Error);
        if (group.knowsJob()) continue;
        // Few jobs ask to be kept, but every spooled one does.
        Probe kept = trial->probe;
        kept.attributes.emplace_back("LeaveJobInQueue", evaluator::Value::ofBoolean(true));
        if (Trial* other = group.search().attempt(std::move(kept)))
            reportHeldAfterCompletion(group, *other, Severity::Note);
    }
}

}  // namespace

RuleCheck completedJobHeldCheck() {
    return {base::Severity::Error, Layer::Release, inEachGroup<checkCompletedJobHeld>};
}

}  // namespace holdcheck::linter
