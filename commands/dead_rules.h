#pragma once

#include <string>
#include <vector>

#include "policy/policy_loader.h"

namespace holdcheck::commands {

/// A line for each slip that keeps a rule from ever acting, which a backtest would otherwise show as harmless.
std::vector<std::string> notesOnDeadRules(const policy::PolicyFiles& files, const readers::ReadOptions& options);

}  // namespace holdcheck::commands
