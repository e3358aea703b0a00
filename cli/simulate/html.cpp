#include "cli/simulate/html.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/assumptions.h"
#include "cli/render/diagnostic_html.h"
#include "cli/render/run_text.h"
#include "cli/render/terminal.h"
#include "cli/simulate/html/chart.h"
#include "cli/simulate/text.h"
#include "simulator/report/findings.h"

namespace holdcheck::cli {
namespace {

constexpr std::string_view kSimulationStyle =
#include "simulation.css.inc"
    ;

// With these, a page stays at a few megabytes whatever was simulated.
constexpr std::size_t kMostRunsDrawn = 36;
constexpr std::size_t kMostRunsListed = 1000;
constexpr std::size_t kMostTimelineRows = 60;
constexpr std::size_t kMostFindingsOnAPage = 12;

/// One job on one release, or one outcome of its sweep.
struct PageEntry {
    DrawnRun drawn;
    std::string timing;                                            ///< With `--sweep`, how often this happens.
    const std::vector<simulator::RunFinding>* findings = nullptr;  ///< Null for other outcomes than the default one.
    std::string id;                                                ///< Empty if it is only listed.
    const Simulation* simulation = nullptr;
};

std::vector<PageEntry> pageEntriesOf(const Simulation& simulation) {
    const DrawnRun usual{simulation.simulator.get(), simulation.trace.get(), &simulation.conditions, &simulation.run};
    std::vector<PageEntry> entries{{usual, "", &simulation.findings}};
    std::size_t total = 0;
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) total += outcome.conditions.size();
    for (const simulator::SweepOutcome& outcome : simulation.outcomes) {
        if (&outcome != &simulation.outcomes.front())
            entries.push_back({{usual.simulator, usual.trace, &outcome.conditions.front(), &outcome.example}});
        entries.back().timing = fmt::format("{} of {} timings", outcome.conditions.size(), total);
    }
    for (PageEntry& entry : entries) entry.simulation = &simulation;
    return entries;
}

/// Gives an id to each that is drawn: the gravest, if there are too many.
void chooseDrawnEntries(std::vector<PageEntry>& entries) {
    std::vector<std::pair<simulator::Tone, std::size_t>> ranked;
    for (std::size_t i = 0; i < entries.size(); ++i) ranked.emplace_back(toneOf(*entries[i].drawn.run), i);
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });
    ranked.resize(std::min(ranked.size(), kMostRunsDrawn));
    for (const auto& [tone, index] : ranked) entries[index].id = fmt::format("run{}", index + 1);
}

std::string pageJobName(const PageEntry& entry, const Simulations& all) {
    constexpr std::size_t kLongestName = 100;
    const std::string name = jobNameOf(*entry.simulation);
    return shortened(name.empty() ? all.traceName : name, kLongestName);
}

Html verdictBadges(const simulator::Run& run) {
    const std::string badge = "span.badge " + toneClass(toneOf(run));
    Html badges;
    for (const std::string_view word : verdictWordsOf(run)) badges += tag(badge, word) + " ";
    return badges.empty() ? tag(badge, nameOf(run.ending)) : badges;
}

Html overviewTable(const std::vector<PageEntry>& entries, const Simulations& all) {
    std::vector<std::vector<Html>> rows;
    for (const PageEntry& entry : entries) {
        if (rows.size() >= kMostRunsListed && entry.id.empty()) continue;
        const simulator::Run& run = *entry.drawn.run;
        const Html name = pageJobName(entry, all);
        rows.push_back({entry.id.empty() ? name : tag("a", {{"href", "#" + entry.id}}, name), run.release.text(),
                        verdictBadges(run), (entry.timing.empty() ? "" : entry.timing + ": ") + outcomeOf(run),
                        lostHoursText(run)});
    }
    Html table = htmlTable({{all.traceName.empty() ? "Workload" : "Job"},
                            {"HTCondor"},
                            {"Verdict"},
                            {"What happens"},
                            {"Core-hours lost", true}},
                           rows);
    if (entries.size() <= kMostRunsDrawn) return table;
    return table +
           tag("p.muted",
               prose(fmt::format("Of {} runs, {} are listed and the {} gravest are drawn. `{} NAME` draws any other.",
                                 entries.size(), rows.size(), kMostRunsDrawn,
                                 all.traceName.empty() ? "--workload" : "--job")));
}

