#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <vector>

#include "readers/ads/ad_reader.h"
#include "readers/streams/key_index.h"
#include "readers/streams/spill_file.h"
#include "readers/traces/job_ad.h"
#include "readers/traces/log_event.h"

namespace holdcheck::readers {

/// Whether the input is an event log or epoch history, which tell of each attempt. Nothing is taken from it.
bool tellsOfAttempts(Input& input);

/// Event logs and epoch history, sorted by job. The records wait on disk, so files may be of any length and come in
/// any order, and a job may be spread over several of them or be in two.
class AttemptRecords {
public:
    /// `wanted` says what to keep of an epoch record.
    explicit AttemptRecords(AdOptions wanted);

    /// Reads a file for which tellsOfAttempts() is true. `skip` hears of damaged records. Throws InputError.
    void add(Input input, std::size_t file, const std::function<void(base::Diagnostic)>& skip);
    /// How many job ids there are. An id is that of several jobs if the queue was reset, or in several schedds' logs.
    std::size_t idCount() const { return ids_.size(); }

    struct Job {
        Trace trace;
        std::vector<std::size_t> files;  ///< Those that tell of it, oldest first.
    };

    /// Makes traces of the records, once all have been added. Each thread needs its own. Throws LimitError.
    class Reader {
    public:
        explicit Reader(AttemptRecords& records);

        /// Gives a trace from a history ad the attempts that the records have of its job, and returns their files.
        std::vector<std::size_t> join(Trace& history);
        /// The jobs of one id that join() has not met.
        std::vector<Job> jobsLeft(std::size_t id);

    private:
        struct Record;

        std::vector<Job> jobsOf(std::size_t id);
        std::vector<Job> loggedJobs(const std::string& name, const std::vector<Record>& events);
        std::vector<Job> epochJobs(const std::vector<Record>& ads);
        const evaluator::Ad& decode(const Record& record, AdDecoder& decoder);

        AttemptRecords& records_;
        AdChunk chunk_;
        AdDecoder events_;
        AdDecoder epochs_;
        JobAdReader jobAds_;
    };

private:
    /// Stands before the text of each record in the temporary file.
    struct Header {
        std::uint64_t previous = 0;  ///< The offset of the id's record before, unless this is its first.
        std::int64_t time = 0;
        std::uint32_t size = 0;
        std::uint32_t file = 0;
        LogEvent::Kind kind = LogEvent::Kind::Submit;
        bool isEpoch = false;
        bool hasYear = false;
        bool hasZone = false;
    };

    struct Id {
        int cluster = 0;
        int proc = 0;
        std::uint64_t last = 0;  ///< The offset of its latest record.
        std::uint32_t records = 0;
        std::atomic<std::uint32_t> joined = 0;  ///< A bit for each of its first jobs.
    };

    void keep(int cluster, int proc, Header header, const evaluator::Ad& ad);

    AdOptions wanted_;
    SpillFile spill_;
    KeyIndex index_;
    std::deque<Id> ids_;
    std::vector<std::int64_t> lastTimes_;  ///< Of the last event in each file.
};

/// Makes `detailed` say what it lacks and another record of the same job has: what the job was submitted with, CPU
/// time, other usage and the ending.
void completeTrace(Trace& detailed, const Trace& other);

}  // namespace holdcheck::readers
