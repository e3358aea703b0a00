#include <fmt/core.h>

#include <algorithm>

#include "base/shell_word.h"
#include "cli/diff/render.h"
#include "cli/render/assumptions.h"
#include "cli/render/diagnostic_text.h"
#include "policy/memory_limit.h"
#include "prover/describe.h"

namespace holdcheck::cli {
namespace {

using commands::DiffRequest;
using commands::DiffResult;
using prover::Difference;

std::string renderExampleJob(const prover::ProofJob& example, const Style& style) {
    std::vector<std::vector<Cell>> rows;
    std::vector<std::string> absent;
    for (const prover::ShownAttribute& each : shownAttributes(example)) {
        if (each.isAbsent) {
            absent.push_back(each.name);
        } else {
            rows.push_back({{each.name}, {shortened(each.value, 60)}, {each.remark, Ink::Dim}});
        }
    }
    if (rows.empty() && absent.empty()) return fmt::format("Any job that is {}.\n", phraseFor(example.stage));
    return fmt::format(
        "A job that is {}, with\n{}{}", phraseFor(example.stage), renderTable(rows, style, "  "),
        absent.empty() ? "" : fmt::format("  {}\n", wrapped(printable("no " + base::listed(absent, "or")), 2)));
}

std::string renderDifference(const DiffRequest& request, const DiffResult& result, const Difference& difference,
                             const Style& style) {
    std::string remark = difference.kind == Difference::Kind::Wording ? "wording only"
                         : difference.direction() != prover::Direction::Neither
                             ? std::string(nameOf(difference.direction()))
                             : "changed";
    if (difference.proc) remark += fmt::format(", for job {} of the file", *difference.proc);
    if (difference.realJobs)
        remark +=
            fmt::format("; touches {} of {}", base::withThousands(static_cast<std::int64_t>(*difference.realJobs)),
                        base::counted(static_cast<long long>(result.history->jobs), "real job"));
    return fmt::format("\n{}: {}\n{}", style(Ink::Bold, difference.policy), remark,
                       renderDifferenceBody(request, result, difference, style));
}

/// Each in backticks, and with nothing in it that could end them in Markdown.
std::string listedNames(const std::vector<std::string>& names) {
    constexpr std::size_t kMostNames = 20;
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(names.size(), kMostNames); ++i) {
        std::string name = printable(shortened(names[i], 60));
        std::erase(name, '`');
        shown.push_back(fmt::format("`{}`", name));
    }
    if (names.size() > shown.size()) shown.push_back(fmt::format("{} more", names.size() - shown.size()));
    return base::listed(shown);
}

}  // namespace

std::string sideName(const DiffResult& result, std::size_t side) {
    if (result.compared[0].path == result.compared[1].path && result.compared[0].release != result.compared[1].release)
        return result.compared[side].release.text();
    return side == 0 ? "old" : "new";
}

std::string diffHeadline(const DiffResult& result) {
    const prover::Comparison& comparison = result.comparison;
    if (result.verdict == DiffResult::Verdict::Unknown)
        return "no difference was found, but it is not proved that there is none";
    if (result.verdict == DiffResult::Verdict::Same)
        return fmt::format("every job is treated alike{}{}", result.uncompared.empty() ? "" : " by what is compared",
                           comparison.wordings.empty() ? "" : ", and only the wording changes");
    const std::string subject =
        sideName(result, 1) == "new" ? "the new policy" : fmt::format("on {} the policy", sideName(result, 1));
    const std::string count = fmt::format("{}{} of difference", comparison.hasMore ? "at least " : "",
                                          base::counted(std::ssize(comparison.differences), "kind"));
    if (comparison.direction() != prover::Direction::Neither)
        return fmt::format("{} is {}; {}", subject, nameOf(comparison.direction()), count);
    return comparison.undecided.empty()
               ? fmt::format("{} is neither stricter nor looser throughout; {}", subject, count)
               : count + " found";
}

std::string treatmentPhrase(const Difference& difference, std::size_t side) {
    const prover::Treatment& treatment = difference.treatments[side];
    if (difference.kind == Difference::Kind::Wording)
        return treatment.reason.empty() ? "HTCondor's own wording" : fmt::format("\"{}\"", treatment.reason);
    std::string phrase = treatment.describe();
    if (!treatment.rule.empty() && treatment.rule != difference.policy) phrase += ", by " + treatment.rule;
    if (const auto time = difference.times[side]) {
        phrase += fmt::format("{} {}", treatment.action == prover::Action::None ? " until" : ", at",
                              base::formatClock(*time));
    }
    return phrase;
}

