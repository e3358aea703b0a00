#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/files.h"
#include "htcondor/release.h"

namespace holdcheck::linter {

/// What a settings file says.
struct Settings {
    std::string folder;  ///< Of the file; its paths and patterns start there.
    std::vector<htcondor::Release> releases;
    std::vector<std::string> configPaths;
    std::vector<std::string> siteAttributes;
    std::map<std::string, std::optional<base::Severity>> severities;  ///< By rule; nothing switches it off.
    std::vector<std::string> excluded;

    /// Throws InputError.
    static Settings read(const std::string& path, const base::Files& files);

    bool excludes(const std::string& path) const;
};

/// The settings file in `folder` or the nearest above it, up to the top of its repository.
std::optional<std::string> findSettingsFile(const std::string& folder, const base::Files& files);

}  // namespace holdcheck::linter
