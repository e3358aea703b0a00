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
    Affected,  ///< Held, removed, vacated, looping or refused.
    Held,
    Released,
    Stranded,
    Removed,
    Vacated,
    Looping,
    Premature,
    MaybeAffected,  ///< In some shapes of its usage and its attempts, but not in all; so too the next.
    MaybePremature,
    Uncertain,      ///< What happens depends on something that the record does not say.
    CutShort,       ///< The record ends, before the job would have, with no policy having acted.
    CleanedUp,      ///< Removed when it was on hold already.
    Refused,        ///< The schedd would not have accepted it.
    Changed,        ///< Its fate is not the one under the old policy.
    NewlyAffected,  ///< The old policy left it alone.
};

struct MeasureInfo {
    std::string_view name;  ///< For `--fail-on`, and with underscores for JSON and CSV.
    std::string_view label;
};

inline constexpr std::array<MeasureInfo, 17> kMeasures{{{"replayed", "replayed"},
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
                                                        {"cleaned-up", "removed from hold"},
                                                        {"refused", "refused"},
                                                        {"changed", "changed"},
                                                        {"newly-affected", "newly affected"}}};

constexpr std::size_t indexOf(Measure measure) { return static_cast<std::size_t>(measure); }

/// A job's outcome in one word.
enum class Fate { Untouched, Uncertain, Vacated, Released, Held, Removed, Looping, Refused, CutShort };

inline constexpr std::array<std::string_view, 9> kFateNames{"untouched", "uncertain", "vacated", "released", "held",
                                                            "removed",   "looping",   "refused", "cut short"};

constexpr std::string_view nameOf(Fate fate) { return kFateNames[static_cast<std::size_t>(fate)]; }

/// What one policy does to one job, over the shapes that its usage may have had.
struct JobOutcome {
    std::bitset<kMeasures.size()> measures;
    std::vector<std::string> rules;  ///< Those that act, in any shape.
    /// In core-seconds; whole numbers add up to the same in any order.
    std::int64_t leastLost = 0;
    std::int64_t mostLost = 0;
    std::size_t course = 0;  ///< A hash of what the rules did and when, in every shape.

    bool operator==(const JobOutcome&) const = default;
    bool is(Measure measure) const { return measures[indexOf(measure)]; }
    void set(Measure measure, bool value = true) { measures[indexOf(measure)] = value; }
    Fate fate() const;

    /// Takes in the outcome in another shape.
    void widen(const JobOutcome& other);
    /// Leaves nothing certain but that the job is affected, and that only if `staysAffected`.
    void doubt(bool staysAffected);
    void compareWith(const JobOutcome& old);
};

}  // namespace holdcheck::backtester
