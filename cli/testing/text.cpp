#include "cli/testing/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/render/assumptions.h"
#include "cli/render/diagnostic_text.h"
#include "cli/render/run_text.h"
#include "tester/policy_parts.h"

namespace holdcheck::cli {
namespace {

using commands::TestOutcome;
using commands::TestResult;
using commands::TestScore;
using commands::TestStatus;

std::string indentedDetail(std::string_view text) {
    std::string indented;
    for (std::size_t end = 0; !text.empty(); text.remove_prefix(end + 1)) {
        end = std::min(text.find('\n'), text.size() - 1);
        indented.append(end == 0 ? "" : "  ").append(text.substr(0, end + 1));
    }
    return indented;
}

std::string renderMismatch(const tester::Mismatch& mismatch, const Style& style) {
    constexpr std::size_t kMargin = std::string_view("  expected: ").size();
    constexpr std::size_t kLongestActual = 2000;
    std::string text =
        fmt::format("{}\n{} {}\n{}   {}\n", style(Ink::Dim, placeOf(mismatch.place)), style(Ink::Green, "expected:"),
                    wrapped(printable(mismatch.expected), kMargin), style(Ink::Red, "actual:"),
                    wrapped(printable(shortened(mismatch.actual, kLongestActual)), kMargin));
    return mismatch.help.empty() ? text : text + fmt::format("{}     {}\n", style(Ink::Blue, "help:"), mismatch.help);
}

std::string renderTestHeading(const TestOutcome& outcome, const Style& style) {
    const std::string label = outcome.status == TestStatus::Passed   ? style(Ink::Green, "PASS")
                              : outcome.status == TestStatus::Failed ? style(Ink::Red, "FAIL")
                                                                     : style(Ink::Red, "ERROR");
    if (outcome.name.empty()) return fmt::format("{} {}\n", label, printable(outcome.file));
    return fmt::format("{} {}:{}  {}\n", label, printable(outcome.file), outcome.place.line(),
                       style(Ink::Bold, testTitle(outcome)));
}

/// Equal for two tests of which only one need be shown in full.
std::string problemKeyOf(const TestOutcome& outcome) {
    if (outcome.error) return renderDiagnostic(*outcome.error, {});
    std::string key = placeOf(outcome.place) + outcome.name;
    for (const tester::Mismatch& mismatch : outcome.failure->mismatches) key += mismatch.expected;
    return key;
}

std::string renderTestOutcomes(const TestResult& result, bool listsAll, const Style& style) {
    std::string text;
    std::set<std::string> shown;
    for (const TestOutcome& outcome : result.outcomes) {
        if (outcome.status == TestStatus::Passed && listsAll) text += renderTestHeading(outcome, style);
        if (!outcome.failure && !outcome.error) continue;
        if (shown.insert(problemKeyOf(outcome)).second) {
            text += renderTestHeading(outcome, style) + indentedDetail(renderTestDetail(outcome, style)) + "\n";
        } else if (outcome.failure || listsAll) {
            text += renderTestHeading(outcome, style) + "  " + wrapped(printable(testMessage(outcome)), 2) + "\n\n";
        }
    }
    return text.empty() || text.ends_with("\n\n") ? text : text + "\n";
}

std::string renderRenewals(const std::vector<tester::RenewedFile>& files, const Style& style) {
    constexpr std::size_t kLongestValue = 200;
    std::string text;
    for (const tester::RenewedFile& file : files) {
        for (const tester::RenewedFile::Change& change : file.changes) {
            text += fmt::format("{} {}:{}  {}\n  was: {}\n  now: {}\n", style(Ink::Yellow, "UPDATED"),
                                printable(file.path), change.line, style(Ink::Bold, change.test),
                                printable(shortened(change.expected, kLongestValue)),
                                printable(shortened(change.actual, kLongestValue)));
        }
    }
    return text.empty() ? text : text + "\n";
}

std::string renderCoverageTable(const std::vector<tester::CoveredCondition>& conditions, const Style& style) {
    constexpr std::size_t kWidestCondition = 56;
    std::string text;
    for (auto first = conditions.begin(); first != conditions.end();) {
        const auto last =
            std::find_if(first, conditions.end(), [&](const auto& next) { return next.file != first->file; });
        const TestScore score = commands::coverageOf({first, last});
        text += fmt::format("{}: {}\n", style(Ink::Bold, first->file), coverageSummary(score));
        std::vector<std::vector<Cell>> rows;
        for (; first != last; ++first) {
            std::string seen;
            for (const auto& [wasSeen, word] :
                 {std::pair(first->seenTrue, "true"), std::pair(first->seenFalse, "false"),
                  std::pair(first->seenUndefined, "undefined"), std::pair(first->seenError, "error")}) {
                if (wasSeen) seen.append(seen.empty() ? "" : ", ").append(word);
            }
            if (!first->isCovered()) seen.append(seen.empty() ? "" : "; ").append(coverageGapOf(*first));
            rows.push_back({{fmt::format("{}:{}", first->place.line(), first->place.column()), Ink::Dim},
                            {shortened(tester::oneLineAt(first->place), kWidestCondition)},
                            {seen, first->isCovered() ? Ink::Plain : Ink::Yellow}});
        }
        text += renderTable(rows, style, "  ") + "\n";
    }
    return text;
}

std::string renderSurvivors(const std::vector<tester::Mutant>& survivors, const Style& style) {
    std::string text;
    for (const tester::Mutant& mutant : survivors) {
        base::Diagnostic finding("no test notices if " + mutant.describe());
        text +=
            renderDiagnostic(finding.as(base::Severity::Note, "surviving-mutant").label(mutant.place), style) + "\n";
    }
    return text;
}

std::string renderTestTotals(const TestResult& result, const Style& style) {
    std::string text = style(Ink::Green, fmt::format("{} passed", result.count(TestStatus::Passed)));
    for (const auto& [status, word] :
         {std::pair(TestStatus::Failed, "failed"), std::pair(TestStatus::Errored, "errored"),
          std::pair(TestStatus::Skipped, "skipped")}) {
        if (const long count = result.count(status); count > 0)
            text +=
                ", " + style(status == TestStatus::Skipped ? Ink::Plain : Ink::Red, fmt::format("{} {}", count, word));
    }
    const auto inkOfScore = [](const TestScore& score) { return score.fallsShort() ? Ink::Red : Ink::Plain; };
    if (result.coverage) text += "; " + style(inkOfScore(*result.coverage), coverageSummary(*result.coverage));
    if (result.mutation) text += "; " + style(inkOfScore(*result.mutation), mutationSummary(*result.mutation));
    return text + "\n";
}

std::string scoreSummary(const TestScore& score, std::string_view noun, std::string_view verb) {
    if (score.total == 0)
        return fmt::format(
            "0 of 0 {}s {}{}", noun, verb,
            score.threshold ? fmt::format(" (which does not meet the {}% required)", *score.threshold) : "");
    return fmt::format("{} of {} {} ({:g}%{})", score.reached, base::counted(static_cast<long long>(score.total), noun),
                       verb, score.percent(),
                       score.fallsShort() ? fmt::format(", under the {}% required", *score.threshold) : "");
}

}  // namespace

std::string renderTestResult(const TestResult& result, bool listsAll, const Style& style) {
    const std::string assumed = renderAssumptions(result.assumed, style);
    return renderRenewals(result.renewed, style) + renderTestOutcomes(result, listsAll, style) +
           renderCoverageTable(result.conditions, style) + renderSurvivors(result.survivors, style) +
           (assumed.empty() ? "" : assumed + "\n") + renderTestTotals(result, style);
}

std::string renderTestDetail(const TestOutcome& outcome, const Style& style) {
    if (outcome.error) return renderDiagnostic(*outcome.error, style);
    if (!outcome.failure) return {};
    const tester::TestFailure& failure = *outcome.failure;
    std::string text;
    for (const tester::Mismatch& mismatch : failure.mismatches) text += renderMismatch(mismatch, style) + "\n";
    if (!failure.timing.empty()) text += fmt::format("The sweep found this with `{}`.\n", failure.timing);
    if (failure.hasRun) text += renderTimeline(failure.run, style);
    text += renderNotes(failure.run.notes, style);
    for (const base::Diagnostic& finding : failure.evidence) text += "\n" + renderDiagnostic(finding, style);
    return text;
}

std::string testMessage(const TestOutcome& outcome) {
    if (outcome.error) return outcome.error->message;
    if (!outcome.failure) return {};
    const tester::Mismatch& first = outcome.failure->mismatches.front();
    return fmt::format("expected {}; got {}", first.expected, first.actual);
}

std::string testTitle(const TestOutcome& outcome) {
    return outcome.release ? fmt::format("{} [{}]", outcome.name, outcome.release->text()) : outcome.file;
}

std::string_view coverageGapOf(const tester::CoveredCondition& condition) {
    if (condition.isCovered()) return {};
    if (condition.seenTrue || condition.seenFalse) return condition.seenTrue ? "never false" : "never true";
    return condition.seenUndefined || condition.seenError ? "never true or false" : "never evaluated";
}

std::string coverageSummary(const TestScore& score) { return scoreSummary(score, "condition", "covered"); }

std::string mutationSummary(const TestScore& score) { return scoreSummary(score, "mutant", "killed"); }

}  // namespace holdcheck::cli
