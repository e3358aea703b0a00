#include "simulator/simulate_command.h"

#include <fmt/core.h>

#include "base/shell_word.h"

namespace holdcheck::simulator {
namespace {

/// A path as an argument that no command takes for a flag.
std::string pathArgument(const std::string& path) {
    return base::shellWord(path.starts_with('-') && path != "-" ? "./" + path : path);
}

}  // namespace

std::string simulateCommandOf(const PolicySources& sources) {
    std::string command = "holdcheck simulate";
    if (!sources.submit.empty()) command += ' ' + pathArgument(sources.submit);
    if (!sources.route.empty()) command += " --route " + base::shellWord(sources.route);
    for (const std::string& path : sources.configPaths) command += " --config " + pathArgument(path);
    for (const std::string& path : sources.allowedPaths) command += " --allow-path " + pathArgument(path);
    if (sources.useEnvironment) command += " --allow-env";
    for (const auto& [name, value] : sources.macros) command += assignmentFlag("-D", name, value);
    return sources.release.empty() ? command : command + " --htcondor " + sources.release;
}

std::string assignmentFlag(std::string_view flag, std::string_view name, std::string_view value) {
    return fmt::format(" {} {}", flag, base::shellWord(fmt::format("{}={}", name, value)));
}

}  // namespace holdcheck::simulator
