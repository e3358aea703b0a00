#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "htcondor/release.h"

namespace holdcheck::readers {

/// How to read a submit or config file.
struct ReadOptions {
    const base::Files* files = nullptr;
    htcondor::Release release;
    std::vector<std::pair<std::string, std::string>> defines;  ///< `-D NAME=VALUE`, which no file can change.
    bool useEnvironment = false;  ///< Otherwise `$ENV()` reads as unset, so no secret can reach a report.
    /// For the linter: problems are collected instead of thrown, what was plainly meant is read in their place, and
    /// values that the file alone does not decide become holes.
    bool tolerant = false;
    /// Whether a macro is set from outside, as by a DAG, to a value that is not known. May be empty.
    std::function<bool(std::string_view)> isSupplied;
    std::vector<std::pair<std::string, std::string>> presets;  ///< A DAG's macros, set before a submit file is read.
};

}  // namespace holdcheck::readers
