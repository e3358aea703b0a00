#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"

namespace holdcheck::tester {

/// A made-up job, as `init` varies it. Times are seconds and sizes MiB.
struct SampleJob {
    struct Hold {
        int code = 0;
        int subcode = 0;
        bool operator==(const Hold&) const = default;
    };

    std::map<std::string, std::string> attributes;  ///< Each value as YAML.
    bool liftsMemoryLimit = false;
    bool isSuspended = false;  ///< By the machine, for the first minute of each attempt.
    double wait = 0;           ///< Before each start but the first; 0 for the default.
    bool neverStarts = false;

    double duration = 4 * base::kHour;
    double cores = 1;
    double systemShare = 0;
    double memory = 16;
    std::optional<double> disk;
    std::map<std::string, double> figures;  ///< Anything else that the starter reports.
    bool surges = false;                    ///< It reaches its sizes only as it ends.
    int exitCode = 0;
    bool isKilled = false;

    // The attempts before the last, which are cut short.
    int restarts = 0;
    std::optional<Hold> hold;  ///< What ends each; else an eviction.
    bool isRequeued = false;   ///< Instead, each exits as the last does, and `on_exit_remove` runs it again.
    double earlierDuration = 10 * base::kMinute;
    double earlierShare = 1;  ///< Of the sizes.

    /// The keys of a test that describe it, as lines of YAML without their indentation.
    std::vector<std::string> settings() const;
    /// Such as "a job with RequestCpus 4 that uses 0.8 cores", from how it differs from `plain`.
    std::string name(const SampleJob& plain) const;
};

}  // namespace holdcheck::tester
