#pragma once

#include <unordered_map>

#include "linter/analysis/states.h"

namespace holdcheck::linter {

/// What one node can come to, given the guards in front of it. Empty where it is not reached.
struct NodeBounds {
    evaluator::Bounds overall;
    std::array<evaluator::Bounds, kPhases.size()> byPhase;  ///< What does not follow the phases is under Running.

    const evaluator::Bounds& in(Phase phase) const { return byPhase[static_cast<std::size_t>(phase)]; }
    bool isReachedIn(Phase phase) const { return !in(phase).empty(); }
};

/// The bounds of every node of a group's policies, over all the states in which HTCondor evaluates them.
class Reachability {
public:
    explicit Reachability(PolicyGroup& group);

    const JobStates& states() const { return states_; }
    const NodeBounds& of(const grammar::Node& node) const;
    const evaluator::Bounds& overall(const grammar::Node& node) const { return of(node).overall; }
    /// The policy's bounds in one state.
    evaluator::Bounds ask(const PolicyExpression& policy, const evaluator::AbstractAd& state) const;

    /// Whether `second` is tried, and true, in every state in which `first` would act; and there is such a state.
    bool implies(const PolicyExpression& first, const PolicyExpression& second);

    /// Every way in which the job can be held.
    const std::vector<HoldCause>& holdCauses() const { return holdCauses_; }
    /// Those of them that the group's own policies bring about.
    const std::vector<HoldCause>& ownHolds() const { return ownHolds_; }
    /// The `HoldReason` of such a hold, if the files fix it.
    std::optional<evaluator::Value> reasonOf(const HoldCause& cause) const;
    /// The policies that were too much work. Nothing is claimed about their nodes.
    const std::vector<const PolicyExpression*>& givenUp() const { return givenUp_; }

private:
    void visit(const PolicyExpression& policy, Phase phase, const evaluator::AbstractAd& state);
    void visitAll(Phase phase, const evaluator::AbstractAd& state, std::int64_t code = 0);
    void findOwnHolds();
    void findHoldCauses();
    bool canBeHeldWith(int code) const;

    PolicyGroup& group_;
    JobStates states_;
    std::unordered_map<const grammar::Node*, NodeBounds> nodes_;
    std::vector<HoldCause> holdCauses_;
    std::vector<HoldCause> ownHolds_;
    std::map<const PolicyExpression*, std::size_t> effort_;  ///< Nodes visited, over all states.
    std::vector<const PolicyExpression*> givenUp_;
};

// Whether a whole condition with these values counts as true, as the daemon reads it.
bool canBeTrue(const PolicyExpression& condition, const evaluator::Bounds& bounds);
bool isAlwaysTrue(const PolicyExpression& condition, const evaluator::Bounds& bounds);

/// Why a clause that is reached cannot be true, in a sentence.
std::string explainNeverTrue(PolicyGroup& group, const PolicyExpression& policy, const grammar::Node& clause);

/// Calls `visit(policy, node)` on each node that is reached.
template <class Visitor>
void forEachReachedNode(PolicyGroup& group, const Visitor& visit) {
    for (const PolicyExpression* policy : group.policies()) {
        grammar::forEachNode(policy->root(), [&](const grammar::Node& node) {
            const bool isReached = node.kind != grammar::Kind::Parentheses && !group.reach().overall(node).empty();
            if (isReached) visit(*policy, node);
        });
    }
}

}  // namespace holdcheck::linter
