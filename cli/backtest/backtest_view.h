#pragma once

#include <string>
#include <vector>

#include "cli/render/terminal.h"
#include "commands/backtest.h"

namespace holdcheck::cli {

using commands::BacktestResult;

/// The `holdcheck simulate` command that opens the job under `policy`; empty if it has no id.
std::string commandFor(const BacktestResult& result, const backtester::ExampleJob& job,
                       const simulator::PolicySources& policy);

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
/// The same for how the new policy differs from the old.
std::string changeHeadline(const BacktestResult& result);
/// Its files and macros.
std::string describePolicy(const simulator::PolicySources& policy);
std::string labelOfVariant(const BacktestResult& result, std::size_t variant);
/// Says which variant the groups are of, if there are several.
std::string titleOfGrouping(const BacktestResult& result, std::size_t grouping);
BacktestTable variantTable(const BacktestResult& result);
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

/// People are shown the removal of held jobs apart from the other removals.
backtester::JobCount shownCount(const backtester::Tally& tally, backtester::Measure measure);
/// Core-hours, as a range if they are not certain.
std::string lostText(const backtester::Tally& tally);
/// `under 1m`, `1h to 4h` and so on, for an index of PolicyReport::byLength.
std::string nameOfLengthClass(std::size_t index);
/// A measure's name as a JSON key or CSV column.
std::string keyOf(const backtester::MeasureInfo& measure);
/// The measures that the report has: two of them need an old policy.
std::size_t measureCount(bool isCompared);

}  // namespace holdcheck::cli
