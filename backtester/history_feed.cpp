#include "backtester/history_feed.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace holdcheck::backtester {

bool isSavedResult(readers::Input& input) {
    const std::string_view start = base::trim(input.peek(64));
    if (!start.starts_with('{')) return false;
    // The first key as it is written, or once a tool has sorted the keys.
    const std::string_view keys = base::trim(start.substr(1));
    return keys.starts_with("\"htcondor\"") || keys.starts_with("\"assumptions\"");
}

HistoryFeed::HistoryFeed(const ReplayPlan& plan, const readers::AdOptions& wants, BacktestReport& report)
    : plan_(plan), attempts_(wants) {
    RecordOrder order;
    for (std::size_t file = 0; file < plan.paths.size(); ++file) {
        const std::string& path = plan.paths[file];
        readers::Input input = readers::Input::open(*plan.files, path);
        if (isSavedResult(input))
            throw base::InputError(
                base::Diagnostic(fmt::format("`{}` is a saved result of `backtest`, and not a history", input.name()))
                    .help("to merge saved results, name each as a file, and give no records beside them"));
        if (readers::tellsOfAttempts(input)) {
            attempts_.add(std::move(input), file, [&](base::Diagnostic damage) {
                ++order.record;
                report.skip(order, std::move(damage));
            });
        } else if (input.progress() && path != "-" && !path.starts_with("/dev/")) {
            histories_.push_back({file});
        } else {
            histories_.push_back({file, std::move(input)});
        }
    }
}

bool HistoryFeed::nextAds(HistoryChunk& chunk) {
    // A chunk's jobs are read before any is replayed, and should stay in the processor's cache meanwhile.
    constexpr std::size_t kChunkSize = std::size_t{64} * 1024;
    while (!chunker_ || !chunker_->next(chunk.ads)) {
        chunker_.reset();
        if (historiesOpened_ == histories_.size()) return false;
        History& history = histories_[historiesOpened_++];
        chunker_.emplace(
            history.input ? std::move(*history.input) : readers::Input::open(*plan_.files, plan_.paths[history.file]),
            kChunkSize);
    }
    chunk.file = histories_[historiesOpened_ - 1].file;
    chunk.firstId = chunk.endId = 0;
    lastAdChunk_ = chunks_;
    return true;
}

bool HistoryFeed::nextIds(HistoryChunk& chunk) {
    constexpr std::size_t kIdsInChunk = 64;
    if (idsGiven_ == attempts_.idCount()) return false;
    // Only once every ad has been joined is it known which jobs are left.
    std::unique_lock lock(turns_);
    turnTaken_.wait(lock, [&] { return lastTurn_ == lastAdChunk_ || failure_; });
    chunk.firstId = idsGiven_;
    chunk.endId = idsGiven_ = std::min(idsGiven_ + kIdsInChunk, attempts_.idCount());
    return !failure_;
}

bool HistoryFeed::next(HistoryChunk& chunk, std::int64_t recordsDone) {
    const std::scoped_lock lock(reading_);
    if (hasFailed_) return false;
    records_ += recordsDone;
    try {
        if (!nextAds(chunk) && !nextIds(chunk)) return false;
    } catch (...) {
        fail(chunks_);
        return false;
    }
    chunk.number = chunks_++;
    showProgress(chunk);
    return true;
}

void HistoryFeed::showProgress(const HistoryChunk& chunk) const {
    constexpr std::size_t kChunksBetweenProgress = 128;
    if (!plan_.showProgress || chunks_ % kChunksBetweenProgress != 0) return;
    std::optional<double> share = chunker_ ? chunker_->input().progress() : std::nullopt;
    if (share) share = (static_cast<double>(historiesOpened_ - 1) + *share) / static_cast<double>(histories_.size());
    if (!chunker_) share = static_cast<double>(chunk.firstId) / static_cast<double>(attempts_.idCount());
    plan_.showProgress({records_, share});
}

bool HistoryFeed::inTurn(const HistoryChunk& chunk, const std::function<void(readers::KeyIndex&)>& work) {
    std::unique_lock lock(turns_);
    const auto isAfterFailure = [&] { return failure_ && failedChunk_ < chunk.number; };
    turnTaken_.wait(lock, [&] { return lastTurn_ + 1 == chunk.number || isAfterFailure(); });
    if (isAfterFailure()) return false;
    work(jobsMet_);
    lastTurn_ = chunk.number;
    turnTaken_.notify_all();
    return true;
}

void HistoryFeed::fail(std::size_t chunk) {
    const std::scoped_lock lock(turns_);
    if (failure_ && failedChunk_ <= chunk) return;
    failure_ = std::current_exception();
    failedChunk_ = chunk;
    hasFailed_ = true;
    turnTaken_.notify_all();
}

void HistoryFeed::rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
}

}  // namespace holdcheck::backtester
