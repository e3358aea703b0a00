#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"

namespace holdcheck::commands {

struct ExpandedJob {
    int cluster = 0;
    int proc = 0;
    Assignments attributes;
    /// For each attribute that the site set, the knob that did.
    Assignments setBy;
};

struct ExpandRequest {
    PoolRequest pool;
    std::string path;                ///< A submit file, a DAG, a config file or a config.d folder.
    std::vector<std::string> knobs;  ///< If empty, all that the files set.
    long long mostJobs = 0;
    bool isQueued = false;  ///< Show jobs as the schedd stores them.
    std::string route;      ///< Implies `isQueued`.
    std::string node;       ///< Of a DAG.
    /// Hears each job in turn, once the whole file is known to be sound. No job is kept.
    std::function<void(const ExpandedJob&)> onJob;
};

struct ExpandResult {
    bool isConfig = false;
    Assignments knobs;
    Assumed assumed{false};
};

/// Throws InputError, also if the schedd would refuse a job.
ExpandResult expand(const ExpandRequest& request);

}  // namespace holdcheck::commands
