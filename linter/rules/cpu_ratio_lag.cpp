#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "linter/analysis/search.h"
#include "simulator/lifecycle/transitions.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

/// A reported share of CPU that is this close to the true one is good enough.
constexpr double kTolerableLag = 0.1;

/// By what share the reported CPU time fell short of the truth, if that is why the event happened.
double cpuShortfall(const Event& event) {
    if (!event.premature || event.premature->kind != simulator::Prematurity::Kind::Misreported) return 0;
    double shortfall = 0;
    for (const simulator::Prematurity::Culprit& culprit : event.premature->culprits) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(culprit.attribute);
        if (info != nullptr && isCpuTime(*info) && culprit.seen.isNumber() && culprit.truth.isNumber() &&
            culprit.truth.number() > 0)
            shortfall = std::max(shortfall, 1 - culprit.seen.number() / culprit.truth.number());
    }
    return shortfall;
}

void reportMisjudgedCpu(Search& search, Trial& trial, Severity severity, std::string_view why, std::string_view help) {
    if (trial.run.firstPremature() == nullptr) return;
    search.detail(trial);  // Only a detailed run names the attributes that misled.
    search.forEachFiring(
        trial, [](const Event& event) { return cpuShortfall(event) >= kTolerableLag; },
        [&](const Sighting& sighting) {
            const Step* cpu = sighting.deciding(isCpuTime);
            if (cpu == nullptr || sighting.restsOnStandIn) return;
            Diagnostic diagnostic(
                fmt::format("`{}` {} a job on CPU time that {}", sighting.policy.name, verbOf(*sighting.event), why));
            diagnostic.label(sighting.locate(*cpu), simulator::briefly(cpu->value));
            simulator::labelDecidingClauses(diagnostic, sighting.step);
            search
                .report(sighting, *cpu,
                        std::move(diagnostic.note(sighting.event->premature->explanation).help(std::string(help))),
                        severity)
                .restsOn(sighting.policy);
        });
}

const Event* firstStopOf(const Trial* trial) {
    if (trial == nullptr) return nullptr;
    const auto stop = std::ranges::find_if(trial->run.events, &simulator::Event::stopsJob);
    return stop == trial->run.events.end() ? nullptr : &*stop;
}

/// The busiest job that is still stopped within `duration`, found by halving: it is the one most wronged.
Trial* busiestJobStopped(Search& search, const Probe& idle, Seconds duration) {
    constexpr int kHalvings = 7;
    const policy::Policy& policy = *search.simulated();
    const auto cores = static_cast<double>(
        simulator::slotFor(policy.submitted(), {policy.release()}).value_or(simulator::SlotSize{}).cpus());
    Trial* busiest = nullptr;
    double stopped = 0.005;
    double spared = 1;
    for (int i = 0; i < kHalvings; ++i) {
        const double share = std::sqrt(stopped * spared);
        Trial* trial = search.attempt({.job = fmt::format("a job that steadily uses {:.2g}% of its cores", 100 * share),
                                       .workload = {.duration = duration, .cores = share * cores},
                                       .conditions = {.mostRestarts = 1},
                                       .attributes = idle.attributes});
        const Event* stop = firstStopOf(trial);
        (stop != nullptr ? stopped : spared) = share;
        if (stop != nullptr) busiest = trial;
    }
    return busiest;
}

void checkJobsThatReportNothing(PolicyGroup& group, const Probe& idle) {
    const bool isDocker = group.jobHasTrue("WantDocker");
    Probe probe{.job = isDocker ? "a busy Docker job that reports no usage" : "a busy interactive job",
                .workload = {.duration = base::kDay},
                .attributes = idle.attributes};
    probe.conditions.faults.add(isDocker ? simulator::Fault::DockerNoUsage : simulator::Fault::UntrackedSession);
    const bool isLikely = isDocker ? !group.subject().release.has(htcondor::Behaviour::DockerSystemCpu)
                                   : group.jobHasTrue("InteractiveJob");
    if (!isLikely && !isDocker && group.knowsJob()) return;
    if (Trial* trial = group.search().attempt(std::move(probe)))
        reportMisjudgedCpu(group.search(), *trial, isLikely ? Severity::Warning : Severity::Note, "was never measured",
                           "leave alone jobs that report nothing: `MemoryUsage =!= undefined && ...`");
}

void checkCpuRatioLag(PolicyGroup& group) {
    if (!group.anyReads(isCpuTime)) return;
    Search& search = group.search();
    for (const Trial* idle : search.trials(ProbeKind::Idleness)) {
        const Event* stop = firstStopOf(idle);
        if (stop == nullptr || search.simulated() == nullptr) continue;
        const Seconds interval = search.simulated()->pool().updateInterval;
        const auto warmUp = static_cast<Seconds>(static_cast<double>(interval) / kTolerableLag);
        const std::string help =
            fmt::format("usage arrives every {}, while the clock runs on; judge it only after {} or more of running",
                        base::formatDuration(interval), base::formatDuration(roundedUpDuration(warmUp)));
        for (Trial* healthy : search.trials(ProbeKind::None))
            reportMisjudgedCpu(search, *healthy, Severity::Error, "is out of date", help);
        if (search.policyOf(stop->rule) == nullptr) continue;
        Trial* wronged =
            stop->runTime < warmUp
                ? busiestJobStopped(search, idle->probe, roundedUpDuration(stop->runTime.value_or(0) + 2 * interval))
                : nullptr;
        if (wronged != nullptr) reportMisjudgedCpu(search, *wronged, Severity::Warning, "is out of date", help);
        checkJobsThatReportNothing(group, idle->probe);
    }
}

}  // namespace

RuleCheck cpuRatioLagCheck() { return {base::Severity::Warning, Layer::Clause, inEachGroup<checkCpuRatioLag>}; }

}  // namespace holdcheck::linter
