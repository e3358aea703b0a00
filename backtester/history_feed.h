#pragma once

#include <atomic>
#include <exception>
#include <mutex>
#include <optional>

#include "backtester/backtest.h"
#include "readers/ads/chunks.h"

namespace holdcheck::backtester {

struct HistoryChunk {
    readers::AdChunk ads;
    std::size_t number = 0;
    std::size_t file = 0;
};

/// Hands the chunks of all files to threads in turn. Reading is all that they do one at a time.
class HistoryFeed {
public:
    explicit HistoryFeed(const ReplayPlan& plan) : plan_(plan) {}

    /// `recordsDone` is how many the thread found in its last chunk. False at the end, or after a failure.
    bool next(HistoryChunk& chunk, std::int64_t recordsDone);
    /// Ends the run with the exception being handled, unless an earlier chunk fails too.
    void fail(std::size_t chunk);
    /// Throws what fail() was given, if anything.
    void rethrow() const;

    /// Counts a job whose replay ran into a limit. False once there are too many to blame the jobs.
    bool toleratesLimit() { return ++jobsPastLimit_ <= kMostJobsPastLimit; }

private:
    static constexpr int kMostJobsPastLimit = 5;

    void openNextFile();
    void recordFailure(std::size_t chunk);

    const ReplayPlan& plan_;
    std::mutex mutex_;
    std::optional<readers::AdChunker> chunker_;
    std::size_t filesOpened_ = 0;
    std::size_t chunks_ = 0;
    std::int64_t records_ = 0;
    std::exception_ptr failure_;
    std::size_t failedChunk_ = 0;
    std::atomic<int> jobsPastLimit_ = 0;
};

}  // namespace holdcheck::backtester
