#include <fmt/core.h>

#include <map>

#include "cli/render/ci/formats.h"
#include "cli/render/json.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {
namespace {

/// FNV-1a, which unlike std::hash is the same in every build.
std::string fingerprintOf(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

std::string_view codeQualitySeverity(base::Severity severity) {
    return severity == base::Severity::Error ? "major" : severity == base::Severity::Warning ? "minor" : "info";
}

}  // namespace

std::string renderGitlab(const Diagnostics& findings) {
    Json issues = Json::array();
    std::map<std::string, int> timesSeen;
    for (const base::Diagnostic& finding : findings) {
        const base::Location place = finding.location() ? finding.location() : base::fileLocation(".");
        const std::string path = printable(checkoutPathOf(place));
        // Without the line, and the message that may name one, a finding keeps its identity when text above it moves.
        const std::string identity = fmt::format("{}\n{}\n{}", path, ruleNameOf(finding), place.text());
        issues.push_back({{"check_name", ruleNameOf(finding)},
                          {"description", printable(finding.message)},
                          {"severity", codeQualitySeverity(finding.severity)},
                          {"fingerprint", fingerprintOf(fmt::format("{}\n{}", timesSeen[identity]++, identity))},
                          {"location", {{"path", path}, {"lines", {{"begin", place.line()}}}}}});
    }
    return renderJson(issues);
}

}  // namespace holdcheck::cli
