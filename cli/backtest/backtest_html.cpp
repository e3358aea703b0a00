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
dt { margin-top: 10px; } dd { margin: 2px 0 0; }
@media (max-width: 640px) { td.number { display: inline-block; margin-right: 14px; } }
)";

const std::vector<Series>& jobSeries() {
    static const std::vector<Series> series{{"had completed successfully", Fill::Crosshatch},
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
    for (const Measure measure : {Measure::Held, Measure::Removed, Measure::Vacated, Measure::Looping,
                                  Measure::Premature, Measure::Uncertain}) {
        const std::string label(backtester::kMeasures[indexOf(measure)].label);
        if (report.proposed.total[measure].jobs == 0 && (!report.old || report.old->total[measure].jobs == 0)) continue;
        if (report.old) bars.push_back(barOfJobs(label + ", old", report.old->total[measure]));
        bars.push_back(barOfJobs(report.old ? label + ", new" : label, report.proposed.total[measure]));
    }
    return bars.empty() ? Html() : barChart(jobSeries(), bars);
}

/// Jobs that are affected or may be, with the others too if `showsRest`.
Html tallyChart(const std::vector<std::pair<std::string, const Tally*>>& tallies, bool showsRest) {
    constexpr std::size_t kMostBars = 12;
    std::vector<Series> series{{"affected, had completed successfully", Fill::Crosshatch},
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
                cells.push_back(cell.ink == Ink::Dim ? tag("span.muted", cell.text) : Html(cell.text));
        }
        html += htmlTable(columns, rows);
    }
    return table.footnote.empty() ? html : html + tag("p", table.footnote);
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
    return total[Measure::Affected].jobs + total[Measure::Uncertain].jobs > 0 ? "doubtful" : "good";
}

}  // namespace

std::string renderBacktestHtml(const BacktestResult& result) {
    constexpr std::size_t kMostGroupsListed = 30;
    const backtester::BacktestReport& report = result.report;
    const std::string title =
        "Backtest of " + (result.files.size() > 1            ? fmt::format("{} history files", result.files.size())
                          : result.files.front().path == "-" ? "standard input"
                                                             : result.files.front().path);
    Html body = tag("h1", title) + tag("p", {{"class", "callout " + toneOfBacktest(result)}}, backtestHeadline(result));
    for (const std::string& note : result.notes) body += tag("p.muted", prose("Note: " + note + '.'));
    body += assumptionsHtml(result.assumed) + backtestSection(outcomeTable(result), outcomeChart(report));
    if (report.old) body += backtestSection(changeTable(result));
    body += backtestSection(groupTable("rule", report.proposed.byRule, nullptr, kMostGroupsListed),
                            tallyChart(report.proposed.byRule.ranked(), false));
    for (std::size_t at = 0; at < result.groupings.size(); ++at) {
        const backtester::Groups& groups = report.proposed.by[at];
        body += backtestSection(
            groupTable(result.groupings[at], groups, report.old ? &report.old->by[at] : nullptr, kMostGroupsListed),
            tallyChart(groups.ranked(), false));
    }
    body += lengthSection(report.proposed) + exampleSection(result);
    return htmlPage(title, body, kBacktestStyle);
}

}  // namespace holdcheck::cli
