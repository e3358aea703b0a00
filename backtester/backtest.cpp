#include "backtester/backtest.h"

#include <algorithm>

#include "backtester/history_feed.h"
#include "base/limits.h"
#include "base/threads.h"
#include "evaluator/interpreter.h"
#include "readers/traces/building.h"
#include "readers/traces/job_ad.h"

namespace holdcheck::backtester {
namespace {

using base::Diagnostic;

/// One thread's share of a backtest.
class BacktestWorker {
public:
    BacktestWorker(const ReplayPlan& plan, HistoryFeed& feed)
        : plan_(plan),
          feed_(feed),
          proposed_(plan.proposed),
          old_(plan.old ? std::make_optional<Replayer>(*plan.old) : std::nullopt),
          records_(wants()) {
        if (old_) report_.old.emplace();
    }

    void drain() {
        for (order_.record = 0; feed_.next(chunk_, static_cast<std::int64_t>(order_.record));) {
            order_ = {chunk_.number, 0};
            for (records_.start(chunk_.ads); records_.next(); ++order_.record) addRecord();
        }
    }

    std::size_t chunk() const { return chunk_.number; }
    BacktestReport& report() { return report_; }

private:
    readers::AdOptions wants() const {
        readers::AdOptions options = readers::AdOptions::reachableFrom(plan_.groupings, {}, plan_.proposed.release);
        options.wanted.insert(options.wanted.end(), readers::jobAdAttributes().begin(),
                              readers::jobAdAttributes().end());
        options.wanted.emplace_back("EventTypeNumber");
        proposed_.addWants(options);
        if (old_) old_->addWants(options);
        return options;
    }

    void addRecord() {
        if (records_.damage() != nullptr) return report_.skip(order_, *records_.damage());
        const evaluator::Ad& ad = records_.ad();
        if (readers::isEpochRecord(ad, records_.banner()) || ad.find("EventTypeNumber") != nullptr)
            throw base::InputError(
                Diagnostic("this record is of one attempt or event, not of a whole job")
                    .label(records_.location())
                    .help("give the `history` file, or replay these jobs with `holdcheck simulate --trace`"));
        if (auto problem = readers::whyUnusable(ad)) return report_.skip(order_, problem->label(records_.location()));
        try {
            addJob(ad);
        } catch (const base::LimitError& error) {
            Diagnostic cause = error.diagnostic();
            cause.labels.insert(cause.labels.begin(), {records_.location(), "in replaying this job"});
            if (!feed_.toleratesLimit()) throw base::LimitError(std::move(cause));
            report_.skip(order_, std::move(cause));
        }
    }

    void addJob(const evaluator::Ad& ad) {
        readers::Trace trace = jobAds_.traceOf(ad);
        const RecordedJob job = recordedJob(ad, trace);
        groups_.clear();
        for (const grammar::ExpressionPtr& grouping : plan_.groupings) groups_.push_back(groupOf(grouping, ad));

        JobOutcome outcome = proposed_.replay(trace, job.example.until);
        if (old_) {
            const JobOutcome before = old_->replay(trace, job.example.until);
            outcome.compareWith(before);
            report_.old->add(job, before, groups_);
            if (outcome.is(Measure::Changed)) report_.changes[{before.fate(), outcome.fate()}].add(job, outcome);
        }
        report_.proposed.add(job, outcome, groups_);
    }

    RecordedJob recordedJob(const evaluator::Ad& ad, const readers::Trace& trace) const {
        RecordedJob job{.example = {.order = order_, .file = chunk_.file, .id = trace.job},
                        .succeeded = readers::hasSucceeded(ad),
                        .wallClock = readers::secondsIn(ad, "RemoteWallClockTime").value_or(0)};
        job.coreSeconds = job.wallClock * static_cast<std::int64_t>(coresOf(trace));
        if (trace.attempts.empty()) {
            const std::int64_t lastSeen =
                readers::dateIn(ad, "ServerTime").value_or(readers::dateIn(ad, "EnteredCurrentStatus").value_or(0));
            job.example.until =
                std::clamp<base::Seconds>(lastSeen - trace.submitTime.value_or(lastSeen), 0, base::kLongestDuration);
        }
        return job;
    }

    std::string groupOf(const grammar::ExpressionPtr& grouping, const evaluator::Ad& ad) const {
        constexpr std::size_t kLongestGroupName = 200;
        const evaluator::Value value = evaluator::evaluate(grouping, ad, {.release = plan_.proposed.release});
        return (value.isString() ? value.string() : evaluator::print(value)).substr(0, kLongestGroupName);
    }

    const ReplayPlan& plan_;
    HistoryFeed& feed_;
    Replayer proposed_;
    std::optional<Replayer> old_;
    readers::AdDecoder records_;
    readers::JobAdReader jobAds_;
    HistoryChunk chunk_;
    RecordOrder order_;
    std::vector<std::string> groups_;
    BacktestReport report_;
};

}  // namespace

BacktestReport replayRecords(const ReplayPlan& plan) {
    HistoryFeed feed(plan);
    std::vector<BacktestReport> parts(plan.threads);
    base::runOnThreads(plan.threads, [&](std::size_t thread) {
        std::optional<BacktestWorker> worker;
        try {
            worker.emplace(plan, feed).drain();
            parts[thread] = std::move(worker->report());
        } catch (...) {
            feed.fail(worker ? worker->chunk() : 0);
        }
    });
    feed.rethrow();

    BacktestReport report;
    for (const BacktestReport& part : parts) report.merge(part);
    if (report.proposed.total[Measure::Replayed].jobs > 0) return report;
    if (report.firstSkipped.empty()) throw base::InputError("the history has no jobs");
    throw base::InputError(
        report.firstSkipped.front().cause.as(base::Severity::Error).note("no record of the history could be replayed"));
}

}  // namespace holdcheck::backtester
