#include "simulator/conditions.h"

#include <fmt/core.h>

#include "base/shell_word.h"
#include "base/text.h"

namespace holdcheck::simulator {

std::string flagsFor(const Conditions& conditions) {
    std::string flags;
    for (const Seconds delay : conditions.startDelays)
        flags += (flags.empty() ? " --start-delay " : ",") + (delay == kNever ? "never" : base::formatDuration(delay));
    if (conditions.scheddPhase) flags += " --schedd-phase " + base::formatDuration(*conditions.scheddPhase);
    if (conditions.sampleAge > 0) flags += " --sample-age " + base::formatDuration(conditions.sampleAge);
    if (conditions.setUpTime != 1) flags += " --set-up-time " + base::formatDuration(conditions.setUpTime);
    if (conditions.stopDelay > 0)
        flags +=
            " --stop-delay " + (conditions.stopDelay == kNever ? "never" : base::formatDuration(conditions.stopDelay));
    if (conditions.machines) flags += " --machine " + base::shellWord(conditions.machines->description);
    for (const FaultInfo& info : allFaults()) {
        if (conditions.faults.has(info.fault)) flags += fmt::format(" --fault {}", info.name);
    }
    if (conditions.until) flags += " --until " + base::formatDuration(*conditions.until);
    return std::string(base::trim(flags));
}

}  // namespace holdcheck::simulator
