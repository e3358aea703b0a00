#include <algorithm>

#include "base/files.h"
#include "cli/command.h"
#include "cli/render/ci/formats.h"
#include "cli/render/json.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {
namespace {

/// In SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link.
Json sarifMessage(std::string_view text) {
    const bool looksLinked = text.find("](") != std::string_view::npos;
    std::string escaped;
    for (const char c : text) {
        if (c == '{' || c == '}') escaped += c;
        if (looksLinked && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
        escaped += c;
    }
    return {{"text", escaped}};
}

Json sarifArtifact(const base::Location& location) { return {{"uri", base::uriOfPath(checkoutPathOf(location))}}; }

Json sarifRegion(const base::Location& location) {
    return {{"startLine", location.line()},
            {"startColumn", location.column()},
            {"endLine", location.source->lineOf(location.span.end)},
            {"endColumn", location.source->columnOf(location.span.end)}};
}

Json sarifLocation(const base::Label& label) {
    Json location{{"physicalLocation",
                   {{"artifactLocation", sarifArtifact(label.location)}, {"region", sarifRegion(label.location)}}}};
    if (!label.text.empty()) location["message"] = sarifMessage(printable(label.text));
    return location;
}

Json sarifRule(const base::Diagnostic& finding, const std::vector<RuleDescription>& rules) {
    Json entry{{"id", ruleNameOf(finding)}};
    const auto rule = std::ranges::find(rules, finding.rule, &RuleDescription::name);
    if (rule == rules.end()) return entry;
    const std::string help = printableLines(rule->help.empty() ? rule->summary : rule->help);
    entry["shortDescription"] = entry["fullDescription"] = sarifMessage(printable(rule->summary));
    entry["help"] = sarifMessage(help);
    entry["help"]["markdown"] = help;
    entry["defaultConfiguration"] = {{"level", nameOf(rule->severity)}};
    return entry;
}

Json sarifResult(const base::Diagnostic& finding, std::ptrdiff_t ruleIndex) {
    Json result{{"ruleId", ruleNameOf(finding)},
                {"ruleIndex", ruleIndex},
                {"level", nameOf(finding.severity)},
                {"message", sarifMessage(fullMessageOf(finding))}};
    for (std::size_t i = 0; i < finding.labels.size(); ++i) {
        Json location = sarifLocation(finding.labels[i]);
        if (i > 0) location["id"] = i;
        result[i == 0 ? "locations" : "relatedLocations"].push_back(std::move(location));
    }
    return result;
}

}  // namespace

std::string renderSarif(const Diagnostics& findings, const std::vector<RuleDescription>& rules) {
    std::vector<std::string> fired;
    Json described = Json::array();
    Json results = Json::array();
    for (const base::Diagnostic& finding : findings) {
        auto known = std::ranges::find(fired, ruleNameOf(finding));
        if (known == fired.end()) {
            known = fired.insert(known, ruleNameOf(finding));
            described.push_back(sarifRule(finding, rules));
        }
        results.push_back(sarifResult(finding, known - fired.begin()));
    }
    const Json run{{"tool", {{"driver", {{"name", "holdcheck"}, {"version", version()}, {"rules", described}}}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"results", results}};
    return renderJson({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                       {"version", "2.1.0"},
                       {"runs", Json::array({run})}});
}

}  // namespace holdcheck::cli
