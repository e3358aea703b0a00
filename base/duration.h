#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace holdcheck::base {

using Seconds = std::int64_t;

inline constexpr Seconds kMinute = 60;
inline constexpr Seconds kHour = 60 * kMinute;
inline constexpr Seconds kDay = 24 * kHour;
/// Longer than any job, and small enough that sums of durations cannot overflow.
inline constexpr Seconds kLongestDuration = 36500 * kDay;

/// Reads `90`, `90s`, `5m`, `1h30m`, `1.5h`, `2d`, `5:00`, `1:05:00` or `1+01:05:00`, to the nearest second.
std::optional<Seconds> parseDuration(std::string_view text);

/// `1h30m`, which parseDuration() reads back.
std::string formatDuration(Seconds seconds);
/// `0:05:08`, or `2+00:05:08` from one day on.
std::string formatClock(Seconds seconds);

}  // namespace holdcheck::base
