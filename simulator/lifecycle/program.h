#pragma once

#include <optional>
#include <vector>

#include "readers/traces/trace.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

/// What the job's program does in each attempt: the trace, as it goes for a job that checkpoints itself.
class JobProgram {
public:
    /// An exit with `checkpointCode` is a checkpoint, after which the trace's next attempt goes on in place.
    /// The trace must outlive this.
    void load(const readers::Trace& trace, std::optional<int> checkpointCode);

    std::size_t planCount() const { return plans_->size(); }
    /// The last repeats.
    const readers::Attempt& planAt(std::size_t index) const { return (*plans_)[std::min(index, planCount() - 1)]; }

    /// Makes plan() and usage() those of one attempt, from the checkpoint at `resumesFrom` on.
    void start(std::size_t index, Seconds resumesFrom, const UpdateSchedule& updates);
    const readers::Attempt& plan() const { return *plan_; }
    const TrueUsage& usage() const { return usage_; }

private:
    const std::vector<readers::Attempt>* plans_ = nullptr;
    std::vector<readers::Attempt> joined_;
    readers::Attempt resumed_;
    const readers::Attempt* plan_ = nullptr;
    TrueUsage usage_;
    bool peaksAreReported_ = false;
};

/// The hold that ends the attempt before it can execute, such as one for a missing input file; null if there is none.
const readers::TraceEvent* failureBeforeExecute(const readers::Attempt& plan);
/// Whether the hold comes once the program has ended by itself.
bool isOutputFailure(const readers::TraceEvent& event);
/// Whether the cause of the hold is still there when the job is tried again, as a missing file is.
bool isLastingFailure(const readers::TraceEvent& event);

}  // namespace holdcheck::simulator
