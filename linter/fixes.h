#pragma once

#include <string>
#include <vector>

#include "linter/finding.h"

namespace holdcheck::linter {

/// The fixes for one file, in order of place, none overlapping another.
struct FileFixes {
    base::SourcePtr source;
    std::vector<base::Fix> fixes;

    /// The file with the fixes made and every other byte kept.
    std::string fixedText() const;
    /// A unified diff, which `patch -p0` applies.
    std::string diff() const;
};

/// With `KeepsBehaviour`, those alone; with `ChangesBehaviour`, all.
std::vector<FileFixes> collectFixes(const std::vector<Finding>& findings, base::FixSafety allowed);

}  // namespace holdcheck::linter
