#include "cli/simulate/text.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/assumptions.h"
#include "cli/render/diagnostic_text.h"
#include "cli/render/run_text.h"
#include "simulator/report/findings.h"

namespace holdcheck::cli {
namespace {

using simulator::Event;
using simulator::Run;
using Table = std::vector<std::vector<Cell>>;

std::string simulationTitle(const Simulations& all, const std::string& job,
                            const std::vector<htcondor::Release>& releases) {
    std::vector<std::string> versions;
    versions.reserve(releases.size());
    for (const htcondor::Release& release : releases) versions.push_back(release.text());
    std::string title = fmt::format("{} on HTCondor {}", all.policyName, base::listed(versions));
    if (all.traceName.empty()) return job.empty() ? title : fmt::format("{}, workload {}", title, job);
    return fmt::format("{}, {}{}", title, job.empty() ? "trace " : "job " + job + " of ", all.traceName);
}

std::string verdictWords(const Run& run) {
    std::string text;
    for (const std::string_view word : verdictWordsOf(run)) text += fmt::format("{}{}", text.empty() ? "" : ", ", word);
    return text.empty() ? "-" : text;
}

std::string renderMoment(const Run& run, const Style& style) {
    const simulator::Moment& moment = *run.last;
    std::string text = fmt::format("\n{}\n", style(Ink::Bold, momentHeading(moment)));
    text += renderAd(moment.ad, run.release);
    for (const policy::RulePtr& rule : run.lastRules)
        text += "\n" + renderDiagnostic(explainRule(*rule, moment), style);
    return run.lastRules.empty() ? fmt::format("{}\n{}\n", text, kNoPolicyAtMoment) : text;
}

std::string renderSweep(const Simulation& simulation, const Style& style) {
    std::size_t total = 0;
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) total += outcome.conditions.size();
    std::string text = fmt::format("{} in {} of timing\n", base::counted(std::ssize(simulation.outcomes), "outcome"),
                                   base::counted(static_cast<long long>(total), "combination"));
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) {
        const std::string flags = flagsFor(outcome.conditions.front());
        text += fmt::format("\n{}, such as {}\n",
                            style(Ink::Bold, fmt::format("{} of {}", outcome.conditions.size(), total)),
                            flags.empty() ? "the default" : printable(flags));
        text += renderTimeline(outcome.example, style) + renderVerdict(outcome.example, style);
    }
    return text;
}

std::string renderInFull(const Simulations& all, const Simulation& simulation, const Style& style) {
    const Run& run = simulation.run;
    std::string text = style(Ink::Bold, simulationTitle(all, jobNameOf(simulation), {run.release})) + "\n\n";
    if (!simulation.outcomes.empty()) {
        text += renderSweep(simulation, style);
    } else {
        text += renderTimeline(run, style);
        if (all.showsMoment) return text + renderMoment(run, style);
        text += "\n" + renderVerdict(run, style);
    }
    if (simulation.nodeTry) text += style(Ink::Blue, "then: ") + printable(nodeSentence(simulation)) + "\n";
    text += renderNotes(simulation.trace->notes, style) + renderNotes(run.notes, style);
    for (const simulator::RunFinding& finding : simulation.findings)
        text += "\n" + renderDiagnostic(finding.diagnostic, style);
    return text;
}

std::string renderSideBySide(const std::vector<Simulation>& simulations, const Style& style) {
    Table table{{{""}},       {{"first hold"}}, {{"holds"}},          {{"attempts"}},
                {{"ending"}}, {{"verdict"}},    {{"core-hours lost"}}};
    for (const Simulation& simulation : simulations) {
        const Run& run = simulation.run;
        const Event* hold = run.first(Event::Kind::Hold);
        const std::string orMore = run.loops ? "+" : "";
        const std::vector<Cell> column{
            {run.release.text(), Ink::Bold},
            {hold != nullptr ? fmt::format("{}, code {}", base::formatClock(hold->time), hold->reason.code) : "-"},
            {std::to_string(run.count(Event::Kind::Hold)) + orMore},
            {std::to_string(run.count(Event::Kind::Execute)) + orMore},
            {std::string(nameOf(run.ending))},
            {verdictWords(run), inkOf(toneOf(run))},
            {lostHoursText(run)}};
        for (std::size_t row = 0; row < table.size(); ++row) table[row].push_back(column[row]);
    }
    return renderTable(table, style);
}

std::string nodeEnding(const Simulation& simulation) {
    if (!simulation.nodeTry || simulation.nodeTry->result == simulator::NodeResult::Retried) return {};
    return simulation.nodeTry->result == simulator::NodeResult::Unknown
               ? ""
               : fmt::format("; the node {}", nameOf(simulation.nodeTry->result));
}

