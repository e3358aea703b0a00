#include "cli/simulate/html/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "cli/render/diagnostic_html.h"
#include "cli/render/terminal.h"
#include "cli/simulate/html/lanes.h"
#include "simulator/report/findings.h"

namespace holdcheck::cli {
namespace {

using base::Seconds;
using simulator::Event;
using simulator::Hazard;
using simulator::Run;
using simulator::RunFinding;
using Findings = std::vector<RunFinding>;

/// Three turns of a hold loop, and the start of the fourth.
constexpr std::size_t kMostEventsOnAChart = 10;
constexpr std::size_t kMostHazardsOnAChart = 4;

/// Something on the chart that can be picked: an event, or the start of a hazard.
struct ChartPin {
    simulator::TimelineRow row;
    const Event* event = nullptr;
    const Hazard* hazard = nullptr;
};

bool lastsForGood(const Run& run) {
    return run.ending == simulator::Ending::Stranded || run.ending == simulator::Ending::NeverStarts;
}

std::vector<ChartPin> chartPins(const Run& run, std::span<const Event> events, Seconds from, Seconds to) {
    std::vector<ChartPin> pins;
    for (const Event& event : events) pins.push_back({rowOf(event), &event});
    for (const Hazard& hazard : run.hazards) {
        const Seconds time = hazard.stretches.front().from;
        const bool isHold = hazard.heldJob && hazard.moment->time == time;
        if (isHold || time < from || time > to || pins.size() == events.size() + kMostHazardsOnAChart) continue;
        const std::string detail = fmt::format("`{}` {}", hazard.rule->name, phraseOf(hazard.kind));
        pins.push_back({{time, "hazard", detail, "",
                         isHarmless(hazard, run) ? simulator::Tone::Neutral : simulator::Tone::Doubtful},
                        nullptr,
                        &hazard});
    }
    std::ranges::stable_sort(pins, {}, [](const ChartPin& pin) { return *pin.row.time; });
    return pins;
}

std::vector<Seconds> chartLandmarks(const std::vector<ChartPin>& pins, const policy::Pool& pool) {
    std::vector<Seconds> landmarks;
    for (const ChartPin& pin : pins) {
        landmarks.push_back(*pin.row.time);
        if (pin.hazard != nullptr) landmarks.push_back(pin.hazard->stretches.front().to.value_or(-1));
    }
    // Between an attempt's first two updates its ad is furthest from the truth.
    const auto isEvent = [](const ChartPin& pin) { return pin.event != nullptr; };
    const auto first = std::ranges::find_if(pins, isEvent);
    if (first == pins.end() || first->event->kind != Event::Kind::Execute) return landmarks;
    const auto next = std::find_if(first + 1, pins.end(), isEvent);
    for (const Seconds update : {pool.firstUpdate, pool.firstUpdate + pool.updateInterval}) {
        if (next == pins.end() || first->event->time + 2 * update < next->event->time)
            landmarks.push_back(first->event->time + update);
    }
    return landmarks;
}

const RecordedCheck* checkBehind(const Event& event, const Recording& recording) {
    if (event.kind == Event::Kind::Complete && recording.exitCheck) return &*recording.exitCheck;
    const auto first = recording.firstChecks.find(event.attempt);
    return event.kind == Event::Kind::Execute && first != recording.firstChecks.end() ? &first->second : nullptr;
}

Findings pinExplanations(const ChartPin& pin, const Run& run, const Recording& recording) {
    constexpr std::size_t kMostRulesExplained = 4;
    if (pin.hazard != nullptr) return {hazardFindingOf(*pin.hazard, run)};
    Event event = *pin.event;
    const auto firing = recording.firings.find({event.time, event.rule ? event.rule->name : ""});
    if (!event.moment && firing != recording.firings.end()) event.moment = firing->second;
    if (event.moment) {
        const auto hazard =
            std::ranges::find_if(run.hazards, [&](const Hazard& h) { return h.heldJob && h.moment == event.moment; });
        if (hazard != run.hazards.end()) return {hazardFindingOf(*hazard, run)};
        const bool isNumber = !event.premature || event.premature->kind != simulator::Prematurity::Kind::NotANumber;
        if (!isNumber) return {{explainRule(*event.rule, *event.moment)}};
        return {{.diagnostic = explainEvent(event), .event = static_cast<std::size_t>(pin.event - run.events.data())}};
    }
    Findings explanations;
    const RecordedCheck* check = checkBehind(event, recording);
    for (std::size_t i = 0; check != nullptr && i < std::min(check->rules.size(), kMostRulesExplained); ++i) {
        const std::string when = event.kind == Event::Kind::Complete
                                     ? "at exit"
                                     : "at the next check, " + base::formatClock(check->moment.time);
        explanations.push_back({explainRule(*check->rules[i], check->moment, when)});
    }
    return explanations;
}

/// The first pin of those that matter most.
const ChartPin* gravestPin(const std::vector<ChartPin>& pins) {
    const auto gravest = std::ranges::max_element(pins, {}, [](const ChartPin& pin) {
        return std::tuple(pin.row.tone, pin.event != nullptr,
                          pin.hazard != nullptr && pin.hazard->kind != Hazard::Kind::NaN);
    });
    return gravest == pins.end() ? nullptr : &*gravest;
}

Html pinPanel(const ChartPin& pin, std::size_t number, const Findings& explanations) {
    constexpr std::size_t kLongestReason = 400;
    // The explanation below says why it was premature.
    const std::string detail = explanations.empty() ? pin.row.fullDetail() : pin.row.detail;
    Html body = tag("p", tag("span.pin", std::to_string(number)) + " " +
                             tag("b", base::formatClock(*pin.row.time) + " " + pin.row.state) + " " + prose(detail));
    for (const RunFinding& explanation : explanations) body += diagnosticHtml(explanation.diagnostic);
    if (!pin.row.reason.empty())
        body += tag("p.remark muted", tag("b", "reason") + tag("span", shortened(pin.row.reason, kLongestReason)));
    return tag("div.panel " + toneClass(pin.row.tone), body);
}

/// Pins that would overlap go on rows of their own. Gives the row of each.
std::vector<std::size_t> pinRows(const Guides& places, double pinWidth) {
    std::vector<double> rowEnds;
    std::vector<std::size_t> rows;
    for (const double at : places) {
        auto row = std::ranges::find_if(rowEnds, [&](double end) { return end <= at; });
        if (row == rowEnds.end()) row = rowEnds.emplace(row);
        *row = at + pinWidth;
        rows.push_back(static_cast<std::size_t>(row - rowEnds.begin()));
    }
    return rows;
}

/// Draws some of a run's events. Its pins are radio buttons, so picking one needs no script and arrow keys work.
class EventChart {
public:
    EventChart(const DrawnRun& drawn, std::span<const Event> events, Seconds from, Seconds to, bool lasts)
        : run_(*drawn.run),
          lasts_(lasts),
          pins_(chartPins(run_, events, from, to)),
          scale_(from, to, chartLandmarks(pins_, drawn.simulator->policy().pool())),
          recording_(recordRun(drawn, scale_)) {
        for (const ChartPin& pin : pins_) guides_.push_back(scale_.at(*pin.row.time));
        wideRows_ = pinRows(guides_, labelShare(2, false));
        phoneRows_ = pinRows(guides_, labelShare(2, true));
    }

