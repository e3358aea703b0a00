#include "htcondor/job_status.h"

namespace holdcheck::htcondor {

std::string_view nameOf(JobStatus status) {
    switch (status) {
    case JobStatus::Idle: return "idle";
    case JobStatus::Running: return "running";
    case JobStatus::Removed: return "removed";
    case JobStatus::Completed: return "completed";
    case JobStatus::Held: return "held";
    case JobStatus::Suspended: return "suspended";
    }
    return {};
}

}  // namespace holdcheck::htcondor
