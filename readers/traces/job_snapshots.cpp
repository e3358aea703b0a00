#include "readers/traces/job_snapshots.h"

#include <fmt/core.h>

#include <algorithm>

#include "htcondor/attributes.h"
#include "readers/traces/building.h"

namespace holdcheck::readers {
namespace {

using evaluator::Ad;
using evaluator::Value;

/// Adds snapshots to a trace in order of time.
class SnapshotMerger {
public:
    SnapshotMerger(Trace& trace, JobAdReader& ads) : trace_(trace), ads_(ads) {}

    void add(const Ad& ad, AdMoment moment) {
        if (latest_ && dateIn(ad, "JobCurrentStartDate").value_or(latest_->startDate) != latest_->startDate)
            earlierExits_ = exits_;
        moment.earlierExits = earlierExits_;
        exits_ = codeIn(ad, "NumJobCompletions");
        std::optional<LatestAttempt> seen = latestAttemptOf(ad, moment);
        if (!seen || (seen->isFollowedByStart && latest_)) return;
        if (!latest_) trace_.gaps.attemptsLeftOut = std::max(0, codeIn(ad, "NumJobStarts").value_or(0) - 1);
        const bool isNew = !latest_ || seen->startDate != latest_->startDate;
        // The first ad after the end of an attempt knows best how it ended, but for the epoch record of a hold at exit.
        if (!isNew && !latest_->isRunning && !moment.endsAttempt) return;
        if (isNew) beginAttempt(*seen);
        Attempt& attempt = trace_.attempts.back();
        seen->attempt.series = std::move(attempt.series);
        seen->attempt.wait = attempt.wait;
        attempt = std::move(seen->attempt);
        latest_ = std::move(seen);
        if (attempt.duration > 0 || attempt.ending == Attempt::Ending::Exit) addUsage(ad, moment, attempt);
    }

    void finishAttempt(bool isLast) {
        if (!latest_) return;
        Attempt& attempt = trace_.attempts.back();
        for (Series& series : attempt.series)
            std::erase_if(series.samples, [&](const Sample& sample) { return sample.time > attempt.duration; });
        if (latest_->isRunning && !isLast) {
            attempt.events.push_back({.kind = TraceEvent::Kind::Evict, .time = attempt.duration});
            addNote(trace_,
                    fmt::format("attempt {} ended between two snapshots, and is taken as evicted when last seen",
                                trace_.attempts.size()));
        } else if (!latest_->unknownBecause.empty()) {
            noteEndOfRecord(trace_, latest_->unknownBecause);
        }
    }

private:
    void beginAttempt(const LatestAttempt& seen) {
        finishAttempt(false);
        Attempt& attempt = trace_.attempts.emplace_back();
        if (!latest_ && trace_.submitTime && seen.startDate >= *trace_.submitTime)
            attempt.wait = std::min(seen.startDate - *trace_.submitTime, base::kLongestDuration);
    }

    void addUsage(const Ad& ad, const AdMoment& moment, Attempt& attempt) {
        // The queue's figures are older than the query; this is the starter's age when it sent them.
        const Seconds age = secondsIn(ad, "StatsLifetimeStarter").value_or(0);
        const Seconds time = latest_->isRunning && age > 0 ? std::min(age, attempt.duration) : attempt.duration;
        ads_.forEachUsage(ad, moment, [&](const std::string& name, const Value& value) {
            if (!isNews(name, value, attempt)) return;
            if (!isCpuTime(name)) {
                Series& series = seriesOf(attempt, name);
                return addSample(series, series.samples.empty() ? 0 : time, value);
            }
            // A higher figure was left over from the attempt before.
            Series& series = seriesOf(attempt, name);
            const auto isTooHigh = [&](const Sample& sample) {
                return sample.time > 0 && (sample.time > time || sample.value.number() > value.number());
            };
            while (!series.samples.empty() && isTooHigh(series.samples.back())) series.samples.pop_back();
            addCpuSample(attempt, name, time, value.number());
        });
    }

    /// Whether the figure was measured in this attempt, since the last snapshot.
    bool isNews(const std::string& name, const Value& value, const Attempt& attempt) {
        Value& known = lastSeen_[name];
        const bool isFirstOfAttempt = findSeries(attempt, name) == nullptr;
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        if (info != nullptr && isMemoryUse(*info) && known.isNumber() && value.isNumber() && isFirstOfAttempt &&
            !isNewPeak(value.number(), known.number()))
            return false;
        const bool hasChanged = evaluator::print(known) != evaluator::print(value);
        known = value;
        return hasChanged || (!latest_->isRunning && (isFirstOfAttempt || isCpuTime(name)));
    }

    Trace& trace_;
    JobAdReader& ads_;
    std::optional<LatestAttempt> latest_;
    std::optional<long long> exits_;
    std::optional<long long> earlierExits_;
    base::NameMap<Value> lastSeen_;
};

}  // namespace

void JobSnapshots::add(const Ad& ad, const AdMoment& moment, TraceBudget& budget) {
    budget.spendSamples(2 * std::size_t{ad.slotCount()});
    for (evaluator::Slot slot = 0; slot < ad.slotCount(); ++slot)
        if (ad.at(slot).value.isString()) budget.spendText(ad.at(slot).value.string().size());
    snapshots_.push_back({ad, moment});
}

Trace JobSnapshots::finish(JobAdReader& ads) && {
    std::ranges::stable_sort(snapshots_, {}, [](const Snapshot& snapshot) { return snapshot.moment.time; });
    const Snapshot& first = snapshots_.front();
    if (snapshots_.size() == 1 && !first.moment.endsAttempt) return ads.traceOf(first.ad);

    Trace trace = ads.submittedJobOf(first.ad);
    addNote(trace, first.moment.endsAttempt ? "from epoch history, which has each attempt's totals and new peaks; CPU "
                                              "use is taken as even, and each peak as reached at once"
                                            : fmt::format("from {} snapshots of the queue, whose figures are up to 15 "
                                                          "minutes old; CPU use is taken as even between them",
                                                          snapshots_.size()));
    SnapshotMerger merger(trace, ads);
    for (const Snapshot& snapshot : snapshots_) merger.add(snapshot.ad, snapshot.moment);
    merger.finishAttempt(true);
    if (trace.attempts.empty()) {
        addNote(trace, "no ad shows the job executing");
        const Seconds seenFor = snapshots_.back().moment.time.value_or(0) - trace.submitTime.value_or(0);
        trace.idleEnd = {trace.submitTime ? std::clamp<Seconds>(seenFor, 0, base::kLongestDuration) : 0, false};
    }
    noteZeroCpu(trace);
    return trace;
}

}  // namespace holdcheck::readers
