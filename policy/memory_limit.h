#pragma once

#include <string_view>

#include "readers/config/config.h"

// A history already has the holds that its pool's memory limit made, so a replay goes without the limit unless a file
// sets it.
namespace holdcheck::policy {

inline constexpr std::string_view kMemoryLimitKnob = "CGROUP_MEMORY_LIMIT_POLICY";

inline bool setsMemoryLimit(const readers::Config& config) {
    return config.isSet(kMemoryLimitKnob, readers::Daemon::Starter);
}

/// `options` are those that `config` was read with.
inline readers::Config withoutMemoryLimit(const readers::Config& config, readers::ReadOptions options) {
    options.defines.emplace_back(kMemoryLimitKnob, "none");
    return config.reread(options);
}

}  // namespace holdcheck::policy
