#pragma once

#include <vector>

#include "evaluator/abstract.h"
#include "simulator/lifecycle/loop_proof.h"
#include "simulator/lifecycle/shadow.h"
#include "simulator/machine/slot_bounds.h"

namespace holdcheck::simulator {

/// Bounding a rule costs about as much as this many evaluations, so shorter stretches are stepped through.
inline constexpr Seconds kChecksWorthSkipping = 8;

/// Jumps over checks and polls at which bounds prove that no rule can act, or enter or leave a hazard.
class Skipper {
public:
    /// How far ahead the rules are known to be quiet, and when to try again.
    struct Progress {
        std::vector<Seconds> quietUntil;  ///< By rule.
        Seconds window = kNever;
        Seconds blockedUntil = 0;
        Seconds pause = 0;
    };

    Skipper(World& world, Journal& journal, Schedd& schedd, Shadow& shadow, const LoopProof& loops)
        : world_(world),
          job_(world.job),
          journal_(journal),
          schedd_(schedd),
          shadow_(shadow),
          loops_(loops),
          lookAhead_(world.policy.release()) {}

    /// Call straight after a check at which nothing fired.
    void skipQuietChecks();

    /// For the job's present status.
    Progress& progress();
    /// With `most`, for any usage between the trace's and that.
    bool isQuietUntil(Seconds time, const TrueUsage* most = nullptr);
    /// After that has failed, a guess at how long it is until the clock alone turns a rule; kNever if there is none.
    Seconds turnsAfter() const { return turnsAfter_; }
    void skipTo(Seconds time);
    /// Between the checks or polls that come most often.
    Seconds interval() const;

private:
    bool maySkip() const;
    Seconds lastSkippableTime() const;
    bool rulesAreQuietUntil(Seconds time, const TrueUsage* most);
    evaluator::AbstractOutcome boundsOf(const policy::Rule& rule, const policy::Check& now);
    bool readsUsage() const;
    bool assumeUntil(Seconds time, const TrueUsage* most);
    bool assumeUsageUntil(Seconds time, const TrueUsage* most);
    bool startdIsQuietUntil(Seconds time, const TrueUsage* most);
    void skipUpdatesTo(Seconds time);
    void skipTicks(Timer timer, Seconds interval, Seconds time);

    World& world_;
    JobState& job_;
    Journal& journal_;
    Schedd& schedd_;
    Shadow& shadow_;
    const LoopProof& loops_;
    Progress progress_;
    int progressIsFor_ = -1;
    policy::JobAd lookAhead_;
    evaluator::AbstractAd window_;
    std::optional<bool> isAssumed_;  ///< Whether `window_` could be filled, once that has been tried.
    Seconds turnsAfter_ = kNever;
    SlotBounds slotBounds_;
};

}  // namespace holdcheck::simulator
