#include <fmt/core.h>

#include "grammar/printer.h"
#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using grammar::Node;
using grammar::Op;
using simulator::Event;

/// The first check after the first update is the last that counts as at once.
constexpr Seconds kFirstMinute = 70;

bool isJobStatus(const Node& node) { return namesAttribute(node, "JobStatus"); }

/// The last comparison that the firing rested on, passing over tests of `JobStatus` where there is another.
const Step& decisiveComparison(const Sighting& sighting) {
    const Step* decisive = &sighting.step;
    for (const Step* step : evaluator::decidingSteps(sighting.step)) {
        if (!evaluator::isAnyComparison(step->node->op) || testedForUndefined(*step->node)) continue;
        if (decisive == &sighting.step || std::ranges::none_of(step->node->operands, isJobStatus)) decisive = step;
    }
    return *decisive;
}

bool isMeasureOfProgress(const htcondor::AttributeInfo& info) {
    return !describesJob(info) && info.name != "JobStatus";
}

/// `age < limit` or `use < limit`, where nothing else waits for the job to get on.
bool looksReversed(const Step& comparison) {
    const Op op = comparison.node->op;
    if (!isOrdering(op)) return false;
    const std::size_t low = op == Op::Less || op == Op::LessOrEqual ? 0 : 1;
    return findAttributeIn(comparison.node->operands[low], isMeasureOfProgress) != nullptr &&
           findAttributeIn(comparison.node->operands[1 - low], isMeasureOfProgress) == nullptr;
}

/// Whether the firing rested on who the job is, or on what the simulation does not have. A pool may ban such jobs.
bool singlesOutJob(PolicyGroup& group, const Sighting& sighting) {
    return sighting.trial.probe.isAimed || std::ranges::any_of(sighting.decidingAttributes(), [&](const Step* step) {
               const htcondor::AttributeInfo* info = catalogued(*step->node);
               if (sighting.policy.scope == Scope::Startd || group.knowsJob())
                   return step->value.isUndefined() && (info == nullptr || describesJob(*info));
               return info == nullptr || (describesJob(*info) && info->name != "JobUniverse" &&
                                          !(info->name.starts_with("Request") && step->value.isNumber()));
           });
}

bool comesAtOnce(const Event& event) {
    const bool isOfLimit = event.rule->role == policy::Role::ExitHold || !event.rule->isCondition();
    return event.stopsJob() && !event.finished && !isOfLimit && event.attempt == (event.runTime ? 1 : 0) &&
           event.runTime.value_or(0) <= kFirstMinute;
}

