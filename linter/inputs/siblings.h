#pragma once

#include <map>
#include <string>

#include "base/files.h"
#include "linter/inputs/targets.h"

namespace holdcheck::linter {

/// Config files that lie in one folder are mostly read together, in an order that only some script knows.
class SiblingMacros {
public:
    /// The macros that `source` uses, and that only the files beside it set.
    MacroNames suppliedTo(const base::Source& source, const base::Files& files);

private:
    std::map<std::string, MacroNames> byFolder_;
};

}  // namespace holdcheck::linter
