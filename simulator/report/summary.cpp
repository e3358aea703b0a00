#include "simulator/report/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "htcondor/hold_codes.h"

namespace holdcheck::simulator {
namespace {

using base::counted;
using base::formatClock;
using EventKind = Event::Kind;

std::string exitStatusText(const Event& event) {
    return event.exitSignal ? fmt::format("signal {}", *event.exitSignal)
                            : fmt::format("exit code {}", event.exitCode.value_or(0));
}

std::string codeText(const policy::Reason& reason) {
    return reason.subcode == 0 ? fmt::format("code {}", reason.code)
                               : fmt::format("code {}, subcode {}", reason.code, reason.subcode);
}

std::string causeText(const Event& event) {
    if (event.rule) return fmt::format("by `{}`", event.rule->name);
    if (event.reason.code == htcondor::hold_code::kOutOfResources) return "by the machine's limit";
    if (event.reason.code == htcondor::hold_code::kMissedDeferral) return "for missing its `deferral_time`";
    return "as the trace says";
}

std::string stopDetail(const Event& event) {
    std::string detail = causeText(event);
    if (event.finished && event.runTime) {
        detail += " at exit, with " + exitStatusText(event);
    } else if (event.beforeExecute) {
        detail += " before it could execute";
    } else if (event.runTime) {
        detail += fmt::format(" {} into the run", base::formatDuration(*event.runTime));
    }
    if (event.kind != EventKind::Remove) detail += ", " + codeText(event.reason);
    if (event.stalled) detail += "; it fired during an eviction, and took effect only when the lease ran out";
    return detail;
}

bool isSameStep(const Event& left, const Event& right) {
    return left.kind == right.kind && left.rule == right.rule && left.reason.code == right.reason.code &&
           left.beforeExecute == right.beforeExecute && left.exitCode == right.exitCode &&
           left.premature.has_value() == right.premature.has_value();
}

struct Repeat {
    std::size_t length = 1;
    std::size_t times = 0;  ///< After the first.
};

/// The shortest cycle that starts at `first` and comes often enough to be worth collapsing.
Repeat repeatAt(const std::vector<Event>& events, std::size_t first) {
    constexpr std::size_t kLongestCycle = 12;
    constexpr std::size_t kFewestRepeats = 2;
    for (std::size_t length = 2; length <= kLongestCycle; ++length) {
        std::size_t next = first + length;
        while (next < events.size() && isSameStep(events[next], events[next - length])) ++next;
        const std::size_t times = next <= events.size() ? (next - first) / length - 1 : 0;
        if (times >= kFewestRepeats) return {length, times};
    }
    return {};
}

void addHazardRows(std::vector<TimelineRow>& rows, const Run& run) {
    for (const Hazard& hazard : run.hazards) {
        const Stretch& first = hazard.stretches.front();
        if (isHarmless(hazard, run) || (hazard.heldJob && first.to == first.from)) continue;
        const std::string until = !first.to                ? " from here on"
                                  : first.to == first.from ? ""
                                                           : " until " + formatClock(*first.to);
        const auto isLater = [&](const TimelineRow& row) {
            return row.time > first.from || (row.time == first.from && !row.beginsState);
        };
        rows.insert(std::ranges::find_if(rows, isLater),
                    {first.from, "hazard", fmt::format("`{}` {}{}", hazard.rule->name, phraseOf(hazard.kind), until),
                     "", Tone::Doubtful, "", true});
    }
}

std::string endingText(const Run& run) {
    switch (run.ending) {
    case Ending::Completed: {
        const auto last = std::ranges::find(run.events.rbegin(), run.events.rend(), EventKind::Complete, &Event::kind);
        return fmt::format("completes at {} with {}", formatClock(last->time), exitStatusText(*last));
    }
    case Ending::Removed: return "removed at " + formatClock(run.endTime);
    case Ending::Stranded: return run.count(EventKind::Release) == 0 ? "never released" : "left on hold";
    case Ending::NeverStarts: return run.unmatched ? "idle for good, because " + run.unmatched->text : "idle for good";
    case Ending::Loop: return run.loopIsProved ? "restarted for ever" : "still looping at " + formatClock(run.endTime);
    case Ending::Unknown: return "unknown from " + formatClock(run.endTime);
    case Ending::Stopped: return fmt::format("{} at {}", nameOf(run.status), formatClock(run.endTime));
    }
    return {};
}

std::string blindPhrase(const Run& run) {
    const std::string first = fmt::format("blind policy `{}`", run.blind.front()->name);
    return run.blind.size() == 1 ? first : fmt::format("{} (and {} more)", first, run.blind.size() - 1);
}

bool hasHarmfulHazard(const Run& run) {
    return !std::ranges::all_of(run.hazards, [&](const Hazard& hazard) { return isHarmless(hazard, run); });
}

}  // namespace

TimelineRow rowOf(const Event& event) {
    const Tone stopTone = event.premature ? Tone::Bad : Tone::Doubtful;
    const std::string premature = event.premature ? event.premature->explanation : "";
    switch (event.kind) {
    case EventKind::Execute:
        return {.time = event.time,
                .state = "running",
                .detail = fmt::format("attempt {}", event.attempt),
                .beginsState = true};
    case EventKind::Hold: return {event.time, "HELD", stopDetail(event), event.reason.text, stopTone, premature};
    case EventKind::Remove: return {event.time, "REMOVED", stopDetail(event), event.reason.text, stopTone, premature};
    case EventKind::Vacate:
        return {event.time, "evicted", stopDetail(event), event.rule ? "" : event.reason.text, Tone::Doubtful};
    case EventKind::Release: return {event.time, "released", causeText(event)};
    case EventKind::Requeue: return {event.time, "requeued", causeText(event) + ", after " + exitStatusText(event)};
    case EventKind::Complete: return {event.time, "completed", exitStatusText(event), "", Tone::Good};
    case EventKind::Suspend: return {event.time, "suspended"};
    case EventKind::Resume: return {event.time, "resumed"};
    }
    return {};
}

std::vector<TimelineRow> timelineOf(const Run& run) {
    const bool startsHeld =
        run.events.empty() ? run.status == htcondor::JobStatus::Held : run.events.front().kind == EventKind::Release;
    std::vector<TimelineRow> rows{{0, startsHeld ? "held" : "idle", startsHeld ? "submitted on hold" : "submitted"}};
    rows.front().beginsState = !startsHeld;
    std::string lastReason;
    for (std::size_t next = 0; next < run.events.size();) {
        const Repeat repeat = repeatAt(run.events, next);
        for (std::size_t i = 0; i < repeat.length; ++i) {
            TimelineRow& row = rows.emplace_back(rowOf(run.events[next + i]));
            if (row.reason == lastReason) row.reason.clear();
            if (!row.reason.empty()) lastReason = row.reason;
        }
        next += repeat.length * (repeat.times + 1);
        if (repeat.times > 0)
            rows.push_back({std::nullopt, "...",
                            fmt::format("the last {} events repeat {} more times", repeat.length, repeat.times)});
    }
    addHazardRows(rows, run);
    if (run.ending == Ending::Unknown)
        rows.push_back({run.endTime, "unknown", "the record ends here", "", Tone::Doubtful});
    if (run.ending == Ending::Stopped)
        rows.push_back({run.endTime, std::string(nameOf(run.status)), "the simulation stops here"});
    if (run.ending == Ending::Loop)
        rows.push_back({std::nullopt, "...", run.loopIsProved ? "and so on, for ever" : "and so on"});
    return rows;
}

std::vector<std::string> timelineLines(const Run& run) {
    std::vector<std::string> lines;
    for (const TimelineRow& row : timelineOf(run)) {
        const std::string time = row.time ? formatClock(*row.time) : "";
        const std::string detail = row.fullDetail();
        lines.push_back(detail.empty() ? fmt::format("{:7}  {}", time, row.state)
                                       : fmt::format("{:7}  {:9}  {}", time, row.state, detail));
    }
    return lines;
}

std::string outcomeOf(const Run& run) {
    std::vector<std::string> parts;
    if (const Event* hold = run.first(EventKind::Hold)) {
        const long holds = run.count(EventKind::Hold);
        const std::string often = holds == 1 || run.loops ? "at" : fmt::format("{} times from", holds);
        parts.push_back(fmt::format("held {} {} with code {}", often, formatClock(hold->time), hold->reason.code));
    }
    for (const auto& [kind, word] :
         {std::pair(EventKind::Vacate, "evicted"), std::pair(EventKind::Requeue, "requeued")}) {
        const long times = run.count(kind);
        if (times > 0)
            parts.push_back(run.loops ? word
                                      : fmt::format("{} {}", word, times == 1 ? "once" : counted(times, "time")));
    }
    std::string text;
    for (const std::string& part : parts) text += part + ", ";
    return text + (parts.empty() ? "" : run.ending == Ending::Stranded ? "and " : "then ") + endingText(run);
}

std::vector<std::string_view> verdictsOf(const Run& run) {
    std::vector<std::string_view> verdicts;
    if (run.firstPremature() != nullptr) verdicts.emplace_back("premature");
    if (run.loops) verdicts.emplace_back("loop");
    if (!run.blind.empty()) verdicts.emplace_back("blind");
    if (run.heldAtExit() != nullptr) verdicts.emplace_back("held-at-exit");
    if (run.ending == Ending::Stranded) verdicts.emplace_back("stranded");
    return verdicts;
}

std::vector<std::string_view> verdictWordsOf(const Run& run) {
    std::vector<std::string_view> words = verdictsOf(run);
    if (run.blind.empty() && hasHarmfulHazard(run)) words.emplace_back("hazard");
    return words;
}

std::string verdictPhrase(const Run& run) {
    std::vector<std::string> faults;
    if (const Event* premature = run.firstPremature())
        faults.push_back(fmt::format("premature {}", nameOf(premature->kind)));
    if (run.loops) faults.emplace_back(run.first(EventKind::Hold) != nullptr ? "hold loop" : "restart loop");
    if (!run.blind.empty()) faults.push_back(blindPhrase(run));
    if (run.heldAtExit() != nullptr) faults.emplace_back("finished job held");
    if (faults.empty() && std::ranges::any_of(run.events, &Event::restsOnUnknownCpu))
        return "perhaps premature, since the record has no CPU time for that attempt (the job's ad may have)";
    const bool stops = run.first(EventKind::Hold) != nullptr || run.first(EventKind::Remove) != nullptr;
    const bool restarts = run.count(EventKind::Requeue) + run.count(EventKind::Vacate) > 0;
    if (faults.empty()) {
        faults.emplace_back(stops                           ? "nothing premature"
                            : restarts                      ? "restarted"
                            : run.ending == Ending::Unknown ? "no policy acts before the record ends"
                                                            : "left alone");
    }
    return base::listed(faults);
}

std::string outcomeAndLoss(const Run& run) {
    std::string sentence = outcomeOf(run);
    constexpr double kSmallestLossShown = 0.01;
    if (run.coreHoursLost >= kSmallestLossShown)
        sentence += fmt::format("; {:.2f} core-hours thrown away{}", run.coreHoursLost, run.loops ? " by then" : "");
    return sentence;
}

std::string verdictSentence(const Run& run) { return verdictPhrase(run) + "; " + outcomeAndLoss(run); }

Tone toneOf(const Run& run) {
    if (run.firstPremature() != nullptr || run.loops || !run.blind.empty() || run.heldAtExit() != nullptr)
        return Tone::Bad;
    return run.ending == Ending::Completed && !hasHarmfulHazard(run) ? Tone::Good : Tone::Doubtful;
}

std::string lostHoursText(const Run& run) {
    return run.coreHoursLost == 0 ? "-" : fmt::format("{:.2f}{}", run.coreHoursLost, run.loops ? "+" : "");
}

std::string_view phraseOf(Hazard::Kind kind) {
    constexpr std::array kPhrases{"is UNDEFINED", "is ERROR", "rests on NaN", "is not a number"};
    return kPhrases.at(static_cast<std::size_t>(kind));
}

std::string whenOf(const Hazard& hazard) {
    const Stretch& first = hazard.stretches.front();
    std::string when = !first.to ? fmt::format("from {} on", formatClock(first.from))
                       : first.to == first.from
                           ? "at " + formatClock(first.from)
                           : fmt::format("from {} to {}", formatClock(first.from), formatClock(*first.to));
    if (hazard.stretchCount > 1)
        when += fmt::format(" and {}", counted(static_cast<long long>(hazard.stretchCount) - 1, "more time"));
    return when;
}

bool isHarmless(const Hazard& hazard, const Run& run) {
    return hazard.kind == Hazard::Kind::Undefined && !hazard.heldJob && std::ranges::count(run.blind, hazard.rule) == 0;
}

}  // namespace holdcheck::simulator
