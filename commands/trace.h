#pragma once

#include <string>
#include <vector>

#include "commands/pool_request.h"

namespace holdcheck::commands {

struct TraceRequest {
    PoolRequest pool;                ///< Only for its files and notes.
    std::vector<std::string> paths;  ///< Several are joined by job.
    std::string job;                 ///< Only this job or cluster; all if empty.
};

struct TraceResult {
    std::string csv;
};

/// Converts records of jobs to the native CSV. Throws InputError.
TraceResult trace(const TraceRequest& request);

}  // namespace holdcheck::commands
