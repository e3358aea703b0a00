#pragma once

#include <string>
#include <utility>
#include <vector>

namespace holdcheck::simulator {

/// Where a policy comes from, and what its files may read.
struct PolicySources {
    std::string submit;
    std::vector<std::string> configPaths;
    std::vector<std::pair<std::string, std::string>> macros;
    std::string release;  ///< Empty for the default.
    std::vector<std::string> allowedPaths;
    bool useEnvironment = false;
    std::string route;
};

/// The start of a `holdcheck simulate` command that reads the same policy.
std::string simulateCommandOf(const PolicySources& sources);

/// As in ` --set NAME=VALUE`, ready to follow a command.
std::string assignmentFlag(std::string_view flag, std::string_view name, std::string_view value);

}  // namespace holdcheck::simulator
