#pragma once

#include <optional>
#include <vector>

#include "backtester/history_feed.h"

namespace holdcheck::backtester {

/// A job that is ready to be replayed.
struct PendingJob {
    readers::Trace trace;
    RecordedJob recorded;
    std::vector<std::string> groups;   ///< One for each grouping.
    std::optional<std::uint64_t> key;  ///< The same for every record of the job; nothing if it has no id.
};

/// Turns one thread's chunks into jobs.
class RecordedJobs {
public:
    RecordedJobs(const ReplayPlan& plan, HistoryFeed& feed, readers::AdOptions wants)
        : plan_(plan), feed_(feed), records_(std::move(wants)), attempts_(feed.attempts()) {}

    /// The chunk's jobs, less those that were met before. Tells `report` of the rest. Throws InputError.
    std::vector<PendingJob>& read(const HistoryChunk& chunk, BacktestReport& report);
    /// Where a job of the chunk last read stands.
    base::Location locate(const HistoryChunk& chunk, const PendingJob& job);

private:
    void readAd(const HistoryChunk& chunk, RecordOrder order, BacktestReport& report);
    void readLogged(std::size_t id, RecordOrder& order, BacktestReport& report);
    void describe(PendingJob& job, const evaluator::Ad& ad) const;

    const ReplayPlan& plan_;
    HistoryFeed& feed_;
    readers::AdDecoder records_;
    readers::JobAdReader jobAds_;
    readers::AttemptRecords::Reader attempts_;
    std::vector<PendingJob> jobs_;
    /// The last chunk's. Freeing one just before each new one is made lets the allocator hand its blocks straight back.
    std::vector<PendingJob> spent_;
};

}  // namespace holdcheck::backtester
