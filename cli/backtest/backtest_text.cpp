#include "cli/backtest/backtest_view.h"
#include "cli/render/assumptions.h"

namespace holdcheck::cli {

std::string renderBacktestText(const BacktestResult& result, const Style& style) {
    constexpr std::size_t kMostGroupsShown = 15;
    std::string text = wrapped(backtestHeadline(result), 0) + '\n';
    const auto addTable = [&](const BacktestTable& table) {
        if (table.title.empty()) return;
        text += '\n' + style(Ink::Bold, table.title) + '\n' + renderTable(table.rows, style, "  ");
        if (!table.footnote.empty()) text += "  " + table.footnote + '\n';
    };

    const backtester::BacktestReport& report = result.report;
    addTable(outcomeTable(result));
    if (report.old) addTable(changeTable(result));
    addTable(groupTable("rule", report.proposed.byRule, nullptr, kMostGroupsShown));
    for (std::size_t at = 0; at < result.groupings.size(); ++at)
        addTable(groupTable(result.groupings[at], report.proposed.by[at], report.old ? &report.old->by[at] : nullptr,
                            kMostGroupsShown));

    const std::vector<BacktestExample> examples = backtestExamples(result);
    if (!examples.empty()) text += '\n' + style(Ink::Bold, "Examples") + '\n';
    for (const BacktestExample& example : examples)
        text += "  " + style(Ink::Dim, "# " + example.caption) + "\n  " + printable(example.command) + '\n';
    if (!result.notes.empty()) text += '\n';
    return text + renderNotes(result.notes, style) + renderAssumptions(result.assumed, style);
}

}  // namespace holdcheck::cli
