#include <fmt/core.h>

#include "base/text.h"
#include "cli/backtest/backtest_view.h"
#include "cli/render/assumptions.h"
#include "cli/render/svg.h"

namespace holdcheck::cli {
namespace {

using backtester::Measure;
using backtester::Tally;

constexpr std::string_view kBacktestStyle = R"(
.command { display: block; padding: 6px 10px; border-radius: 4px; background: var(--panel); user-select: all; }
.policies { display: grid; grid-template-columns: auto 1fr; gap: 0 12px; margin: 8px 0 12px; }
.policies dt, .policies dd { margin: 0; } .policies dt { color: var(--muted); }
dt { margin-top: 10px; } dd { margin: 2px 0 0; }
@media (max-width: 640px) { td.number { display: inline-block; margin-right: 14px; } }
)";

const std::vector<ChartSeries>& jobSeries() {
    static const std::vector<ChartSeries> series{{"had completed successfully", Fill::Crosshatch},
                                                 {"had failed or been removed", Fill::Solid}};
    return series;
}

Bar barOfJobs(std::string label, const backtester::JobCount& count) {
    return {std::move(label),
            {static_cast<double>(count.succeeded), static_cast<double>(count.jobs - count.succeeded)},
            base::withThousands(count.jobs)};
}

Html outcomeChart(const backtester::BacktestReport& report) {
    std::vector<Bar> bars;
    for (const Measure measure : {Measure::Held, Measure::Removed, Measure::CleanedUp, Measure::Vacated,
                                  Measure::Refused, Measure::Looping, Measure::Premature, Measure::Uncertain}) {
        const std::string label(backtester::kMeasures[indexOf(measure)].label);
        const backtester::JobCount count = shownCount(report.proposed.total, measure);
        const backtester::JobCount before =
            report.old ? shownCount(report.old->total, measure) : backtester::JobCount();
        if (count.jobs + before.jobs == 0) continue;
        if (report.old) bars.push_back(barOfJobs(label + ", old", before));
        bars.push_back(barOfJobs(report.old ? label + ", new" : label, count));
    }
    return bars.empty() ? Html() : barChart(jobSeries(), bars);
}

/// Jobs that are affected or may be, with the others too if `showsRest`.
Html tallyChart(const std::vector<std::pair<std::string, const Tally*>>& tallies, bool showsRest) {
    constexpr std::size_t kMostBars = 12;
    std::vector<ChartSeries> series{{"affected, had completed successfully", Fill::Crosshatch},
                                    {"affected, had not", Fill::Solid},
                                    {"maybe affected", Fill::Dots}};
    if (showsRest) series.push_back({"untouched", Fill::Faint});
    std::vector<Bar> bars;
    for (const auto& [name, tally] : tallies) {
        const std::int64_t affected = (*tally)[Measure::Affected].jobs;
        const std::int64_t maybe = (*tally)[Measure::MaybeAffected].jobs;
        const std::int64_t all = (*tally)[Measure::Replayed].jobs;
        if (bars.size() == kMostBars || (showsRest ? all : affected + maybe) == 0) continue;
        Bar& bar = bars.emplace_back(barOfJobs(name, (*tally)[Measure::Affected]));
        bar.values.push_back(static_cast<double>(maybe));
        if (showsRest) {
            bar.values.push_back(static_cast<double>(all - affected - maybe));
            bar.figure += " of " + base::withThousands(all);
        } else if (maybe > 0) {
            bar.figure += " to " + base::withThousands(affected + maybe);
        }
    }
    return bars.empty() ? Html() : barChart(series, bars);
}

Html backtestSection(const BacktestTable& table, const Html& chart = {}) {
    if (table.title.empty()) return {};
    Html html = tag("h2", table.title) + chart;
    if (!table.rows.empty()) {
        std::vector<HtmlColumn> columns;
        for (const Cell& heading : table.rows.front()) columns.push_back({heading.text, heading.alignRight});
        std::vector<std::vector<Html>> rows;
        for (auto row = table.rows.begin() + 1; row != table.rows.end(); ++row) {
            std::vector<Html>& cells = rows.emplace_back();
            for (const Cell& cell : *row)
                cells.push_back(cell.ink == Ink::Dim ? tag("span.muted", cell.text) : breakable(cell.text));
        }
        html += htmlTable(columns, rows);
    }
    return table.footnote.empty() ? html : html + tag("p", table.footnote);
}

Html variantCharts(const BacktestResult& result) {
    std::vector<Bar> affected;
    std::vector<Bar> harmed;
    std::vector<Bar> lost;
    for (std::size_t at = 0; at < result.variants.size(); ++at) {
        const Tally& total = result.report.variants[at];
        const std::string label = labelOfVariant(result, at);
        const auto range = [&](std::int64_t sure, std::int64_t more) -> Bar {
            const std::string figure = base::withThousands(sure);
            return {label,
                    {static_cast<double>(sure), static_cast<double>(more)},
                    more == 0 ? figure : fmt::format("{} to {}", figure, base::withThousands(sure + more))};
        };
        affected.push_back(range(total[Measure::Affected].jobs, total[Measure::MaybeAffected].jobs));
        harmed.push_back(range(total[Measure::Affected].succeeded, total[Measure::MaybeAffected].succeeded));
        lost.push_back(
            {label,
             {backtester::coreHoursIn(total.leastLost), backtester::coreHoursIn(total.mostLost - total.leastLost)},
             lostText(total)});
    }
    const std::vector<ChartSeries> series{{"certain", Fill::Solid}, {"possible", Fill::Dots}};
    return tag("h2", "Jobs affected") + barChart(series, affected) + tag("h2", "Successful jobs harmed") +
           barChart(series, harmed) + tag("h2", "Core-hours lost") + barChart(series, lost);
}

Html policyList(const BacktestResult& result) {
    simulator::PolicySources policy = result.policy;
    if (result.variants.size() > 1)
        for (const auto& varied : result.variants.front().macros) std::erase(policy.macros, varied);
    Html list = tag("dt", result.oldPolicy ? "New policy" : "Policy") + tag("dd", describePolicy(policy));
    if (result.oldPolicy) list += tag("dt", "Old policy") + tag("dd", describePolicy(*result.oldPolicy));
    return tag("dl.policies", list);
}

Html lengthSection(const backtester::PolicyReport& report) {
    std::vector<std::pair<std::string, const Tally*>> classes;
    for (std::size_t at = 0; at < report.byLength.size(); ++at)
        classes.emplace_back(nameOfLengthClass(at), &report.byLength[at]);
    return tag("h2", "By length of job") + tallyChart(classes, true);
}

Html exampleSection(const BacktestResult& result) {
    Html list;
    for (const BacktestExample& example : backtestExamples(result))
        list += tag("dt", example.caption) + tag("dd", tag("code.command", example.command));
    return list.empty() ? list : tag("h2", "Examples") + tag("dl", list);
}

std::string toneOfBacktest(const BacktestResult& result) {
    const Tally& total = result.report.proposed.total;
    if (result.leavesOutRule || total[Measure::Premature].jobs + total[Measure::Looping].jobs > 0) return "bad";
    if (result.variants.size() > 1) return "neutral";
    return total[Measure::Affected].jobs + total[Measure::Uncertain].jobs > 0 ? "doubtful" : "good";
}

}  // namespace