    /// Hazards are numbered along with the events, so a heading that counts events must count them too.
    std::string hazardsDrawn() const {
        const auto count = std::ranges::count(pins_, nullptr, &ChartPin::event);
        return count == 0 ? "" : ", and " + base::counted(count, "hazard");
    }

    Html draw(const std::string& id, Findings& findings) const {
        const auto count = [](const std::vector<std::size_t>& rows) {
            return rows.empty() ? 0 : std::ranges::max(rows) + 1;
        };
        return tag("div",
                   {{"class", "chart"},
                    {"style", fmt::format("--wide-rows:{};--phone-rows:{}", count(wideRows_), count(phoneRows_))}},
                   tag("div.lanes", lanes()) + pickers(id, findings));
    }

private:
    Html lanes() const {
        std::vector<Seconds> wanted;
        if (const ChartPin* gravest = gravestPin(pins_)) wanted.push_back(*gravest->row.time);
        for (const ChartPin& pin : pins_) wanted.push_back(*pin.row.time);
        std::string remark = scale_.isEven() ? "" : "Short intervals are drawn wider. ";
        if (!pins_.empty()) remark += "Pick a number to see why.";
        if (recording_.cutShortAt)
            remark += " The run is too long to draw beyond " + base::formatClock(*recording_.cutShortAt) + ".";
        return statusLane(recording_, lasts_, guides_) + ruleLanes(recording_, run_.rules, guides_) +
               usageLane(tag("b", "CPU") + " average", recording_.cores, "CPU", guides_) +
               usageLane(tag("b", "Memory"), recording_.mebibytes, "MiB", guides_) +
               chartRow({}, svgAxis(scale_.ticks(wanted))) +
               chartRow({}, lanesLegend(recording_) + tag("small.muted", remark));
    }

