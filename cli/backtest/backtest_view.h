#pragma once

#include <string>
#include <vector>

#include "cli/render/terminal.h"
#include "commands/backtest.h"

namespace holdcheck::cli {

using commands::BacktestResult;

/// The `holdcheck simulate` command that opens the job under `policy`; empty if it has no id.
std::string commandFor(const BacktestResult& result, const backtester::ExampleJob& job,
                       const commands::BacktestPolicy& policy);

std::string renderBacktestText(const BacktestResult& result, const Style& style);
std::string renderBacktestJson(const BacktestResult& result);
std::string renderBacktestCsv(const BacktestResult& result);
std::string renderBacktestHtml(const BacktestResult& result);

/// A titled table for people to read, in text or on a page. The first row is its heading.
struct BacktestTable {
    std::string title;
    std::vector<std::vector<Cell>> rows;
    std::string footnote;
};

/// A few sentences.
std::string backtestHeadline(const BacktestResult& result);
BacktestTable outcomeTable(const BacktestResult& result);
BacktestTable changeTable(const BacktestResult& result);
/// The first `most` groups. Those of `--by` are compared with `old`, if that is given.
BacktestTable groupTable(const std::string& name, const backtester::Groups& groups, const backtester::Groups* old,
                         std::size_t most);

struct BacktestExample {
    std::string caption;
    std::string command;
};

/// A job for each rule and each kind of change.
std::vector<BacktestExample> backtestExamples(const BacktestResult& result);

/// `under 1m`, `1h to 4h` and so on, for an index of PolicyReport::byLength.
std::string nameOfLengthClass(std::size_t index);
/// A measure's name as a JSON key or CSV column.
std::string keyOf(const backtester::MeasureInfo& measure);
/// The measures that the report has: two of them need an old policy.
std::size_t measureCount(bool isCompared);

}  // namespace holdcheck::cli
