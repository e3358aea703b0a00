#pragma once

#include "simulator/lifecycle/skipper.h"

namespace holdcheck::simulator {

/// For Conditions::mostUsage: shows that a run goes the same way for any usage between the least and the most, or else
/// marks it as one that depends on usage. A later run `withinLastBounds` need not show again what this one did.
class UsageProof {
public:
    UsageProof(World& world, Journal& journal, Skipper& skipper)
        : world_(world), job_(world.job), journal_(journal), skipper_(skipper) {}

    void begin();
    bool isWanted() const {
        return world_.conditions->mostUsage != nullptr && job_.universe == Universe::Vanilla &&
               !journal_.run().dependsOnUsage;
    }
    /// The program has just started.
    void executed();
    /// Call straight after the first update, before its check. Goes towards the last second of the attempt.
    /// False if that check is still to be made.
    bool prove();
    void giveUp() { journal_.run().dependsOnUsage = true; }

private:
    bool canBoundUsage() const;

    World& world_;
    JobState& job_;
    Journal& journal_;
    Skipper& skipper_;
    TrueUsage most_;
    /// When a rule's test of the time last turned, such as at the end of a warm-up. It is mostly the same for all jobs.
    Seconds firstTurn_ = kNever;

    // How far the rules are quiet, whatever the usage, in the attempt at which the last proof gave up.
    std::optional<Seconds> attemptStart_;
    std::vector<Seconds> quietUntil_;
    Seconds reached_ = 0;
};

}  // namespace holdcheck::simulator
