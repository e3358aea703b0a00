#pragma once

#include <cstdint>

#include "evaluator/ad.h"

namespace holdcheck::readers {

/// One event of a job event log.
struct LogEvent {
    /// HTCondor's numbers for the events that say something of a job's course.
    enum class Kind : int {
        Submit = 0,
        Execute = 1,
        Evicted = 4,
        Terminated = 5,
        ImageSize = 6,
        ShadowException = 7,
        Aborted = 9,
        Suspended = 10,
        Unsuspended = 11,
        Held = 12,
        Released = 13,
        RemoteError = 21,
        ReconnectFailed = 24,
        AdInformation = 28,
        FileTransfer = 40,
    };
    /// The `Type` of a FileTransfer event.
    enum class Transfer : int {
        InputQueued = 1,
        InputStarted,
        InputFinished,
        OutputQueued,
        OutputStarted,
        OutputFinished
    };

    Kind kind;
    std::int64_t time;
    bool hasYear;  ///< Without one, only differences between times mean anything.
    bool hasZone;
    const evaluator::Ad& fields;  ///< Named as in XML and JSON logs.
    int cluster = 0;
    int proc = 0;

    bool concernsJob() const {
        return proc >= 0 &&
               ((kind >= Kind::Submit && kind <= Kind::Released && kind != Kind{8}) || kind == Kind::RemoteError ||
                kind == Kind::ReconnectFailed || kind == Kind::AdInformation || kind == Kind::FileTransfer);
    }
};

}  // namespace holdcheck::readers
