#include "backtester/job_outcome.h"

#include <algorithm>

namespace holdcheck::backtester {
namespace {

constexpr std::array kActionMeasures{Measure::Affected, Measure::Held,    Measure::Released, Measure::Stranded,
                                     Measure::Removed,  Measure::Vacated, Measure::Looping};

}  // namespace

Fate JobOutcome::fate() const {
    if (is(Measure::Uncertain)) return Fate::Uncertain;
    if (is(Measure::Refused)) return Fate::Refused;
    if (is(Measure::Looping)) return Fate::Looping;
    if (is(Measure::Removed)) return Fate::Removed;
    if (is(Measure::Held)) return is(Measure::Released) && !is(Measure::Stranded) ? Fate::Released : Fate::Held;
    if (is(Measure::Vacated)) return Fate::Vacated;
    return is(Measure::CutShort) ? Fate::CutShort : Fate::Untouched;
}

void JobOutcome::widen(const JobOutcome& other) {
    const bool isUncertain =
        is(Measure::Uncertain) || other.is(Measure::Uncertain) ||
        std::ranges::any_of(kActionMeasures, [&](Measure action) { return is(action) != other.is(action); });
    const bool mayBeAffected = is(Measure::Affected) || is(Measure::MaybeAffected) || other.is(Measure::Affected) ||
                               other.is(Measure::MaybeAffected);
    const bool isCutShort = (is(Measure::CutShort) || other.is(Measure::CutShort)) && !isUncertain;
    const bool mayBePremature = is(Measure::Premature) || is(Measure::MaybePremature) || other.is(Measure::Premature) ||
                                other.is(Measure::MaybePremature);
    measures &= other.measures;
    set(Measure::Uncertain, isUncertain);
    set(Measure::CutShort, isCutShort);
    set(Measure::MaybeAffected, mayBeAffected && !is(Measure::Affected));
    set(Measure::MaybePremature, mayBePremature && !is(Measure::Premature));
    for (const std::string& rule : other.rules)
        if (std::ranges::find(rules, rule) == rules.end()) rules.push_back(rule);
    leastLost = std::min(leastLost, other.leastLost);
    mostLost = std::max(mostLost, other.mostLost);
    course = 31 * course + other.course;
}

void JobOutcome::doubt(bool staysAffected) {
    const bool mayBePremature = is(Measure::Premature) || is(Measure::MaybePremature);
    measures.reset();
    set(Measure::Replayed);
    set(Measure::Uncertain);
    set(staysAffected ? Measure::Affected : Measure::MaybeAffected);
    set(Measure::MaybePremature, staysAffected && mayBePremature);
    leastLost = 0;
}

void JobOutcome::compareWith(const JobOutcome& old) {
    const auto isLeftAlone = [](Fate fate) { return fate == Fate::Untouched || fate == Fate::CutShort; };
    set(Measure::Changed, fate() != old.fate() && !(isLeftAlone(fate()) && isLeftAlone(old.fate())));
    set(Measure::NewlyAffected, is(Measure::Affected) && isLeftAlone(old.fate()));
}

}  // namespace holdcheck::backtester
