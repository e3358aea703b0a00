#pragma once

#include <span>
#include <string>
#include <string_view>

#include "policy/policy.h"
#include "readers/traces/trace.h"

namespace holdcheck::simulator {

using base::Seconds;

/// What a made-up job does. Sizes are MiB.
struct WorkloadShape {
    Seconds duration = 4 * base::kHour;
    std::optional<Seconds> at;    ///< When it stalls or spikes; half-way if not given.
    std::optional<Seconds> wait;  ///< In the queue, before each start.
    double cores = 1;
    double systemShare = 0;  ///< Of its CPU time.
    double memory = 0;
    double peak = 0;  ///< Of a leak or spike.
    double disk = 0;
    int exitCode = 0;
    std::optional<int> signal;
    bool stalls = false;
    bool leaks = false;
    bool spikes = false;
    double gpus = 0;
    double gpuShare = 0.9;  ///< How busy it keeps them.
    Seconds gpuReport = 0;  ///< When the first figure for them is ready.
    std::optional<Seconds> checkpointInterval;
    bool isEvicted = false;  ///< Once, at `at`.
    int failure = 0;         ///< The hold code of a failure on the machine that comes every time.
};

struct WorkloadInfo {
    std::string_view name;
    std::string_view summary;
    /// Turns a busy job that keeps within its requests into this one.
    void (*shape)(WorkloadShape&);
};

struct WorkloadParameter {
    std::string_view name;
    std::string_view value;
    std::string_view summary;
    /// False if the text is not such a value.
    bool (*set)(WorkloadShape&, std::string_view text);
};

/// Those that are run when none is named.
std::span<const WorkloadInfo> allWorkloads();
/// Those, and the ones that only some policies are about.
std::span<const WorkloadInfo> namedWorkloads();
std::span<const WorkloadParameter> workloadParameters();

/// The trace for `busy` or `busy:duration=2h,cores=3`, sized to the job's requests. Its `job` is `description`.
/// Throws InputError.
readers::Trace makeWorkload(std::string_view description, const policy::Policy& policy);

}  // namespace holdcheck::simulator
