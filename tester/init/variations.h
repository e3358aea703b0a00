#pragma once

#include <functional>
#include <vector>

#include "policy/policy.h"
#include "tester/init/sample_job.h"

namespace holdcheck::tester {

/// An amount on which a policy may have a threshold.
struct Scale {
    std::string name;
    std::vector<double> rungs;  ///< Rising.
    double step = 1;            ///< Every value is a multiple of this.
    std::function<void(SampleJob&, double)> set;
};

/// The ways in which jobs differ, as far as one policy can tell.
struct Variations {
    SampleJob plain;
    std::vector<Scale> scales;
    std::vector<std::function<void(SampleJob&)>> choices;
};

/// From the attributes that the policy reads, and the constants that it compares them with.
Variations variationsFor(const policy::Policy& policy);

}  // namespace holdcheck::tester
