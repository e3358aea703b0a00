#include "commands/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/ci_formats.h"
#include "cli/render/lint_report.h"
#include "linter/rule.h"

namespace holdcheck::cli {
namespace {

commands::LintRequest lintRequestOf(const Arguments& arguments, Console& console) {
    commands::LintRequest request{.pool = poolRequestOf(arguments, console),
                                  .paths = arguments.values("PATH"),
                                  .settingsPath = arguments.value("--settings"),
                                  .findsSettings = !arguments.has("--no-settings"),
                                  .failOn = linter::parseSeverity(arguments.value("--fail-on"))};
    if (arguments.has("--expr")) request.expression = arguments.value("--expr");
    if (arguments.has("--as")) request.setting = arguments.value("--as");
    request.detects = arguments.has("--detect");
    request.baselinePath = arguments.value("--baseline");
    if (arguments.has("--write-baseline")) request.baselineUse = commands::LintRequest::BaselineUse::Write;
    if (arguments.has("--prune-baseline")) request.baselineUse = commands::LintRequest::BaselineUse::Prune;
    return request;
}

void checkLintArguments(const Arguments& arguments) {
    const std::vector<std::string>& paths = arguments.values("PATH");
    const auto refuseIf = [](bool isWrong, const char* message) {
        if (isWrong) throw base::InputError(base::Diagnostic(message).help("see `holdcheck lint --help`"));
    };
    refuseIf(paths.empty() != arguments.has("--expr"), "give either files and folders, or `--expr`");
    refuseIf(arguments.has("--as") && !arguments.has("--expr"), "`--as` goes with `--expr`");
    const bool writes = arguments.has("--write-baseline");
    const bool prunes = arguments.has("--prune-baseline");
    refuseIf(writes && prunes, "give either `--write-baseline` or `--prune-baseline`");
    refuseIf((writes || prunes) && !arguments.has("--baseline"), "name the baseline's file with `--baseline`");
    refuseIf(arguments.has("--fix") && arguments.has("--diff"), "give either `--fix` or `--diff`");
    refuseIf(arguments.has("--diff") && arguments.value("--format") != "text", "`--diff` has no other format");
    refuseIf(arguments.has("--fix") && (paths.empty() || std::ranges::find(paths, "-") != paths.end()),
             "`--fix` needs files to write to; `--diff` shows the fixes for other input");
}

/// Whether any file was changed.
bool applySafeFixes(const commands::LintResult& result, Console& console) {
    for (const linter::FileFixes& file : result.safeFixes) {
        const std::string& path = file.source->name();
        writeFile(path, file.fixedText());
        const std::string count = base::counted(std::ssize(file.fixes), "place");
        console.complain(base::Diagnostic(fmt::format("fixed {} in {}", count, path)).as(base::Severity::Note));
    }
    return !result.safeFixes.empty();
}

int runLint(const Arguments& arguments, Console& console) {
    checkLintArguments(arguments);
    const commands::LintRequest request = lintRequestOf(arguments, console);
    commands::LintResult result = commands::lint(request);
    if (arguments.has("--fix") && applySafeFixes(result, console)) result = commands::lint(request);
    if (result.newBaseline) writeFile(request.baselinePath, *result.newBaseline);

    const std::string format = arguments.value("--format");
    if (!arguments.has("--verbose")) {
        result.report.passedOver.clear();
    } else if (format == "text" && !arguments.has("--diff")) {
        console.write(renderFilesMet(result.report, console.style()));
    } else if (format != "json") {
        console.complain(
            base::Diagnostic(fmt::format("{} checked", base::counted(std::ssize(result.report.files), "file")))
                .as(base::Severity::Note)
                .note(renderFilesMet(result.report, {})));
    }
    console.write(arguments.has("--diff") ? renderFixDiffs(result.report, console.style(), console.writesToTerminal())
                                          : renderLintResult(result, format, console.style()));
    return result.fails ? kExitFindings : kExitFine;
}

}  // namespace

Command lintCommand() {
    std::vector<std::string> formats{"text", "json"};
    std::ranges::copy(ciFormatNames(), std::back_inserter(formats));
    return {"lint",
            "Find faults in submit files, pool configuration, DAGs and the code that writes them",
            withPolicyOptions({{"PATH", "", "Files, folders to search, or - for standard input", true},
                               {"--expr", "EXPR", "Check one expression instead"},
                               {"--as", "NAME", "The command or knob that --expr is for; default periodic_hold"},
                               releasesOption(),
                               formatOption(formats),
                               {"--fail-on",
                                "SEVERITY",
                                "The least that gives exit status 1",
                                false,
                                false,
                                {"warning", "error", "note", "never"}},
                               {"--fix", "", "Make the fixes that cannot change what was meant"},
                               {"--diff", "", "Print every fix as a patch instead of the findings"},
                               {"--baseline", "FILE", "Report only the findings that this file does not list"},
                               {"--write-baseline", "", "Make the baseline list today's findings"},
                               {"--prune-baseline", "", "Take the findings that are gone out of the baseline"},
                               {"--detect", "", "Pass over named files that a search would pass over"},
                               {"--verbose", "", "List what was checked, and what was passed over and why"},
                               {"--settings", "FILE", "Use this settings file, not the nearest .holdcheck.yaml"},
                               {"--no-settings", "", "Use no settings file"}}),
            {"holdcheck lint job.sub", "holdcheck lint /etc/condor/config.d --htcondor 24.0,25",
             "holdcheck lint --expr 'NumHolds < 3' --as periodic_release"},
            runLint};
}

}  // namespace holdcheck::cli
