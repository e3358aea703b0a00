#include <algorithm>
#include <array>
#include <cmath>

#include "cli/backtest/backtest_view.h"
#include "cli/render/assumptions.h"

namespace holdcheck::cli {

namespace {

/// Three bars for each variant, each kind on a scale of its own.
BacktestTable variantPlot(const BacktestResult& result) {
    using backtester::Measure;
    constexpr double kBarWidth = 20;
    const auto amountsOf = [](const backtester::Tally& total) {
        return std::array{total[Measure::Affected].jobs, total[Measure::Affected].succeeded, total.leastLost};
    };
    std::array<std::int64_t, 3> most{};
    for (const backtester::Tally& total : result.report.variants)
        for (std::size_t at = 0; at < most.size(); ++at) most[at] = std::max(most[at], amountsOf(total)[at]);
    if (most.front() == 0) return {};
    BacktestTable plot{"Plot",
                       {{{""}, {"affected", Ink::Bold}, {"had succeeded", Ink::Bold}, {"core-hours lost", Ink::Bold}}}};
    for (std::size_t variant = 0; variant < result.variants.size(); ++variant) {
        std::vector<Cell>& row = plot.rows.emplace_back(1, Cell{labelOfVariant(result, variant)});
        for (std::size_t at = 0; at < most.size(); ++at) {
            const double share = static_cast<double>(amountsOf(result.report.variants[variant])[at]) /
                                 static_cast<double>(std::max<std::int64_t>(most[at], 1));
            row.push_back({std::string(static_cast<std::size_t>(std::ceil(share * kBarWidth)), '#')});
        }
    }
    return plot;
}

}  // namespace

std::string renderBacktestText(const BacktestResult& result, const Style& style) {
    constexpr std::size_t kMostGroupsShown = 15;
    std::string text = wrapped(backtestHeadline(result), 0) + '\n';
    const auto addTable = [&](const BacktestTable& table) {
        if (table.title.empty()) return;
        text += '\n' + style(Ink::Bold, table.title) + '\n' + renderTable(table.rows, style, "  ");
        if (!table.footnote.empty()) text += "  " + wrapped(printable(table.footnote), 2) + '\n';
    };

    const backtester::BacktestReport& report = result.report;
    if (result.variants.size() > 1) {
        addTable(variantTable(result));
        addTable(variantPlot(result));
    } else {
        addTable(outcomeTable(result));
        if (report.old) addTable(changeTable(result));
        addTable(groupTable("rule", report.proposed.byRule, nullptr, kMostGroupsShown));
    }
    for (std::size_t at = 0; at < result.groupings.size(); ++at)
        addTable(groupTable(titleOfGrouping(result, at), report.proposed.by[at],
                            report.old ? &report.old->by[at] : nullptr, kMostGroupsShown));

    const std::vector<BacktestExample> examples = backtestExamples(result);
    if (!examples.empty()) text += '\n' + style(Ink::Bold, "Examples") + '\n';
    for (const BacktestExample& example : examples)
        text += "  " + style(Ink::Dim, "# " + example.caption) + "\n  " + printable(example.command) + '\n';
    if (!result.notes.empty()) text += '\n';
    return text + renderNotes(result.notes, style) + renderAssumptions(result.assumed, style);
}

}  // namespace holdcheck::cli
