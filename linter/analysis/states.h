#pragma once

#include <vector>

#include "evaluator/abstract.h"
#include "linter/analysis/phases.h"
#include "linter/analysis/policy_group.h"

namespace holdcheck::linter {

/// Holds that a policy cannot tell apart but by their code and subcode.
struct HoldCause {
    evaluator::Range<std::int64_t> codes;
    evaluator::Bounds subcodes;
    const PolicyExpression* policy = nullptr;  ///< The condition that brings them about, if it is one of the group's.
};

/// The job states that a group's policies can meet, as abstract ads. What the files fix is exact, what HTCondor
/// maintains is as the phase allows, and the rest is unknown.
class JobStates {
public:
    explicit JobStates(PolicyGroup& group);

    const evaluator::Compiled& compiled(const PolicyExpression& policy) const { return *compiled_.at(&policy); }
    /// For a tree that is made of parts of the policies.
    evaluator::CompiledPtr compile(grammar::Node root);
    /// The node that was written, for a node of a compiled policy.
    const grammar::Node& written(const grammar::Node& node) const;

    /// The moments to consider. Where policies only subtract dates, one stands for all, and bounds on `time() - date`
    /// are then exact.
    Clock clock() const { return clock_; }
    evaluator::AbstractAd in(Phase phase, Clock now) const;
    evaluator::AbstractAd in(Phase phase) const { return in(phase, clock_); }
    /// A job that was removed from any phase. Only `leave_in_queue` sees it.
    evaluator::AbstractAd removed() const;
    /// For what does not follow the phases: a claimed slot or the schedd, with any job.
    evaluator::AbstractAd besideJob() const;

    /// Replaces what `state` assumes of an attribute, if any policy reads it.
    void assume(evaluator::AbstractAd& state, std::string_view attribute, const evaluator::Bounds& bounds) const;
    void assume(evaluator::AbstractAd& state, const HoldCause& cause) const;
    /// Whether the files fix the attribute, for every job that they queue.
    bool isFixed(std::string_view attribute) const;

private:
    void compileBesideJob(const PolicyExpression& policy);
    evaluator::Bounds boundsOf(std::string_view attribute, Phase phase, Clock now) const;

    PolicyGroup& group_;
    std::vector<const PhaseModel*> models_;  ///< One for each breed of job that the policies are about.
    evaluator::Ad job_;
    std::vector<evaluator::Slot> open_;  ///< Of job_: read, and not fixed.
    evaluator::Ad slot_;
    std::vector<evaluator::Slot> slotNames_;
    std::map<const PolicyExpression*, evaluator::CompiledPtr> compiled_;
    std::unordered_map<const grammar::Node*, const grammar::Node*> written_;
    Clock clock_;
};

/// Whether the policy is judged in the phase, as HTCondor evaluates it there, for a job held with `code` if it is held.
bool isEvaluatedIn(const PolicyExpression& policy, Phase phase, const htcondor::Release& release,
                   std::int64_t code = 0);

}  // namespace holdcheck::linter
