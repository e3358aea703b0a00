#pragma once

#include <string>
#include <vector>

#include "simulator/run.h"

namespace holdcheck::simulator {

enum class Tone { Neutral, Good, Doubtful, Bad };

struct TimelineRow {
    std::optional<Seconds> time;  ///< None for a row that stands for repeats.
    std::string state;            ///< `running`, `HELD` ...
    std::string detail;
    std::string reason;  ///< HTCondor's own text, the first time that it appears.
    Tone tone = Tone::Neutral;
    std::string premature;     ///< Why, if it was.
    bool beginsState = false;  ///< A hazard of the same second comes after this row, not before it.

    std::string fullDetail() const { return premature.empty() ? detail : detail + "; premature: " + premature; }
};

/// The run from submission on, with repeats collapsed and each hazard where it starts.
std::vector<TimelineRow> timelineOf(const Run& run);
/// One event's row.
TimelineRow rowOf(const Event& event);
/// The timeline as plain lines, without HTCondor's reasons.
std::vector<std::string> timelineLines(const Run& run);

/// What happens to the job, in a few words: "held at 0:00:10 with code 5, and never released".
std::string outcomeOf(const Run& run);

/// What is wrong with the run: any of `premature`, `loop`, `blind`, `held-at-exit` and `stranded`.
std::vector<std::string_view> verdictsOf(const Run& run);
/// The same, and `hazard` for one that is not harmless, unless `blind` says that already.
std::vector<std::string_view> verdictWordsOf(const Run& run);
/// The verdicts in a phrase: "premature hold and blind policy", "left alone".
std::string verdictPhrase(const Run& run);
/// The outcome, with the core-hours thrown away.
std::string outcomeAndLoss(const Run& run);
/// Those two in a sentence.
std::string verdictSentence(const Run& run);
Tone toneOf(const Run& run);
/// The core-hours thrown away, for a table: `-` for none, and with `+` if a loop goes on losing more.
std::string lostHoursText(const Run& run);

/// "is ERROR", "rests on NaN" ...
std::string_view phraseOf(Hazard::Kind kind);
/// "from 0:00:10 to 0:05:10, and 4 more times".
std::string whenOf(const Hazard& hazard);
/// Whether it is no more than a value that has not arrived yet, on a release that ignores that.
bool isHarmless(const Hazard& hazard, const Run& run);

}  // namespace holdcheck::simulator
