#include "cli/simulate/simulation.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "explainer/queued_job.h"
#include "grammar/parser.h"
#include "policy/policy_loader.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"
#include "simulator/workloads.h"
#include "tester/names.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;
using simulator::Conditions;

Conditions conditionsFrom(const Arguments& arguments) {
    Conditions conditions;
    for (const std::string& text : arguments.list("--start-delay"))
        conditions.startDelays.push_back(text == "never" ? simulator::kNever : durationArgument("--start-delay", text));
    conditions.scheddPhase = arguments.duration("--schedd-phase");
    conditions.sampleAge = arguments.duration("--sample-age").value_or(0);
    for (const std::string& name : arguments.list("--fault")) conditions.faults.add(simulator::faultNamed(name));
    if (arguments.has("--at") && arguments.has("--until")) throw InputError("give `--at` or `--until`, not both");
    conditions.until = arguments.duration(arguments.has("--at") ? "--at" : "--until");
    return conditions;
}

policy::PolicyLoader loaderFor(const Arguments& arguments, const PolicyInputs& inputs,
                               const htcondor::Release& release) {
    policy::PolicyFiles files{arguments.values("--config"), arguments.value("JOB.sub")};
    for (const auto& [name, text] : attributeSettingsOf(arguments)) {
        const auto expression = grammar::parseOrThrow(base::MappedText::standalone("--set " + name, text), release);
        files.attributes.push_back({name, expression, expression->text.locateAll()});
    }
    return {std::move(files), inputs.options(release)};
}

std::vector<Diagnostic> misspeltSettings(const Arguments& arguments, const policy::Policy& policy) {
    std::vector<Diagnostic> warnings;
    for (const auto& [option, check] :
         {std::pair("--set", &tester::misspeltAttribute), std::pair("-D", &tester::misspeltMacro)}) {
        for (const auto& [name, text] : arguments.assignments(option)) {
            if (auto warning = check(name, policy)) warnings.push_back(warning->as(base::Severity::Warning));
        }
    }
    return warnings;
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
    ProcSimulators(const Arguments& arguments, const PolicyInputs& inputs, const htcondor::Release& release)
        : loader_(loaderFor(arguments, inputs, release)),
          given_(arguments.integer("--proc", 0, static_cast<long long>(base::kJobsPerFile.value) - 1)),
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
            notes.push_back(Diagnostic("the file queues several jobs; this is the first, and `--proc` picks another")
                                .as(base::Severity::Note));
        return notes;
    }

private:
    policy::PolicyLoader loader_;
    std::optional<long long> given_;
    std::shared_ptr<simulator::Simulator> usual_;
    std::map<std::size_t, readers::Job> jobs_;
    std::map<std::size_t, std::shared_ptr<simulator::Simulator>> simulators_;
    bool tookFirstOfSeveral_ = false;
};

Traces readTraceFile(const Arguments& arguments, const policy::Policy& policy, Console& console) {
    const std::string path = arguments.value("--trace");
    const base::Location file = base::fileLocation(path);
    Traces traces;
    console.complain(
        readers::readTraces(path, traceOptionsFor(policy, arguments.value("--job")), [&](readers::Trace trace) {
            checkRoomInReport(traces.size(), file);
            traces.push_back(std::make_shared<const readers::Trace>(std::move(trace)));
        }));
    const auto recorded = traces.empty() ? std::nullopt : explainer::releaseOfAd(traces.front()->attributes);
    if (recorded && *recorded != policy.release() && !arguments.has("--htcondor")) {
        console.complain(Diagnostic(fmt::format("the job ran on HTCondor {0}; add `--htcondor {0}` to replay it there",
                                                recorded->text()))
                             .as(base::Severity::Note));
    }
    return traces;
}

Traces makeWorkloads(const Arguments& arguments, const policy::Policy& policy) {
    std::vector<std::string> names = arguments.values("--workload");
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
    ReleaseContrast(const Arguments& arguments, const PolicyInputs& inputs, const Traces& traces)
        : arguments_(arguments), inputs_(inputs), traces_(traces) {}

    std::string describe(const Simulation& simulation) {
        const std::optional<htcondor::Release> other = simulator::contrastingRelease(simulation.run);
        if (!other) return {};
        try {
            if (!simulators_ || simulators_->policy().release() != *other)
                simulators_.emplace(arguments_, inputs_, *other).prepareFor(traces_);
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
    const Arguments& arguments_;
    const PolicyInputs& inputs_;
    const Traces& traces_;
    std::optional<ProcSimulators> simulators_;
};

void checkSimulateArguments(const Arguments& arguments) {
    if (!arguments.has("JOB.sub") && !arguments.has("--config") && !arguments.has("--trace") &&
        !arguments.has("--set") && !arguments.has("-D"))
        throw InputError(Diagnostic("there is no policy to simulate").help("give a submit file, or `--config`"));
    if (arguments.has("--trace") && arguments.has("--workload"))
        throw InputError("give `--trace` or `--workload`, not both");
    if (arguments.has("--job") && !arguments.has("--trace"))
        throw InputError("`--job` picks a job of a trace, so it needs `--trace`");
}

}  // namespace

Simulations simulateAll(const Arguments& arguments, Console& console) {
    checkSimulateArguments(arguments);
    const Conditions conditions = conditionsFrom(arguments);
    const PolicyInputs inputs(arguments);
    Simulations all{.policyName = arguments.has("JOB.sub") ? arguments.value("JOB.sub")
                                                           : base::listed(arguments.values("--config")),
                    .traceName = arguments.value("--trace"),
                    .releases = releasesOf(arguments),
                    .showsMoment = arguments.has("--at")};
    if (all.policyName.empty()) all.policyName = "The policy";
    Traces traces;
    ReleaseContrast contrast(arguments, inputs, traces);
    Complainer complainer(console);
    for (const htcondor::Release& release : all.releases) {
        ProcSimulators simulators(arguments, inputs, release);
        complainer.complain(simulators.notes());
        complainer.complain(misspeltSettings(arguments, simulators.policy()));
        all.leavesOutRule |= !knobsLeftOut(simulators.policy()).empty();

        // A workload is sized to the requests, whose defaults differ by release.
        if (!arguments.has("--trace")) traces = makeWorkloads(arguments, simulators.policy());
        if (traces.empty()) traces = readTraceFile(arguments, simulators.policy(), console);
        simulators.prepareFor(traces);
        complainer.complain(simulators.notes());
        all.jobs.resize(traces.size());
        for (std::size_t i = 0; i < traces.size(); ++i) {
            const std::shared_ptr<simulator::Simulator> simulator = simulators.simulatorFor(*traces[i]);
            Simulation& simulation = all.jobs[i].emplace_back(
                Simulation{simulator, traces[i], conditions, simulator->run(*traces[i], conditions)});
            simulation.findings = findingsOf(simulation.run, contrast.describe(simulation));
            if (arguments.has("--sweep")) simulation.outcomes = sweep(*simulator, *traces[i], conditions);
        }
    }
    return all;
}

}  // namespace holdcheck::cli
