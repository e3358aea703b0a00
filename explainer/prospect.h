#pragma once

#include "explainer/queued_job.h"
#include "simulator/run.h"

// The lifecycle, resumed from an ad and run until a policy acts.
namespace holdcheck::explainer {

struct Prospect {
    evaluator::Ad start;                     ///< The job as the daemon that looks at it has it at first.
    std::optional<simulator::Event> action;  ///< What a rule does first, if any does.
    std::int64_t date = 0;                   ///< From which that rule fires; else that of `start`.
    base::Assumptions assumptions;
};

/// An idle job never starts, and a running one goes on as it has so far. `queue` is the job's ad or one made from it.
Prospect prospectOf(const QueuedJob& job, const evaluator::Ad& queue, std::int64_t date);

evaluator::Ad adAfterRelease(const QueuedJob& job, std::int64_t date);
/// The job starts at once, and does what it did last time. Unless `toTheEnd`, it is followed only until it executes.
Prospect prospectAfterRelease(const QueuedJob& job, std::int64_t date, bool toTheEnd);

}  // namespace holdcheck::explainer
