#include "readers/macros/named_files.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include "base/limits.h"
#include "base/text.h"
#include "readers/macros/holes.h"

namespace holdcheck::readers {

NamedFiles::NamedFiles(const base::Files* files, const std::string& topInput, Problems& problems)
    : files_(files), top_(base::fileLocation(topInput)), problems_(problems) {}

std::optional<std::string> NamedFiles::find(const std::string& name, const base::Location& place, Need need) {
    if (hasHole(name)) {
        problems_.add(skippedInput("the name of this file is not known, so it was not read", place));
        return std::nullopt;
    }
    base::Diagnostic diagnostic = problem("missing-file", fmt::format("cannot find `{}`", name), place);
    try {
        std::string path = files_ == nullptr ? "" : files_->resolve(name, top_);
        if (files_ != nullptr && files_->exists(path)) return path;
        if (need == Need::Optional) return std::nullopt;
    } catch (const base::InputError& outside) {
        diagnostic = outside.diagnostic();
        diagnostic.labels = {{place, {}}};
    }
    // The file may well be there where HTCondor runs.
    if (need == Need::Optional || problems_.tolerant()) diagnostic.severity = base::Severity::Note;
    if (need == Need::Required) problems_.reject(diagnostic);
    problems_.add(std::move(diagnostic));
    return std::nullopt;
}

base::SourcePtr NamedFiles::read(const std::string& name, const base::Location& place, Need need) {
    if (name.ends_with('|')) {
        problems_.add(commandNotRun(place));
        return nullptr;
    }
    const std::optional<std::string> path = find(name, place, need);
    if (!path) return nullptr;
    if (files_->isFolder(*path)) {
        problems_.reject(problem("missing-file", fmt::format("`{}` is a folder, not a file", name), place));
        return nullptr;
    }
    base::kIncludeCount.check(++opened_, place);
    base::SourcePtr source = files_->read(*path);
    base::kFileSize.check(bytesRead_ += source->text().size(), place);
    return source;
}

std::vector<std::string> NamedFiles::match(const std::string& pattern, const base::Location& place) {
    constexpr std::size_t kWorkOfAFolder = 20;
    constexpr std::size_t kNamesPassedOverPerFind = 4;
    std::vector<std::string> names{pattern.starts_with('/') ? "/" : ""};
    const std::vector<std::string_view> parts = base::splitWords(pattern, "/");
    for (const std::string_view& part : parts) {
        const std::string partText(part);
        const bool isLast = &part == &parts.back();
        std::vector<std::string> longer;
        for (const std::string& prefix : names) {
            if (!isLast && part.find_first_of("*?[") == std::string_view::npos) {
                longer.push_back(prefix + partText + "/");
                continue;
            }
            const auto folder = find(prefix.empty() ? "." : prefix, place, Need::Optional);
            if (!folder || !files_->isFolder(*folder)) continue;
            const std::vector<std::string> entries = files_->list(*folder);
            base::kMatchingWork.check(matchingWork_ += kWorkOfAFolder + entries.size() / kNamesPassedOverPerFind,
                                      place);
            for (const std::string& path : entries) {
                const std::string entry(base::fileNameOf(path));
                if (fnmatch(partText.c_str(), entry.c_str(), FNM_PERIOD) != 0) continue;
                base::kMatchingWork.check(++matchingWork_, place);
                const bool isFolder = files_->isFolder(path);
                if (isFolder || (isLast && !pattern.ends_with('/')))
                    longer.push_back(prefix + entry + (isFolder ? "/" : ""));
            }
        }
        names = std::move(longer);
    }
    return names;
}

base::Diagnostic commandNotRun(const base::Location& place) {
    return skippedInput("holdcheck never runs a command, so what this one prints is left out", place);
}

}  // namespace holdcheck::readers
