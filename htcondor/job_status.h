#pragma once

#include <string_view>

namespace holdcheck::htcondor {

/// The values of `JobStatus`.
enum class JobStatus { Idle = 1, Running = 2, Removed = 3, Completed = 4, Held = 5, Suspended = 7 };

/// `idle`, `running` and so on.
std::string_view nameOf(JobStatus status);

}  // namespace holdcheck::htcondor
