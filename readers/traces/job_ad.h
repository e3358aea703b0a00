#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "readers/ads/chunks.h"
#include "readers/traces/trace.h"

// What one job ad, from the history or the queue, says about the job's course.
namespace holdcheck::readers {

/// The attributes that the functions here read, beside usage other than CPU time, memory and disk.
const std::vector<std::string>& jobAdAttributes();

/// `18.0`; empty if the ad has no `ClusterId`.
std::string jobIdOf(const evaluator::Ad& ad);

/// Whether the job completed with exit code 0, or its own `success_exit_code`.
bool hasSucceeded(const evaluator::Ad& ad);

/// Whether the job is running or has completed.
bool hasStarted(const evaluator::Ad& ad);

/// Whether the ad is the shadow's copy, written at the end of an attempt.
bool isEpochRecord(const evaluator::Ad& ad, std::string_view banner);

/// Whether an epoch record is of that kind. Others are of the start of an attempt, or of file transfers.
bool endsAttemptOfJob(const evaluator::Ad& ad);
std::optional<std::int64_t> dateOfEpochRecord(const evaluator::Ad& ad, std::string_view banner);

/// When an ad was written, where that is not the end of the job.
struct AdMoment {
    std::optional<std::int64_t> time;
    bool endsAttempt = false;                    ///< True of an epoch record.
    std::optional<long long> earlierExits = {};  ///< `NumJobCompletions` before the latest attempt, if known.
};

/// The latest attempt that an ad tells of.
struct LatestAttempt {
    Attempt attempt;  ///< Without usage.
    std::int64_t startDate = 0;
    bool isRunning = false;
    bool isFollowedByStart = false;  ///< A later shadow started, and the job did not execute under it.
    std::string unknownBecause;      ///< Why the record ends, unless the program or an event ends the attempt.
};

/// Nothing if no attempt has begun, or if the ad does not say for how long.
std::optional<LatestAttempt> latestAttemptOf(const evaluator::Ad& ad, const AdMoment& moment);

/// What is wrong, unless the ad says when or for how long its job ran, or at least which job it is.
std::optional<base::Diagnostic> whyUnusable(const evaluator::Ad& ad);

/// Makes traces of job ads. It is quickest on ads that share their slots. Only one thread may use an object.
class JobAdReader {
public:
    /// The ads that follow come from this file.
    void startFile(const AdFile& file);

    /// The whole job, with CPU time used evenly and every other figure at its final value from the start.
    Trace traceOf(const evaluator::Ad& ad);
    /// Only the job's name and what it was submitted with.
    Trace submittedJobOf(const evaluator::Ad& ad);

    /// Calls `take` with the name and value of each figure that the starter measured, exact where the ad has it so.
    /// `CpusUsage` is left out: it is one late reading of what the CPU times say better.
    void forEachUsage(const evaluator::Ad& ad, const AdMoment& moment,
                      const std::function<void(const std::string&, const evaluator::Value&)>& take);

private:
    /// What the catalogue says of the name in a slot.
    struct Meaning {
        std::string name;
        std::optional<evaluator::Slot> submitted;  ///< In `submitted_`, if the job has it from submission.
        std::string usage;                         ///< The figure that it holds, if any.
        std::string exactTwin;  ///< The `_RAW` attribute that the queue may have for it; empty if this is one.
    };

    const Meaning& meaningOf(const evaluator::Ad& ad, evaluator::Slot slot) {
        return ad.sharesSlotsWith(layout_) && meanings_[slot] ? *meanings_[slot] : learnMeaning(ad, slot);
    }
    const Meaning& learnMeaning(const evaluator::Ad& ad, evaluator::Slot slot);

    std::shared_ptr<const std::vector<std::string>> columns_;
    evaluator::Ad submitted_;  ///< Empty, with a slot for each attribute from submission so far.
    evaluator::Ad layout_;     ///< Has the slots that `meanings_` describe.
    std::vector<std::optional<Meaning>> meanings_;
};

}  // namespace holdcheck::readers
