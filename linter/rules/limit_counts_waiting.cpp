#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using evaluator::Step;
using simulator::Event;

bool isStatusDate(const htcondor::AttributeInfo& info) { return info.name == "EnteredCurrentStatus"; }

bool timesEveryStatus(PolicyGroup& group, const PolicyExpression& policy) {
    return std::ranges::any_of(attributesIn(policy.root()), [&](const AttributeUse& use) {
        if (!base::sameName(use.name, "EnteredCurrentStatus")) return false;
        const NodeBounds& bounds = group.reach().of(*use.node);
        return bounds.isReachedIn(Phase::Submitted) && bounds.isReachedIn(Phase::Running);
    });
}

void reportWaitingCounted(PolicyGroup& group, const Sighting& sighting) {
    const auto mayTellWaiting = [](const htcondor::AttributeInfo& info) {
        return !isStatusDate(info) && info.name != "CurrentTime" && !describesJob(info);
    };
    const Step* date = sighting.deciding(isStatusDate);
    if (date == nullptr || sighting.deciding(mayTellWaiting) != nullptr) return;
    base::Diagnostic diagnostic(
        fmt::format("`{}` {} a job that has only waited for a machine", sighting.policy.name, verbOf(*sighting.event)));
    diagnostic.label(sighting.locate(*date), "also set when the job becomes idle")
        .help("to limit the running time, put `JobStatus == 2 &&` in front");
    // To clear out whatever is stuck, in any status, is a fair use of a remove.
    const bool isHold = sighting.event->kind == Event::Kind::Hold;
    group.search().report(sighting, *date, std::move(diagnostic),
                          isHold ? base::Severity::Warning : base::Severity::Note);
}

/// A limit on running jobs that counts from submission or from the first start, and so is used up by a wait.
void reportFixedStart(PolicyGroup& group, const Sighting& sighting) {
    // A limit of weeks is meant for the job's whole life.
    constexpr Seconds kLongestRunLimit = 8 * base::kDay;
    const Step* date = sighting.deciding([](const htcondor::AttributeInfo& info) {
        return isAnyOf(info.name, {"QDate", "JobStartDate"});
    });
    if (date == nullptr || (sighting.trial.probe.isEvictedOnce() && sighting.event->runTime > 2 * base::kMinute &&
                            sighting.deciding(isCpuTime) == nullptr))
        return;
    const NodeBounds& bounds = group.reach().of(*date->node);
    const bool isSubmission = namesAttribute(*date->node, "QDate");
    const bool isForRunningJobs = bounds.isReachedIn(Phase::Running) && !bounds.isReachedIn(Phase::Released);
    if (!isForRunningJobs && isSubmission) return;
    base::Diagnostic diagnostic(fmt::format("`{}` {} a job for time that it spent waiting for a machine",
                                            sighting.policy.name, verbOf(*sighting.event)));
    diagnostic.label(sighting.locate(*date), isSubmission ? "when the job was submitted" : "when the job first started")
        .help("time one attempt with `JobCurrentStartDate`, or all of them with `RemoteWallClockTime`");
    group.search().report(
        sighting, *date, std::move(diagnostic),
        isForRunningJobs && sighting.event->time < kLongestRunLimit ? base::Severity::Warning : base::Severity::Note);
}

void checkLimitCountsWaiting(PolicyGroup& group) {
    const auto stopsAfterWait = [](const Event& event) {
        return event.stopsJob() && !event.finished && event.time - event.runTime.value_or(0) > 5 * base::kMinute;
    };
    const auto isFixedStart = [](const htcondor::AttributeInfo& info) { return isDate(info) && marksProgress(info); };
    if (group.anyReads(isFixedStart))
        group.search().forEachFiring(std::array{ProbeKind::Waiting, ProbeKind::Eviction}, stopsAfterWait,
                                     [&](const Sighting& sighting) { reportFixedStart(group, sighting); });
    const auto isSuspect = [&](const PolicyExpression* policy) { return timesEveryStatus(group, *policy); };
    if (std::ranges::none_of(group.conditions({Role::Hold, Role::Remove}), isSuspect)) return;
    if (Trial* trial = group.search().attempt(unmatchedProbe()))
        group.search().forEachFiring(*trial, &Event::stopsJob,
                                     [&](const Sighting& sighting) { reportWaitingCounted(group, sighting); });
}

}  // namespace

RuleCheck limitCountsWaitingCheck() {
    return {base::Severity::Warning, Layer::Symptom, inEachGroup<checkLimitCountsWaiting>};
}

}  // namespace holdcheck::linter
