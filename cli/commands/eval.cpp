#include "commands/eval.h"

#include <fmt/core.h>

#include "cli/console.h"
#include "cli/eval/batch.h"
#include "cli/eval/results.h"
#include "cli/policy_inputs.h"
#include "commands/assumed.h"
#include "grammar/time_text.h"
#include "htcondor/release_assumption.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;
using base::Severity;

int evaluateOnAds(const Arguments& arguments, Console& console) {
    EvalResults results({.json = arguments.value("--format") == "json",
                         .explain = arguments.has("--explain"),
                         .linePerAd = arguments.has("--ad")},
                        console);
    commands::EvalRequest request{.pool = poolRequestOf(arguments, console),
                                  .expressions = arguments.values("EXPR"),
                                  .attributes = attributeSettingsOf(arguments),
                                  .now = arguments.date("--now"),
                                  .onAd = [&](const commands::EvaluatedAd& evaluated) { results.add(evaluated); }};
    if (arguments.has("--ad")) request.adsPath = arguments.value("--ad");
    if (arguments.has("--target")) request.targetPath = arguments.value("--target");
    const commands::EvalResult result = commands::eval(request);
    results.finish();
    if (result.readDefaultDate) {
        console.complain(Diagnostic(fmt::format("`time()` was taken to be {} ({})", evaluator::kDefaultDate,
                                                textOf(grammar::AbsoluteTime{evaluator::kDefaultDate})))
                             .as(Severity::Note)
                             .help("set the clock with `--now TIME`, or use the real one with `--now now`"));
    }
    if (result.damaged == 0) return kExitFine;
    console.complain(
        Diagnostic(fmt::format("skipped {} of {} ads", result.damaged, result.records)).as(Severity::Warning));
    return kExitFindings;
}

int runEval(const Arguments& arguments, Console& console) {
    commands::Assumed assumed;
    assumed.add(htcondor::assumptionsOf(releaseOf(arguments)), {});
    console.complain(assumed.diagnostics());
    if (arguments.has("--batch")) {
        for (const char* option : {"EXPR", "--ad", "--target", "--set", "--explain"}) {
            if (arguments.has(option)) throw InputError(fmt::format("`--batch` cannot be used with `{}`", option));
        }
        return evaluateBatch(arguments.value("--batch"),
                             {releaseOf(arguments), arguments.date("--now").value_or(evaluator::kDefaultDate)},
                             console);
    }
    if (!arguments.has("EXPR"))
        throw InputError(
            Diagnostic("there is nothing to evaluate").help("give an expression, as in `holdcheck eval '1 + 1'`"));
    if (arguments.value("--ad") == "-" && arguments.value("--target") == "-")
        throw InputError("`--ad` and `--target` cannot both read standard input");
    return evaluateOnAds(arguments, console);
}

}  // namespace

Command evalCommand() {
    return {
        "eval",
        "Evaluate ClassAd expressions, alone or on each ad of a file",
        {
            {"EXPR", "", "An expression, written as in a submit file", true},
            {"--ad", "FILE", "Ads in -long, history, new, JSON or XML form; each gives a line"},
            {"--target", "FILE", "The one ad that TARGET stands for"},
            {"--set", "NAME=EXPR", "Add or replace an attribute; repeatable", true},
            {"--now", "TIME",
             "What time() gives: seconds, a date or `now`; default the ad's ServerTime, else 2026-01-01"},
            {"--explain", "", "Show the value of each part, and where UNDEFINED, ERROR or NaN came from"},
            {"--batch", "FILE", "Answer JSON Lines of `expr`, `ad` and `target` with JSON Lines"},
            releaseOption(),
            formatOption({"text", "json"}),
        },
        {
            "holdcheck eval 'RemoteUserCpu / Age > 0.4' --set RemoteUserCpu=8.0 --set Age=0 --explain",
            "condor_history -long | holdcheck eval ClusterId 'MemoryUsage > RequestMemory' --ad -",
        },
        runEval,
    };
}

}  // namespace holdcheck::cli
