#pragma once

#include "policy/policy.h"
#include "readers/traces/trace.h"

namespace holdcheck::backtester {

/// When in an attempt a job did what its ad gives only a total or a peak of. The default is how ads are read.
struct UsageShape {
    enum class Cpu {
        Even,
        Early,  ///< On all its cores from the start, then idle.
        Late,   ///< Idle, then on all its cores to the end.
    };

    Cpu cpu = Cpu::Even;
    bool peaksLate = false;  ///< Memory, disk and the rest stay at a hundredth of their peak until the last second.
};

/// Gives the attempts of a trace that came from one ad another shape. They keep their totals and peaks.
void reshape(readers::Trace& trace, UsageShape shape, double cores);

/// Whether the job left its cores idle at all, so that CPU time can be shaped.
bool hasIdleTime(const readers::Trace& trace, double cores);

/// Whether the execute machine can stop a job.
bool hasMachineRule(const policy::Policy& policy);

/// Which kinds of usage a policy can tell the shapes of.
struct UsageRead {
    bool cpu = false;
    bool peaks = false;
    bool together = false;  ///< One rule reads both.
    std::vector<std::string_view> cpuOnlyRules;
};

/// `policy` has adopted `trace`.
UsageRead usageReadBy(const policy::Policy& policy, const readers::Trace& trace);

}  // namespace holdcheck::backtester
