#include "cli/simulate/json.h"

#include "cli/render/assumptions.h"
#include "cli/render/run_json.h"

namespace holdcheck::cli {
namespace {

Json momentJson(const simulator::Run& run) {
    const simulator::Moment& moment = *run.last;
    Json object{{"time", moment.time},
                {"status", nameOf(moment.status)},
                {"ad", attributesJson(moment.ad, moment.context)},
                {"policies", Json::array()}};
    for (const policy::RulePtr& rule : run.lastRules) {
        const evaluator::Value value = rule->condition->run(moment.ad, moment.context).value;
        object["policies"].push_back({{"policy", rule->name}, {"type", nameOf(value.type())}, {"value", print(value)}});
    }
    return object;
}

Json sweepOutcomeJson(const simulator::SweepOutcome& outcome) {
    Json object = toJson(outcome.example);
    for (const simulator::Conditions& conditions : outcome.conditions) object["flags"].push_back(flagsFor(conditions));
    return object;
}

}  // namespace

Json toJson(const Simulations& all) {
    Json runs = Json::array();
    for (const std::vector<Simulation>& job : all.jobs) {
        for (const Simulation& simulation : job) {
            Json run = toJson(simulation.run);
            for (const std::string& note : simulation.trace->notes) run["notes"].push_back(note);
            run["findings"] = Json::array();
            for (const simulator::RunFinding& finding : simulation.findings)
                run["findings"].push_back(toJson(finding.diagnostic));
            for (const simulator::SweepOutcome& outcome : simulation.outcomes)
                run["sweep"].push_back(sweepOutcomeJson(outcome));
            if (const auto& tried = simulation.nodeTry)
                run["node"] = {{"name", tried->node}, {"retry", tried->retry}, {"result", nameOf(tried->result)}};
            if (all.showsMoment) run["at"] = momentJson(simulation.run);
            runs.push_back(std::move(run));
        }
    }
    return {{"runs", std::move(runs)}, {"assumptions", toJson(all.assumed)}};
}

}  // namespace holdcheck::cli
