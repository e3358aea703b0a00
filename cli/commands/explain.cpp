#include "commands/explain.h"

#include "cli/console.h"
#include "cli/explain/render.h"
#include "cli/policy_inputs.h"
#include "cli/render/assumptions.h"

namespace holdcheck::cli {
namespace {

int runExplain(const Arguments& arguments, Console& console) {
    const commands::ExplainResult result =
        commands::explain({poolRequestOf(arguments, console), arguments.value("AD_FILE"), arguments.value("--job"),
                           arguments.date("--now")});
    if (arguments.value("--format") == "json") {
        Json jobs = Json::array();
        for (const explainer::JobExplanation& job : result.jobs) jobs.push_back(toJson(job));
        console.write(renderJson({{"jobs", jobs}, {"assumptions", toJson(result.assumed)}}));
    } else {
        for (const explainer::JobExplanation& job : result.jobs)
            console.write((&job == result.jobs.data() ? "" : "\n") + renderJobExplanation(job, console.style()));
        console.write(renderAssumptions(result.assumed, console.style()));
    }
    return result.isDamaged ? kExitFindings : kExitFine;
}

}  // namespace

Command explainCommand() {
    return {
        "explain",
        "Say why a job is held, what happens to it next, and what its figures mean",
        withPolicyOptions({
            {"AD_FILE", "", "What condor_q or condor_history printed with -long, -json or -xml; - is standard input",
             false, true},
            {"--job", "ID", "Only this job or cluster"},
            {"--now", "TIME", "Seconds, a date or `now`; default the ad's ServerTime, else its latest date"},
            {"--htcondor", "VERSION", "The release to predict; default the ad's CondorVersion"},
            formatOption({"text", "json"}),
        }),
        {"condor_q -long 18.0 | holdcheck explain -", "holdcheck explain held.ad --config /etc/condor/config.d"},
        runExplain,
    };
}

}  // namespace holdcheck::cli
