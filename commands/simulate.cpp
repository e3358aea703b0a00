#include "commands/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/limits.h"
#include "base/unknown_name.h"
#include "commands/job_simulators.h"
#include "commands/timing.h"
#include "explainer/queued_job.h"
#include "simulator/machine/read_machines.h"
#include "simulator/report/summary.h"
#include "simulator/workloads.h"
#include "tester/names.h"

namespace holdcheck::commands {
namespace {

using base::Diagnostic;
using base::InputError;

std::vector<Diagnostic> misspeltSettings(const SimulateRequest& request, const policy::Policy& policy) {
    std::vector<Diagnostic> warnings;
    const auto add = [&](std::optional<Diagnostic> warning) {
        if (warning) warnings.push_back(warning->as(base::Severity::Warning));
    };
    for (const auto& [name, text] : request.attributes) add(tester::misspeltAttribute(name, policy));
    for (const auto& [name, text] : request.pool.macros) add(tester::misspeltMacro(name, policy));
    return warnings;
}

/// A file that was never filled in would otherwise pass as a policy that leaves every job alone.
void refuseBlankFiles(const SimulateRequest& request, const PoolInputs& inputs) {
    std::vector<std::string> paths = request.pool.configPaths;
    if (!request.job.submit.empty()) paths.push_back(request.job.submit);
    const auto isBlank = [&](const std::string& path) {
        if (inputs.files().isFolder(path)) return false;
        const base::SourcePtr source = inputs.files().read(path);
        return std::ranges::all_of(base::splitWords(source->text(), "\n"), [](std::string_view line) {
            return base::trim(line).empty() || base::trim(line).starts_with('#');
        });
    };
    const bool hasOtherPolicy = !request.attributes.empty() || !request.pool.macros.empty() ||
                                (request.job.submit.empty() && !request.traceFile.empty());
    if (hasOtherPolicy || paths.empty() || !std::ranges::all_of(paths, isBlank)) return;
    throw InputError(fmt::format("there is no policy to simulate: `{}` is empty", paths.back()));
}

SharedTraces readTraceFile(const SimulateRequest& request, PoolInputs& inputs, const policy::Policy& policy) {
    const base::Location file = base::fileLocation(request.traceFile);
    SharedTraces traces;
    inputs.readTraces(request.traceFile, traceOptionsFor(policy, request.recordedJob), [&](readers::Trace trace) {
        if (request.limitsJobs) checkRoomInReport(traces.size(), file);
        traces.push_back(std::make_shared<const readers::Trace>(std::move(trace)));
    });
    return traces;
}

std::optional<base::Assumption> otherReleaseAssumption(const SimulateRequest& request, const Simulation& simulation) {
    const std::optional<htcondor::Release> recorded = explainer::releaseOfAd(simulation.trace->attributes);
    if (!recorded || *recorded == simulation.run.release || !request.pool.releases.empty()) return std::nullopt;
    return base::Assumption{.kind = "other-release",
                            .subject = recorded->text(),
                            .weight = base::Assumption::Weight::Default,
                            .detail = Diagnostic(fmt::format("HTCondor {}, though the job ran on {}",
                                                             simulation.run.release.text(), recorded->text()))
                                          .hint("to replay it there", "htcondor", recorded->text())};
}

base::Assumptions assumptionsOf(const SimulateRequest& request, const Simulation& simulation) {
    base::Assumptions assumptions;
    assumptions.add(simulation.run.assumptions);
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) assumptions.add(outcome.example.assumptions);
    if (auto release = otherReleaseAssumption(request, simulation)) assumptions.add(std::move(*release));
    assumptions.add(timingAssumptionOf({&simulation}));
    return assumptions;
}

SharedTraces makeWorkloads(std::vector<std::string> names, const policy::Policy& policy) {
    if (names.empty()) {
        for (const simulator::WorkloadInfo& info : simulator::allWorkloads()) names.emplace_back(info.name);
    }
    SharedTraces traces;
    for (const std::string& name : names)
        traces.push_back(std::make_shared<const readers::Trace>(simulator::makeWorkload(name, policy)));
    return traces;
}

/// Says what a release on the other side of the code 5 change does with the same job, if that differs.
class ReleaseContrast {
public:
    ReleaseContrast(const SimulateRequest& request, const PoolInputs& inputs, const SharedTraces& traces)
        : request_(request), inputs_(inputs), traces_(traces) {}

    std::string describe(const Simulation& simulation) {
        const std::optional<htcondor::Release> other = simulator::contrastingRelease(simulation.run);
        if (!other) return {};
        try {
            if (!simulators_ || simulators_->policy().release() != *other)
                simulators_.emplace(request_, inputs_, *other).prepareFor(traces_);
            const simulator::Run run =
                simulators_->simulatorFor(*simulation.trace)->run(*simulation.trace, simulation.conditions);
            const auto heldForHazard = [](const simulator::Run& r) {
                return std::ranges::any_of(r.hazards, &simulator::Hazard::heldJob);
            };
            if (heldForHazard(run) == heldForHazard(simulation.run)) return {};
            const std::string since = htcondor::firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored);
            return heldForHazard(run) ? fmt::format("releases before {} hold the job for it; on {}: {}", since,
                                                    other->text(), outcomeOf(run))
                                      : fmt::format("since {} such a result is ignored; on {}: {}", since,
                                                    other->text(), outcomeOf(run));
        } catch (const InputError&) {
            return {};  // That release cannot read the files, so there is nothing to compare.
        }
    }

private:
    const SimulateRequest& request_;
    const PoolInputs& inputs_;
    const SharedTraces& traces_;
    std::optional<JobSimulators> simulators_;
};