/// Whether the policy stops a small job and a large one as well, so that it is no limit on size.
bool stopsJobsOfAnySize(PolicyGroup& group, const Sighting& sighting) {
    Probe small = sighting.trial.probe;
    small.workload += small.workload.find(':') == std::string::npos ? ":memory=8,disk=1" : ",memory=8,disk=1";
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

void reportFiringAtOnce(PolicyGroup& group, const Sighting& sighting, std::string_view kindOfJob, Severity severity) {
    const Step& comparison = decisiveComparison(sighting);
    Diagnostic diagnostic(
        fmt::format("`{}` {} a {} job at once", sighting.policy.name, verbOf(*sighting.event), kindOfJob));
    simulator::labelDecidingClauses(diagnostic, comparison);
    simulator::labelDecidingClauses(diagnostic, sighting.step);
    if (looksReversed(comparison))
        diagnostic.help(
            fmt::format("if the comparison is the wrong way round, use `{}`", spelling(mirrored(comparison.node->op))));
    group.search().report(sighting, sighting.step, std::move(diagnostic), severity);
}

void checkFiringAtOnce(PolicyGroup& group, const Sighting& sighting) {
    const Step& comparison = decisiveComparison(sighting);
    const Event& event = *sighting.event;
    const std::optional<ConstantTest> test = asConstantTest(*comparison.node);
    const bool isReversed = looksReversed(comparison);
    const Seconds age = event.runTime.value_or(event.beforeExecute ? 0 : event.time);
    const bool hasWaited =
        !isReversed && (age > kFirstMinute || (test && test->constant >= base::kMinute && age >= base::kMinute));
    const bool isPreemptAlways = sighting.policy.scope == Scope::Startd && sighting.decidingAttributes().empty();
    if (hasWaited || isPreemptAlways || sighting.moment.status == htcondor::JobStatus::Held ||
        group.variesByJob(*sighting.policy.expression, sighting.policy.root()))
        return;
    if ((!isReversed && singlesOutJob(group, sighting)) || !stopsJobsOfAnySize(group, sighting)) return;
    reportFiringAtOnce(group, sighting, "healthy", Severity::Error);
}

/// A policy at exit that keeps the job that succeeded, and lets the one that failed go.
void checkReversedExitTest(PolicyGroup& group) {
    Search& search = group.search();
    if (!group.anyReads(isExitStatus)) return;
    const auto keepsFinishedJob = [](const Event& event) {
        return event.exitCode == 0 && (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Requeue);
    };
    search.forEachFiring(std::array{ProbeKind::None}, keepsFinishedJob, [&](const Sighting& sighting) {
        const auto isLetGo = [](const Trial* trial) {
            return trial->run.events.size() == 2 && trial->run.ending == simulator::Ending::Completed;
        };
        const Step* status = sighting.deciding(isExitStatus);
        if (status == nullptr || group.job().find("JobSuccessExitCode") != nullptr ||
            std::ranges::none_of(search.trials(ProbeKind::Failure), isLetGo))
            return;
        Diagnostic diagnostic(fmt::format("`{}` {} a job that succeeds, and lets one that fails go",
                                          sighting.policy.name,
                                          sighting.event->kind == Event::Kind::Hold ? "holds" : "reruns"));
        diagnostic.label(sighting.locate(*status), simulator::briefly(status->value));
        if (sighting.policy.action == Action::ExitRemove)
            diagnostic.help("`on_exit_remove` is true when the job is done, and false to run it again");
        search.report(sighting, sighting.step, std::move(diagnostic), Severity::Error);
    });
}

/// A remove that is meant for jobs long on hold, and takes those just held instead.
void checkReversedTimeOnHold(PolicyGroup& group) {
    const auto mayRemoveHeld = [&](const PolicyExpression* remove) {
        return mayBeTrue(group.reach().of(remove->root()).in(Phase::Held));
    };
    if (std::ranges::none_of(group.conditions({Action::Remove}), mayRemoveHeld) ||
        group.search().simulated() == nullptr)
        return;
    const AttributeValues held{{"JobStatus", evaluator::Value::ofInteger(static_cast<int>(htcondor::JobStatus::Held))},
                               {"HoldReasonCode", evaluator::Value::ofInteger(htcondor::hold_code::kUserRequest)}};
    Trial* trial = group.search().attempt({.job = "a job that is on hold",
                                           .workload = "short",
                                           .conditions = {.until = 5 * base::kMinute},
                                           .attributes = held});
    if (trial == nullptr) return;
    group.search().forEachFiring(*trial, &simulator::Event::stopsJob, [&](const Sighting& sighting) {
        const Step& comparison = decisiveComparison(sighting);
        if (sighting.moment.status == htcondor::JobStatus::Held && looksReversed(comparison) &&
            findAttributeIn(*comparison.node, isDate) != nullptr)
            reportFiringAtOnce(group, sighting, "held", Severity::Warning);
    });
}

/// A test for too little CPU that no job can pass, as when a share is compared with a percentage.
void checkUnreachableCpuFloor(PolicyGroup& group) {
    if (!group.anyReads(isCpuTime)) return;
    const auto stopsFirstAttempt = [](const Event& event) {
        return event.stopsJob() && !event.premature && event.runTime && !event.finished && event.attempt == 1;
    };
    group.search().forEachFiring(std::array{ProbeKind::None}, stopsFirstAttempt, [&](const Sighting& sighting) {
        const Step& comparison = decisiveComparison(sighting);
        if (!looksReversed(comparison) || findAttributeIn(*comparison.node, isCpuTime) == nullptr) return;
        Diagnostic diagnostic(fmt::format("`{}` finds even a fully busy job short of CPU", sighting.policy.name));
        simulator::labelDecidingClauses(diagnostic, comparison);
        group.search().report(
            sighting, comparison,
            std::move(diagnostic.help(
                "a share of CPU is 1 for each busy core; multiply it by 100 to compare it with a percentage")),
            Severity::Error);
    });
}

void checkFiresAtOnce(PolicyGroup& group) {
    group.search().forEachFiring(std::array{ProbeKind::None}, comesAtOnce,
                                 [&](const Sighting& sighting) { checkFiringAtOnce(group, sighting); });
    checkReversedExitTest(group);
    checkReversedTimeOnHold(group);
    checkUnreachableCpuFloor(group);
}

}  // namespace

RuleCheck firesAtOnceCheck() { return {Stage::Outcomes, inEachGroup<checkFiresAtOnce>}; }

}  // namespace holdcheck::linter
