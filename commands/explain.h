#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "explainer/triage.h"
#include "readers/ads/paste.h"

namespace holdcheck::commands {

struct ExplainRequest {
    PoolRequest pool;  ///< Without a release, each ad is read on its own.
    std::string path;  ///< Ads, a log, or text with either in it.
    std::string job;   ///< Only this job or cluster; empty for all.
    std::optional<std::int64_t> now;
    /// So many jobs are explained in full and kept. Any number more are explained in brief, and only counted.
    std::size_t jobsInFull = 1000;
    /// Hears of every job, in the order read. May be empty.
    std::function<void(const explainer::JobExplanation&)> onJob;
};

struct ExplainResult {
    std::size_t count = 0;
    std::vector<explainer::JobExplanation> jobs;  ///< The first of them.
    std::vector<explainer::CauseGroup> groups;    ///< All of them, the largest group first.
    std::optional<std::int64_t> now;              ///< The latest clock of any.
    std::vector<readers::Paste::PassedLine> passedOver;
    std::vector<std::string> notes;  ///< About the input.
    bool isDamaged = false;          ///< An ad or an attribute could not be read.
    Assumed assumed = Assumed();
};

/// Throws InputError, also if there is nothing to explain.
ExplainResult explain(const ExplainRequest& request);

}  // namespace holdcheck::commands
