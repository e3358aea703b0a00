#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "simulator/simulate.h"

namespace holdcheck::tester {

/// A comparison, or another operand of `&&`, `||`, `!` or a conditional, where it was written.
struct CoveredCondition {
    std::string file;
    base::Location place;
    bool seenTrue = false;
    bool seenFalse = false;
    bool seenUndefined = false;
    bool seenError = false;

    bool isCovered() const { return seenTrue && seenFalse; }
};

/// What all tests together saw of the conditions of their policies.
class Coverage {
public:
    /// All the conditions of a built-in template have one place; the last member tells them apart.
    using Key = std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>;

    /// By file and position.
    std::vector<CoveredCondition> conditions() const;

private:
    friend class CoverageWatcher;

    std::map<Key, CoveredCondition> conditions_;
};

/// Adds the conditions of one policy to a Coverage, and records what its runs see.
class CoverageWatcher : public simulator::Watcher, public policy::SubmissionListener {
public:
    enum class Pace { Skipping, EveryCheck };

    CoverageWatcher(Coverage& coverage, const policy::Policy& policy, Pace pace);

    void evaluated(base::Seconds time, const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                   const policy::Check& check) override;
    void evaluated(const grammar::ExpressionPtr& expression, const evaluator::Ad& ad,
                   const evaluator::Context& context) override {
        evaluatedKnob(expression, ad, context);
    }
    void evaluatedKnob(const grammar::ExpressionPtr& knob, const evaluator::Ad& ad,
                       const evaluator::Context& context) override;
    bool skipsQuietChecks() const override { return pace_ == Pace::Skipping || !mayLearnWhileRunning(); }
    bool mayLearnWhileRunning() const;
    /// Records the schedd's passes over a job that it leaves alone for good, which the simulator jumps over.
    void finished(const simulator::Run& run);
    void record(const grammar::ExpressionPtr& expression, const evaluator::Ad& ad, const evaluator::Context& context);

private:
    using ConditionList = std::vector<CoveredCondition*>;

    class Recorder;

    /// Those of the policy's conditions that stand in the expression. A transform's text is parsed again for each job.
    const ConditionList& conditionsIn(const grammar::ExpressionPtr& expression);
    bool mayLearnFrom(const grammar::ExpressionPtr& expression);

    Coverage& coverage_;
    Pace pace_;
    std::unordered_map<const grammar::Node*, CoveredCondition*> byNode_;
    std::unordered_map<grammar::ExpressionPtr, ConditionList> byExpression_;
    ConditionList ofAttributes_;
    ConditionList whileRunning_;
    std::unordered_map<const policy::Rule*, std::string> lastTypes_;
};

}  // namespace holdcheck::tester
