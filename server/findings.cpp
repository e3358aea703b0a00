#include "server/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/utf8.h"
#include "linter/fixes.h"

namespace holdcheck::server {
namespace {

int protocolSeverity(base::Severity severity) {
    if (severity == base::Severity::Error) return 1;
    return severity == base::Severity::Warning ? 2 : 3;
}

std::string titleOfFix(const base::Fix& fix) {
    constexpr std::size_t kLongestShown = 40;
    const std::string before = base::shortened(base::trim(fix.location.text()), kLongestShown);
    const std::string after = base::shortened(base::trim(fix.replacement), kLongestShown);
    if (before.empty() && after.empty()) return "Mend the white space";
    if (before.empty()) return fmt::format("Insert `{}`", after);
    return after.empty() ? fmt::format("Remove `{}`", before) : fmt::format("Replace `{}` with `{}`", before, after);
}

}  // namespace

Message FindingWriter::diagnosticOf(const linter::Finding& finding) const {
    const base::Diagnostic& diagnostic = finding.diagnostic;
    std::string message = diagnostic.message;
    if (!diagnostic.labels.front().text.empty()) message += "\nhere: " + diagnostic.labels.front().text;
    for (const std::string& note : diagnostic.notes) message += "\nnote: " + note;
    if (finding.witness) message += "\nto see it happen: " + finding.witness->command;
    for (const std::string& help : helpsOf ? helpsOf(diagnostic) : diagnostic.helps) message += "\nhelp: " + help;

    Message result{{"range", positions.rangeOf(diagnostic.location())},
                   {"severity", protocolSeverity(diagnostic.severity)},
                   {"source", "holdcheck"},
                   {"message", message}};
    if (!diagnostic.rule.empty()) result["code"] = diagnostic.rule;
    for (std::size_t i = 1; i < diagnostic.labels.size(); ++i) {
        const base::Label& label = diagnostic.labels[i];
        const std::optional<std::string> uri = documents.uriOf(*label.location.source);
        if (!uri || label.text.empty()) continue;
        result["relatedInformation"].push_back(
            {{"location", {{"uri", *uri}, {"range", positions.rangeOf(label.location)}}}, {"message", label.text}});
    }
    return result;
}

Message FindingWriter::quickFixOf(const linter::Finding& finding) const {
    Message changes;
    for (const linter::FileFixes& file : linter::collectFixes({finding}, base::FixSafety::ChangesBehaviour)) {
        const std::optional<std::string> uri = documents.uriOf(*file.source);
        if (!uri) return nullptr;
        for (const base::Fix& fix : file.fixes)
            changes[*uri].push_back({{"range", positions.rangeOf(fix.location)}, {"newText", fix.replacement}});
    }
    if (changes.is_null()) return nullptr;
    const std::vector<base::Fix>& fixes = finding.diagnostic.fixes;
    const auto keepsBehaviour = [](const base::Fix& fix) { return fix.safety == base::FixSafety::KeepsBehaviour; };
    return {{"title", fixes.size() == 1 ? titleOfFix(fixes.front()) : fmt::format("Fix `{}`", finding.diagnostic.rule)},
            {"kind", "quickfix"},
            {"diagnostics", Message::array({diagnosticOf(finding)})},
            {"isPreferred", std::ranges::all_of(fixes, keepsBehaviour)},
            {"edit", {{"changes", changes}}}};
}

}  // namespace holdcheck::server
