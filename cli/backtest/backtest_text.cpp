#include "cli/backtest/backtest_view.h"

namespace holdcheck::cli {

std::string renderBacktestText(const BacktestView& view, const Style& style) {
    constexpr std::size_t kMostGroupsShown = 15;
    std::string text = wrapped(backtestHeadline(view), 0) + '\n';
    const auto addTable = [&](const BacktestTable& table) {
        if (table.title.empty()) return;
        text += '\n' + style(Ink::Bold, table.title) + '\n' + renderTable(table.rows, style, "  ");
        if (!table.footnote.empty()) text += "  " + table.footnote + '\n';
    };

    const backtester::BacktestReport& report = view.report;
    addTable(outcomeTable(view));
    if (report.old) addTable(changeTable(view));
    addTable(groupTable("rule", report.proposed.byRule, nullptr, kMostGroupsShown));
    for (std::size_t at = 0; at < view.groupings.size(); ++at)
        addTable(groupTable(view.groupings[at], report.proposed.by[at], report.old ? &report.old->by[at] : nullptr,
                            kMostGroupsShown));

    const std::vector<BacktestExample> examples = backtestExamples(view);
    if (!examples.empty()) text += '\n' + style(Ink::Bold, "Examples") + '\n';
    for (const BacktestExample& example : examples)
        text += "  " + style(Ink::Dim, "# " + example.caption) + "\n  " + printable(example.command) + '\n';
    if (!view.notes.empty()) text += '\n';
    return text + renderNotes(view.notes, style);
}

}  // namespace holdcheck::cli
