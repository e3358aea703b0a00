#pragma once

#include <optional>

#include "base/limits.h"
#include "evaluator/budget.h"
#include "simulator/lifecycle/world.h"
#include "simulator/verdicts/hazard_log.h"

namespace holdcheck::simulator {

class LoopProof;

/// Makes the Run: notes each evaluation and event, judges holds and removes, and counts the work done.
class Journal : public KnobListener {
public:
    Journal(World& world, LoopProof& loops) : world_(world), job_(world.job), loops_(loops) {}

    void begin();
    void finish(Ending ending);
    bool hasEnded() const { return ended_; }
    Run& run() { return run_; }
    /// Hands the run over.
    Run close();

    /// Tries the rules, and notes what each came to.
    std::optional<policy::Firing> evaluate(const policy::Check& check);
    /// The same for a job that is already being stopped, when hazards no longer matter.
    std::optional<policy::Firing> evaluateQuietly(const policy::Check& check);
    void evaluated(const policy::RulePtr& rule, const evaluator::Outcome& outcome, const policy::Check& check) override;
    void evaluatedKnob(const grammar::ExpressionPtr& knob, const evaluator::Ad& ad,
                       const evaluator::Context& context) override;
    /// Has the next evaluation of each rule explained afresh.
    void reconsiderHazards() { hazards_.reconsider(); }
    /// Ends the hazards of rules that do not apply in the job's new status.
    void statusChanged();

    Event eventNow(Event::Kind kind, policy::Reason reason = {}) const;
    Event eventFor(Event::Kind kind, const policy::Firing& firing, const policy::Check& check);
    /// Null if nobody will look at it.
    MomentPtr momentIfWanted(const policy::Check& check) const;
    void record(Event event);
    /// Adds the attempt in progress to the totals.
    void countCoreHours(bool areLost);

    /// Throws LimitError.
    void spend(std::size_t work) {
        work_ += work;
        base::kSimulationWork.check(work_ + evaluator::Budget::spentOnThread() - evaluatedBefore_);
    }

private:
    MomentPtr capture(const policy::Check& check) const;
    bool isOutcomeOnly() const { return world_.conditions->outcomeOnly; }

    World& world_;
    JobState& job_;
    LoopProof& loops_;
    Run run_;
    HazardLog hazards_;
    bool ended_ = false;
    std::size_t work_ = 0;  ///< Beside that of evaluations, which count themselves.
    std::size_t evaluatedBefore_ = 0;
};

}  // namespace holdcheck::simulator