bool isRetry(const std::vector<Simulation>& job) { return job.front().nodeTry && job.front().nodeTry->retry > 0; }

/// Whether it is a retry that goes as the try before it, and is not the last. Such a one is left out.
bool repeatsTryBefore(const Simulations& all, const std::vector<Simulation>& job) {
    const auto goesAlike = [](const Simulation& later, const Simulation& earlier) {
        return later.nodeTry->result == simulator::NodeResult::Retried &&
               outcomeOf(later.run) == outcomeOf(earlier.run) && outlineOf(later.run) == outlineOf(earlier.run);
    };
    return isRetry(job) &&
           std::ranges::equal(job, all.jobs[static_cast<std::size_t>(&job - all.jobs.data()) - 1], goesAlike);
}

std::string renderRetriesLeftOut(const Simulations& all, const Style& style) {
    const bool any = std::ranges::any_of(all.jobs, [&](const auto& job) { return repeatsTryBefore(all, job); });
    return any ? renderNotes({"retries that go just as the try before them are left out"}, style) : "";
}

std::string renderJobTable(const Simulations& all, const Style& style) {
    Table table{{{all.traceName.empty() ? "workload" : "job", Ink::Bold},
                 {"HTCondor", Ink::Bold},
                 {"what happens", Ink::Bold},
                 {"verdict", Ink::Bold},
                 {"core-hours lost", Ink::Bold, true}}};
    std::vector<std::string> notes;
    for (const std::vector<Simulation>& job : all.jobs) {
        if (repeatsTryBefore(all, job)) continue;
        for (const Simulation& simulation : job) {
            const auto addRow = [&](const Run& run, const std::string& share) {
                const bool isFirst = &simulation == &job.front() &&
                                     (simulation.outcomes.empty() || &run == &simulation.outcomes.front().example);
                table.push_back({{isFirst ? jobNameOf(simulation) : ""},
                                 {run.release.text()},
                                 {share + outcomeOf(run) + (&run == &simulation.run ? nodeEnding(simulation) : "")},
                                 {verdictWords(run), inkOf(toneOf(run))},
                                 {lostHoursText(run), Ink::Plain, true}});
            };
            if (simulation.outcomes.empty()) addRow(simulation.run, "");
            for (const simulator::SweepOutcome& outcome : simulation.outcomes)
                addRow(outcome.example, fmt::format("{}x ", outcome.conditions.size()));
            std::ranges::copy_if(simulation.run.notes, std::back_inserter(notes),
                                 [&](const std::string& note) { return std::ranges::count(notes, note) == 0; });
        }
    }
    if (all.releases.size() == 1) {
        for (std::vector<Cell>& row : table) row.erase(row.begin() + 1);
    }
    const auto isSparse = [](const std::vector<Simulation>& job) { return job.front().trace->sparse; };
    if (std::ranges::any_of(all.jobs, isSparse))
        notes.emplace_back("the record is sparse: usage between its samples is interpolated");
    notes.push_back(
        fmt::format("`{} NAME` shows one in full, with the reasons", all.traceName.empty() ? "--workload" : "--job"));
    return renderTable(table, style) + "\n" + renderNotes(notes, style);
}

}  // namespace

std::string momentHeading(const simulator::Moment& moment) {
    const bool inShadow =
        moment.status == htcondor::JobStatus::Running || moment.status == htcondor::JobStatus::Suspended;
    return fmt::format("At {} the job is {}. The {}'s copy of its ad:", base::formatClock(moment.time),
                       nameOf(moment.status), inShadow ? "shadow" : "schedd");
}

std::string renderSimulations(const Simulations& all, const Style& style) {
    const std::string ending = renderRetriesLeftOut(all, style) + renderAssumptions(all.assumed, style);
    if (std::ssize(all.jobs) - std::ranges::count_if(all.jobs, isRetry) > 1 && !all.showsMoment)
        return style(Ink::Bold, simulationTitle(all, "", all.releases)) + "\n\n" + renderJobTable(all, style) + ending;
    std::string text;
    for (const std::vector<Simulation>& job : all.jobs) {
        if (repeatsTryBefore(all, job)) continue;
        if (job.size() > 1 && !all.showsMoment) text += (text.empty() ? "" : "\n") + renderSideBySide(job, style);
        for (const Simulation& simulation : job)
            text += (text.empty() ? "" : "\n") + renderInFull(all, simulation, style);
    }
    return text + ending;
}

}  // namespace holdcheck::cli
