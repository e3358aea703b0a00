#include "readers/traces/event_log.h"

#include <fmt/core.h>

#include "readers/traces/building.h"

namespace holdcheck::readers {

std::optional<LogEvent> readLogEvent(const evaluator::Ad& fields, LogClock& clock) {
    const std::optional<int> number = codeIn(fields, "EventTypeNumber");
    const std::optional<int> cluster = codeIn(fields, "Cluster");
    const std::optional<Timestamp> stamp = readTimestamp(textIn(fields, "EventTime"));
    const std::optional<std::int64_t> time = stamp ? clock.read(*stamp) : std::nullopt;
    if (!number || !cluster || !time) return std::nullopt;
    return LogEvent{static_cast<LogEvent::Kind>(*number), *time,  stamp->year.has_value(),
                    stamp->zoneOffset.has_value(),        fields, *cluster,
                    codeIn(fields, "Proc").value_or(0)};
}

bool EventLog::add(const evaluator::Ad& fields) {
    const std::optional<LogEvent> event = readLogEvent(fields, clock_);
    if (!event) return false;
    lastTime_ = event->time;
    const std::string id = fmt::format("{}.{}", event->cluster, event->proc);
    if (!event->concernsJob() || !isWantedJob(id, reading_.options.job)) return true;
    if (reading_.options.onEvent) reading_.options.onEvent(id, *event);
    LoggedJob*& job = jobsById_[id];
    // An id can recur after the queue has been reset.
    if (job == nullptr || (event->kind == LogEvent::Kind::Submit && job->wasSubmitted()))
        job = &jobs_.emplace_back(id, reading_.budget);
    job->add(*event);
    return true;
}

void EventLog::finish() {
    for (; !jobs_.empty(); jobs_.pop_front()) reading_.take(std::move(jobs_.front()).finish(lastTime_));
}

}  // namespace holdcheck::readers
