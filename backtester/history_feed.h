#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>

#include "backtester/backtest.h"
#include "readers/traces/attempt_records.h"

namespace holdcheck::backtester {

/// A thread's next piece of work: ads of a history, or else jobs that only logs and epoch history tell of.
struct HistoryChunk {
    readers::AdChunk ads;
    std::size_t number = 0;
    std::size_t file = 0;
    std::size_t firstId = 0;  ///< Among those of AttemptRecords, as is the next.
    std::size_t endId = 0;
};

/// Whether the input starts as the JSON of a backtest does. Nothing is taken from it.
bool isSavedResult(readers::Input& input);

/// Hands the chunks of all files to threads in turn. Reading is all that they do one at a time.
class HistoryFeed {
public:
    /// Reads the event logs and epoch history through, and tells `report` of damage in them. Throws InputError.
    HistoryFeed(const ReplayPlan& plan, const readers::AdOptions& wants, BacktestReport& report);

    readers::AttemptRecords& attempts() { return attempts_; }

    /// `recordsDone` is how many the thread found in its last chunk. False at the end, or after a failure.
    bool next(HistoryChunk& chunk, std::int64_t recordsDone);
    /// Calls `work` with the keys of the jobs met so far, for one chunk of ads after another, so that the first record
    /// of a job is the one that counts on any number of threads. Each chunk of ads needs this once. False after a
    /// failure.
    bool inTurn(const HistoryChunk& chunk, const std::function<void(readers::KeyIndex&)>& work);
    /// Ends the run with the exception being handled, unless an earlier chunk fails too.
    void fail(std::size_t chunk);
    /// Throws what fail() was given, if anything.
    void rethrow() const;

    /// Counts a job whose replay ran into a limit. False once there are too many to blame the jobs.
    bool toleratesLimit() { return ++jobsPastLimit_ <= kMostJobsPastLimit; }

private:
    static constexpr int kMostJobsPastLimit = 5;

    struct History {
        std::size_t file = 0;
        std::optional<readers::Input> input;  ///< Kept open only if it cannot be opened again.
    };

    bool nextAds(HistoryChunk& chunk);
    bool nextIds(HistoryChunk& chunk);
    void showProgress(const HistoryChunk& chunk) const;

    const ReplayPlan& plan_;
    readers::AttemptRecords attempts_;

    std::mutex reading_;
    std::deque<History> histories_;
    std::optional<readers::AdChunker> chunker_;
    std::size_t historiesOpened_ = 0;
    std::size_t idsGiven_ = 0;
    std::size_t chunks_ = 1;  ///< Chunk 0 stands for the reading of the logs.
    std::size_t lastAdChunk_ = 0;
    std::int64_t records_ = 0;

    std::mutex turns_;
    std::condition_variable turnTaken_;
    std::size_t lastTurn_ = 0;
    readers::KeyIndex jobsMet_;
    std::exception_ptr failure_;
    std::size_t failedChunk_ = 0;

    std::atomic<bool> hasFailed_ = false;
    std::atomic<int> jobsPastLimit_ = 0;
};

}  // namespace holdcheck::backtester
