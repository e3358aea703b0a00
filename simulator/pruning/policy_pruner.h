#pragma once

#include <vector>

#include "simulator/live_policy.h"
#include "simulator/machine/slot_bounds.h"
#include "simulator/pruning/pruned_rule.h"

namespace holdcheck::simulator {

/// Takes out of a policy the rules, and the machine, that a job's peaks are too low for. Most jobs are far below a
/// limit on memory or disk, and their runs then neither ask about it nor depend on when the peak came.
class PolicyPruner {
public:
    explicit PolicyPruner(const policy::Policy& policy);

    /// `policy` is the same one, and has adopted `trace`. The result lasts until the next call, and holds for the job's
    /// attempts in any order and with any usage below their peaks.
    const LivePolicy& prune(const policy::Policy& policy, const readers::Trace& trace);

private:
    void pruneRules(const policy::Rules& rules, const policy::Policy& policy, policy::Rules& live);
    bool machineNeverActs(const policy::Policy& policy);
    void markNamed(const policy::Policy& policy);

    std::vector<PrunedRule> systemRules_;
    bool prunesAny_ = false;
    std::vector<evaluator::Slot> namedByPool_;
    bool poolNamesAny_ = false;
    LifeBounds job_;
    SlotBounds machine_;
    LivePolicy live_;
};

}  // namespace holdcheck::simulator
