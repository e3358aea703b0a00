#pragma once

#include <optional>
#include <string>
#include <utility>

#include "readers/traces/logged_usage.h"

namespace holdcheck::readers {

/// Follows the events of one job and makes its trace.
class LoggedJob {
public:
    LoggedJob(std::string id, TraceBudget& budget);

    void add(const LogEvent& event);
    bool wasSubmitted() const { return wasSubmitted_; }
    /// `logEnd` is the time of the log's last event, of any job.
    Trace finish(std::int64_t logEnd) &&;

private:
    void advanceClock(const LogEvent& event);
    void transfer(const LogEvent& event);
    void noticeCheckpoint();
    void beginAttempt();
    void endAttempt();
    void exit(const LogEvent& event);
    void evict(const LogEvent& event);
    void hold(const LogEvent& event);
    /// Ends the attempt, or makes one that never executed.
    void holdFromMachine(bool wasRunning, int code, int subcode, std::string_view reason);
    void release(const LogEvent& event);
    void remove(const LogEvent& event);
    void inform(const LogEvent& event);
    /// Whether the job is running, or was until the eviction that a hold or remove logs first. It has then ended.
    bool stopRunningJob();
    void addEvent(TraceEvent event);
    /// Says where the record ends if the job turns out never to execute.
    void stopWhileWaiting(bool isRemoval);
    Seconds runTime() const { return now_ - executedAt_; }

    /// How a hold is replayed.
    enum class Hold { None, ByPolicy, WhileWaiting, AsEvent, AsWait };

    Trace trace_;
    TraceBudget& budget_;
    LoggedUsage usage_;
    std::int64_t now_ = 0;
    std::int64_t clockCorrection_ = 0;
    std::int64_t executedAt_ = 0;
    std::int64_t submittedAt_ = 0;
    std::optional<std::int64_t> idleSince_;
    std::optional<std::int64_t> inputStart_;
    std::optional<std::int64_t> outputStart_;
    std::optional<std::int64_t> outputEnd_;
    std::optional<std::int64_t> evictedAt_;  ///< Only until anything else happens.
    std::pair<int, int> errorCodes_;  ///< Of the starter's error, which older releases leave out of the eviction.
    std::optional<Attempt> stoppedBeforeExecute_;  ///< The first start that a policy or a person stopped.
    Hold hold_ = Hold::None;
    bool wasSubmitted_ = false;
    bool isRunning_ = false;
    bool isSuspended_ = false;
    bool expectsUsage_ = false;  ///< An event 028 now would carry the latest attempt's figures.
};

}  // namespace holdcheck::readers
