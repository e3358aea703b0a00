#pragma once

#include <vector>

#include "policy/policy.h"

namespace holdcheck::simulator {

/// The attributes that a job's course can depend on.
class Steering {
public:
    Steering(const policy::Policy& policy, const evaluator::Ad& queue);

    bool steers(evaluator::Slot slot) const { return byConditions_[slot] != 0 || byOthers_[slot] != 0; }
    /// Nothing reads it but the conditions of the schedd's and the shadow's rules.
    bool steersOnlyConditions(evaluator::Slot slot) const { return byConditions_[slot] != 0 && byOthers_[slot] == 0; }
    bool isDate(evaluator::Slot slot) const { return isDate_[slot] != 0; }
    /// The job may go another way if the clock and all its dates move on together.
    bool dependsOnDate() const { return dependsOnDate_; }

private:
    std::vector<char> byConditions_;
    std::vector<char> byOthers_;
    std::vector<char> isDate_;
    bool dependsOnDate_ = false;
};

}  // namespace holdcheck::simulator
