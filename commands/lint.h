#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "linter/fixes.h"
#include "linter/lint.h"

namespace holdcheck::commands {

struct LintRequest {
    PoolRequest pool;
    std::vector<std::string> paths;  ///< Files, folders to search, and `-` for standard input.
    /// To check in place of `paths`, as the value of `setting`.
    std::optional<std::string> expression;
    std::string setting = "periodic_hold";
    std::string settingsPath;   ///< One settings file for all inputs.
    bool findsSettings = true;  ///< Without that, whether each file gets the nearest.
    /// The least that fails; if nothing, no finding does.
    std::optional<base::Severity> failOn = base::Severity::Warning;
};

struct LintResult {
    linter::LintReport report;
    /// Those that keep behaviour, in the files under judgement: not in the pool's, nor in what they include.
    std::vector<linter::FileFixes> safeFixes;
    /// What the findings rest on. They never fail a run by themselves, since the findings do that.
    Assumed assumed{false};
    bool fails = false;
};

/// Throws InputError for a path or settings that cannot be read.
LintResult lint(const LintRequest& request);

}  // namespace holdcheck::commands
