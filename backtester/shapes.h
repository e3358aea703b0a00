#pragma once

#include "policy/policy.h"
#include "readers/traces/trace.h"
#include "simulator/live_policy.h"

namespace holdcheck::backtester {

/// When in an attempt a job did what its ad gives only a total or a peak of. The default is how ads are read.
struct UsageShape {
    enum class Cpu {
        Even,
        Early,  ///< On all its cores from the start, then idle.
        Late,   ///< Idle, then on all its cores to the end.
    };

    Cpu cpu = Cpu::Even;
    /// Memory, disk and the rest stay at a hundredth of their peak until the last second, and GPUs idle first.
    bool peaksLate = false;
};

/// Which kinds of usage a policy can tell the shapes of.
struct UsageRead {
    bool cpu = false;
    bool peaks = false;
};

/// Gives other shapes to the figures of a trace that are only a total, a peak or an average. They keep those.
class TraceShaper {
public:
    /// `trace` is in the default shape, and must outlive this.
    explicit TraceShaper(readers::Trace& trace);

    void apply(UsageShape shape);
    /// Whether the job left its cores idle at all, so that CPU time can be shaped.
    bool hasIdleTime() const { return hasIdleTime_; }

private:
    enum class Figure { Cpu, Peak, GpuAverage };
    struct Shapeable {
        std::vector<readers::Sample>* samples;
        Figure figure;
        base::Seconds duration;
        base::Seconds idle;
    };

    std::vector<Shapeable> series_;
    UsageShape shape_;
    bool hasIdleTime_ = false;
};

/// The trace with all the time of its averaged attempts, but a second for each, in one of them.
readers::Trace withOneLongAttempt(readers::Trace trace, bool isFirst);
/// The trace with success for failure, and failure for success, as the exit of its averaged attempts.
readers::Trace withOtherEarlierExits(readers::Trace trace);

/// The trace less the attempts, other than the last, whose record ends where a policy stopped the real job.
readers::Trace withoutStoppedAttempts(readers::Trace trace);

/// The cores that the job asked for.
double coresOf(const readers::Trace& trace);

/// `policy` has adopted `trace`, and `live` is what is left of it.
UsageRead usageReadBy(const policy::Policy& policy, const simulator::LivePolicy& live, const readers::Trace& trace);
/// Whether no rule reads both kinds, and each of those `named` reads CPU time alone.
bool readCpuApart(const std::vector<std::string>& named, const policy::Policy& policy, const readers::Trace& trace);

}  // namespace holdcheck::backtester
