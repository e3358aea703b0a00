#include "commands/diff.h"

#include "cli/console.h"
#include "cli/diff/render.h"
#include "cli/policy_inputs.h"

namespace holdcheck::cli {
namespace {

int runDiff(const Arguments& arguments, Console& console) {
    const commands::DiffRequest request{
        .pool = poolRequestOf(arguments, console),
        .oldPath = arguments.value("OLD"),
        .newPath = arguments.value("NEW"),
        .historyFile = arguments.value("--history"),
        .timeout = arguments.duration("--timeout").value_or(prover::kDefaultSolverTime)};
    const commands::DiffResult result = commands::diff(request);
    const std::string format = arguments.value("--format");
    console.write(format == "json"       ? renderDiffJson(request, result)
                  : format == "markdown" ? renderDiffMarkdown(request, result)
                                         : renderDiffText(request, result, console.style()));
    using Verdict = commands::DiffResult::Verdict;
    return result.verdict == Verdict::Same        ? kExitFine
           : result.verdict == Verdict::Different ? kExitFindings
                                                  : kExitCannotRun;
}

}  // namespace

Command diffCommand() {
    Option releases = releasesOption();
    releases.help =
        "The release; or two, such as 23.0,25, for the old and the new side; default " + htcondor::Release().text();
    return {.name = "diff",
            .summary = "Prove that two policies act the same, or show the jobs that they treat differently",
            .options = withPolicyOptions({
                {.name = "OLD", .help = "A submit file, config file or config.d folder", .required = true},
                {.name = "NEW", .help = "Another of the same kind; leave it out to compare two releases"},
                releases,
                {"--history", "FILE", "Count the real jobs that each difference touches"},
                {"--timeout", "TIME", "How long the solver may take in all; default 1m"},
                formatOption({"text", "json", "markdown"}),
            }),
            .examples = {"holdcheck diff old.conf new.conf", "holdcheck diff config.d --htcondor 23.0,25",
                         "holdcheck diff base/config.d config.d --history history --format markdown"},
            .run = runDiff};
}

}  // namespace holdcheck::cli
