#include <algorithm>
#include <array>

#include "base/unknown_name.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/simulate/html.h"
#include "cli/simulate/json.h"
#include "cli/simulate/text.h"
#include "simulator/workloads.h"

namespace holdcheck::cli {
namespace {

using simulator::Run;

struct RunGate {
    std::string_view name;
    bool (*fails)(const Run&);
};

constexpr std::array<RunGate, 4> kRunGates{{
    {"premature", [](const Run& run) { return run.firstPremature() != nullptr; }},
    {"hazard", [](const Run& run) { return !run.hazards.empty(); }},
    {"loop", [](const Run& run) { return run.loops; }},
    {"hold", [](const Run& run) { return run.first(simulator::Event::Kind::Hold) != nullptr; }},
}};

template <class Table>
std::string choicesIn(const Table& table) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& row : table) names.emplace_back(row.name);
    return base::listed(names, "or");
}

bool anyRunFails(const Simulations& all, const RunGate& gate) {
    return std::ranges::any_of(all.jobs, [&](const std::vector<Simulation>& job) {
        return std::ranges::any_of(job, [&](const Simulation& simulation) {
            return gate.fails(simulation.run) ||
                   std::ranges::any_of(simulation.outcomes, gate.fails, &simulator::SweepOutcome::example);
        });
    });
}

int runSimulate(const Arguments& arguments, Console& console) {
    std::vector<RunGate> gates;
    for (const std::string& name : arguments.list("--fail-on"))
        gates.push_back(base::findNamed<RunGate>(kRunGates, name, "`--fail-on` condition"));
    const Simulations all = simulateAll(arguments, console);
    const std::string format = arguments.value("--format");
    console.write(format == "json"   ? renderJson(toJson(all))
                  : format == "html" ? renderSimulationPage(all)
                                     : renderSimulations(all, console.style()));
    if (!gates.empty() && all.leavesOutRule) {
        console.complain(ruleLeftOutError());
        return kExitFindings;
    }
    return std::ranges::any_of(gates, [&](const RunGate& gate) { return anyRunFails(all, gate); }) ? kExitFindings
                                                                                                   : kExitFine;
}

}  // namespace

Command simulateCommand() {
    return {
        "simulate",
        "Show what a policy does to a job, and why",
        withPolicyOptions({
            {"JOB.sub", "", "The submit file; not needed with --config"},
            {"--trace", "FILE", "The job's usage: CSV, an event log, or condor_q or condor_history output"},
            {"--job", "ID", "Only this job of the trace"},
            {"--workload", "NAME[:K=V,...]",
             "A made-up job instead: " + choicesIn(simulator::allWorkloads()) + "; default: all", true},
            releasesOption(),
            {"--set", "NAME=EXPR", "Give the job an attribute; repeatable", true},
            {"--proc", "N", "Which job of the submit file, from 0; default a recorded job's own"},
            {"--fault", "NAME", "A failure of measurement: " + choicesIn(simulator::allFaults()), true},
            {"--start-delay", "2,5,never", "From idle to executing, for each start; the last repeats; default 2"},
            {"--schedd-phase", "TIME", "When the schedd first looks at the job; default: half its interval"},
            {"--sample-age", "TIME", "How old the usage in an update is; default 0"},
            {"--sweep", "", "Vary those three, and group the outcomes"},
            {"--until", "TIME", "Stop this long after submission"},
            {"--at", "TIME", "Show the ad and explain each policy, this long after submission"},
            {"--fail-on", "WHAT", "Exit with 1 on any of: " + choicesIn(kRunGates), true},
            formatOption({"text", "json", "html"}),
        }),
        {"holdcheck simulate job.sub", "holdcheck simulate job.sub --trace job.log",
         "holdcheck simulate job.sub --workload stalls:duration=8h --htcondor 9.0,25",
         "holdcheck simulate job.sub --format html --output report.html",
         "holdcheck simulate --config config.d --workload busy --sweep --fail-on premature"},
        runSimulate,
    };
}

}  // namespace holdcheck::cli
