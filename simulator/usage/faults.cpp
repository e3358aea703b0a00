#include "simulator/usage/faults.h"

#include <array>

#include "base/unknown_name.h"

namespace holdcheck::simulator {

std::span<const FaultInfo> allFaults() {
    static constexpr std::array<FaultInfo, 7> kFaults{{
        {Fault::StaleFirstSample, "stale-first-sample", "An attempt's first update carries the usage of its second 0"},
        {Fault::DockerNoUsage, "docker-no-usage", "A Docker job reports no CPU, memory or network figures"},
        {Fault::DockerNoSystemCpu, "docker-no-system-cpu", "A Docker job's `RemoteSysCpu` stays 0"},
        {Fault::UntrackedSession, "untracked-session",
         "An interactive job reports 0 CPU, and `MemoryUsage` stays undefined"},
        {Fault::ShortJobZero, "short-job-zero", "CPU reads 0 for the first minute, so a short job reports none"},
        {Fault::NoCpusUsage, "no-cpus-usage", "`CpusUsage` never arrives"},
        {Fault::LateInputNotice, "late-input-notice",
         "The last check before execute still sees `TransferringInput` as true"},
    }};
    return kFaults;
}

Fault faultNamed(std::string_view name) { return base::findNamed(allFaults(), name, "fault").fault; }

}  // namespace holdcheck::simulator
