#include "backtester/recorded_jobs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "evaluator/interpreter.h"
#include "readers/traces/building.h"

namespace holdcheck::backtester {
namespace {

using base::Diagnostic;
using evaluator::Value;

std::optional<std::uint64_t> keyOfJob(const evaluator::Ad& ad, const PendingJob& job) {
    const std::string_view globalId = readers::textIn(ad, "GlobalJobId");
    if (!globalId.empty()) return std::hash<std::string_view>()(globalId);
    if (job.trace.job.empty()) return std::nullopt;
    // Another schedd may have given out the same id.
    return std::hash<std::string>()(
        fmt::format("{} {}", job.trace.job, job.trace.submitTime.value_or(job.recorded.wallClock)));
}

bool endsInSuccess(const readers::Trace& trace) {
    if (trace.attempts.empty()) return false;
    const readers::Attempt& last = trace.attempts.back();
    return last.ending == readers::Attempt::Ending::Exit && !last.exitSignal &&
           last.exitCode == readers::codeIn(trace.attributes, "JobSuccessExitCode").value_or(0);
}

base::Assumption unknownOwnPolicy() {
    return {.kind = "unknown-job-policy",
            .weight = base::Assumption::Weight::Default,
            .detail = Diagnostic("an event log does not have a job's own policy, so its jobs are replayed without one")
                          .help("give the history or epoch history too")};
}

}  // namespace

std::vector<PendingJob>& RecordedJobs::read(const HistoryChunk& chunk, BacktestReport& report) {
    spent_.clear();
    spent_.swap(jobs_);
    RecordOrder order{chunk.number, 0};
    if (chunk.endId > 0) {
        for (std::size_t id = chunk.firstId; id < chunk.endId; ++id) readLogged(id, order, report);
        return jobs_;
    }
    for (records_.start(chunk.ads); records_.next(); ++order.record) {
        if (!spent_.empty()) spent_.pop_back();
        readAd(chunk, order, report);
    }
    if (std::optional<Diagnostic> doubt = chunk.ads.doubtAboutEnd()) {
        report.findings.startRecord(order);
        report.findings.add({.kind = "cut-record", .subject = chunk.ads.file.name, .detail = std::move(*doubt)});
    }
    const bool goesOn = feed_.inTurn(chunk, [&](readers::KeyIndex& met) {
        report.duplicates += static_cast<std::int64_t>(
            std::erase_if(jobs_, [&](const PendingJob& job) { return job.key && !met.add(*job.key).second; }));
    });
    if (!goesOn) jobs_.clear();
    return jobs_;
}

void RecordedJobs::readAd(const HistoryChunk& chunk, RecordOrder order, BacktestReport& report) {
    if (records_.damage() != nullptr) return report.skip(order, *records_.damage());
    const evaluator::Ad& ad = records_.ad();
    if (readers::isEpochRecord(ad, records_.banner()) || ad.find("EventTypeNumber") != nullptr)
        throw base::InputError(Diagnostic("this record is of one attempt or event, in a file of whole jobs")
                                   .label(records_.location())
                                   .help("give the history, the epoch history and the logs as separate files"));
    if (auto problem = readers::whyUnusable(ad)) return report.skip(order, problem->label(records_.location()));
    try {
        jobAds_.startFile(chunk.ads.file);
        PendingJob job{.trace = jobAds_.traceOf(ad),
                       .recorded = {.example = {.order = order, .file = chunk.file},
                                    .succeeded = readers::hasSucceeded(ad),
                                    .wallClock = readers::secondsIn(ad, "RemoteWallClockTime").value_or(0)}};
        job.recorded.example.moreFiles = attempts_.join(job.trace);
        job.key = keyOfJob(ad, job);
        describe(job, ad);
        jobs_.push_back(std::move(job));
    } catch (const base::LimitError& error) {
        report.skip(order, Diagnostic(error.diagnostic()).label(records_.location(), "in reading this job"));
    }
}

void RecordedJobs::readLogged(std::size_t id, RecordOrder& order, BacktestReport& report) {
    try {
        for (auto& [trace, files] : attempts_.jobsLeft(id)) {
            ++order.record;
            PendingJob job{.trace = std::move(trace), .recorded = {.example = {.order = order, .file = files.front()}}};
            job.recorded.example.moreFiles.assign(files.begin() + 1, files.end());
            job.recorded.succeeded = endsInSuccess(job.trace);
            for (const readers::Attempt& attempt : job.trace.attempts)
                job.recorded.wallClock += attempt.inputTransfer + attempt.duration + attempt.outputTransfer;
            const std::vector<std::string_view> parts = base::splitWords(job.trace.job, ".");
            job.trace.attributes.set("ClusterId", Value::ofInteger(base::toInteger(parts.front()).value_or(0)));
            job.trace.attributes.set("ProcId", Value::ofInteger(base::toInteger(parts.back()).value_or(0)));
            if (job.trace.gaps.source == readers::RecordGaps::Source::Log && !plan_.proposed.front().scenario.submitted)
                report.findings.add(unknownOwnPolicy());
            describe(job, job.trace.attributes);
            jobs_.push_back(std::move(job));
        }
    } catch (const base::LimitError& error) {
        ++order.record;
        report.skip(order, error.diagnostic());
    }
}

void RecordedJobs::describe(PendingJob& job, const evaluator::Ad& ad) const {
    constexpr std::size_t kLongestGroupName = 200;
    job.recorded.example.id = job.trace.job;
    job.recorded.coreSeconds =
        std::min(job.recorded.wallClock, base::kLongestDuration) * static_cast<std::int64_t>(coresOf(job.trace));
    for (const grammar::ExpressionPtr& grouping : plan_.groupings) {
        const Value value = evaluator::evaluate(grouping, ad, {.release = plan_.proposed.front().scenario.release});
        job.groups.push_back(
            (value.isString() ? value.string() : evaluator::print(value)).substr(0, kLongestGroupName));
    }
}

base::Location RecordedJobs::locate(const HistoryChunk& chunk, const PendingJob& job) {
    if (chunk.endId > 0) return base::fileLocation(plan_.paths[job.recorded.example.file]);
    records_.start(chunk.ads);
    for (std::size_t record = 0; record <= job.recorded.example.order.record; ++record) records_.next();
    return records_.location();
}

}  // namespace holdcheck::backtester
