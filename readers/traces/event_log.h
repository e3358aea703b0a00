#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "readers/streams/timestamp.h"
#include "readers/traces/formats.h"
#include "readers/traces/logged_job.h"

namespace holdcheck::readers {

/// `fields` are named as in XML and JSON logs. Nothing if they lack a number, a job or a valid time.
std::optional<LogEvent> readLogEvent(const evaluator::Ad& fields, LogClock& clock);

inline bool isFieldOfEvent(std::string_view name) { return name != "ToE"; }

/// Calls `take` with the fields of each event of a text log; it returns false if the event has no valid time.
void readTextEvents(Input& input, const std::function<bool(const evaluator::Ad&)>& take,
                    const std::function<void(base::Diagnostic)>& skip);

/// Sorts the events of a log, in any of its forms, by job.
class EventLog {
public:
    explicit EventLog(TraceReading& reading) : reading_(reading) {}

    /// False if readLogEvent() gives nothing.
    bool add(const evaluator::Ad& fields);
    /// Hands over the jobs in the order in which they first appear.
    void finish();

private:
    TraceReading& reading_;
    LogClock clock_;
    std::int64_t lastTime_ = 0;
    std::deque<LoggedJob> jobs_;
    std::unordered_map<std::string, LoggedJob*> jobsById_;
};

}  // namespace holdcheck::readers
