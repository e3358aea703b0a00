#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "base/text.h"

namespace holdcheck::linter {

using MacroNames = std::unordered_set<std::string, base::NameHash, base::NameEqual>;

/// The names that the files of one search may set for each other: a script gives a submit file its macros, and a job
/// brings the attributes that a pool's policy reads.
class SuppliedNames {
public:
    /// Does nothing unless the program speaks of HTCondor.
    void addProgram(std::string_view text);
    /// The macros that a usage note gives, as in `condor_submit job.sub hours=4`.
    void addCommandLines(std::string_view text);
    void addSubmitFile(std::string_view text);
    void addConfig(std::string_view text);

    /// One submit file supplies nothing to another, and a configuration supplies only other configurations.
    bool hasAttribute(std::string_view name, bool forSubmitFile) const;
    /// A macro, submit command or knob.
    bool hasSetting(std::string_view name, bool forSubmitFile) const;

private:
    void addWordsOf(std::string_view line);

    MacroNames programAttributes_;
    MacroNames jobAttributes_;
    /// As they are spelt, since a program's own variables are among them.
    std::unordered_set<std::string> programSettings_;
    MacroNames knobs_;
};

/// Adds the name of each line that is an assignment.
void addNamesSetIn(std::string_view text, MacroNames& names);

}  // namespace holdcheck::linter