    Html pickers(const std::string& id, Findings& findings) const {
        Html all;
        Findings unexplained = findings;
        for (std::size_t i = 0; i < pins_.size(); ++i) {
            const ChartPin& pin = pins_[i];
            const bool isPicked = &pin == gravestPin(pins_);
            Findings explanations = pinExplanations(pin, run_, recording_);
            for (RunFinding& explanation : explanations) {
                const auto isSame = [&](const RunFinding& finding) { return finding.isAboutSameAs(explanation); };
                // The finding has more to say: other releases, and other hazards with the same cause.
                const auto finding = std::ranges::find_if(findings, isSame);
                if (finding != findings.end()) explanation = *finding;
                if (isPicked) std::erase_if(unexplained, isSame);
            }
            const std::string pinId = fmt::format("{}-{}", id, i + 1);
            const std::string title = base::formatClock(*pin.row.time) + " " + pin.row.state;
            all += tag("input",
                       {{"type", "radio"},
                        {"name", id},
                        {"id", pinId},
                        {"aria-label", title},
                        {"checked", isPicked ? "checked" : ""}},
                       {});
            all += tag("label",
                       {{"for", pinId},
                        {"class", "pin " + toneClass(pin.row.tone)},
                        {"title", title},
                        {"style", fmt::format("--at:{:.4f};--wide-row:{};--phone-row:{}", guides_[i], wideRows_[i],
                                              phoneRows_[i])}},
                       std::to_string(i + 1));
            all += pinPanel(pin, i + 1, explanations);
        }
        findings = std::move(unexplained);
        return all;
    }

    const Run& run_;
    bool lasts_;
    std::vector<ChartPin> pins_;
    TimeScale scale_;
    Recording recording_;
    Guides guides_;
    std::vector<std::size_t> wideRows_;
    std::vector<std::size_t> phoneRows_;
};

/// A job that is left alone is drawn for long enough to show what the schedd makes of it.
Seconds lastDrawnTime(const Run& run, const policy::Pool& pool) {
    if (!lastsForGood(run)) return run.endTime;
    const Seconds step = std::max(pool.scheddInterval, base::kMinute);
    return (run.endTime + run.endTime / 10) / step * step + 3 * step;
}

}  // namespace

std::string toneClass(simulator::Tone tone) {
    constexpr std::array kClasses{"neutral", "good", "doubtful", "bad"};
    return kClasses.at(static_cast<std::size_t>(tone));
}

Html runCharts(const DrawnRun& drawn, const std::string& id, Findings& findings) {
    const Run& run = *drawn.run;
    const std::span<const Event> events = run.events;
    const Seconds end = lastDrawnTime(run, drawn.simulator->policy().pool());
    if (events.size() <= kMostEventsOnAChart + 2)
        return EventChart(drawn, events, 0, end, lastsForGood(run)).draw(id, findings);

    const std::span<const Event> first = events.first(kMostEventsOnAChart);
    const EventChart start(drawn, first, 0, first.back().time, false);
    Html charts =
        tag("h3", fmt::format("The first {} of {} events{}", first.size(), events.size(), start.hazardsDrawn())) +
        start.draw(id, findings);
    if (!run.loops) {
        const std::span<const Event> last = events.last(kMostEventsOnAChart / 2);
        const EventChart ending(drawn, last, last.front().time, end, lastsForGood(run));
        charts += tag("h3", fmt::format("The last {}{}", last.size(), ending.hazardsDrawn())) +
                  ending.draw(id + "-end", findings);
    }
    return charts + tag("h3", run.loops ? "As far as it was followed" : "The whole run") + timeShares(run);
}

}  // namespace holdcheck::cli
