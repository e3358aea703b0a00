#include <fmt/core.h>

#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Severity;
using simulator::Event;

void checkHoldBlocksDagRetry(PolicyGroup& group) {
    const base::Location& retry = group.subject().dagRetry;
    if (!retry || group.conditions({Role::ExitHold}).empty()) return;
    Search& search = group.search();
    const std::vector<Trial*>& failures = search.trials(ProbeKind::Failure);
    // To hold some failures and leave the ordinary one to DAGMan is a choice.
    if (failures.empty() || failures.front()->run.ending != simulator::Ending::Stranded) return;
    Trial& trial = *failures.front();
    const bool wasRetried = trial.run.first(Event::Kind::Release) != nullptr;
    const std::optional<Sighting> hold = search.sight(trial, trial.run.events.size() - 1);
    if (!hold || hold->policy.role != Role::ExitHold) return;
    base::Diagnostic diagnostic(
        fmt::format("`{}` keeps a failed job in the queue, so the DAG's `RETRY` never comes", hold->policy.name));
    diagnostic.label(hold->policy.locate(hold->policy.root()), "holds the job for good")
        .label(retry, "applies once the job has left the queue")
        .help("take the hold out, or end it with `periodic_remove = JobStatus == 5 && ...`");
    search.report(*hold, hold->step, std::move(diagnostic), wasRetried ? Severity::Note : Severity::Warning);
}

}  // namespace

RuleCheck holdBlocksDagRetryCheck() { return {Severity::Warning, Layer::Loop, inEachGroup<checkHoldBlocksDagRetry>}; }

}  // namespace holdcheck::linter
