#include "simulator/simulate.h"

#include <algorithm>

#include "api/bridge.h"
#include "policy/policy_loader.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"
#include "simulator/workloads.h"

namespace holdcheck {
namespace {

using Diagnostics = std::vector<base::Diagnostic>;

simulator::Conditions conditionsOf(const Scenario& scenario) {
    const auto checked = [](std::int64_t seconds) {
        if (seconds < 0 || seconds > base::kLongestDuration)
            throw base::InputError("a time of " + std::to_string(seconds) + " seconds is out of range");
        return seconds;
    };
    simulator::Conditions conditions;
    std::ranges::transform(scenario.startDelays, std::back_inserter(conditions.startDelays), checked);
    if (scenario.scheddPhase) conditions.scheddPhase = checked(*scenario.scheddPhase);
    if (scenario.until) conditions.until = checked(*scenario.until);
    for (const std::string& name : scenario.faults) conditions.faults.add(simulator::faultNamed(name));
    return conditions;
}

policy::Policy policyOf(const Scenario& scenario, const Pool& pool, Diagnostics& warnings) {
    const base::DiskFiles files = api::filesFor(pool);
    const readers::ReadOptions options = api::readOptionsFor(pool, files);
    policy::PolicyFiles named{pool.config, scenario.submitFile, {}, "Pool::config", "traceFile"};
    for (const auto& [name, text] : scenario.attributes) {
        const grammar::ExpressionPtr expression = api::parseNamed(name, text, options.release);
        named.attributes.push_back({name, expression, expression->text.locateAll()});
    }
    policy::PolicyLoader loader(std::move(named), options);
    policy::Policy policy = loader.policyOf(loader.job());
    warnings = loader.notes();
    return policy;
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

Run publicRun(const simulator::Run& run) {
    Run result{run.release.text(), run.job, verdictSentence(run), std::string(nameOf(run.ending))};
    for (const std::string_view verdict : verdictsOf(run)) result.verdicts.emplace_back(verdict);
    std::ranges::transform(run.events, std::back_inserter(result.events), publicEvent);
    std::ranges::transform(findingsOf(run, {}, simulator::AttributeHint::None), std::back_inserter(result.findings),
                           api::findingOf);
    return result;
}

std::vector<Run> runScenario(const Scenario& scenario, const Pool& pool) {
    if (scenario.traceFile.empty() == scenario.workload.empty())
        throw base::InputError("a scenario needs either `traceFile` or `workload`");
    const simulator::Conditions conditions = conditionsOf(scenario);
    Diagnostics warnings;
    simulator::Simulator simulator(policyOf(scenario, pool, warnings));

    std::vector<Run> runs;
    const auto run = [&](const readers::Trace& trace) { runs.push_back(publicRun(simulator.run(trace, conditions))); };
    if (scenario.traceFile.empty()) {
        run(simulator::makeWorkload(scenario.workload, simulator.policy()));
    } else {
        const readers::TraceOptions options = policy::traceOptionsFor(simulator.policy());
        std::ranges::copy(readers::readTraces(scenario.traceFile, options, run), std::back_inserter(warnings));
    }
    for (Run& each : runs) std::ranges::transform(warnings, std::back_inserter(each.findings), api::findingOf);
    return runs;
}

}  // namespace

std::vector<Run> simulate(const Scenario& scenario, const Pool& pool) {
    return api::withPublicErrors([&] { return runScenario(scenario, pool); });
}

}  // namespace holdcheck
