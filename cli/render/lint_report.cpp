#include "cli/render/lint_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/render/assumptions.h"
#include "cli/render/ci_formats.h"
#include "cli/render/diagnostic_text.h"
#include "cli/render/json.h"
#include "linter/fixes.h"

namespace holdcheck::cli {
namespace {

/// Empty lines included.
std::vector<std::string_view> reportLines(std::string_view text) {
    std::vector<std::string_view> lines;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        lines.push_back(text.substr(begin, end - begin));
    }
    return lines;
}

/// The diagnostic with its witness's run among the notes.
base::Diagnostic withWitnessRun(const linter::Finding& finding) {
    base::Diagnostic diagnostic = finding.diagnostic;
    if (!finding.witness) return diagnostic;
    const linter::Witness& witness = *finding.witness;
    std::string timeline = fmt::format("simulated with {}:", witness.job);
    for (const std::string& line : witness.timeline) timeline += "\n" + line;
    diagnostic.note(std::move(timeline));
    if (!witness.trace.empty()) diagnostic.note("its trace:\n" + witness.trace);
    return diagnostic;
}

std::string witnessCommand(const linter::Finding& finding) { return finding.witness ? finding.witness->command : ""; }

std::string lintSummary(const linter::LintReport& result) {
    std::vector<std::string> counts;
    for (const auto severity : {base::Severity::Error, base::Severity::Warning, base::Severity::Note}) {
        const auto count = std::ranges::count(result.findings, severity,
                                              [](const linter::Finding& f) { return f.diagnostic.severity; });
        if (count > 0) counts.push_back(base::counted(count, nameOf(severity)));
    }
    if (result.files.empty() && counts.empty()) return "found no submit file, DAG or configuration with a policy\n";
    const std::string files = base::counted(std::ssize(result.files), "file");
    if (counts.empty()) return fmt::format("no findings in {}\n", files);
    return fmt::format("{} in {}; `holdcheck rule NAME` explains a rule\n", base::listed(counts), files);
}

std::string baselineSummary(const commands::LintResult& result) {
    const auto findings = [](std::size_t count) { return base::counted(static_cast<long long>(count), "finding"); };
    std::string text = result.baselined == 0 ? "" : fmt::format("the baseline hides {}\n", findings(result.baselined));
    if (result.stale == 0) return text;
    if (result.newBaseline) return text + fmt::format("took {} out of the baseline\n", findings(result.stale));
    return text + fmt::format("the baseline lists {} no longer found; `--prune-baseline` shortens it\n",
                              findings(result.stale));
}

Json lintFindingAsJson(const linter::Finding& finding) {
    Json object = toJson(finding.diagnostic);
    object["htcondor"] = finding.releases;
    object["fixes"] = Json::array();
    for (const base::Fix& fix : finding.diagnostic.fixes) {
        Json entry = Json::object();
        addPlace(entry, fix.location);
        entry["old"] = fix.location.text();
        entry["new"] = fix.replacement;
        entry["safe"] = fix.safety == base::FixSafety::KeepsBehaviour;
        object["fixes"].push_back(std::move(entry));
    }
    object["witness"] = nullptr;
    if (const auto& witness = finding.witness)
        object["witness"] = {{"job", witness->job},
                             {"timeline", witness->timeline},
                             {"command", witness->command},
                             {"trace", witness->trace}};
    return object;
}

std::string lintResultForCi(const commands::LintResult& result, const std::string& format) {
    Diagnostics diagnostics;
    for (const linter::Finding& finding : result.report.findings) {
        diagnostics.push_back(withWitnessRun(finding));
        if (const std::string command = witnessCommand(finding); !command.empty())
            diagnostics.back().note("to see it:\n" + command);
    }
    std::vector<RuleDescription> rules;
    for (const linter::LintRule& rule : linter::allRules())
        rules.push_back({std::string(rule.name()), rule.severity(), rule.summary(), std::string(rule.page())});
    return renderFindingsForCi(format, diagnostics, rules, result.assumed);
}

}  // namespace

std::string renderLintResult(const commands::LintResult& result, const std::string& format, const Style& style) {
    if (format == "json") {
        Json findings = Json::array();
        for (const linter::Finding& finding : result.report.findings) findings.push_back(lintFindingAsJson(finding));
        Json passedOver = Json::array();
        for (const linter::PassedOver& each : result.report.passedOver)
            passedOver.push_back({{"file", each.path}, {"reason", each.reason}});
        return renderJson({{"findings", std::move(findings)},
                           {"files", result.report.files},
                           {"passed_over", std::move(passedOver)},
                           {"baseline", {{"hidden", result.baselined}, {"stale", result.stale}}},
                           {"assumptions", toJson(result.assumed)}});
    }
    if (format != "text") return lintResultForCi(result, format);
    std::string text;
    for (const linter::Finding& finding : result.report.findings)
        text += renderDiagnostic(withWitnessRun(finding), style, witnessCommand(finding)) + "\n";
    return text + lintSummary(result.report) + baselineSummary(result) + renderAssumptions(result.assumed, style);
}

std::string renderFilesMet(const linter::LintReport& report, const Style& style) {
    std::string text;
    for (const std::string& path : report.files) text += style(Ink::Plain, "checked " + path) + "\n";
    for (const linter::PassedOver& each : report.passedOver)
        text += style(Ink::Plain, fmt::format("passed over {}: {}", each.path, each.reason)) + "\n";
    return text;
}

std::string renderFixDiffs(const linter::LintReport& result, const Style& style, bool forTerminal) {
    std::string patch;
    for (const linter::FileFixes& file : linter::collectFixes(result.findings, base::FixSafety::ChangesBehaviour)) {
        // A line break in a name would let it write a patch of its own.
        if (printable(file.source->name()) == file.source->name()) patch += file.diff();
    }
    // `patch` needs the file's own bytes, which a terminal must not get.
    if (!style.colour && !forTerminal) return patch;
    std::string shown;
    for (const std::string_view line : reportLines(patch))
        shown += style(line.starts_with('+') ? Ink::Green : line.starts_with('-') ? Ink::Red : Ink::Plain, line) + "\n";
    return shown;
}

std::string renderRuleList(const Style& style) {
    std::vector<std::vector<Cell>> rows;
    for (const linter::LintRule& rule : linter::allRules())
        rows.push_back(
            {{std::string(rule.name()), Ink::Bold}, {std::string(nameOf(rule.severity()))}, {rule.summary()}});
    return renderTable(rows, style);
}

std::string renderRulePage(const linter::LintRule& rule, const Style& style) {
    std::string text;
    bool inExample = false;
    for (const std::string_view line : reportLines(rule.page())) {
        if (line.starts_with("```")) {
            inExample = !inExample;
        } else if (!inExample && line.starts_with('#')) {
            text += style(Ink::Bold, line.substr(line.find(' ') + 1)) + "\n";
        } else {
            text += fmt::format("{}{}\n", inExample && !line.empty() ? "    " : "", line);
        }
    }
    return text;
}

std::string renderRulesAsJson(const std::vector<linter::LintRule>& rules) {
    Json list = Json::array();
    for (const linter::LintRule& rule : rules)
        list.push_back({{"name", rule.name()},
                        {"severity", nameOf(rule.severity())},
                        {"summary", rule.summary()},
                        {"page", rule.page()}});
    return renderJson({{"rules", std::move(list)}});
}

}  // namespace holdcheck::cli
