#include "linter/merging.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"

namespace holdcheck::linter {
namespace {

std::tuple<std::string_view, std::uint32_t, std::string_view> mergeKey(const Finding& finding) {
    const base::Diagnostic& diagnostic = finding.diagnostic;
    if (diagnostic.labels.empty()) return {diagnostic.message, 0, diagnostic.rule};
    const base::Location& place = diagnostic.labels.front().location;
    return {place.source->name(), place.span.begin, diagnostic.rule};
}

}  // namespace

void mergeFindings(std::vector<Finding>& findings) {
    std::ranges::stable_sort(findings, [](const Finding& left, const Finding& right) {
        return std::pair(mergeKey(left), right.diagnostic.severity) <
               std::pair(mergeKey(right), left.diagnostic.severity);
    });
    std::vector<Finding> merged;
    for (Finding& finding : findings) {
        if (merged.empty() || mergeKey(merged.back()) != mergeKey(finding)) {
            merged.push_back(std::move(finding));
        } else if (merged.back().diagnostic.severity == finding.diagnostic.severity) {
            std::vector<std::string>& releases = merged.back().releases;
            for (const std::string& release : finding.releases) {
                if (std::ranges::find(releases, release) == releases.end()) releases.push_back(release);
            }
        }
    }
    findings = std::move(merged);
}

void noteReleases(std::vector<Finding>& findings, std::size_t releaseCount) {
    for (Finding& finding : findings) {
        if (finding.releases.size() < releaseCount)
            finding.diagnostic.note("found on HTCondor " + base::listed(finding.releases) + " only");
    }
}

void applySeverities(std::vector<Finding>& findings, const Settings& settings) {
    std::erase_if(findings, [&](const Finding& finding) {
        const auto chosen = settings.severities.find(finding.diagnostic.rule);
        return chosen != settings.severities.end() && !chosen->second;
    });
    for (Finding& finding : findings) {
        const auto chosen = settings.severities.find(finding.diagnostic.rule);
        if (chosen != settings.severities.end()) finding.diagnostic.severity = *chosen->second;
    }
}

void keepFindingsIn(std::vector<Finding>& findings, const std::vector<std::string>& files) {
    const auto isInFiles = [&](const base::Label& label) {
        return std::ranges::find(files, label.location.source->name()) != files.end();
    };
    std::erase_if(findings,
                  [&](const Finding& finding) { return std::ranges::none_of(finding.diagnostic.labels, isInFiles); });
}

}  // namespace holdcheck::linter