Html timelineTable(const simulator::Run& run) {
    const std::vector<simulator::TimelineRow> timeline = timelineOf(run);
    std::vector<std::vector<Html>> rows;
    for (std::size_t i = 0; i < timeline.size(); ++i) {
        const simulator::TimelineRow& row = timeline[i];
        if (i < kMostTimelineRows || i + 1 == timeline.size()) {
            rows.push_back({row.time ? base::formatClock(*row.time) : "", row.state, prose(row.fullDetail())});
        } else if (i == kMostTimelineRows) {
            rows.push_back({{}, "...", prose("`--format text` lists the rest")});
        }
    }
    return tag("details", tag("summary", "The timeline as a table") + htmlTable({{"Time"}, {"State"}, {"Why"}}, rows));
}

Html momentSection(const simulator::Run& run) {
    constexpr std::size_t kLongestAd = 50'000;
    const std::string ad = renderAd(run.last->ad, run.release);
    Html lines;
    for (const std::string_view line : base::splitWords(std::string_view(ad).substr(0, kLongestAd), "\n"))
        lines += tag("div", tag("code", line));
    if (ad.size() > kLongestAd) lines += tag("p.muted", prose("`--format text` has the rest."));
    Html html = tag("p", tag("strong", momentHeading(*run.last))) + tag("div.ad", lines);
    for (std::size_t i = 0; i < std::min(run.lastRules.size(), kMostFindingsOnAPage); ++i)
        html += diagnosticHtml(explainRule(*run.lastRules[i], *run.last));
    return run.lastRules.empty() ? html + tag("p", kNoPolicyAtMoment) : html;
}

Html runSectionBody(const PageEntry& entry, const Simulations& all) {
    const simulator::Run& run = *entry.drawn.run;
    std::string verdict = verdictPhrase(run) + "; ";
    verdict.front() = base::upper(verdict.front());
    Html body = tag("p.callout verdict " + toneClass(toneOf(run)), tag("strong", prose(verdict)) + outcomeAndLoss(run));
    if (entry.simulation->nodeTry && entry.findings != nullptr)
        body += tag("p.remark", tag("b", "then") + tag("span", prose(nodeSentence(*entry.simulation))));

    std::vector<simulator::RunFinding> findings = entry.findings != nullptr ? *entry.findings : runFindingsOf(run);
    body += runCharts(entry.drawn, entry.id, findings);
    for (std::size_t i = 0; i < std::min(findings.size(), kMostFindingsOnAPage); ++i)
        body += diagnosticHtml(findings[i].diagnostic);
    if (findings.size() > kMostFindingsOnAPage)
        body +=
            tag("p.muted", prose(fmt::format("`--format text` has {} more.", findings.size() - kMostFindingsOnAPage)));
    for (const auto* notes : {&entry.drawn.trace->notes, &run.notes}) {
        for (const std::string& note : *notes)
            body += tag("p.remark muted", tag("b", "note") + tag("span", prose(note)));
    }
    if (all.showsMoment) body += momentSection(run);
    return body + timelineTable(run);
}

Html runCaption(const PageEntry& entry, const Simulations& all) {
    const simulator::Run& run = *entry.drawn.run;
    const std::string_view kind = all.traceName.empty() ? "Workload" : run.job.empty() ? "Trace" : "Job";
    return fmt::format("{} {} on HTCondor {}", kind, pageJobName(entry, all), run.release.text());
}

Html runConditions(const PageEntry& entry) {
    const std::string flags = flagsFor(*entry.drawn.conditions);
    const Html often = entry.timing.empty() ? "" : " In " + entry.timing + ".";
    return flags.empty() ? often : often + " Drawn with " + tag("code", flags) + ".";
}

}  // namespace

std::string renderSimulationPage(const Simulations& all) {
    std::vector<PageEntry> entries;
    for (const std::vector<Simulation>& job : all.jobs) {
        for (const Simulation& simulation : job)
            std::ranges::move(pageEntriesOf(simulation), std::back_inserter(entries));
    }
    chooseDrawnEntries(entries);

    const std::string& title = all.policyName;
    Html body = tag("h1", {{"id", "top"}}, title);
    if (entries.size() == 1) {
        body += tag("p.muted", runCaption(entries.front(), all) + "." + runConditions(entries.front()));
        return htmlPage(title, body + runSectionBody(entries.front(), all) + assumptionsHtml(all.assumed),
                        kSimulationStyle);
    }
    body += overviewTable(entries, all) + assumptionsHtml(all.assumed);
    for (const PageEntry& entry : entries) {
        if (entry.id.empty()) continue;
        const Html back =
            tag("p.muted", tag("a", {{"href", "#top"}}, "Back to the table") + "." + runConditions(entry));
        body +=
            tag("section", {{"id", entry.id}}, tag("h2", runCaption(entry, all)) + back + runSectionBody(entry, all));
    }
    return htmlPage(title, body, kSimulationStyle);
}

}  // namespace holdcheck::cli
