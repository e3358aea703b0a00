#include "base/limits.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/simulate/html.h"
#include "cli/simulate/json.h"
#include "cli/simulate/text.h"
#include "simulator/workloads.h"

namespace holdcheck::cli {
namespace {

template <class Table>
std::string choicesIn(const Table& table) {
    std::vector<std::string> names;
    names.reserve(table.size());
    for (const auto& row : table) names.emplace_back(row.name);
    return base::listed(names, "or");
}

void checkSimulateArguments(const Arguments& arguments) {
    using base::InputError;
    if (!arguments.has("JOB.sub") && !arguments.has("--config") && !arguments.has("--trace") &&
        !arguments.has("--set") && !arguments.has("-D"))
        throw InputError(base::Diagnostic("there is no policy to simulate").help("give a submit file, or `--config`"));
    if (arguments.has("--trace") && arguments.has("--workload"))
        throw InputError("give `--trace` or `--workload`, not both");
    if (arguments.has("--job") && !arguments.has("--trace"))
        throw InputError("`--job` picks a job of a trace, so it needs `--trace`");
    if (arguments.has("--node") && !arguments.has("JOB.sub")) throw InputError("`--node` needs the DAG that it is in");
    if (arguments.has("--at") && arguments.has("--until")) throw InputError("give `--at` or `--until`, not both");
}

base::Seconds durationOrNever(const std::string& name, const std::string& text) {
    return text == "never" ? simulator::kNever : durationArgument(name, text);
}

simulator::Conditions conditionsFrom(const Arguments& arguments) {
    simulator::Conditions conditions;
    for (const std::string& text : arguments.list("--start-delay"))
        conditions.startDelays.push_back(durationOrNever("--start-delay", text));
    if (arguments.has("--stop-delay"))
        conditions.stopDelay = durationOrNever("--stop-delay", arguments.value("--stop-delay"));
    for (const std::string& text : arguments.list("--set-up-time")) {
        const base::Seconds time = conditions.setUpTimes.emplace_back(durationOrNever("--set-up-time", text));
        if (time < 1 || time == simulator::kNever) throw base::InputError("`--set-up-time` takes one second or more");
    }
    conditions.scheddPhase = arguments.duration("--schedd-phase");
    conditions.sampleAge = arguments.duration("--sample-age").value_or(0);
    for (const std::string& name : arguments.list("--fault")) conditions.faults.add(simulator::faultNamed(name));
    conditions.until = arguments.duration(arguments.has("--at") ? "--at" : "--until");
    return conditions;
}

commands::SimulateRequest simulateRequestOf(const Arguments& arguments, Console& console) {
    return {.pool = poolRequestOf(arguments, console),
            .job = policy::PolicyFiles{.submit = arguments.value("JOB.sub"),
                                       .route = arguments.value("--route"),
                                       .node = arguments.value("--node")},
            .attributes = attributeTextsOf(arguments),
            .proc = arguments.integer("--proc", 0, static_cast<long long>(base::kJobsPerFile.value) - 1),
            .traceFile = arguments.value("--trace"),
            .recordedJob = arguments.value("--job"),
            .workloads = arguments.values("--workload"),
            .conditions = conditionsFrom(arguments),
            .machines = arguments.value("--machine"),
            .sweep = arguments.has("--sweep"),
            .failOn = arguments.list("--fail-on")};
}

std::string simulatedPolicyName(const Arguments& arguments) {
    if (arguments.has("JOB.sub")) return arguments.value("JOB.sub");
    return arguments.has("--config") ? base::listed(arguments.values("--config")) : "The policy";
}

int runSimulate(const Arguments& arguments, Console& console) {
    checkSimulateArguments(arguments);
    const Simulations all{commands::simulate(simulateRequestOf(arguments, console)), simulatedPolicyName(arguments),
                          arguments.value("--trace"), arguments.has("--at")};
    const std::string format = arguments.value("--format");
    console.write(format == "json"   ? renderJson(toJson(all))
                  : format == "html" ? renderSimulationPage(all)
                                     : renderSimulations(all, console.style()));
    return all.failed ? kExitFindings : kExitFine;
}

}  // namespace

Command simulateCommand() {
    return {
        "simulate",
        "Show what a policy does to a job, and why",
        withPolicyOptions({
            {"JOB.sub", "", "The submit file, or a DAG; not needed with --config"},
            {"--trace", "FILE", "The job's usage: CSV, an event log, or condor_q or condor_history output"},
            {"--job", "ID", "Only this job of the trace"},
            {"--workload", "NAME[:K=V,...]",
             "A made-up job instead: " + choicesIn(simulator::namedWorkloads()) + "; default: the first " +
                 std::to_string(simulator::allWorkloads().size()),
             true},
            releasesOption(),
            {"--set", "NAME=EXPR", "Give the job an attribute; repeatable", true},
            {"--proc", "N", "Which job of the submit file, from 0; default a recorded job's own"},
            {"--node", "NAME", "Which node of the DAG; each retry is a new job"},
            {"--route", "NAME", "Take the job as this route of the job router leaves it"},
            {"--machine", "SPEC|FILE",
             "The machines: such as cpus=32,memory=128G,gpus=4, or condor_status -long output"},
            {"--stop-delay", "TIME|never", "How long the program takes to end once it is told to stop; default 0"},
            {"--fault", "NAME", "A wrong or late report of the job: " + choicesIn(simulator::allFaults()), true},
            {"--start-delay", "2,5,never", "From idle to executing, for each start; the last repeats; default 2"},
            {"--schedd-phase", "TIME", "When the schedd first looks at the job; default: half its interval"},
            {"--sample-age", "TIME", "How old the usage in an update is; default 0"},
            {"--set-up-time", "1,6", "From JobStatus 2 to executing, for each start; the last repeats; default 1"},
            {"--sweep", "", "Vary the timing, and group the outcomes"},
            {"--until", "TIME", "Stop this long after submission"},
            {"--at", "TIME", "Show the ad and explain each policy, this long after submission"},
            {"--fail-on", "WHAT", "Exit with 1 on any of: " + choicesIn(commands::runGates()), true},
            formatOption({"text", "json", "html"}),
        }),
        {"holdcheck simulate job.sub", "holdcheck simulate job.sub --trace job.log",
         "holdcheck simulate job.sub --workload stalls:duration=8h --htcondor 9.0,25",
         "holdcheck simulate job.sub --format html --output report.html",
         "holdcheck simulate flow.dag --node align --workload memory-leak --machine cpus=32,memory=128G",
         "holdcheck simulate --config config.d --workload busy --sweep --fail-on premature"},
        runSimulate,
    };
}

}  // namespace holdcheck::cli
