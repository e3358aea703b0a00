#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "linter/inputs/supplied_names.h"
#include "linter/lint.h"
#include "readers/file_kind.h"
#include "readers/submit/dag.h"

namespace holdcheck::linter {

/// One way in which a template can come out, or one description that a program writes.
struct Rendering {
    bool isSubmitFile = false;
    std::vector<base::SourcePtr> texts;  ///< Several only for a config.d folder.
    MacroNames supplied;                 ///< Macros that are set elsewhere.
    bool isOpen = false;                 ///< A program may add commands to it.
};

/// What is judged as one: a submit description, or a configuration.
struct LintTarget {
    bool isSubmitFile = false;
    std::string path;     ///< A file or a config.d folder; empty if no file holds just this.
    base::Location text;  ///< If it has been read already.
    std::shared_ptr<const Settings> settings;
    std::vector<std::shared_ptr<const readers::Dag>> dags;  ///< Those that supply it with macros and attributes.
    /// The files of a config.d folder that were asked about, if not all of it was.
    std::vector<std::string> onlyFiles;
    MacroNames supplied;  ///< Macros that other files set.

    /// If the target has `originals`, these are judged in their place.
    std::vector<Rendering> renderings;
    std::vector<base::SourcePtr> originals;
    bool isEmbedded = false;
    /// A search found it, and it is a program's unit test: its policies are sample text.
    bool isUnitTest = false;
    /// A search took it for a submit file by its lines alone, and it has no policy: it may be a program's raw material.
    bool isGuess = false;
    std::vector<std::string> attributes;  ///< That the program sets, perhaps where we could not follow it.
    std::vector<base::Diagnostic> notes;  ///< On what no rendering has.
};

struct LintTargets {
    std::vector<LintTarget> targets;
    /// With files that could not be taken in, by the settings that apply.
    std::map<std::shared_ptr<const Settings>, std::vector<Finding>> problems;
    std::vector<PassedOver> passedOver;
    SuppliedNames supplied;
};

/// Searches folders and follows DAGs. Throws InputError for a path that cannot be read.
LintTargets findTargets(const std::vector<std::string>& paths, const LintOptions& options);
LintTargets findTargets(const base::SourcePtr& source, readers::FileKind kind, const LintOptions& options);

}  // namespace holdcheck::linter
