#include "commands/overlay_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/limits.h"

namespace holdcheck::commands {
namespace {

using base::normalPath;

/// What the paths of a folder's entries begin with.
std::string prefixOfFolder(const std::string& folder) {
    const std::string prefix = normalPath(folder + "/");
    return prefix == "." || prefix == "./" ? "" : prefix;
}

}  // namespace

void OverlayFiles::put(const std::string& path, std::string text) { texts_[normalPath(path)] = std::move(text); }

base::SourcePtr OverlayFiles::read(const std::string& path) const {
    if (const auto text = texts_.find(normalPath(path)); text != texts_.end()) {
        if (text->second.size() > base::kFileSize.value) base::kFileSize.refuse(base::fileLocation(path));
        return base::makeSource(path, text->second);
    }
    if (beneath_) return beneath_->read(path);
    throw base::InputError(base::Diagnostic(fmt::format("cannot read `{}`: no such text was given", path))
                               .as(base::Severity::Error, "missing-file"));
}

bool OverlayFiles::exists(const std::string& path) const {
    return texts_.contains(normalPath(path)) || isFolder(path) || (beneath_ && beneath_->exists(path));
}

bool OverlayFiles::isFolder(const std::string& path) const {
    const std::string prefix = prefixOfFolder(path);
    const auto first = texts_.lower_bound(prefix);
    return (first != texts_.end() && first->first.starts_with(prefix)) || (beneath_ && beneath_->isFolder(path));
}

std::vector<std::string> OverlayFiles::list(const std::string& folder) const {
    std::set<std::string> paths;
    if (beneath_ && beneath_->isFolder(folder)) {
        for (std::string& path : beneath_->list(folder)) paths.insert(std::move(path));
    }
    const std::string prefix = prefixOfFolder(folder);
    for (const auto& [path, text] : texts_) {
        if (!path.starts_with(prefix)) continue;
        const std::string name = path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
        if (name.empty() || name == "..") continue;
        paths.insert(folder == "." ? name : (std::filesystem::path(folder) / name).string());
    }
    return {paths.begin(), paths.end()};
}

bool OverlayFiles::isOnDisk(const std::string& path) const {
    return !texts_.contains(normalPath(path)) && beneath_ && beneath_->isOnDisk(path);
}

std::string OverlayFiles::resolve(const std::string& name, const base::Location& place) const {
    if (beneath_) return beneath_->resolve(name, place);
    return normalPath(std::filesystem::path(place ? base::folderOf(place.source->name()) : ".") / name);
}

std::string OverlayFiles::canonical(const std::string& path) const {
    return beneath_ ? beneath_->canonical(path) : Files::canonical(path);
}

std::string OverlayFiles::readStart(const std::string& path, std::size_t size) const {
    return beneath_ && !texts_.contains(normalPath(path)) ? beneath_->readStart(path, size)
                                                          : Files::readStart(path, size);
}

}  // namespace holdcheck::commands
