#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "linter/lint.h"
#include "readers/file_kind.h"
#include "readers/submit/dag.h"

namespace holdcheck::linter {

/// What is judged as one: a submit description, or a configuration.
struct LintTarget {
    bool isSubmitFile = false;
    std::string path;     ///< A file or a config.d folder; empty if no file holds just this.
    base::Location text;  ///< If it has been read already.
    std::shared_ptr<const Settings> settings;
    std::vector<std::shared_ptr<const readers::Dag>> dags;  ///< Those that supply it with macros and attributes.
    /// The files of a config.d folder that were asked about, if not all of it was.
    std::vector<std::string> onlyFiles;
};

struct LintTargets {
    std::vector<LintTarget> targets;
    /// With files that could not be taken in, by the settings that apply.
    std::map<std::shared_ptr<const Settings>, std::vector<Finding>> problems;
};

/// Searches folders and follows DAGs. Throws InputError for a path that cannot be read.
LintTargets findTargets(const std::vector<std::string>& paths, const LintOptions& options);
LintTargets findTargets(const base::SourcePtr& source, readers::FileKind kind, const LintOptions& options);

}  // namespace holdcheck::linter
