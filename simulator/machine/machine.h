#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/ad.h"

namespace holdcheck::simulator {

/// The largest slot that could ever be free on one machine.
struct Machine {
    std::int64_t cpus = 0;
    std::int64_t memory = 0;  ///< MiB
    std::int64_t disk = 0;    ///< KiB
    std::int64_t gpus = 0;
    bool isPartitionable = true;  ///< Otherwise a job gets all of it.
    bool isDescribed = false;     ///< `ad` is a real slot's, so what it lacks the machine lacks.
    evaluator::Ad ad;             ///< With the sizes above as its `Cpus`, `Memory`, `Disk` and `GPUs`.

    /// From one ad of `condor_status -long`; nothing for a dynamic slot. Throws InputError if it is no slot's.
    static std::optional<Machine> ofSlotAd(const evaluator::Ad& ad);
};

/// Those that a job may run on. It gets the first that it fits.
struct Machines {
    std::string description;  ///< As the user gave it.
    std::vector<Machine> all;

    /// From text such as `cpus=32,memory=128G,gpus=4`. What it leaves out is as in usual(). Throws InputError.
    static Machines parse(std::string_view text);
    /// Whether the text is meant for parse(), and is not the name of a file.
    static bool isShortForm(std::string_view text);
    /// As large as the largest machines of most pools.
    static const Machines& usual();
};

/// MiB from `2048` or `2G`.
std::optional<double> parseMebibytes(std::string_view text);

}  // namespace holdcheck::simulator