std::string commandShowing(const DiffRequest& request, const DiffResult& result, const Difference& difference,
                           std::size_t side) {
    if (!difference.showing) return "";
    const DiffResult::Compared& compared = result.compared[side];
    simulator::PolicySources sources = commands::sourcesOf(request.pool, compared.release);
    (compared.isSubmitFile ? sources.submit : sources.configPaths.emplace_back()) = compared.path;
    if (difference.showing->liftsMemoryLimit) sources.macros.emplace_back(policy::kMemoryLimitKnob, "none");
    std::string command = simulateCommandOf(sources);
    if (difference.proc) command += fmt::format(" --proc {}", *difference.proc);
    command += " --workload " + base::shellWord(difference.showing->workload);
    for (const auto& [name, value] : difference.showing->settings)
        command += simulator::assignmentFlag("--set", name, value);
    return command;
}

std::string renderDifferenceBody(const DiffRequest& request, const DiffResult& result, const Difference& difference,
                                 const Style& style) {
    std::string text;
    if (difference.example) text = renderExampleJob(*difference.example, style);
    if (difference.example && !difference.example->doubts.empty())
        text +=
            wrapped(printable("Possibly unreachable, since " + base::listed(difference.example->doubts)), 2) + ".\n";
    if (difference.kind == Difference::Kind::Run)
        text = fmt::format("A job that runs as the workload `{}` does.\n", difference.showing->workload);
    for (const std::size_t side : {0, 1}) {
        base::Diagnostic lines;
        lines.as(base::Severity::Note).labels = difference.lines[side];
        text += fmt::format("{}: {}\n{}", style(Ink::Bold, sideName(result, side)),
                            printable(shortened(treatmentPhrase(difference, side), 300)), renderExcerpts(lines, style));
    }
    if (difference.showing) {
        text += fmt::format("To see it:\n  {}\n  {}\n", printable(commandShowing(request, result, difference, 0)),
                            printable(commandShowing(request, result, difference, 1)));
    }
    return text;
}

std::vector<std::string> diffNotes(const DiffResult& result) {
    const prover::Comparison& comparison = result.comparison;
    std::vector<std::string> notes;
    if (result.verdict == DiffResult::Verdict::Same) notes = describe(comparison.idealised);
    if (result.verdict == DiffResult::Verdict::Same && !result.uncompared.empty())
        notes.push_back("changed, and not compared: " + listedNames(result.uncompared));
    const auto liftsLimit = [](const Difference& each) { return each.showing && each.showing->liftsMemoryLimit; };
    if (std::ranges::any_of(comparison.differences, liftsLimit))
        notes.emplace_back(
            "where a command lifts the memory limit, a machine that has one stops the job before the rule does");
    if (result.history) {
        notes.push_back(
            fmt::format("{} of the {} in the history would be treated differently; usage between a record's figures is "
                        "interpolated",
                        base::withThousands(static_cast<std::int64_t>(result.history->changed)),
                        base::counted(static_cast<long long>(result.history->jobs), "job")));
        if (result.history->uncertain > 0)
            notes.push_back(fmt::format("the count leaves out {} whose record lacks what the policy reads",
                                        base::counted(static_cast<long long>(result.history->uncertain), "job")));
        if (result.history->liftsMemoryLimit)
            notes.emplace_back(
                "the history is replayed without the machine's memory limit, whose holds it has already");
    }
    return notes;
}

std::string renderDiffText(const DiffRequest& request, const DiffResult& result, const Style& style) {
    const Ink ink = result.verdict == DiffResult::Verdict::Same        ? Ink::Green
                    : result.verdict == DiffResult::Verdict::Different ? Ink::Red
                                                                       : Ink::Yellow;
    std::string text = fmt::format("{}: {}\n", style(ink, nameOf(result.verdict)), diffHeadline(result));
    for (const auto* list : {&result.comparison.differences, &result.comparison.wordings}) {
        for (const Difference& difference : *list) text += renderDifference(request, result, difference, style);
    }
    std::string ending;
    for (const std::string& each : result.comparison.undecided)
        ending += fmt::format("{}: {}\n", style(Ink::Yellow, "undecided"), wrapped(printable(each), 11));
    ending += renderNotes(diffNotes(result), style);
    return text + (ending.empty() ? "" : '\n' + ending) + renderAssumptions(result.assumed, style);
}

}  // namespace holdcheck::cli
