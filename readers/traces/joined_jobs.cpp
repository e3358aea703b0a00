// Makes one trace of all that event logs, epoch history and history say of a job.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <ranges>
#include <span>

#include "readers/traces/attempt_records.h"
#include "readers/traces/building.h"
#include "readers/traces/job_snapshots.h"
#include "readers/traces/logged_job.h"

namespace holdcheck::readers {
namespace {

using JoinedJob = AttemptRecords::Job;

constexpr std::size_t kMostJobsOfOneId = 32;

/// The one of `jobs` that was submitted when `trace` was. A log's clock may be that of another time zone.
std::optional<std::size_t> findSameJob(const std::vector<JoinedJob>& jobs, const Trace& trace) {
    std::optional<std::size_t> nearest;
    Seconds least = 26 * base::kHour;
    for (std::size_t at = 0; at < std::min(jobs.size(), kMostJobsOfOneId); ++at) {
        const std::optional<std::int64_t> submitted = jobs[at].trace.submitTime;
        if (!submitted || !trace.submitTime) {
            if (jobs.size() == 1) return at;
        } else if (const Seconds apart = std::abs(*submitted - *trace.submitTime); apart < least) {
            least = apart;
            nearest = at;
        }
    }
    return nearest;
}

void addFileOf(JoinedJob& job, std::size_t file) {
    if (std::ranges::find(job.files, file) == job.files.end()) job.files.push_back(file);
}

bool hasEveryAttemptOf(const Trace& detailed, const Trace& other) {
    return detailed.gaps.attemptsLeftOut == 0 &&
           std::ssize(detailed.attempts) >= std::ssize(other.attempts) + other.gaps.attemptsLeftOut;
}

bool stopsWithoutEnding(const Attempt& attempt) {
    return attempt.ending == Attempt::Ending::Unknown && !canBeRemovedAfter(attempt);
}

void completeAttempt(Attempt& attempt, const Attempt& other) {
    // A log has no exit code for a job that was held as it exited, and may end before the job does.
    if (stopsWithoutEnding(attempt) && !stopsWithoutEnding(other)) {
        if (other.duration > attempt.duration) attempt.events = other.events;
        attempt.duration = std::max(attempt.duration, other.duration);
        attempt.ending = other.ending;
        attempt.exitCode = other.exitCode;
        attempt.exitSignal = other.exitSignal;
    }
    for (const Series& series : other.series) {
        if (findSeries(attempt, series.attribute) != nullptr || attempt.duration == 0) continue;
        if (isCpuTime(series.attribute))
            addCpuSample(attempt, series.attribute, attempt.duration, series.samples.back().value.number());
        else if (!isMemoryPeak(series.attribute))
            attempt.series.push_back({series.attribute, {{0, series.samples.back().value}}});
    }
}

}  // namespace

void completeTrace(Trace& detailed, const Trace& other) {
    for (evaluator::Slot slot = 0; slot < other.attributes.slotCount(); ++slot) {
        // A log has the request of the attempt that first ended, and an ad the one after all retries.
        const std::string& name = other.attributes.name(slot);
        const bool isFirstRequest = other.attributes.find("TransformOnEvict") != nullptr &&
                                    name.starts_with("Request") && detailed.attributes.find(name) != nullptr;
        if (other.attributes.at(slot).present && !isFirstRequest)
            detailed.attributes.set(detailed.attributes.slot(name), other.attributes.at(slot));
    }
    if (other.submitTime) detailed.submitTime = other.submitTime;
    detailed.gaps.source = std::min(detailed.gaps.source, other.gaps.source);
    detailed.gaps.columns = other.gaps.columns;
    if (detailed.attempts.empty() || other.attempts.empty()) return;
    if (detailed.attempts.size() == other.attempts.size()) {
        for (std::size_t at = 0; at + 1 < other.attempts.size(); ++at) {
            Attempt figures = other.attempts[at];
            if (std::cmp_less(at, other.gaps.averagedAttempts)) figures = {.ending = Attempt::Ending::Unknown};
            completeAttempt(detailed.attempts[at], figures);
        }
    }
    completeAttempt(detailed.attempts.back(), other.attempts.back());
    // Epoch history has no memory figure for an attempt that set no new peak, and neither has a log that is right.
    for (const Series& series : other.attempts.back().series) {
        const auto hasIt = [&](const Attempt& attempt) { return findSeries(attempt, series.attribute) != nullptr; };
        if (isMemoryPeak(series.attribute) && std::ranges::none_of(detailed.attempts, hasIt)) {
            detailed.attempts.back().series.push_back({series.attribute, {{0, series.samples.back().value}}});
            detailed.gaps.timesMemory = false;
        }
    }
}

struct AttemptRecords::Reader::Record {
    Header header;
    std::string text;
};

AttemptRecords::Reader::Reader(AttemptRecords& records)
    : records_(records),
      chunk_{.file = {"<records>", AdFormat::New}},
      events_({.release = records.wanted_.release}),
      epochs_({.release = records.wanted_.release}) {}

const evaluator::Ad& AttemptRecords::Reader::decode(const Record& record, AdDecoder& decoder) {
    chunk_.text = record.text;
    decoder.start(chunk_);
    decoder.next();
    return decoder.ad();
}

std::vector<JoinedJob> AttemptRecords::Reader::jobsOf(std::size_t number) {
    const Id& id = records_.ids_[number];
    const std::string name = fmt::format("{}.{}", id.cluster, id.proc);
    TraceBudget budget("job " + name);
    std::vector<Record> events;
    std::vector<Record> ads;
    std::uint64_t offset = id.last;
    for (std::uint32_t left = id.records; left > 0; --left) {
        std::array<char, sizeof(Header)> bytes{};
        records_.spill_.read(offset, bytes.data(), bytes.size());
        Record record;
        std::memcpy(&record.header, bytes.data(), bytes.size());
        budget.spendText(record.header.size);
        record.text.resize(record.header.size);
        records_.spill_.read(offset + sizeof(Header), record.text.data(), record.text.size());
        offset = record.header.previous;
        (record.header.isEpoch ? ads : events).push_back(std::move(record));
    }
    std::ranges::reverse(events);

    std::vector<JoinedJob> jobs = loggedJobs(name, events);
    for (JoinedJob& epochs : epochJobs(ads)) {
        const std::optional<std::size_t> same = findSameJob(jobs, epochs.trace);
        if (!same || jobs[*same].trace.gaps.source != RecordGaps::Source::Log) {
            jobs.push_back(std::move(epochs));
        } else if (JoinedJob& logged = jobs[*same]; hasEveryAttemptOf(logged.trace, epochs.trace)) {
            completeTrace(logged.trace, epochs.trace);
            for (const std::size_t file : epochs.files) addFileOf(logged, file);
        } else {
            logged = std::move(epochs);
        }
    }
    return jobs;
}

std::vector<JoinedJob> AttemptRecords::Reader::loggedJobs(const std::string& name, const std::vector<Record>& events) {
    // A piece is what one file has of one job. Its order is sure, even where the clock goes back.
    using Piece = std::span<const Record>;
    std::vector<Piece> pieces;
    for (const Record& event : events) {
        if (pieces.empty() || event.header.kind == LogEvent::Kind::Submit ||
            event.header.file != pieces.back().back().header.file)
            pieces.emplace_back(&event, 1);
        else
            pieces.back() = Piece(pieces.back().data(), pieces.back().size() + 1);
    }
    std::ranges::stable_sort(pieces, {}, [](Piece piece) {
        return std::pair(piece.front().header.time, piece.front().header.kind != LogEvent::Kind::Submit);
    });

    std::vector<std::vector<const Record*>> courses;
    for (const Piece piece : pieces) {
        const Header& first = piece.front().header;
        if (courses.empty() ||
            (first.kind == LogEvent::Kind::Submit && first.time != courses.back().front()->header.time))
            courses.emplace_back();
        // A job's own log and the pool's have the same events.
        std::vector<const Record*>& course = courses.back();
        std::vector<LogEvent::Kind> kindsAtEnd;
        const std::int64_t end = course.empty() ? first.time : course.back()->header.time;
        for (auto known = course.rbegin(); known != course.rend() && (*known)->header.time == end; ++known)
            kindsAtEnd.push_back((*known)->header.kind);
        bool isNews = course.empty();
        for (const Record& event : piece) {
            const auto known = std::ranges::find(kindsAtEnd, event.header.kind);
            isNews = isNews || event.header.time > end || (event.header.time == end && known == kindsAtEnd.end());
            if (isNews)
                course.push_back(&event);
            else if (event.header.time == end)
                kindsAtEnd.erase(known);
        }
    }

    std::vector<JoinedJob> jobs;
    for (const std::vector<const Record*>& course : courses) {
        TraceBudget budget("job " + name);
        LoggedJob logged(name, budget);
        JoinedJob& job = jobs.emplace_back();
        for (const Record* event : course) {
            const Header& header = event->header;
            logged.add({header.kind, header.time, header.hasYear, header.hasZone, decode(*event, events_)});
            addFileOf(job, header.file);
        }
        job.trace = std::move(logged).finish(records_.lastTimes_[course.back()->header.file]);
    }
    return jobs;
}

std::vector<JoinedJob> AttemptRecords::Reader::epochJobs(const std::vector<Record>& ads) {
    TraceBudget budget("epoch history");
    std::map<std::string, std::pair<JobSnapshots, JoinedJob>> byGlobalId;
    for (const auto& record : std::views::reverse(ads)) {
        const evaluator::Ad& ad = decode(record, epochs_);
        auto& [snapshots, job] = byGlobalId[std::string(textIn(ad, "GlobalJobId"))];
        const std::int64_t time = record.header.time;
        snapshots.add(ad, {time > 0 ? std::optional(time) : std::nullopt, true}, budget);
        addFileOf(job, record.header.file);
    }
    std::vector<JoinedJob> jobs;
    jobs.reserve(byGlobalId.size());
    for (auto& [globalId, found] : byGlobalId)
        jobs.push_back({std::move(found.first).finish(jobAds_), std::move(found.second.files)});
    return jobs;
}

std::vector<std::size_t> AttemptRecords::Reader::join(Trace& history) {
    const std::size_t dot = history.job.find('.');
    if (records_.ids_.empty() || dot == std::string::npos) return {};
    const std::optional<std::size_t> id =
        records_.index_.find(keyOfJobId(base::toInteger(history.job.substr(0, dot)).value_or(-1),
                                        base::toInteger(history.job.substr(dot + 1)).value_or(-1)));
    std::vector<JoinedJob> jobs = id ? jobsOf(*id) : std::vector<JoinedJob>();
    const std::optional<std::size_t> same = findSameJob(jobs, history);
    if (!same) return {};
    records_.ids_[*id].joined |= 1U << *same;
    JoinedJob& job = jobs[*same];
    if (!hasEveryAttemptOf(job.trace, history) || job.trace.attempts.empty()) return {};
    completeTrace(job.trace, history);
    history = std::move(job.trace);
    return std::move(job.files);
}

std::vector<JoinedJob> AttemptRecords::Reader::jobsLeft(std::size_t id) {
    std::vector<JoinedJob> jobs = jobsOf(id);
    for (std::size_t at = std::min(jobs.size(), kMostJobsOfOneId); at-- > 0;)
        if ((records_.ids_[id].joined >> at & 1U) != 0) jobs.erase(jobs.begin() + static_cast<std::ptrdiff_t>(at));
    return jobs;
}

}  // namespace holdcheck::readers
