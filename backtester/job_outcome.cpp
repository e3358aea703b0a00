#include "backtester/job_outcome.h"

#include <algorithm>

namespace holdcheck::backtester {
namespace {

constexpr std::array kActionMeasures{Measure::Affected, Measure::Held,    Measure::Released, Measure::Stranded,
                                     Measure::Removed,  Measure::Vacated, Measure::Looping};

}  // namespace

std::string_view nameOf(Fate fate) {
    constexpr std::array<std::string_view, 7> kNames{"untouched", "uncertain", "vacated", "released",
                                                     "held",      "removed",   "looping"};
    return kNames[static_cast<std::size_t>(fate)];
}

Fate JobOutcome::fate() const {
    if (is(Measure::Uncertain)) return Fate::Uncertain;
    if (is(Measure::Looping)) return Fate::Looping;
    if (is(Measure::Removed)) return Fate::Removed;
    if (is(Measure::Held)) return is(Measure::Released) && !is(Measure::Stranded) ? Fate::Released : Fate::Held;
    return is(Measure::Vacated) ? Fate::Vacated : Fate::Untouched;
}

void JobOutcome::widen(const JobOutcome& other) {
    const bool isUncertain = is(Measure::Uncertain) || std::ranges::any_of(kActionMeasures, [&](Measure action) {
                                 return is(action) != other.is(action);
                             });
    const bool mayBeAffected = is(Measure::Affected) || is(Measure::MaybeAffected) || other.is(Measure::Affected);
    const bool mayBePremature = is(Measure::Premature) || is(Measure::MaybePremature) || other.is(Measure::Premature);
    measures &= other.measures;
    set(Measure::Uncertain, isUncertain);
    set(Measure::MaybeAffected, mayBeAffected && !is(Measure::Affected));
    set(Measure::MaybePremature, mayBePremature && !is(Measure::Premature));
    for (const std::string& rule : other.rules)
        if (std::ranges::find(rules, rule) == rules.end()) rules.push_back(rule);
    leastLost = std::min(leastLost, other.leastLost);
    mostLost = std::max(mostLost, other.mostLost);
}

void JobOutcome::compareWith(const JobOutcome& old) {
    set(Measure::Changed, fate() != old.fate());
    set(Measure::NewlyAffected, is(Measure::Affected) && old.fate() == Fate::Untouched);
}

}  // namespace holdcheck::backtester
