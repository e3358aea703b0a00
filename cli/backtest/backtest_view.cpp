#include "cli/backtest/backtest_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/shell_word.h"
#include "base/text.h"

namespace holdcheck::cli {
namespace {

using backtester::Measure;
using backtester::Tally;
using base::shellWord;

Cell numberCell(std::string text) {
    const Ink ink = text == "0" ? Ink::Dim : Ink::Plain;
    return {std::move(text), ink, true};
}

Cell countCell(std::int64_t count) { return numberCell(base::withThousands(count)); }

std::vector<Cell> headingCells(const std::vector<std::string>& names, std::size_t textColumns = 1) {
    std::vector<Cell> cells;
    cells.reserve(names.size());
    for (const std::string& name : names) cells.push_back({name, Ink::Bold, cells.size() >= textColumns});
    return cells;
}

std::string hoursText(std::int64_t coreSeconds) {
    const double hours = backtester::coreHoursIn(coreSeconds);
    if (hours > 0 && hours < 10) return hours < 0.05 ? "<0.1" : fmt::format("{:.1f}", hours);
    return base::withThousands(std::llround(hours));
}

std::string shareText(std::int64_t part, std::int64_t whole) {
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    if (part > 0 && percent < 0.05) return "<0.1%";
    return part < whole && percent >= 99.95 ? ">99.9%" : fmt::format("{:.1f}%", percent);
}

std::string jobsText(std::int64_t count) { return base::withThousands(count) + (count == 1 ? " job" : " jobs"); }

/// A loop has no end, so what it loses says more of how long it was followed than of the job. Empty if it is little.
std::string loopCaveat(const Tally& tally, std::string_view lead) {
    if (tally.lostInLoops == 0 || tally.lostInLoops < tally.leastLost / 2) return {};
    const std::int64_t jobs = tally[Measure::Looping].jobs;
    return fmt::format(" {} {} lose{} {}, counted only until the loop is recognised; other jobs lose at least {}.",
                       lead, base::counted(jobs, "looping job"), jobs == 1 ? "s" : "", hoursText(tally.lostInLoops),
                       hoursText(tally.leastLost - tally.lostInLoops));
}

bool isEventful(const Tally& tally) {
    return tally[Measure::Affected].jobs + tally[Measure::Uncertain].jobs + tally[Measure::Changed].jobs > 0;
}

std::string exampleCaption(std::string_view lead, backtester::Fate fate) {
    const bool isUncertain = fate == backtester::Fate::Uncertain;
    return fmt::format("{}{}{}", lead, nameOf(fate),
                       isUncertain ? " (this replay takes one of the possible courses, which may not show it)" : "");
}

std::string variantsHeadline(const backtester::BacktestReport& report) {
    const auto affectedIn = [](const Tally& variant) { return variant[Measure::Affected].jobs; };
    const auto [least, most] = std::ranges::minmax(report.variants, {}, affectedIn);
    const std::string range = affectedIn(least) == affectedIn(most)
                                  ? base::withThousands(affectedIn(most))
                                  : fmt::format("from {} to {}", base::withThousands(affectedIn(least)),
                                                base::withThousands(affectedIn(most)));
    return fmt::format("Of {} replayed under each of {} variants, {} would surely be affected.",
                       jobsText(least[Measure::Replayed].jobs), report.variants.size(), range);
}

}  // namespace

std::string lostText(const Tally& tally) {
    const std::string least = hoursText(tally.leastLost);
    const std::string most = hoursText(tally.mostLost);
    return least == most ? least : least + " to " + most;
}

std::string nameOfLengthClass(std::size_t index) {
    const auto limit = [](std::size_t at) { return base::formatDuration(backtester::kJobLengthLimits[at]); };
    if (index == 0) return "under " + limit(0);
    return limit(index - 1) + (index == backtester::kJobLengthLimits.size() ? " or more" : " to " + limit(index));
}

backtester::JobCount shownCount(const Tally& tally, Measure measure) {
    if (measure != Measure::Removed) return tally[measure];
    const backtester::JobCount& fromHold = tally[Measure::CleanedUp];
    return {tally[measure].jobs - fromHold.jobs, tally[measure].succeeded - fromHold.succeeded};
}

std::string keyOf(const backtester::MeasureInfo& measure) {
    std::string key(measure.name);
    std::ranges::replace(key, '-', '_');
    return key;
}

std::size_t measureCount(bool isCompared) {
    return isCompared ? backtester::kMeasures.size() : indexOf(Measure::Changed);
}

std::string commandFor(const BacktestResult& result, const backtester::ExampleJob& job,
                       const simulator::PolicySources& policy) {
    if (job.id.empty()) return "";
    const auto& [file, wasPiped] = result.files[job.file];
    const std::string simulate = simulateCommandOf(policy);
    const std::string id = shellWord(job.id);
    if (wasPiped) return fmt::format("condor_history -long {0} | {1} --trace - --job {0}", id, simulate);
    std::string files = shellWord(file);
    if (job.moreFiles.empty()) return fmt::format("{} --trace {} --job {}", simulate, files, id);
    for (const std::size_t more : job.moreFiles) files += ' ' + shellWord(result.files[more].path);
    return fmt::format("holdcheck trace {} --job {} | {} --trace -", files, id, simulate);
}

std::string describePolicy(const simulator::PolicySources& policy) {
    std::vector<std::string> parts = policy.configPaths;
    if (!policy.submit.empty()) parts.insert(parts.begin(), policy.submit);
    for (const auto& [name, value] : policy.macros)
        if (name != commands::kMemoryLimitKnob || value != "none") parts.push_back(fmt::format("{}={}", name, value));
    if (!policy.route.empty()) parts.push_back("the route " + policy.route);
    return parts.empty() ? "the jobs' own" : base::listed(parts);
}

std::string labelOfVariant(const BacktestResult& result, std::size_t variant) {
    const commands::BacktestVariant& own = result.variants[variant];
    std::string label =
        result.variants.front().release != result.variants.back().release ? "HTCondor " + own.release : "";
    for (const auto& [name, value] : own.macros) label += fmt::format("{}{}={}", label.empty() ? "" : " ", name, value);
    return label.empty() ? own.release : label;
}

std::string titleOfGrouping(const BacktestResult& result, std::size_t grouping) {
    const std::string& name = result.groupings[grouping];
    return result.variants.size() > 1 ? fmt::format("{}, with {}", name, labelOfVariant(result, 0)) : name;
}

BacktestTable variantTable(const BacktestResult& result) {
    BacktestTable table{
        "Variants",
        {headingCells({"", "affected", "share", "had succeeded", "uncertain", "cut short", "core-hours lost"})}};
    if (result.report.old) table.rows.front().push_back({"changed", Ink::Bold, true});
    const auto addRow = [&](const std::string& label, const Tally& total) {
        table.rows.push_back({{label},
                              countCell(total[Measure::Affected].jobs),
                              numberCell(shareText(total[Measure::Affected].jobs, total[Measure::Replayed].jobs)),
                              countCell(total[Measure::Affected].succeeded),
                              countCell(total[Measure::Uncertain].jobs),
                              countCell(total[Measure::CutShort].jobs),
                              numberCell(lostText(total))});
        if (result.report.old) table.rows.back().push_back(countCell(total[Measure::Changed].jobs));
    };
    if (result.report.old) addRow("old policy", result.report.old->total);
    for (std::size_t at = 0; at < result.variants.size(); ++at)
        addRow(labelOfVariant(result, at), result.report.variants[at]);
    table.footnote =
        fmt::format("The real jobs used {} core-hours.", hoursText(result.report.proposed.total.coreSeconds));
    const std::vector<Tally>& variants = result.report.variants;
    const auto worst = std::ranges::max_element(variants, {}, &Tally::lostInLoops);
    table.footnote += loopCaveat(
        *worst, fmt::format("With {},", labelOfVariant(result, static_cast<std::size_t>(worst - variants.begin()))));
    return table;
}

std::string changeHeadline(const BacktestResult& result) {
    const Tally& total = result.report.proposed.total;
    const backtester::JobCount& changed = total[Measure::Changed];
    const backtester::JobCount& newly = total[Measure::NewlyAffected];
    if (changed.jobs == 0) return "The new policy changes the outcome of no job.";
    std::int64_t spared = 0;
    for (const auto& [fates, tally] : result.report.changes)
        if (fates.second == backtester::Fate::Untouched) spared += tally[Measure::Replayed].jobs;
    return fmt::format(
        "The new policy changes the outcome of {} ({}). Newly affected: {}, of which {} had completed successfully. "
        "Now left alone: {}.",
        jobsText(changed.jobs), shareText(changed.jobs, total[Measure::Replayed].jobs), base::withThousands(newly.jobs),
        base::withThousands(newly.succeeded), base::withThousands(spared));
}

std::string backtestHeadline(const BacktestResult& result) {
    const Tally& total = result.report.proposed.total;
    const std::string caveat = result.leavesOutRule ? "Part of the policy does not parse, and was left out. " : "";
    if (result.variants.size() > 1) return caveat + variantsHeadline(result.report);
    const backtester::JobCount& affected = total[Measure::Affected];
    const std::int64_t uncertain = total[Measure::Uncertain].jobs;
    std::string text =
        fmt::format("Of {} replayed on HTCondor {}, ", jobsText(total[Measure::Replayed].jobs), result.release);
    if (affected.jobs == 0)
        text += uncertain == 0 ? "none would be affected." : "none is sure to be affected.";
    else
        text += fmt::format("{} ({}) would be affected; {} of those had completed successfully.",
                            base::withThousands(affected.jobs), shareText(affected.jobs, total[Measure::Replayed].jobs),
                            affected.succeeded == 0 ? "none" : base::withThousands(affected.succeeded));
    if (uncertain > 0)
        text += fmt::format(
            " For {} the outcome depends on what the records do not say, such as when CPU or memory was used.",
            jobsText(uncertain));
    return caveat + text;
}

BacktestTable outcomeTable(const BacktestResult& result) {
    const Tally& total = result.report.proposed.total;
    const Tally* old = result.report.old ? &result.report.old->total : nullptr;
    BacktestTable table{"Outcomes",
                        {old != nullptr ? headingCells({"", "old", "new", "change", "share", "had succeeded"})
                                        : headingCells({"", "jobs", "share", "had succeeded"})}};
    for (const Measure measure :
         {Measure::Affected, Measure::Held, Measure::Released, Measure::Stranded, Measure::Removed, Measure::CleanedUp,
          Measure::Vacated, Measure::Refused, Measure::Looping, Measure::Premature, Measure::MaybePremature,
          Measure::Uncertain, Measure::CutShort}) {
        const backtester::JobCount count = shownCount(total, measure);
        const std::int64_t before = old != nullptr ? shownCount(*old, measure).jobs : 0;
        const bool isRare = measure == Measure::Vacated || measure == Measure::MaybePremature ||
                            measure == Measure::CutShort || measure == Measure::CleanedUp ||
                            measure == Measure::Refused;
        if (isRare && count.jobs + before == 0) continue;
        const bool isAlarming = (measure == Measure::Looping || measure == Measure::Premature) && count.jobs > 0;
        std::vector<Cell>& row = table.rows.emplace_back();
        row.push_back({std::string(backtester::kMeasures[indexOf(measure)].label), isAlarming ? Ink::Red : Ink::Plain});
        if (old != nullptr) row.push_back(countCell(before));
        row.push_back(countCell(count.jobs));
        if (old != nullptr)
            row.push_back(numberCell((count.jobs > before ? "+" : "") + base::withThousands(count.jobs - before)));
        row.push_back(numberCell(shareText(count.jobs, total[Measure::Replayed].jobs)));
        row.push_back(countCell(count.succeeded));
    }
    table.footnote = fmt::format("Core-hours lost: {}{}, of {} used.", lostText(total),
                                 old != nullptr ? fmt::format(" (old policy: {})", lostText(*old)) : "",
                                 hoursText(total.coreSeconds));
    table.footnote += loopCaveat(total, old != nullptr ? "Under the new policy," : "Of those lost,");
    if (old != nullptr) table.footnote += loopCaveat(*old, "Under the old policy,");
    return table;
}

BacktestTable changeTable(const BacktestResult& result) {
    BacktestTable table{"Changes", {headingCells({"old", "new", "jobs", "had succeeded"}, 2)}};
    for (const auto& [fates, tally] : result.report.changes) {
        const auto addRow = [&](std::string_view fate, const backtester::JobCount& count) {
            if (count.jobs > 0)
                table.rows.push_back({{std::string(nameOf(fates.first))},
                                      {std::string(fate)},
                                      countCell(count.jobs),
                                      countCell(count.succeeded)});
        };
        const bool isRemoval = fates.second == backtester::Fate::Removed;
        addRow(nameOf(fates.second), shownCount(tally, isRemoval ? Measure::Removed : Measure::Replayed));
        if (!isRemoval) continue;
        // A job that the policy itself held first was harmed, not cleaned up.
        const std::int64_t held = tally[Measure::Held].jobs;
        addRow(held == 0                               ? "removed from hold"
               : held == tally[Measure::Replayed].jobs ? "held, then removed"
                                                       : "removed from its own hold or another",
               tally[Measure::CleanedUp]);
    }
    if (result.report.changes.empty()) return {table.title, {}, "No job's outcome changes."};
    return table;
}

BacktestTable groupTable(const std::string& name, const backtester::Groups& groups, const backtester::Groups* old,
                         std::size_t most) {
    constexpr std::size_t kWidestName = 60;
    BacktestTable table{
        "By " + name,
        {headingCells({"", "jobs", "affected", "had succeeded", "premature", "uncertain", "core-hours lost"})}};
    if (old != nullptr) table.rows.front().insert(table.rows.front().begin() + 2, {"was affected", Ink::Bold, true});
    const auto addRow = [&](const std::string& group, const Tally& tally, const Tally* before) {
        std::vector<Cell>& row =
            table.rows.emplace_back(std::vector<Cell>{{shortened(group, kWidestName)},
                                                      countCell(tally[Measure::Replayed].jobs),
                                                      countCell(tally[Measure::Affected].jobs),
                                                      countCell(tally[Measure::Affected].succeeded),
                                                      countCell(tally[Measure::Premature].jobs),
                                                      countCell(tally[Measure::Uncertain].jobs),
                                                      numberCell(lostText(tally))});
        if (old != nullptr)
            row.insert(row.begin() + 2, countCell(before != nullptr ? (*before)[Measure::Affected].jobs : 0));
    };

    Tally rest = groups.others();
    Tally oldRest = old != nullptr ? old->others() : Tally();
    for (const auto& [group, tally] : groups.ranked()) {
        const Tally* before = old != nullptr ? old->find(group) : nullptr;
        if (table.rows.size() <= most && isEventful(*tally)) {
            addRow(group, *tally, before);
            continue;
        }
        rest.merge(*tally);
        if (before != nullptr) oldRest.merge(*before);
    }
    if (table.rows.size() == 1 && !isEventful(rest)) return {};
    if (rest[Measure::Replayed].jobs > 0) addRow("(others)", rest, &oldRest);
    return table;
}

std::vector<BacktestExample> backtestExamples(const BacktestResult& result) {
    constexpr std::size_t kMostExamples = 8;
    std::vector<BacktestExample> examples;
    if (result.variants.size() > 1) {
        for (std::size_t at = 0; at < result.variants.size(); ++at) {
            const std::vector<backtester::ExampleJob>& jobs = result.report.variants[at].examples;
            if (!jobs.empty() && (at == 0 || at + 1 == result.variants.size()))
                examples.push_back({exampleCaption(labelOfVariant(result, at) + ": ", jobs.front().fate),
                                    commandFor(result, jobs.front(), result.policyOf(result.variants[at]))});
        }
        return examples;
    }
    const auto addOneOf = [&](const Tally& tally, const std::string& lead) -> const backtester::ExampleJob* {
        for (const backtester::ExampleJob& job : tally.examples) {
            std::string command = commandFor(result, job, result.policy);
            if (command.empty() || std::ranges::find(examples, command, &BacktestExample::command) != examples.end())
                continue;
            if (examples.size() >= kMostExamples) break;
            examples.push_back({exampleCaption(lead, job.fate), std::move(command)});
            return &job;
        }
        return nullptr;
    };
    for (const auto& [rule, tally] : result.report.proposed.byRule.ranked()) addOneOf(*tally, rule + ": ");
    for (const auto& [fates, tally] : result.report.changes) {
        const backtester::ExampleJob* job = addOneOf(tally, fmt::format("was {}, now ", nameOf(fates.first)));
        if (job != nullptr && fates.first != backtester::Fate::Untouched)
            examples.push_back({exampleCaption("the same job under the old policy: ", fates.first),
                                commandFor(result, *job, *result.oldPolicy)});
    }
    return examples;
}

}  // namespace holdcheck::cli
