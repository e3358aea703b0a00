#include "linter/merging.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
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

void foldRepeatedCharacters(std::vector<Finding>& findings) {
    constexpr std::size_t kMostShown = 3;
    std::vector<Finding> result;
    for (auto begin = findings.begin(); begin != findings.end();) {
        const auto end = std::find_if(begin, findings.end(), [&](const Finding& finding) {
            return std::get<0>(mergeKey(finding)) != std::get<0>(mergeKey(*begin));
        });
        const auto isCharacter = [](const Finding& finding) {
            return finding.diagnostic.rule == "odd-character" && finding.diagnostic.location();
        };
        const auto count = static_cast<std::size_t>(std::count_if(begin, end, isCharacter));
        auto last = end;
        if (count > kMostShown) {
            const auto first = std::stable_partition(begin, end, std::not_fn(isCharacter));
            std::stable_sort(first, end, [](const Finding& left, const Finding& right) {
                return left.diagnostic.severity > right.diagnostic.severity;
            });
            base::Diagnostic& folded = first->diagnostic;
            for (auto other = first + 1; other != end; ++other) {
                if (folded.labels.size() < kMostShown) folded.label(other->diagnostic.location());
                std::ranges::copy(other->diagnostic.fixes, std::back_inserter(folded.fixes));
            }
            folded.note(fmt::format("the file has odd characters in {} places", count));
            last = first + 1;
        }
        std::move(begin, last, std::back_inserter(result));
        begin = end;
    }
    findings = std::move(result);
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
