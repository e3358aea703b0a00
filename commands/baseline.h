#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "base/files.h"
#include "linter/lint.h"

namespace holdcheck::commands {

/// The findings that a repository has chosen to live with for now. Each is known by its file, its rule and the text of
/// its line, so it survives moves within the file but not a change to the line.
class Baseline {
public:
    /// With nothing in it. Its paths start at the folder of `path`.
    Baseline(const std::string& path, const base::Files& files);
    /// Throws InputError.
    static Baseline read(const std::string& path, const base::Files& files);

    /// Makes what it has for the report's files their findings of `least` severity and up.
    void record(const linter::LintReport& report, base::Severity least);
    /// Takes the findings that it has out of the report, and says how many. Gives up, and counts in `stale`, entries
    /// that no finding matched, if their file was judged or is gone.
    std::size_t filter(linter::LintReport& report, std::size_t& stale);
    std::string text() const;

private:
    using Key = std::tuple<std::string, std::string, std::string>;  ///< File, rule and line.

    std::string relativePath(const std::string& path) const;
    Key keyOf(const linter::Finding& finding) const;
    /// Removes and gives the entries that the report has the last word on.
    std::map<Key, std::size_t> takeSettled(const linter::LintReport& report);

    const base::Files* files_;
    std::string folder_;
    std::map<Key, std::size_t> counts_;
};

}  // namespace holdcheck::commands
