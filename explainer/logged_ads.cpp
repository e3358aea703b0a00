#include "explainer/logged_ads.h"

#include <algorithm>
#include <unordered_map>

#include "htcondor/attributes.h"
#include "htcondor/job_status.h"
#include "readers/traces/building.h"
#include "readers/traces/read_traces.h"

namespace holdcheck::explainer {
namespace {

using evaluator::Value;
using htcondor::JobStatus;
using readers::LogEvent;

/// What the events say of a job's place in the queue. Its usage comes from the trace.
class LoggedStatus {
public:
    void add(const LogEvent& event) {
        using enum LogEvent::Kind;
        hasDates_ = event.hasYear;
        lastEvent_ = event.time;
        if (event.kind == Submit) submitted_ = event.time;
        if (event.kind == Execute) executed_ = event.time;
        const std::optional<JobStatus> status = statusAfter(event.kind);
        if (!status) return;
        // A shadow that holds or removes a job logs its eviction first.
        constexpr base::Seconds kSameMoment = 5;
        const bool endsAttempt = before_ == JobStatus::Running && status_ == JobStatus::Idle &&
                                 status != JobStatus::Running && event.time - since_ <= kSameMoment;
        if (!endsAttempt) before_ = status_;
        status_ = status;
        since_ = event.time;
        reason_ = readers::textIn(event.fields, event.kind == Held ? "HoldReason" : "Reason");
        code_ = readers::codeIn(event.fields, "HoldReasonCode");
        subcode_ = readers::codeIn(event.fields, "HoldReasonSubCode");
    }

    void writeTo(evaluator::Ad& ad) const {
        const auto set = [&](std::string_view name, auto number) {
            if (number) ad.set(name, Value::ofInteger(static_cast<std::int64_t>(*number)));
        };
        set("JobStatus", status_);
        set("LastJobStatus", before_);
        if (status_ == JobStatus::Held || status_ == JobStatus::Removed)
            ad.set(status_ == JobStatus::Held ? "HoldReason" : "RemoveReason", Value::ofString(reason_));
        if (status_ == JobStatus::Held) set("HoldReasonCode", code_);
        if (status_ == JobStatus::Held) set("HoldReasonSubCode", subcode_);
        if (!hasDates_) return;
        set("QDate", submitted_);
        set("JobCurrentStartDate", executed_);
        set("JobCurrentStartExecutingDate", executed_);
        if (status_) set("EnteredCurrentStatus", std::optional(since_));
        set("ServerTime", std::optional(lastEvent_));
    }

    /// Whether the time of the last attempt is not yet in `RemoteWallClockTime`.
    bool isRunning() const { return hasDates_ && (status_ == JobStatus::Running || status_ == JobStatus::Suspended); }
    bool hasCompleted() const { return status_ == JobStatus::Completed; }

private:
    static std::optional<JobStatus> statusAfter(LogEvent::Kind kind) {
        using enum LogEvent::Kind;
        switch (kind) {
        case Submit:
        case Evicted:
        case ShadowException:
        case ReconnectFailed:
        case Released: return JobStatus::Idle;
        case Execute:
        case Unsuspended: return JobStatus::Running;
        case Suspended: return JobStatus::Suspended;
        case Terminated: return JobStatus::Completed;
        case Aborted: return JobStatus::Removed;
        case Held: return JobStatus::Held;
        default: return std::nullopt;
        }
    }

    std::optional<JobStatus> status_;
    std::optional<JobStatus> before_;
    std::optional<std::int64_t> submitted_;
    std::optional<std::int64_t> executed_;
    std::int64_t since_ = 0;
    std::int64_t lastEvent_ = 0;
    bool hasDates_ = false;
    std::string reason_;
    std::optional<int> code_;
    std::optional<int> subcode_;
};

void addLoggedUsage(const readers::Trace& trace, const LoggedStatus& status, evaluator::Ad& ad) {
    double wallClock = 0;
    std::int64_t starts = 0;
    for (const readers::Attempt& attempt : trace.attempts) {
        const bool isLast = &attempt == &trace.attempts.back();
        const auto length = static_cast<double>(attempt.duration + attempt.outputTransfer);
        if (!isLast || !status.isRunning()) wallClock += length;
        if (isLast && !status.isRunning()) ad.set("LastRemoteWallClockTime", Value::ofReal(length));
        starts += attempt.duration > 0 ? 1 : 0;
        for (const readers::Series& series : attempt.series) {
            const htcondor::AttributeInfo* info = htcondor::findAttribute(series.attribute);
            const bool isPeak = info != nullptr && htcondor::isPeak(*info);
            for (const readers::Sample& sample : series.samples) {
                if (isPeak ? sample.value.isNumber() && sample.value.number() >= readers::numberIn(ad, series.attribute)
                           : isLast)
                    ad.set(series.attribute, sample.value);
            }
        }
    }
    if (trace.attempts.empty()) return;
    ad.set("RemoteWallClockTime", Value::ofReal(wallClock));
    ad.set("NumJobStarts", Value::ofInteger(starts));
    ad.set("JobRunCount", Value::ofInteger(std::ssize(trace.attempts)));
    // A log has the sizes as they were measured.
    if (const std::optional<double> kib = readers::numberIn(ad, "ResidentSetSize")) {
        ad.set("ResidentSetSize_RAW", Value::ofInteger(static_cast<std::int64_t>(*kib)));
        ad.set("MemoryUsage", Value::ofInteger((static_cast<std::int64_t>(*kib) + 1023) / 1024));
    }
    const readers::Attempt& last = trace.attempts.back();
    if (!status.hasCompleted()) return;
    ad.set("ExitBySignal", Value::ofBoolean(last.exitSignal.has_value()));
    ad.set(last.exitSignal ? "ExitSignal" : "ExitCode", Value::ofInteger(last.exitSignal.value_or(last.exitCode)));
}

}  // namespace

std::vector<base::Diagnostic> readLoggedAds(const base::SourcePtr& log,
                                            const std::function<void(const evaluator::Ad&)>& take) {
    std::unordered_map<std::string, LoggedStatus> statuses;
    readers::TraceOptions options;
    options.onEvent = [&](const std::string& job, const LogEvent& event) { statuses[job].add(event); };
    return readers::readTraces(log, options, [&](const readers::Trace& trace) {
        const LoggedStatus& status = statuses[trace.job];
        evaluator::Ad ad = trace.attributes;
        // The containers of a StarterLog are only numbered.
        if (const std::vector<std::string_view> id = base::splitWords(trace.job, "."); id.size() == 2) {
            ad.set("ClusterId", Value::ofInteger(base::toInteger(id[0]).value_or(0)));
            ad.set("ProcId", Value::ofInteger(base::toInteger(id[1]).value_or(0)));
        }
        status.writeTo(ad);
        addLoggedUsage(trace, status, ad);
        take(ad);
    });
}

}  // namespace holdcheck::explainer
