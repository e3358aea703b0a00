#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace holdcheck::backtester {

/// Something that can be true of a replayed job. Those from Affected to Premature are true only where that is certain.
enum class Measure {
    Replayed,
    Affected,  ///< Held, removed, vacated or looping.
    Held,
    Released,
    Stranded,
    Removed,
    Vacated,
    Looping,
    Premature,
    MaybeAffected,  ///< In some shapes of its usage, but not in all; so too the next.
    MaybePremature,
    Uncertain,      ///< What happens depends on the shape of its usage.
    CutShort,       ///< The record ends, before the job would have, with no policy having acted.
    Changed,        ///< Its fate is not the one under the old policy.
    NewlyAffected,  ///< The old policy left it alone.
};

struct MeasureInfo {
    std::string_view name;  ///< For `--fail-on`, and with underscores for JSON and CSV.
    std::string_view label;
};

inline constexpr std::array<MeasureInfo, 15> kMeasures{{{"replayed", "replayed"},
                                                        {"affected", "affected"},
                                                        {"held", "held"},
                                                        {"released", "released"},
                                                        {"stranded", "left on hold"},
                                                        {"removed", "removed"},
                                                        {"vacated", "vacated"},
                                                        {"looping", "looping"},
                                                        {"premature", "premature"},
                                                        {"maybe-affected", "maybe affected"},
                                                        {"maybe-premature", "maybe premature"},
                                                        {"uncertain", "uncertain"},
                                                        {"cut-short", "cut short"},
                                                        {"changed", "changed"},
                                                        {"newly-affected", "newly affected"}}};

constexpr std::size_t indexOf(Measure measure) { return static_cast<std::size_t>(measure); }

/// A job's outcome in one word.
enum class Fate { Untouched, Uncertain, Vacated, Released, Held, Removed, Looping };

std::string_view nameOf(Fate fate);

/// What one policy does to one job, over the shapes that its usage may have had.
struct JobOutcome {
    std::bitset<kMeasures.size()> measures;
    std::vector<std::string> rules;  ///< Those that act, in any shape.
    /// In core-seconds; whole numbers add up to the same in any order.
    std::int64_t leastLost = 0;
    std::int64_t mostLost = 0;

    bool is(Measure measure) const { return measures[indexOf(measure)]; }
    void set(Measure measure, bool value = true) { measures[indexOf(measure)] = value; }
    Fate fate() const;

    /// Takes in the outcome in another shape.
    void widen(const JobOutcome& other);
    void compareWith(const JobOutcome& old);
};

}  // namespace holdcheck::backtester
