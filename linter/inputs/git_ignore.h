#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"

namespace holdcheck::linter {

/// The patterns of the `.gitignore` files that apply in one folder.
class GitIgnore {
public:
    /// Those of `folder`, and of the folders above it in its repository.
    static GitIgnore startingAt(const std::string& folder, const base::Files& files);
    /// For `folder`, which is an entry of this one.
    GitIgnore inside(const std::string& folder, const base::Files& files) const;

    /// `name` is that of an entry of the folder.
    bool ignores(std::string_view name, bool isFolder) const;

private:
    struct Pattern {
        std::vector<std::string> parts;  ///< Between the slashes.
        bool isNegated = false;
        bool needsFolder = false;
    };
    struct PatternFile {
        std::size_t depth = 0;  ///< How much of `path_` leads to it.
        std::shared_ptr<const std::vector<Pattern>> patterns;
    };

    void read(const std::string& path, const base::Files& files);

    std::vector<std::string> path_;  ///< The names of the folders from the top down to this one.
    std::vector<PatternFile> files_;
};

}  // namespace holdcheck::linter
