#include "linter/report.h"

#include <algorithm>
#include <map>

namespace holdcheck::linter {

std::vector<Finding> withoutEffects(std::deque<RuleReport> reports) {
    std::ranges::stable_sort(reports, {},
                             [](const RuleReport& each) { return std::pair(each.layer, each.rule->name()); });
    std::multimap<const void*, std::pair<base::Span, const RuleReport*>> blamed;
    std::vector<Finding> findings;
    for (RuleReport& report : reports) {
        const auto isExplained = [&](const FaultSite& ground) {
            const auto [begin, end] = blamed.equal_range(ground.owner);
            return std::any_of(begin, end, [&](const auto& entry) {
                const auto& [span, cause] = entry.second;
                return (cause->layer < report.layer || cause->rule == report.rule) &&
                       (span.contains(ground.span) || ground.span.contains(span));
            });
        };
        if (std::ranges::any_of(report.grounds, isExplained)) continue;
        if (!report.finding || report.finding->diagnostic.severity != base::Severity::Note) {
            for (const FaultSite& cause : report.causes) blamed.emplace(cause.owner, std::pair(cause.span, &report));
        }
        if (report.finding) findings.push_back(std::move(*report.finding));
    }
    return findings;
}

}  // namespace holdcheck::linter
