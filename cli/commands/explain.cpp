#include "commands/explain.h"

#include <utility>

#include "base/limits.h"
#include "cli/console.h"
#include "cli/explain/groups.h"
#include "cli/explain/render.h"
#include "cli/policy_inputs.h"

namespace holdcheck::cli {
namespace {

/// Writes `jobs` as they come, so that their number is not bounded by memory.
class JobsJsonWriter {
public:
    explicit JobsJsonWriter(Console& console) : console_(console) {}

    void add(const explainer::JobExplanation& job) {
        constexpr std::size_t kMostHeldBack = 4 * base::kMiB;
        text_.append(isFirst_ ? "" : ",").append(renderJsonLine(toJson(job)));
        isFirst_ = false;
        if (text_.size() > kMostHeldBack) console_.write(std::exchange(text_, {}));
    }

    /// `rest` has the keys that follow `jobs`.
    void finish(const Json& rest) { console_.write(text_ + "]," + renderJson(rest).substr(1)); }

private:
    Console& console_;
    std::string text_ = "{\"jobs\": [\n";
    bool isFirst_ = true;
};

int runExplain(const Arguments& arguments, Console& console) {
    constexpr std::size_t kMostJobsShownUnasked = 10;
    const std::string format = arguments.value("--format");
    const std::string show = arguments.value("--show");
    commands::ExplainRequest request{poolRequestOf(arguments, console), arguments.value("AD_FILE"),
                                     arguments.value("--job"), arguments.date("--now")};
    JobsJsonWriter json(console);
    std::size_t count = 0;
    if (format == "json") {
        request.onJob = [&](const explainer::JobExplanation& job) { json.add(job); };
    } else if (format == "text" && show == "jobs") {
        request.onJob = [&](const explainer::JobExplanation& /*job*/) {
            commands::checkRoomInReport(count++, base::fileLocation(request.path));
        };
    } else {
        request.jobsInFull = format == "text" && show == "auto" ? kMostJobsShownUnasked : 0;
    }
    const commands::ExplainResult result = commands::explain(request);
    if (format == "json") {
        json.finish(summaryJson(result));
    } else if (format == "html") {
        console.write(renderCauseGroupsHtml(result));
    } else if (format == "csv") {
        console.write(renderCauseGroupsCsv(result));
        console.complain(result.assumed.diagnostics());
        for (const std::string& note : notesOnInput(result))
            console.complain(base::Diagnostic(note).as(base::Severity::Note));
    } else {
        console.write(renderExplainResult(result, show == "groups", console.style()));
    }
    return result.isDamaged ? kExitFindings : kExitFine;
}

}  // namespace

Command explainCommand() {
    return {
        "explain",
        "Say why a job is held, what happens to it next, and what its figures mean",
        withPolicyOptions({
            {"AD_FILE", "",
             "Ads from condor_q or condor_history, a log, or pasted text with either; - is standard input", false,
             true},
            {"--job", "ID", "Only this job or cluster"},
            {"--now", "TIME", "Seconds, a date or `now`; default the ad's ServerTime, else its latest date"},
            {"--htcondor", "VERSION", "The release to predict; default the ad's CondorVersion"},
            {.name = "--show",
             .value = "WHAT",
             .help = "In text, each job or groups by cause; `auto` groups more than 10 jobs",
             .choices = {"auto", "jobs", "groups"}},
            formatOption({"text", "json", "csv", "html"}),
        }),
        {"condor_q -long 18.0 | holdcheck explain -", "condor_q -all -held -long | holdcheck explain -",
         "holdcheck explain held.ad --config /etc/condor/config.d"},
        runExplain,
    };
}

}  // namespace holdcheck::cli
