#pragma once

#include <string>
#include <vector>

#include "backtester/report.h"
#include "cli/render/terminal.h"

namespace holdcheck::cli {

/// A backtest's report, with what the renderers need to know of the command line.
struct BacktestView {
    backtester::BacktestReport report;
    std::string release;
    std::vector<std::string> files;
    std::vector<std::string> groupings;        ///< As typed after `--by`.
    std::vector<std::string> policyArguments;  ///< Those that give `simulate` the same policy.
    std::vector<std::string> oldPolicyArguments;
    std::vector<std::string> notes;
    bool leavesOutRule = false;  ///< A knob of the new policy does not parse.

    /// The `holdcheck simulate` command that opens the job; empty if it has no id.
    std::string commandFor(const backtester::ExampleJob& job) const { return commandFor(job, policyArguments); }
    std::string commandFor(const backtester::ExampleJob& job, const std::vector<std::string>& policy) const;
};

std::string renderBacktestText(const BacktestView& view, const Style& style);
std::string renderBacktestJson(const BacktestView& view);
std::string renderBacktestCsv(const BacktestView& view);
std::string renderBacktestHtml(const BacktestView& view);

/// A titled table for people to read, in text or on a page. The first row is its heading.
struct BacktestTable {
    std::string title;
    std::vector<std::vector<Cell>> rows;
    std::string footnote;
};

/// A few sentences.
std::string backtestHeadline(const BacktestView& view);
BacktestTable outcomeTable(const BacktestView& view);
BacktestTable changeTable(const BacktestView& view);
/// The first `most` groups. Those of `--by` are compared with `old`, if that is given.
BacktestTable groupTable(const std::string& name, const backtester::Groups& groups, const backtester::Groups* old,
                         std::size_t most);

struct BacktestExample {
    std::string caption;
    std::string command;
};

/// A job for each rule and each kind of change.
std::vector<BacktestExample> backtestExamples(const BacktestView& view);

/// `under 1m`, `1h to 4h` and so on, for an index of PolicyReport::byLength.
std::string nameOfLengthClass(std::size_t index);
/// A measure's name as a JSON key or CSV column.
std::string keyOf(const backtester::MeasureInfo& measure);
/// The measures that the report has: two of them need an old policy.
std::size_t measureCount(bool isCompared);

}  // namespace holdcheck::cli