std::string renderBacktestHtml(const BacktestResult& result) {
    constexpr std::size_t kMostGroupsListed = 30;
    const backtester::BacktestReport& report = result.report;
    const std::string title = "Backtest of " + (result.files.size() > 1 ? fmt::format("{} files", result.files.size())
                                                : result.files.front().path == "-" ? "standard input"
                                                                                   : result.files.front().path);
    const bool isVaried = result.variants.size() > 1;
    const bool leadsWithChanges = report.old && !isVaried;
    Html body = tag("h1", title) + policyList(result) +
                tag("p", {{"class", "callout " + toneOfBacktest(result)}},
                    leadsWithChanges ? changeHeadline(result) : backtestHeadline(result));
    if (leadsWithChanges) body += tag("p", backtestHeadline(result));
    for (const std::string& note : result.notes) body += tag("p.muted", prose("Note: " + note + '.'));
    body += assumptionsHtml(result.assumed);
    if (leadsWithChanges && !report.changes.empty()) body += backtestSection(changeTable(result));
    if (isVaried) {
        body += backtestSection(variantTable(result)) + variantCharts(result);
    } else {
        body += backtestSection(outcomeTable(result), outcomeChart(report));
        body += backtestSection(groupTable("rule", report.proposed.byRule, nullptr, kMostGroupsListed),
                                tallyChart(report.proposed.byRule.ranked(), false));
    }
    for (std::size_t at = 0; at < result.groupings.size(); ++at) {
        const backtester::Groups& groups = report.proposed.by[at];
        body += backtestSection(groupTable(titleOfGrouping(result, at), groups,
                                           report.old ? &report.old->by[at] : nullptr, kMostGroupsListed),
                                tallyChart(groups.ranked(), false));
    }
    if (!isVaried) body += lengthSection(report.proposed);
    body += exampleSection(result);
    return htmlPage(title, body, kBacktestStyle);
}

}  // namespace holdcheck::cli
