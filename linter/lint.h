#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "linter/finding.h"
#include "linter/rule.h"
#include "linter/settings.h"
#include "readers/macros/read_options.h"

namespace holdcheck::linter {

struct LintOptions {
    readers::ReadOptions read;                ///< Its release is not used. Without files, only sources can be linted.
    std::vector<htcondor::Release> releases;  ///< If empty, those of the settings, else the default.
    std::vector<std::string> configPaths;     ///< If empty, those of the settings.
    /// If null, each file has the nearest settings file above it.
    std::shared_ptr<const Settings> settings;
    std::span<const LintRule> rules = allRules();  ///< In any order.
    /// Whether files that are named must look like HTCondor's, as those in a folder must.
    bool detects = false;
    std::vector<std::string> allowedPaths;  ///< Those that `read` allows; a witness's command repeats them.
};

/// A file or folder that a search met and did not check.
struct PassedOver {
    std::string path;
    std::string_view reason;
};

struct LintReport {
    std::vector<Finding> findings;   ///< In order of file and place, each cause once.
    std::vector<std::string> files;  ///< Those that were judged.
    std::vector<PassedOver> passedOver;
    base::Assumptions assumptions;  ///< What the lack of a finding rests on.
};

/// Lints files, folders, and standard input for `-`. Throws InputError for a path or settings that cannot be read.
LintReport lintPaths(const std::vector<std::string>& paths, const LintOptions& options);

/// Lints a submit, config or DAG file that is already in memory; its name or its lines tell which.
LintReport lintSource(const base::SourcePtr& source, const LintOptions& options = {});

/// Lints `text` as the value of `setting`, a submit command or a knob.
LintReport lintExpression(const std::string& text, const std::string& setting, const LintOptions& options = {});

}  // namespace holdcheck::linter
