#include "backtester/backtest.h"

#include <algorithm>

#include "backtester/recorded_jobs.h"
#include "base/limits.h"
#include "base/threads.h"

namespace holdcheck::backtester {
namespace {

using base::Diagnostic;

/// One thread's share of a backtest.
class BacktestWorker {
public:
    explicit BacktestWorker(const ReplayPlan& plan) : plan_(plan), proposed_(plan.proposed, plan.accepted) {
        if (plan.old) old_.emplace(*plan.old, plan.accepted);
        if (plan.old) report_.old.emplace();
        if (plan.proposed.size() > 1) report_.variants.resize(plan.proposed.size());
    }

    readers::AdOptions wants() const {
        readers::AdOptions options =
            readers::AdOptions::reachableFrom(plan_.groupings, {}, plan_.proposed.front().scenario.release);
        options.wanted.insert(options.wanted.end(), readers::jobAdAttributes().begin(),
                              readers::jobAdAttributes().end());
        options.wanted.emplace_back("EventTypeNumber");
        proposed_.addWants(options);
        if (old_) old_->addWants(options);
        std::ranges::sort(options.wanted);
        options.wanted.erase(std::unique(options.wanted.begin(), options.wanted.end()), options.wanted.end());
        return options;
    }

    void drain(HistoryFeed& feed) {
        RecordedJobs reader(plan_, feed, wants());
        for (std::int64_t done = 0; feed.next(chunk_, done);) {
            std::vector<PendingJob>& jobs = reader.read(chunk_, report_);
            done = std::ssize(jobs);
            for (PendingJob& job : jobs) {
                try {
                    replay(job);
                } catch (const base::LimitError& error) {
                    Diagnostic cause = error.diagnostic();
                    cause.labels.insert(cause.labels.begin(),
                                        {reader.locate(chunk_, job), "in replaying job " + job.trace.job});
                    if (!feed.toleratesLimit()) throw base::LimitError(std::move(cause));
                    report_.skip(job.recorded.example.order, std::move(cause));
                }
            }
        }
    }

    std::size_t chunk() const { return chunk_.number; }
    BacktestReport& report() { return report_; }

private:
    void replay(PendingJob& job) {
        report_.findings.startRecord(job.recorded.example.order);
        const std::vector<JobOutcome>& outcomes = proposed_.replay(job.trace, report_.findings);
        const std::optional<JobOutcome> before =
            old_ ? std::optional(old_->replay(job.trace, report_.findings)) : std::nullopt;
        if (before) report_.old->add(job.recorded, *before, job.groups);
        for (std::size_t variant = 0; variant < outcomes.size(); ++variant) {
            if (before) (compared_ = outcomes[variant]).compareWith(*before);
            const JobOutcome& outcome = before ? compared_ : outcomes[variant];
            if (!report_.variants.empty()) report_.variants[variant].add(job.recorded, outcome);
            if (variant > 0) continue;
            report_.proposed.add(job.recorded, outcome, job.groups);
            if (outcome.is(Measure::Changed))
                report_.changes[{before->fate(), outcome.fate()}].add(job.recorded, outcome);
        }
    }

    const ReplayPlan& plan_;
    VariantReplayer proposed_;
    std::optional<Replayer> old_;
    HistoryChunk chunk_;
    JobOutcome compared_;
    BacktestReport report_;
};

}  // namespace

BacktestReport replayRecords(const ReplayPlan& plan) {
    BacktestReport report;
    std::vector<std::optional<BacktestWorker>> workers(plan.threads);
    HistoryFeed feed(plan, workers.front().emplace(plan).wants(), report);
    base::runOnThreads(plan.threads, [&](std::size_t thread) {
        std::optional<BacktestWorker>& worker = workers[thread];
        try {
            if (!worker) worker.emplace(plan);
            worker->drain(feed);
        } catch (...) {
            feed.fail(worker ? worker->chunk() : 0);
        }
    });
    feed.rethrow();

    for (std::optional<BacktestWorker>& worker : workers) report.merge(worker->report());
    if (report.proposed.total[Measure::Replayed].jobs > 0) return report;
    if (report.firstSkipped.empty()) throw base::InputError("the history has no jobs");
    throw base::InputError(
        report.firstSkipped.front().cause.as(base::Severity::Error).note("no record of the history could be replayed"));
}

}  // namespace holdcheck::backtester
