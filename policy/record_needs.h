#pragma once

#include <string>
#include <vector>

#include "base/assumption.h"
#include "policy/policy.h"

namespace holdcheck::policy {

/// How a real job's record answers what a policy reads.
struct RecordLacks {
    std::vector<std::string> unknown;  ///< The job may have had any value.
    /// Those of `unknown` that the ad does have, though not for every attempt, so no other ad could be asked for.
    std::vector<std::string> patchy;
    /// Attributes that not every job has, and that an excerpt of an ad lacks or has.
    std::vector<std::string> absent;
    std::vector<std::string> present;
    std::vector<std::string> rules;  ///< Those that read something unknown; with `ofAllRules`, every rule does.
    bool ofAllRules = false;
};

/// Finds the attributes that a policy reads and a record does not have, and for which a replay takes a default.
class RecordNeeds {
public:
    explicit RecordNeeds(const Policy& policy);

    /// `policy` is the same one, and has adopted `trace`.
    RecordLacks lacksOf(const Policy& policy, const readers::Trace& trace) const;

private:
    std::vector<std::string> readOutsideRules_;  ///< By the machine, and by transforms.
};

/// `missing-attribute`, without advice on how to supply it.
base::Assumption missingAttribute(const std::string& name);

/// What a run of `trace`, which `policy` has adopted, has to make up. If a submit file describes the job, the record
/// need only tell of its usage.
base::Assumptions assumptionsOnRecord(const Policy& policy, const readers::Trace& trace);

}  // namespace holdcheck::policy
