#include "commands/simulate.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/limits.h"
#include "base/unknown_name.h"
#include "commands/timing.h"
#include "explainer/queued_job.h"
#include "simulator/report/summary.h"
#include "simulator/workloads.h"
#include "tester/names.h"

namespace holdcheck::commands {
namespace {

using base::Diagnostic;
using base::InputError;

policy::PolicyLoader simulationLoader(const SimulateRequest& request, const PoolInputs& inputs,
                                      const htcondor::Release& release) {
    policy::PolicyFiles files = request.job;
    files.config = request.pool.configPaths;
    files.attributes = attributesOf(request.attributes, release);
    return {std::move(files), inputs.options(release)};
}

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

using Traces = std::vector<std::shared_ptr<const readers::Trace>>;

/// The `ProcId` in a recorded job's id, if a submit file could queue so many.
std::optional<std::size_t> recordedProc(const readers::Trace& trace) {
    const std::vector<std::string_view> parts = base::splitWords(trace.job, ".");
    const auto proc = parts.size() == 2 && base::toInteger(parts[0]) ? base::toInteger(parts[1]) : std::nullopt;
    if (!proc || *proc < 0 || std::cmp_greater_equal(*proc, base::kJobsPerFile.value)) return std::nullopt;
    return static_cast<std::size_t>(*proc);
}

/// A simulator for each job of the submit file that is needed, on one release.
class ProcSimulators {
public:
    ProcSimulators(const SimulateRequest& request, const PoolInputs& inputs, const htcondor::Release& release)
        : loader_(simulationLoader(request, inputs, release)),
          given_(request.proc),
          usual_(std::make_shared<simulator::Simulator>(loader_.policyOf(loader_.job(given_.value_or(0))))) {}

    const policy::Policy& policy() const { return usual_->policy(); }

    /// Reads the jobs that the traces were recorded from, unless `--proc` has chosen.
    void prepareFor(const Traces& traces) {
        if (given_) return;
        std::set<std::size_t> procs{1};
        for (const auto& trace : traces) procs.insert(recordedProc(*trace).value_or(0));
        procs.erase(0);
        jobs_ = loader_.jobs(procs);
        const auto picksItsOwn = [&](const auto& trace) {
            const std::optional<std::size_t> proc = recordedProc(*trace);
            return proc && (*proc == 0 || jobs_.contains(*proc));
        };
        tookFirstOfSeveral_ = !jobs_.empty() && !std::ranges::all_of(traces, picksItsOwn);
    }

    std::shared_ptr<simulator::Simulator> simulatorFor(const readers::Trace& trace) {
        const auto job = jobs_.find(recordedProc(trace).value_or(0));
        if (job == jobs_.end()) return usual_;
        std::shared_ptr<simulator::Simulator>& made = simulators_[job->first];
        if (!made) made = std::make_shared<simulator::Simulator>(loader_.policyOf(job->second));
        return made;
    }

    std::vector<Diagnostic> notes() const {
        std::vector<Diagnostic> notes = loader_.notes();
        if (tookFirstOfSeveral_)
            notes.push_back(Diagnostic("the file queues several jobs; this is the first")
                                .hint("to pick another", "proc")
                                .as(base::Severity::Note));
        return notes;
    }

private:
    policy::PolicyLoader loader_;
    std::optional<std::size_t> given_;
    std::shared_ptr<simulator::Simulator> usual_;
    std::map<std::size_t, readers::Job> jobs_;
    std::map<std::size_t, std::shared_ptr<simulator::Simulator>> simulators_;
    bool tookFirstOfSeveral_ = false;
};

Traces readTraceFile(const SimulateRequest& request, PoolInputs& inputs, const policy::Policy& policy) {
    const base::Location file = base::fileLocation(request.traceFile);
    Traces traces;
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
    for (const Diagnostic& knob : knobsLeftOut(simulation.simulator->policy())) {
        assumptions.add(
            {.kind = "rule-left-out",
             .detail = Diagnostic("part of the policy does not parse, and is left out").label(knob.location())});
    }
    assumptions.add(simulation.run.assumptions);
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) assumptions.add(outcome.example.assumptions);
    if (auto release = otherReleaseAssumption(request, simulation)) assumptions.add(std::move(*release));
    if (auto timing = request.sweep ? std::nullopt : timingAssumption(simulation)) assumptions.add(std::move(*timing));
    return assumptions;
}

Traces makeWorkloads(std::vector<std::string> names, const policy::Policy& policy) {
    if (names.empty()) {
        for (const simulator::WorkloadInfo& info : simulator::allWorkloads()) names.emplace_back(info.name);
    }
    Traces traces;
    for (const std::string& name : names)
        traces.push_back(std::make_shared<const readers::Trace>(simulator::makeWorkload(name, policy)));
    return traces;
}

/// Says what a release on the other side of the code 5 change does with the same job, if that differs.
class ReleaseContrast {
public:
    ReleaseContrast(const SimulateRequest& request, const PoolInputs& inputs, const Traces& traces)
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
    const Traces& traces_;
    std::optional<ProcSimulators> simulators_;
};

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
    Traces traces;
    ReleaseContrast contrast(request, inputs, traces);
    for (const htcondor::Release& release : result.releases) {
        ProcSimulators simulators(request, inputs, release);
        inputs.say(simulators.notes());
        inputs.say(misspeltSettings(request, simulators.policy()));

        // A workload is sized to the requests, whose defaults differ by release.
        if (request.traceFile.empty()) traces = makeWorkloads(request.workloads, simulators.policy());
        if (traces.empty()) traces = readTraceFile(request, inputs, simulators.policy());
        simulators.prepareFor(traces);
        inputs.say(simulators.notes());
        result.jobs.resize(traces.size());
        for (std::size_t i = 0; i < traces.size(); ++i) {
            const std::shared_ptr<simulator::Simulator> simulator = simulators.simulatorFor(*traces[i]);
            Simulation& simulation = result.jobs[i].emplace_back(
                Simulation{simulator, traces[i], request.conditions, simulator->run(*traces[i], request.conditions)});
            simulation.findings = runFindingsOf(simulation.run, contrast.describe(simulation));
            if (request.sweep) simulation.outcomes = sweep(*simulator, *traces[i], request.conditions);
            simulation.assumptions = assumptionsOf(request, simulation);
            result.assumed.add(simulation.assumptions, request.pool.accepted);
            result.failed |=
                std::ranges::any_of(gates, [&](const RunGate& gate) { return failsGate(simulation, gate); });
        }
    }
    result.failed |= result.assumed.blocksGate();
    return result;
}

}  // namespace holdcheck::commands
