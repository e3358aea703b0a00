#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "simulator/pruning/life_bounds.h"

namespace holdcheck::simulator {

/// A system rule, less the alternatives of its `||` that a job's peaks are too low for. Jobs with the same bounds share
/// the work.
class PrunedRule {
public:
    PrunedRule(policy::RulePtr rule, const policy::Policy& policy);

    const policy::RulePtr& whole() const { return rule_; }
    bool canShrink() const { return !alternatives_.empty(); }
    /// Fires just when the whole rule does. Null if that is never.
    const policy::RulePtr& of(const LifeBounds& job, const policy::Policy& policy);

private:
    enum class Prospect : char {
        MayFire,
        MayFail,  ///< It is never true, but an error in it hides the alternatives after it.
        Quiet,
    };
    struct Alternative {
        evaluator::CompiledPtr condition;  ///< Null unless it reads a peak.
        Prospect usual = Prospect::MayFire;
        std::vector<evaluator::Slot> ofJob;  ///< What it reads that has other bounds for each job.
        std::unordered_map<std::string, Prospect> byBounds;
    };

    Prospect prospectOf(Alternative& alternative, const LifeBounds& job, const htcondor::Release& release);
    policy::RulePtr withoutQuietAlternatives(const policy::Policy& policy) const;

    policy::RulePtr rule_;
    std::vector<Alternative> alternatives_;  ///< Empty if none reads a peak.
    std::vector<Prospect> prospects_;
    std::map<std::vector<Prospect>, policy::RulePtr> pruned_;
    std::string key_;
};

}  // namespace holdcheck::simulator
