#pragma once

#include "cli/render/terminal.h"
#include "commands/test.h"

namespace holdcheck::cli {

/// What went wrong, then coverage and mutants, then the totals. `listsAll` adds a line for each test that passed.
std::string renderTestResult(const commands::TestResult& result, bool listsAll, const Style& style);

/// All that is shown under the heading of a test that failed or errored.
std::string renderTestDetail(const commands::TestOutcome& outcome, const Style& style);
/// The same in one line; empty for a test that passed.
std::string testMessage(const commands::TestOutcome& outcome);
/// The name with the release.
std::string testTitle(const commands::TestOutcome& outcome);

/// "never true", "never false", "never true or false" or "never evaluated"; empty if it is covered.
std::string_view coverageGapOf(const tester::CoveredCondition& condition);
/// "5 of 6 conditions covered (83.3%)", with the threshold if it falls short of that.
std::string coverageSummary(const commands::TestScore& score);
std::string mutationSummary(const commands::TestScore& score);

}  // namespace holdcheck::cli
