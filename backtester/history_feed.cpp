#include "backtester/history_feed.h"

#include <fmt/core.h>

#include "readers/streams/lines.h"
#include "readers/traces/formats.h"

namespace holdcheck::backtester {

void HistoryFeed::openNextFile() {
    readers::Input input = readers::Input::open(*plan_.files, plan_.paths[filesOpened_++]);
    if (readers::isTextEventLog(readers::firstLines(input)))
        throw base::InputError(base::Diagnostic(fmt::format("`{}` is an event log, not a history", input.name()))
                                   .help("replay its jobs with `holdcheck simulate --trace`"));
    chunker_.emplace(std::move(input));
}

bool HistoryFeed::next(HistoryChunk& chunk, std::int64_t recordsDone) {
    constexpr std::size_t kChunksBetweenProgress = 32;
    const std::scoped_lock lock(mutex_);
    if (failure_) return false;
    records_ += recordsDone;
    try {
        while (!chunker_ || !chunker_->next(chunk.ads)) {
            if (filesOpened_ == plan_.paths.size()) return false;
            openNextFile();
        }
    } catch (...) {
        recordFailure(chunks_);
        return false;
    }
    chunk.number = chunks_++;
    chunk.file = filesOpened_ - 1;
    if (plan_.showProgress && chunks_ % kChunksBetweenProgress == 0) {
        std::optional<double> share = chunker_->input().progress();
        if (share) share = (static_cast<double>(chunk.file) + *share) / static_cast<double>(plan_.paths.size());
        plan_.showProgress({records_, share});
    }
    return true;
}

void HistoryFeed::fail(std::size_t chunk) {
    const std::scoped_lock lock(mutex_);
    recordFailure(chunk);
}

void HistoryFeed::recordFailure(std::size_t chunk) {
    if (failure_ && failedChunk_ <= chunk) return;
    failure_ = std::current_exception();
    failedChunk_ = chunk;
}

void HistoryFeed::rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace holdcheck::backtester
