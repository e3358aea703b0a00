#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/duration.h"
#include "policy/job_ad.h"
#include "readers/config/config.h"

namespace holdcheck::policy {

using base::Seconds;

/// How the schedd rounds one attribute up as it is written to the queue.
struct Rounding {
    Attr attr;
    Attr raw;
    double percent = 0;
    int digits = 0;  ///< Used if `percent` is 0.

    bool isOff() const { return percent <= 0 && digits <= 0; }
    std::int64_t apply(std::int64_t value) const;
};

/// The timers and limits that a pool's configuration sets. An interval of 0 turns its timer off.
struct Pool {
    Seconds scheddInterval = 0;
    Seconds shadowInterval = 0;
    Seconds firstUpdate = 0;
    Seconds updateInterval = 0;
    Seconds queueUpdateInterval = 0;
    Seconds startdPollInterval = 0;
    Seconds slotRefreshInterval = 0;  ///< `CpusUsage` first reaches the starter after this.
    std::int64_t maxReleases = -1;
    Seconds schedulerCoolDown = 0;  ///< After a scheduler-universe job has failed.
    bool tunesPasses = false;       ///< The configuration says how the schedd slows its passes, so they may be slow.
    bool removesGracefully = true;
    bool usesCgroups = false;  ///< As far as can be told: they are what a memory limit needs.
    bool limitsDisk = false;
    bool limitsMemory = false;
    bool memoryLimitIsCustom = false;
    bool memoryLimitIsAssumed = false;  ///< No file said so; it is the release's default.
    std::vector<Rounding> roundings;

    /// Throws InputError for a knob that is not a number.
    static Pool of(const readers::Config& config, const htcondor::Release& release);
};

}  // namespace holdcheck::policy
