#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "readers/traces/trace.h"
#include "simulator/machine/machine.h"
#include "simulator/usage/faults.h"

namespace holdcheck::simulator {

using base::Seconds;

struct LivePolicy;

inline constexpr Seconds kNever = std::numeric_limits<Seconds>::max();
inline constexpr Seconds kDefaultStartDelay = 2;

/// How time advances. All three give the same run; the slow ones exist to show that.
enum class Stepping { Skipping, EveryInstant, EverySecond };

/// What a pool leaves to chance, and how far to look.
struct Conditions {
    /// From becoming idle to executing, or kNever, for each time that the job is idle; the last repeats.
    /// If empty, the trace's own waits, else kDefaultStartDelay.
    std::vector<Seconds> startDelays;
    std::optional<Seconds> scheddPhase;  ///< The schedd's first pass; half an interval if not given.
    Seconds sampleAge = 0;               ///< How old the usage in a periodic update is.
    Faults faults;
    /// From `JobStatus` 2 to execute, unless input transfer takes longer; a list like `startDelays`. If empty, 1 s.
    std::vector<Seconds> setUpTimes;
    Seconds stopDelay = 0;  ///< How long the program takes to end once it is told to stop, or kNever.
    std::shared_ptr<const Machines> machines;  ///< If null, the usual one.
    std::optional<Seconds> until;
    /// Without `until`, a job that is still being restarted after this many times counts as looping.
    int mostRestarts = 1000;
    /// Without `until`, a job that no policy touches for this long counts as left alone for good.
    Seconds horizon = 400 * base::kDay;
    /// The run is stopped once it has this many events.
    std::size_t mostEvents = std::numeric_limits<std::size_t>::max();
    /// The cheapest run: events and verdicts, but no hazards, moments, notes or final ad.
    bool outcomeOnly = false;
    Stepping stepping = Stepping::Skipping;
    /// What is left of the policy for this job, which the simulator has adopted. The run's events are the same, but for
    /// the texts of their reasons. Only with `outcomeOnly`, on the usual machine, and without faults or a stop delay.
    const LivePolicy* live = nullptr;
    /// Attempts like the trace's own, but with the most that the job can have used at each time, where the trace has
    /// the least. The run then has `dependsOnUsage`, unless bounds prove it the same for all in between.
    const std::vector<readers::Attempt>* mostUsage = nullptr;
    /// All is as in the last run that had `mostUsage`, but for the usage, which lies within its bounds. What that run
    /// proved then still holds.
    bool withinLastBounds = false;

    /// After the job has been idle `turn` times before.
    Seconds setUpTime(std::size_t turn) const {
        return setUpTimes.empty() ? 1 : setUpTimes[std::min(turn, setUpTimes.size() - 1)];
    }
};

/// The `simulate` flags that reproduce these conditions; empty for the defaults.
std::string flagsFor(const Conditions& conditions);

}  // namespace holdcheck::simulator