/// The job of `trace`, and those that DAGMan submits in its place when it fails.
std::vector<Simulation> simulateTries(const SimulateRequest& request, const simulator::Conditions& conditions,
                                      JobSimulators& simulators, std::shared_ptr<const readers::Trace> trace,
                                      ReleaseContrast& contrast) {
    constexpr int kMostRetriesFollowed = 100;
    std::vector<Simulation> tries;
    for (int retry = 0;; ++retry) {
        const std::shared_ptr<simulator::Simulator> simulator = simulators.simulatorFor(*trace, retry);
        Simulation& simulation =
            tries.emplace_back(Simulation{simulator, trace, conditions, simulator->run(*trace, conditions)});
        simulation.findings = runFindingsOf(simulation.run, retry == 0 ? contrast.describe(simulation) : "");
        if (request.sweep) simulation.outcomes = sweep(*simulator, *trace, conditions);
        const readers::DagNode* node = simulators.node();
        if (node != nullptr) simulation.nodeTry = {node->name, retry, nodeResultOf(*node, retry, simulation.run)};
        if (!request.sweep && retry == 0) simulation.otherOutcome = outcomeWithOtherTiming(simulation);
        simulation.assumptions = assumptionsOf(request, simulation);
        if (node != nullptr) simulation.assumptions.add(simulator::assumptionsOnScripts(*node));
        if (node == nullptr || simulation.nodeTry->result != simulator::NodeResult::Retried) return tries;
        if (retry == kMostRetriesFollowed) {
            simulation.assumptions.add(
                {.kind = "later-retries",
                 .subject = node->name,
                 .detail = Diagnostic(fmt::format("only the first {} retries were followed", kMostRetriesFollowed))
                               .label(node->retryLine)});
            return tries;
        }
        trace = std::make_shared<const readers::Trace>(traceAfter(simulation.run, *trace));
    }
}

bool failsGate(const Simulation& simulation, const RunGate& gate) {
    return gate.fails(simulation.run) ||
           std::ranges::any_of(simulation.outcomes, gate.fails, &simulator::SweepOutcome::example);
}

}  // namespace

const std::vector<RunGate>& runGates() {
    using simulator::Run;
    static const std::vector<RunGate> gates{
        {"premature", [](const Run& run) { return run.firstPremature() != nullptr; }},
        {"hazard", [](const Run& run) { return !run.hazards.empty(); }},
        {"loop", [](const Run& run) { return run.loops; }},
        {"hold", [](const Run& run) { return run.first(simulator::Event::Kind::Hold) != nullptr; }},
    };
    return gates;
}

SimulateResult simulate(const SimulateRequest& request) {
    std::vector<RunGate> gates;
    gates.reserve(request.failOn.size());
    for (const std::string& name : request.failOn)
        gates.push_back(base::findNamed<RunGate>(runGates(), name, "condition to fail on"));
    PoolInputs inputs(request.pool);
    refuseBlankFiles(request, inputs);

    SimulateResult result{.releases = inputs.releases(), .assumed = Assumed(!gates.empty())};
    simulator::Conditions conditions = request.conditions;
    if (!request.machines.empty())
        conditions.machines = simulator::readMachines(request.machines, inputs.files(), inputs.release());
    std::map<std::pair<std::size_t, std::size_t>, std::vector<Simulation>> byTraceAndRetry;
    SharedTraces traces;
    ReleaseContrast contrast(request, inputs, traces);
    for (const htcondor::Release& release : result.releases) {
        JobSimulators simulators(request, inputs, release);
        inputs.say(simulators.notes());
        inputs.say(misspeltSettings(request, simulators.policy()));

        // A workload is sized to the requests, whose defaults differ by release.
        if (request.traceFile.empty()) traces = makeWorkloads(request.workloads, simulators.policy());
        if (traces.empty()) traces = readTraceFile(request, inputs, simulators.policy());
        simulators.prepareFor(traces);
        inputs.say(simulators.notes());
        for (std::size_t i = 0; i < traces.size(); ++i) {
            std::size_t retry = 0;
            for (Simulation& simulation : simulateTries(request, conditions, simulators, traces[i], contrast)) {
                result.failed |=
                    std::ranges::any_of(gates, [&](const RunGate& gate) { return failsGate(simulation, gate); });
                byTraceAndRetry[{i, retry++}].push_back(std::move(simulation));
            }
            if (request.limitsJobs && i + 1 < traces.size() && !request.traceFile.empty())
                checkRoomInReport(byTraceAndRetry.size(), base::fileLocation(request.traceFile));
        }
    }
    for (auto& [key, simulations] : byTraceAndRetry) result.jobs.push_back(std::move(simulations));
    std::vector<const Simulation*> all;
    for (const std::vector<Simulation>& job : result.jobs) {
        for (const Simulation& simulation : job) all.push_back(&simulation);
    }
    // This comes first, so that it stands for those of the single runs.
    result.assumed.add(timingAssumptionOf(all), request.pool.accepted);
    for (const Simulation* simulation : all) result.assumed.add(simulation->assumptions, request.pool.accepted);
    result.failed |= result.assumed.blocksGate();
    return result;
}

}  // namespace holdcheck::commands
