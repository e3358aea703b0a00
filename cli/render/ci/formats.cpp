#include "cli/render/ci/formats.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "cli/render/diagnostic_text.h"
#include "cli/render/hints.h"

namespace holdcheck::cli {
namespace {

std::string renderLinePerFinding(const Diagnostics& findings) {
    std::string lines;
    for (const base::Diagnostic& finding : findings) {
        const std::string place = finding.location() ? placeOf(finding.location()) : "holdcheck";
        const std::string rule = finding.rule.empty() ? "" : " [" + finding.rule + "]";
        lines += printable(fmt::format("{}: {}: {}{}", place, nameOf(finding.severity), finding.message, rule)) + "\n";
    }
    return lines;
}

std::vector<TestReport> findingsAsTests(const Diagnostics& findings, base::Severity leastToFail) {
    std::vector<TestReport> tests;
    for (const base::Diagnostic& finding : findings) {
        const base::Location place = finding.location();
        // CI services merge cases of one name, so the name has the position.
        const std::string position = place ? fmt::format(" at {}:{}", place.line(), place.column()) : "";
        // What does not fail the command must not fail the report.
        const bool fails = finding.severity >= leastToFail;
        tests.push_back({.suite = place ? checkoutPathOf(place) : "holdcheck",
                         .name = ruleNameOf(finding) + position,
                         .place = place,
                         .status = fails ? TestReport::Status::Failed : TestReport::Status::Passed,
                         .message = finding.message,
                         .detail = renderDiagnostic(finding, {})});
    }
    return tests;
}

std::string renderJunitWith(std::vector<TestReport> tests, const commands::Assumed& assumed) {
    std::vector<TestReport> cases = findingsAsTests(assumed.diagnostics(), base::Severity::Error);
    for (std::size_t i = 0; i < cases.size(); ++i) {
        cases[i].name = "assumes " + assumed.entries()[i].assumption.name();
        tests.push_back(std::move(cases[i]));
    }
    return renderJunit(tests);
}

Diagnostics testsAsFindings(const std::vector<TestReport>& tests) {
    Diagnostics findings;
    for (const TestReport& test : tests) {
        const bool failed = test.status == TestReport::Status::Failed;
        if (!failed && test.status != TestReport::Status::Errored) continue;
        base::Diagnostic finding(test.name + ": " + test.message);
        finding.as(base::Severity::Error, failed ? "test-failed" : "test-errored");
        finding.label(test.place ? test.place : base::fileLocation(test.suite));
        if (!test.detail.empty()) finding.note(test.detail);
        findings.push_back(std::move(finding));
    }
    return findings;
}

}  // namespace

std::string ruleNameOf(const base::Diagnostic& finding) {
    return finding.rule.empty() ? "holdcheck" : printable(finding.rule);
}

std::string printableLines(std::string_view text) {
    std::string shown;
    for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
        shown += printable(text.substr(0, end)) + "\n";
        text.remove_prefix(end + 1);
    }
    return shown + printable(text);
}

std::string fullMessageOf(const base::Diagnostic& finding) {
    std::string text = printable(finding.message);
    if (!finding.labels.empty() && !finding.labels.front().text.empty())
        text += "\n" + printable(finding.labels.front().text);
    for (const std::string& note : finding.notes) text += "\nnote: " + printableLines(note);
    for (const std::string& help : helpsOf(finding)) text += "\nhelp: " + printableLines(help);
    return text;
}

std::string checkoutPathOf(const base::Location& location) {
    const std::filesystem::path path = std::filesystem::path(location.source->name()).lexically_normal();
    std::error_code ignored;
    const std::filesystem::path inside = path.lexically_relative(std::filesystem::current_path(ignored));
    return (path.is_absolute() && !inside.empty() && *inside.begin() != ".." ? inside : path).generic_string();
}

const std::vector<std::string>& ciFormatNames() {
    static const std::vector<std::string> names{"sarif", "junit", "github", "gitlab", "line"};
    return names;
}

std::string renderFindingsForCi(const std::string& format, const Diagnostics& findings,
                                const std::vector<RuleDescription>& rules, const commands::Assumed& assumed) {
    if (format == "junit") {
        std::vector<TestReport> tests = findingsAsTests(findings, base::Severity::Warning);
        if (tests.empty()) tests.push_back({.suite = "holdcheck", .name = "no findings"});
        return renderJunitWith(std::move(tests), assumed);
    }
    Diagnostics all = findings;
    for (base::Diagnostic& assumption : assumed.diagnostics()) all.push_back(std::move(assumption));
    if (format == "sarif") return renderSarif(all, rules);
    if (format == "github") return renderGithub(all);
    if (format == "gitlab") return renderGitlab(all);
    if (format == "line") return renderLinePerFinding(all);
    throw std::invalid_argument("not a CI format: " + format);
}

std::string renderTestsForCi(const std::string& format, const std::vector<TestReport>& tests,
                             const commands::Assumed& assumed) {
    if (format == "junit") return renderJunitWith(tests, assumed);
    return renderFindingsForCi(format, testsAsFindings(tests),
                               {{"test-failed", base::Severity::Error, "a policy does not do what its test expects"},
                                {"test-errored", base::Severity::Error, "a policy test could not be run"}},
                               assumed);
}

}  // namespace holdcheck::cli
