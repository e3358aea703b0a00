#include "linter/inputs/git_ignore.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "base/limits.h"
#include "base/text.h"

namespace holdcheck::linter {
namespace {

/// `**` matches any number of names. Going back to the latest one is enough, so this is never exponential.
bool matchesParts(std::span<const std::string> pattern, std::span<const std::string> path) {
    std::size_t part = 0;
    std::size_t resumePart = 0;
    std::size_t resumeName = 0;
    for (std::size_t name = 0; name < path.size();) {
        if (part < pattern.size() && pattern[part] == "**") {
            resumePart = ++part;
            resumeName = name;
        } else if (part < pattern.size() && fnmatch(pattern[part].c_str(), path[name].c_str(), 0) == 0) {
            ++part;
            ++name;
        } else if (resumePart > 0) {
            part = resumePart;
            name = ++resumeName;
        } else {
            return false;
        }
    }
    return part == pattern.size();
}

}  // namespace

GitIgnore GitIgnore::startingAt(const std::string& folder, const base::Files& files) {
    std::vector<std::string> folders{files.canonical(folder)};
    while (!files.exists(folders.back() + "/.git")) {
        std::string above = base::folderOf(folders.back());
        if (above == folders.back()) {
            folders.resize(1);
            break;
        }
        folders.push_back(std::move(above));
    }
    GitIgnore ignore;
    for (const auto& each : std::views::reverse(folders)) ignore = ignore.inside(each, files);
    return ignore;
}

GitIgnore GitIgnore::inside(const std::string& folder, const base::Files& files) const {
    GitIgnore inner = *this;
    inner.path_.emplace_back(base::fileNameOf(folder));
    inner.read(folder + "/.gitignore", files);
    return inner;
}

void GitIgnore::read(const std::string& path, const base::Files& files) {
    // Git does not follow a link here either.
    if (!files.exists(path) || files.isFolder(path) || files.isLink(path)) return;
    std::string text = files.readStart(path, base::kLineSize.value);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    std::vector<Pattern> patterns;
    for (std::string_view line : base::splitWords(text, "\r\n")) {
        while (line.ends_with(' ') && !line.ends_with("\\ ")) line.remove_suffix(1);
        if (line.empty() || line.starts_with('#')) continue;
        Pattern pattern{.isNegated = line.starts_with('!'), .needsFolder = line.ends_with('/')};
        line.remove_prefix(pattern.isNegated ? 1 : 0);
        line.remove_suffix(pattern.needsFolder ? 1 : 0);
        if (line.find('/') == std::string_view::npos) pattern.parts.emplace_back("**");
        for (const std::string_view part : base::splitWords(line, "/")) pattern.parts.emplace_back(part);
        if (!line.empty()) patterns.push_back(std::move(pattern));
    }
    files_.push_back({path_.size(), std::make_shared<const std::vector<Pattern>>(std::move(patterns))});
}

bool GitIgnore::ignores(std::string_view name, bool isFolder) const {
    std::vector<std::string> path = path_;
    path.emplace_back(name);
    // The nearest file, and its last pattern, has the last word.
    for (const auto& file : std::views::reverse(files_)) {
        for (const auto& pattern : std::views::reverse(*file.patterns)) {
            if ((isFolder || !pattern.needsFolder) && matchesParts(pattern.parts, std::span(path).subspan(file.depth)))
                return !pattern.isNegated;
        }
    }
    return false;
}

}  // namespace holdcheck::linter
