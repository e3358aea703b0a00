#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "policy/policy.h"

namespace holdcheck::simulator {

using base::Seconds;

/// Proves a loop endless: the job is idle again, and nothing that a policy can see differs from an earlier time.
class LoopDetector {
public:
    void clear() {
        seen_.clear();
        steers_.clear();
    }
    /// The schedd's phase and the attempt that comes next are part of the state.
    bool repeats(const policy::Policy& policy, const evaluator::Ad& queue, std::int64_t now, Seconds untilNextPass,
                 std::size_t placeInTrace);

private:
    void findWhatSteers(const policy::Policy& policy, const evaluator::Ad& queue);

    std::unordered_set<std::string> seen_;
    std::vector<char> steers_;  ///< By slot: whether the job's course can depend on it. Empty until first needed.
    bool dependsOnDate_ = false;
};

}  // namespace holdcheck::simulator
