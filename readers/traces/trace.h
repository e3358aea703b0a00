#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/duration.h"
#include "evaluator/ad.h"
#include "readers/traces/record_gaps.h"

namespace holdcheck::readers {

using base::Seconds;

struct Sample {
    Seconds time = 0;        ///< Since the attempt began executing.
    evaluator::Value value;  ///< Undefined takes the attribute away.
};

/// The true course of one attribute. CPU time is linear between samples; everything else steps.
struct Series {
    std::string attribute;
    std::vector<Sample> samples;  ///< In order of time.
};

/// Something that happens to the job, whatever its policy says. A hold with any code but 1 comes from the execute side:
/// the schedd may answer it with a retry or a cool-down, and one for failed input, at time 0, comes before execute.
struct TraceEvent {
    enum class Kind { Suspend, Resume, Evict, Hold, Release, Remove, Checkpoint };

    Kind kind = Kind::Evict;
    Seconds time = 0;  ///< Since the attempt began executing. A release comes after the hold that ended the attempt.
    int code = 1;      ///< Hold only; 1 is `condor_hold`.
    int subcode = 0;
    std::string reason;
};

struct Attempt {
    enum class Ending {
        Exit,     ///< The program ends by itself at `duration`.
        Unknown,  ///< The record stops at `duration`, or an event stops the job there.
    };

    std::vector<Series> series;
    std::vector<TraceEvent> events;  ///< In order of time.
    Seconds duration = 0;            ///< From execute, suspension included.
    Seconds inputTransfer = 0;
    Seconds outputTransfer = 0;
    std::optional<Seconds> wait;  ///< From becoming idle to the start of input transfer, where that is known.
    Ending ending = Ending::Exit;
    int exitCode = 0;
    std::optional<int> exitSignal;  ///< Replaces the exit code.
};

/// Where the record of a job that never started ends.
struct IdleEnd {
    Seconds time = 0;        ///< Since submission.
    bool isRemoval = false;  ///< A person removed it; otherwise the rest is unknown.
};

/// What one job would do if no policy stopped it.
struct Trace {
    std::string job;                ///< Such as `18.0`; may be empty.
    std::vector<Attempt> attempts;  ///< At least one, unless the job never ran. The last repeats.
    evaluator::Ad attributes;       ///< What the record says the job was submitted with: requests, owner, policy.
    std::optional<std::int64_t> submitTime;
    bool sparse = false;             ///< Usage between the samples is an assumption; its peaks were really reported.
    std::vector<std::string> notes;  ///< What was measured, what was interpolated, what looks wrong.
    std::optional<IdleEnd> idleEnd;  ///< Only without attempts.
    RecordGaps gaps;
};

}  // namespace holdcheck::readers
