#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using evaluator::Step;
using simulator::Event;

bool stopsStartedRetry(const Event& event) {
    const bool hasJustStarted = event.beforeExecute || (event.runTime && *event.runTime <= 2 * base::kMinute);
    return event.stopsJob() && event.rule && !event.finished && hasJustStarted && event.attempt > 0;
}

void checkStoppedRetry(PolicyGroup& group, Trial& trial) {
    Search& search = group.search();
    const std::vector<Event>& events = trial.run.events;
    const auto stop = static_cast<std::size_t>(std::ranges::find_if(events, stopsStartedRetry) - events.begin());
    if (stop == events.size() || stop < 2) return;
    const std::size_t permit = stop - (events[stop].beforeExecute ? 1 : 2);
    if (events[permit].kind != Event::Kind::Release && events[permit].kind != Event::Kind::Requeue) return;
    const std::optional<Sighting> restart = search.sight(trial, permit);
    std::optional<Sighting> stopping = search.sight(trial, stop);
    if (!restart || !stopping || restart->restsOnStandIn || stopping->restsOnStandIn) return;
    const auto isOfThisAttempt = [](const htcondor::AttributeInfo& info) {
        return !isCounter(info) && !describesJob(info) && info.name != "JobStatus";
    };
    const Step* allowed = restart->deciding(isCounter);
    const Step* counted = stopping->deciding(isCounter);
    if (allowed == nullptr || counted == nullptr || stopping->deciding(isOfThisAttempt) != nullptr) return;
    Diagnostic diagnostic(fmt::format("`{}` {} the job as it starts a retry that `{}` has allowed",
                                      stopping->policy.name, verbOf(*stopping->event), restart->policy.name));
    diagnostic.label(stopping->locate(*counted), print(counted->value) + " once the retry has started")
        .label(restart->locate(*allowed), print(allowed->value) + " when the retry is allowed")
        .help("wait until that attempt has failed too, with `JobStatus == 5 && ...`, or raise the limit by one");
    std::ranges::copy(restart->grounds, std::back_inserter(stopping->grounds));
    search.report(*stopping, *counted, std::move(diagnostic), base::Severity::Warning);
}

bool mayReadWhileRerunning(PolicyGroup& group, const PolicyExpression& policy, std::string_view name) {
    return std::ranges::any_of(attributesIn(policy.root()), [&](const AttributeUse& use) {
        return base::sameName(use.name, name) && group.reach().of(*use.node).isReachedIn(Phase::Rerunning);
    });
}

void checkLastRetryStopped(PolicyGroup& group) {
    const auto counts = [&](const PolicyExpression* policy) { return group.reads(*policy, isCounter); };
    const auto countsWhileRunning = [&](const PolicyExpression* policy) {
        return std::ranges::any_of(group.reads(*policy), [&](std::string_view name) {
            const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
            const grammar::Node* written = findAttributeIn(policy->root(), name);
            return info != nullptr && isCounter(*info) &&
                   (written == nullptr || mayReadWhileRerunning(group, *policy, name));
        });
    };
    if (std::ranges::none_of(group.conditions({Role::Release, Role::ExitRemove}), counts) ||
        std::ranges::none_of(group.conditions({Role::Hold, Role::Remove}), countsWhileRunning))
        return;
    const std::vector<int> limits = countLimitsOf(group);
    for (const ProbeKind kind :
         {ProbeKind::Overrun, ProbeKind::Idleness, ProbeKind::Failure, ProbeKind::Memory, ProbeKind::Transfer}) {
        for (Trial* trial : group.search().trials(kind)) {
            if (trial->run.loops && !limits.empty()) {
                Probe longer = trial->probe;
                longer.conditions.mostRestarts = limits.back() + 2;
                trial = group.search().attempt(std::move(longer));
            }
            if (trial != nullptr) checkStoppedRetry(group, *trial);
        }
    }
}

}  // namespace

RuleCheck lastRetryStoppedCheck() { return {base::Severity::Warning, Layer::Loop, inEachGroup<checkLastRetryStopped>}; }

}  // namespace holdcheck::linter
