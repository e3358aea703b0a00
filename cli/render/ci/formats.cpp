#include "cli/render/ci/formats.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "cli/render/diagnostic_text.h"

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

std::vector<TestReport> findingsAsTests(const Diagnostics& findings) {
    std::vector<TestReport> tests;
    for (const base::Diagnostic& finding : findings) {
        const base::Location place = finding.location();
        // CI services merge cases of one name, so the name has the position.
        const std::string position = place ? fmt::format(" at {}:{}", place.line(), place.column()) : "";
        // A note does not fail the command, so it must not fail the report.
        const bool fails = finding.severity != base::Severity::Note;
        tests.push_back({.suite = place ? checkoutPathOf(place) : "holdcheck",
                         .name = ruleNameOf(finding) + position,
                         .place = place,
                         .status = fails ? TestReport::Status::Failed : TestReport::Status::Passed,
                         .message = finding.message,
                         .detail = renderDiagnostic(finding, {})});
    }
    if (tests.empty()) tests.push_back({.suite = "holdcheck", .name = "no findings"});
    return tests;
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
    for (const std::string& help : finding.helps) text += "\nhelp: " + printableLines(help);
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
                                const std::vector<RuleDescription>& rules) {
    if (format == "sarif") return renderSarif(findings, rules);
    if (format == "junit") return renderJunit(findingsAsTests(findings));
    if (format == "github") return renderGithub(findings);
    if (format == "gitlab") return renderGitlab(findings);
    if (format == "line") return renderLinePerFinding(findings);
    throw std::invalid_argument("not a CI format: " + format);
}

std::string renderTestsForCi(const std::string& format, const std::vector<TestReport>& tests) {
    if (format == "junit") return renderJunit(tests);
    return renderFindingsForCi(format, testsAsFindings(tests),
                               {{"test-failed", base::Severity::Error, "a policy does not do what its test expects"},
                                {"test-errored", base::Severity::Error, "a policy test could not be run"}});
}

}  // namespace holdcheck::cli
