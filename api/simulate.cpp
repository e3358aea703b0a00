#include "commands/simulate.h"

#include <algorithm>

#include "api/bridge.h"
#include "simulator/report/summary.h"

namespace holdcheck {
namespace {

simulator::Conditions conditionsOf(const Scenario& scenario) {
    const auto checked = [](std::int64_t seconds) {
        if (seconds < 0 || seconds > base::kLongestDuration)
            throw base::InputError("a time of " + std::to_string(seconds) + " seconds is out of range");
        return seconds;
    };
    simulator::Conditions conditions;
    std::ranges::transform(scenario.startDelays, std::back_inserter(conditions.startDelays), checked);
    if (scenario.scheddPhase) conditions.scheddPhase = checked(*scenario.scheddPhase);
    conditions.stopDelay = checked(scenario.stopDelay);
    if (scenario.until) conditions.until = checked(*scenario.until);
    for (const std::string& name : scenario.faults) conditions.faults.add(simulator::faultNamed(name));
    return conditions;
}

Event publicEvent(const simulator::Event& event) {
    return {.kind = std::string(nameOf(event.kind)),
            .time = event.time,
            .attempt = event.attempt,
            .policy = event.rule ? event.rule->name : "",
            .code = event.reason.code,
            .subcode = event.reason.subcode,
            .reason = event.reason.text,
            .premature = event.premature.has_value()};
}

Run publicRun(const commands::Simulation& simulation, const Pool& pool) {
    const simulator::Run& run = simulation.run;
    Run result{run.release.text(), run.job, verdictSentence(run), std::string(nameOf(run.ending))};
    for (const std::string_view verdict : verdictsOf(run)) result.verdicts.emplace_back(verdict);
    std::ranges::transform(run.events, std::back_inserter(result.events), publicEvent);
    for (const simulator::RunFinding& finding : simulation.findings)
        result.findings.push_back(api::findingOf(finding.diagnostic));
    commands::Assumed assumed;
    assumed.add(simulation.assumptions, pool.assume);
    result.assumptions = api::assumptionsOf(assumed);
    if (simulation.nodeTry) result.retry = simulation.nodeTry->retry;
    return result;
}

std::vector<Run> runScenario(const Scenario& scenario, const Pool& pool) {
    if (scenario.traceFile.empty() == scenario.workload.empty())
        throw base::InputError("a scenario needs either `traceFile` or `workload`");
    std::vector<Finding> warnings;
    const commands::SimulateResult result =
        commands::simulate({.pool = api::requestOf(pool, warnings),
                            .job = policy::PolicyFiles{.submit = scenario.submitFile,
                                                       .configOption = "Pool::config",
                                                       .traceOption = "traceFile",
                                                       .route = scenario.route,
                                                       .node = scenario.node},
                            .attributes = api::textsOf(scenario.attributes),
                            .traceFile = scenario.traceFile,
                            .workloads = {scenario.workload},
                            .conditions = conditionsOf(scenario),
                            .machines = scenario.machine,
                            .limitsJobs = false});
    std::vector<Run> runs;
    for (const std::vector<commands::Simulation>& job : result.jobs)
        std::ranges::copy(warnings, std::back_inserter(runs.emplace_back(publicRun(job.front(), pool)).findings));
    return runs;
}

}  // namespace

std::vector<Run> simulate(const Scenario& scenario, const Pool& pool) {
    return api::withPublicErrors([&] { return runScenario(scenario, pool); });
}

}  // namespace holdcheck
