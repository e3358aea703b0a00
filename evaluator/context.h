#pragma once

#include <cstdint>

#include "htcondor/release.h"

namespace holdcheck::evaluator {

class Ad;
struct UserMaps;

/// The date wherever the input gives none, so that output never depends on the real clock: 2026-01-01 00:00 UTC.
inline constexpr std::int64_t kDefaultDate = 1767225600;

/// All that an evaluation depends on beside the ad. Nothing reads the real clock.
struct Context {
    htcondor::Release release;
    std::int64_t now = 0;            ///< What `time()` gives.
    std::uint64_t seed = 0;          ///< With `now`, decides what `random()` gives.
    const Ad* target = nullptr;      ///< Job policy has none.
    const UserMaps* maps = nullptr;  ///< Those of the daemon that evaluates; null for none.
};

}  // namespace holdcheck::evaluator
