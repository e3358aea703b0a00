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
    /// Whether files in `paths` must look like HTCondor's, as those in a folder must.
    bool detects = false;

    enum class BaselineUse { Read, Write, Prune };
    std::string baselinePath;  ///< Its findings are not reported.
    BaselineUse baselineUse = BaselineUse::Read;
};

struct LintResult {
    linter::LintReport report;
    /// Those that keep behaviour, in the files under judgement: not in the pool's, nor in what they include.
    std::vector<linter::FileFixes> safeFixes;
    /// What the findings rest on. They never fail a run by themselves, since the findings do that.
    Assumed assumed{false};
    bool fails = false;

    std::size_t baselined = 0;  ///< How many findings the baseline took out of the report.
    std::size_t stale = 0;      ///< How many of its entries were not found again.
    /// For the caller to store at the baseline's path, if it was to be written or pruned.
    std::optional<std::string> newBaseline;
};

/// Throws InputError for a path or settings that cannot be read.
LintResult lint(const LintRequest& request);

}  // namespace holdcheck::commands
