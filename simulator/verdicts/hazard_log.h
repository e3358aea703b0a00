#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "simulator/run.h"

namespace holdcheck::simulator {

/// Collapses a run's evaluations into stretches of time, one hazard for each rule and cause.
class HazardLog {
public:
    void clear();
    /// Whether the rule gave a plain number, as it did last time, so that there is nothing to record.
    bool staysSound(const policy::RulePtr& rule, const evaluator::Outcome& outcome) const {
        const auto wasSound = [&](const Tracked& each) {
            return each.rule == rule && each.explained && each.wasNumber && !each.kind;
        };
        return outcome.value.isNumber() && !outcome.metNaN && std::ranges::any_of(tracked_, wasSound);
    }
    /// `capture` is called only if the evaluation has to be explained.
    void record(const policy::RulePtr& rule, const evaluator::Outcome& outcome, Seconds now,
                const std::function<MomentPtr()>& capture);
    /// Has the next evaluation of each rule explained afresh, because its cause may have changed.
    void reconsider();
    /// Ends the stretches of the rules for which `isOver` holds.
    void close(Seconds now, const std::function<bool(const policy::RulePtr&)>& isOver);
    /// The rule's present hazard put the job on hold at `moment`.
    void noteHold(const policy::RulePtr& rule, const MomentPtr& moment);
    /// Hands over the hazards and the blind rules. Stretches that are still open last for good.
    void moveInto(Run& run);

private:
    struct Tracked {
        policy::RulePtr rule;
        std::optional<Hazard::Kind> kind;   ///< Of the last evaluation.
        std::optional<std::size_t> hazard;  ///< The index of the open one.
        bool explained = false;
        bool wasNumber = false;
    };

    Tracked& trackedFor(const policy::RulePtr& rule);
    std::optional<std::size_t> hazardAt(const policy::RulePtr& rule, Hazard::Kind kind, const MomentPtr& moment);
    void closeStretch(Tracked& tracked, Seconds now);

    std::vector<Tracked> tracked_;
    std::vector<Hazard> hazards_;
    std::vector<const grammar::Node*> birthplaces_;  ///< Of each hazard.
};

}  // namespace holdcheck::simulator
