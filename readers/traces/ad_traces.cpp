#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "readers/ads/ad_reader.h"
#include "readers/traces/building.h"
#include "readers/traces/event_log.h"
#include "readers/traces/job_ad.h"
#include "readers/traces/job_snapshots.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using evaluator::Ad;

bool tellsOfJob(std::string_view attribute) {
    static const std::unordered_set<std::string, base::NameHash, base::NameEqual> course(jobAdAttributes().begin(),
                                                                                         jobAdAttributes().end());
    return course.contains(attribute) || isSubmitTimeAttribute(attribute) || isMeasuredUsage(attribute);
}

class AdTraceReader {
public:
    explicit AdTraceReader(TraceReading& reading) : reading_(reading), events_(reading) {}

    void add(AdDecoder& record) {
        if (record.damage() == nullptr) {
            if (record.ad().find("EventTypeNumber") != nullptr)
                addEvent(record);
            else
                addJob(record);
        }
        if (record.damage() != nullptr) reading_.skip(*record.damage());
    }

    void startFile(const AdFile& file) { jobAds_.startFile(file); }

    void finish() {
        events_.finish();
        for (; !jobs_.empty(); jobs_.pop_front()) reading_.take(std::move(jobs_.front()).finish(jobAds_));
    }

private:
    void addEvent(AdDecoder& record) {
        record.decodeAlso(isFieldOfEvent);
        if (record.damage() == nullptr && !events_.add(record.ad()))
            reading_.skip(Diagnostic("this event lacks a job or a valid time").label(record.location()));
    }

    void addJob(AdDecoder& record) {
        const Ad& ad = record.ad();
        const std::string id = jobIdOf(ad);
        // Ads without an id are known by their place in the file.
        const std::string name = id.empty() ? std::to_string(++unnamed_) : id;
        if (!isWantedJob(name, reading_.options.job)) return;
        record.decodeAlso(tellsOfJob);
        if (record.damage() != nullptr) return;

        if (isEpochRecord(ad, record.banner())) {
            if (endsAttemptOfJob(ad))
                snapshotsOf(ad).add(ad, {dateOfEpochRecord(ad, record.banner()), true}, reading_.budget);
        } else if (const std::optional<std::int64_t> queried = dateIn(ad, "ServerTime")) {
            snapshotsOf(ad).add(ad, {queried}, reading_.budget);
        } else {
            if (auto problem = whyUnusable(ad)) return reading_.skip(problem->label(record.location()));
            Trace trace = jobAds_.traceOf(ad);
            trace.job = name;
            reading_.take(std::move(trace));
        }
    }

    JobSnapshots& snapshotsOf(const Ad& ad) {
        // `condor_q -global` lists jobs of several schedds, whose ids may be the same.
        JobSnapshots*& job = jobsById_[jobIdOf(ad) + std::string(textIn(ad, "GlobalJobId"))];
        if (job == nullptr) job = &jobs_.emplace_back();
        return *job;
    }

    TraceReading& reading_;
    EventLog events_;
    JobAdReader jobAds_;
    std::deque<JobSnapshots> jobs_;
    std::unordered_map<std::string, JobSnapshots*> jobsById_;
    std::size_t unnamed_ = 0;
};

}  // namespace

void readAdTraces(TraceReading& reading) {
    AdTraceReader traces(reading);
    AdChunker chunker(std::move(reading.input));
    AdDecoder records({.everything = false, .wanted = {"ClusterId", "ProcId", "EventTypeNumber"}});
    for (AdChunk chunk; chunker.next(chunk);) {
        traces.startFile(chunk.file);
        for (records.start(chunk); records.next();) traces.add(records);
        if (std::optional<Diagnostic> doubt = chunk.doubtAboutEnd()) reading.warnings.push_back(std::move(*doubt));
    }
    traces.finish();
}

}  // namespace holdcheck::readers
