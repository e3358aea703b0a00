#include "simulator/conditions.h"

#include <fmt/core.h>

#include "base/shell_word.h"
#include "base/text.h"

namespace holdcheck::simulator {

std::string flagsFor(const Conditions& conditions) {
    std::string flags;
    const auto addList = [&](std::string_view flag, const std::vector<Seconds>& times) {
        for (std::size_t i = 0; i < times.size(); ++i) {
            flags += i == 0 ? fmt::format(" {} ", flag) : ",";
            flags += times[i] == kNever ? "never" : base::formatDuration(times[i]);
        }
    };
    addList("--start-delay", conditions.startDelays);
    if (conditions.scheddPhase) flags += " --schedd-phase " + base::formatDuration(*conditions.scheddPhase);
    if (conditions.sampleAge > 0) flags += " --sample-age " + base::formatDuration(conditions.sampleAge);
    addList("--set-up-time", conditions.setUpTimes);
    if (conditions.stopDelay > 0) addList("--stop-delay", {conditions.stopDelay});
    if (conditions.machines) flags += " --machine " + base::shellWord(conditions.machines->description);
    for (const FaultInfo& info : allFaults()) {
        if (conditions.faults.has(info.fault)) flags += fmt::format(" --fault {}", info.name);
    }
    if (conditions.until) flags += " --until " + base::formatDuration(*conditions.until);
    return std::string(base::trim(flags));
}

}  // namespace holdcheck::simulator
