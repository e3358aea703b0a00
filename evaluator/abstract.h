#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "evaluator/bounds.h"
#include "evaluator/compiled.h"

namespace holdcheck::evaluator {

/// Many ads and moments at once: `ad`, with some attributes and the clock known only by their bounds.
struct AbstractAd {
    const Ad* ad = nullptr;
    std::vector<std::pair<Slot, Bounds>> assumed;  ///< These replace what `ad` has. Their lists and ads hold values.
    Range<std::int64_t> now{0, 0};
    bool unknownTarget = false;      ///< There is a target, whose attributes may have any values.
    const UserMaps* maps = nullptr;  ///< If null, `userMap` may give anything.
};

struct AbstractOutcome {
    Bounds bounds;
    bool mayMeetNaN = false;  ///< As Outcome::metNaN.
    bool mustMeetNaN = false;
    bool gaveUp = false;  ///< Past kAnalysisEffort; the bounds are then anything().
    /// From boundRoughly(): a guess at the last second, from `now.low` on, before a comparison with the clock turns.
    std::optional<std::int64_t> turnsAfter;
};

/// Told the bounds of each node that can be reached, narrowed by the guards in front of it. A node may be reported
/// more than once; its bounds are the join.
using BoundsObserver = std::function<void(const grammar::ExpressionPtr&, const grammar::Node&, const Bounds&)>;

/// Bounds on what `compiled.run()` gives for any ad and moment in `ads`.
AbstractOutcome bound(const Compiled& compiled, const AbstractAd& ads, const htcondor::Release& release,
                      const BoundsObserver& observer = {});

/// The same, learning nothing from guards such as the first half of `x > 0 && 1 / x < 2`. Twice as quick, and as tight
/// wherever each guard comes out the same for all of `ads`.
AbstractOutcome boundRoughly(const Compiled& compiled, const AbstractAd& ads, const htcondor::Release& release);

/// True only if no part of this evaluation comes to an error, NaN or an infinity.
bool surelyMeetsNoError(const Compiled& compiled, const Ad& ad, const Context& context);

}  // namespace holdcheck::evaluator
