#include "linter/lint.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/ci_formats.h"
#include "cli/render/lint_report.h"
#include "linter/fixes.h"
#include "linter/rule.h"

namespace holdcheck::cli {
namespace {

linter::LintOptions lintOptionsOf(const Arguments& arguments, const PolicyInputs& inputs) {
    linter::LintOptions options{.read = inputs.options({}), .configPaths = arguments.values("--config")};
    for (const htcondor::Release& release : arguments.has("--htcondor") ? releasesOf(arguments) : options.releases) {
        if (std::ranges::find(options.releases, release) == options.releases.end()) options.releases.push_back(release);
    }
    if (arguments.has("--settings")) {
        options.settings =
            std::make_shared<linter::Settings>(linter::Settings::read(arguments.value("--settings"), inputs.files()));
    } else if (arguments.has("--no-settings")) {
        options.settings = std::make_shared<linter::Settings>();
    }
    return options;
}

void checkLintArguments(const Arguments& arguments) {
    const std::vector<std::string>& paths = arguments.values("PATH");
    const auto refuseIf = [](bool isWrong, const char* message) {
        if (isWrong) throw base::InputError(base::Diagnostic(message).help("see `holdcheck lint --help`"));
    };
    refuseIf(paths.empty() != arguments.has("--expr"), "give either files and folders, or `--expr`");
    refuseIf(arguments.has("--as") && !arguments.has("--expr"), "`--as` goes with `--expr`");
    refuseIf(arguments.has("--fix") && arguments.has("--diff"), "give either `--fix` or `--diff`");
    refuseIf(arguments.has("--diff") && arguments.value("--format") != "text", "`--diff` has no other format");
    refuseIf(arguments.has("--fix") && (paths.empty() || std::ranges::find(paths, "-") != paths.end()),
             "`--fix` needs files to write to; `--diff` shows the fixes for other input");
}

/// Whether any file was changed. Only those under judgement are: not the pool's, nor what they include.
bool applySafeFixes(const linter::LintResult& result, const base::Files& files, Console& console) {
    bool changed = false;
    for (const linter::FileFixes& file : linter::collectFixes(result.findings, base::FixSafety::KeepsBehaviour)) {
        const std::string& path = file.source->name();
        if (!std::ranges::binary_search(result.files, path) || !files.exists(path)) continue;
        writeFile(path, file.fixedText());
        const std::string count = base::counted(std::ssize(file.fixes), "place");
        console.complain(base::Diagnostic(fmt::format("fixed {} in {}", count, path)).as(base::Severity::Note));
        changed = true;
    }
    return changed;
}

int runLint(const Arguments& arguments, Console& console) {
    checkLintArguments(arguments);
    const PolicyInputs inputs(arguments, arguments.values("PATH"));
    const linter::LintOptions options = lintOptionsOf(arguments, inputs);
    const auto lint = [&] {
        if (!arguments.has("--expr")) return linter::lintPaths(arguments.values("PATH"), options);
        return linter::lintExpression(arguments.value("--expr"),
                                      arguments.has("--as") ? arguments.value("--as") : "periodic_hold", options);
    };
    linter::LintResult result = lint();
    if (arguments.has("--fix") && applySafeFixes(result, inputs.files(), console)) result = lint();

    console.write(arguments.has("--diff") ? renderFixDiffs(result, console.style(), console.writesToTerminal())
                                          : renderLintResult(result, arguments.value("--format"), console.style()));
    const auto lowest = linter::parseSeverity(arguments.value("--fail-on"));
    const auto fails = [&](const linter::Finding& finding) { return lowest && finding.diagnostic.severity >= *lowest; };
    return std::ranges::any_of(result.findings, fails) ? kExitFindings : kExitFine;
}

}  // namespace

Command lintCommand() {
    std::vector<std::string> formats{"text", "json"};
    std::ranges::copy(ciFormatNames(), std::back_inserter(formats));
    return {"lint",
            "Find faults in submit files, pool configuration and DAGs",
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
                               {"--settings", "FILE", "Use this settings file, not the nearest .holdcheck.yaml"},
                               {"--no-settings", "", "Use no settings file"}}),
            {"holdcheck lint job.sub", "holdcheck lint /etc/condor/config.d --htcondor 24.0,25",
             "holdcheck lint --expr 'NumHolds < 3' --as periodic_release"},
            runLint};
}

}  // namespace holdcheck::cli
