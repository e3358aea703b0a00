#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "linter/inputs/supplied_names.h"

namespace holdcheck::linter {

/// The macros that the files use, and that neither they nor HTCondor set.
MacroNames macrosLeftUnset(const std::vector<base::SourcePtr>& sources);

/// Config files that lie in one folder are mostly read together, in an order that only some script knows.
class SiblingMacros {
public:
    /// Whether a configuration in the folder sets the macro.
    bool areSetting(const std::string& name, const std::string& folder, const base::Files& files);

private:
    std::map<std::string, MacroNames> byFolder_;
};

}  // namespace holdcheck::linter
