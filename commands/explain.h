#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "explainer/explain.h"

namespace holdcheck::commands {

struct ExplainRequest {
    PoolRequest pool;  ///< Without a release, each ad is read on its own.
    std::string path;
    std::string job;  ///< Only this job or cluster; empty for all.
    std::optional<std::int64_t> now;
};

struct ExplainResult {
    std::vector<explainer::JobExplanation> jobs;
    bool isDamaged = false;  ///< Part of the input could not be read.
    Assumed assumed = Assumed();
};

/// Throws InputError, also if there is nothing to explain.
ExplainResult explain(const ExplainRequest& request);

}  // namespace holdcheck::commands
