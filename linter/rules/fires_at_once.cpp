#include <algorithm>

#include "linter/rules/fires_at_once/checks.h"

namespace holdcheck::linter {
namespace {

using base::Severity;
using evaluator::Step;

using simulator::Event;

/// The first check after the first update is the last that counts as at once.
constexpr Seconds kFirstMinute = 70;

/// Whether the firing rested on who the job is, or on what the simulation does not have. A pool may ban such jobs.
bool singlesOutJob(PolicyGroup& group, const Sighting& sighting) {
    const auto choosesUniverse = [](const auto& attribute) { return attribute.first == "JobUniverse"; };
    return std::ranges::any_of(sighting.trial.probe.attributes, choosesUniverse) || sighting.trial.probe.isAimed ||
           sighting.policy.isForSomeJobs || std::ranges::any_of(sighting.decidingAttributes(), [&](const Step* step) {
               const htcondor::AttributeInfo* info = catalogued(*step->node);
               if (sighting.policy.origin == Origin::Machine || group.knowsJob())
                   return step->value.isUndefined() && (info == nullptr || describesJob(*info));
               return info == nullptr || (describesJob(*info) && info->name != "JobUniverse" &&
                                          !(isRequest(*info) && step->value.isNumber()));
           });
}

bool comesAtOnce(const Event& event) {
    const bool isOfLimit = event.rule->role == Role::ExitHold || !event.rule->isCondition();
    return event.stopsJob() && !event.finished && !isOfLimit && event.attempt == (event.runTime ? 1 : 0) &&
           event.runTime.value_or(0) <= kFirstMinute;
}

/// Whether the policy stops a small job and a large one as well, so that it is no limit on size.
bool stopsJobsOfAnySize(PolicyGroup& group, const Sighting& sighting) {
    Probe small = sighting.trial.probe;
    small.workload.memoryMiB = 8;
    small.workload.diskMiB = 1;
    Probe large = sighting.trial.probe;
    for (const auto& [name, size] : {std::pair("RequestCpus", 4), {"RequestMemory", 8192}, {"RequestDisk", 8 << 20}}) {
        if (!group.knowsJob()) large.attributes.emplace_back(name, evaluator::Value::ofInteger(size));
    }
    return std::ranges::all_of(std::array{small, large}, [&](const Probe& probe) {
        const Trial* trial = group.search().attempt(probe);
        return trial != nullptr && std::ranges::any_of(trial->run.events, [&](const Event& event) {
                   return group.search().policyOf(event.rule) == &sighting.policy && comesAtOnce(event);
               });
    });
}

void checkFiringAtOnce(PolicyGroup& group, const Sighting& sighting) {
    const Step& comparison = decisiveComparison(sighting);
    const Event& event = *sighting.event;
    const std::optional<ConstantTest> test = asConstantTest(*comparison.node);
    const bool isReversed = looksReversed(comparison);
    const Seconds age = event.runTime.value_or(event.beforeExecute ? 0 : event.time);
    const bool hasWaited =
        !isReversed && (age > kFirstMinute || (test && test->constant >= base::kMinute && age >= base::kMinute));
    const bool isPreemptAlways = sighting.policy.origin == Origin::Machine && sighting.decidingAttributes().empty();
    if (hasWaited || isPreemptAlways || sighting.moment.status == htcondor::JobStatus::Held ||
        group.variesByJob(*sighting.policy.expression, sighting.policy.root()))
        return;
    if ((!isReversed && (sighting.restsOnStandIn || singlesOutJob(group, sighting))) ||
        !stopsJobsOfAnySize(group, sighting))
        return;
    reportFiringAtOnce(group, sighting, "healthy", Severity::Error);
}

void checkFiresAtOnce(PolicyGroup& group) {
    group.search().forEachFiring(std::array{ProbeKind::None, ProbeKind::Universe}, comesAtOnce,
                                 [&](const Sighting& sighting) { checkFiringAtOnce(group, sighting); });
    checkReversedExitTest(group);
    checkReversedTimeOnHold(group);
    checkUnreachableCpuFloor(group);
}

}  // namespace

RuleCheck firesAtOnceCheck() { return {base::Severity::Error, Layer::Outcome, inEachGroup<checkFiresAtOnce>}; }

}  // namespace holdcheck::linter
