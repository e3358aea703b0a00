#pragma once

#include <vector>

#include "policy/rule.h"

namespace holdcheck::simulator {

/// What is left of a policy for one job, once all that cannot change its outcome is taken out. PolicyPruner makes it.
struct LivePolicy {
    policy::Rules scheddRules;
    policy::Rules shadowRules;
    bool machineActs = false;
    std::vector<char> isRead;  ///< By slot: one of these rules' conditions, or a machine that acts, can depend on it.
    /// By slot: any expression at all can, so the attribute has to be kept up to date.
    std::vector<char> isNamed;
    bool namesReasons = false;  ///< The same for the text of any reason.
};

}  // namespace holdcheck::simulator
