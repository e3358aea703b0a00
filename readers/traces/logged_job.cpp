#include "readers/traces/logged_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "htcondor/hold_codes.h"
#include "readers/traces/building.h"

namespace holdcheck::readers {
namespace {

/// Events this close together are parts of one happening.
constexpr Seconds kSameMoment = 5;

}  // namespace

LoggedJob::LoggedJob(std::string id, TraceBudget& budget)
    : trace_{.job = std::move(id), .sparse = true}, budget_(budget), usage_(budget) {
    trace_.gaps = {.source = RecordGaps::Source::Log, .timesMemory = true};
    budget_.spendJob();
}

void LoggedJob::add(const LogEvent& event) {
    using Kind = LogEvent::Kind;
    advanceClock(event);
    noticeCheckpoint();
    if (event.kind == Kind::AdInformation) return inform(event);
    expectsUsage_ = isRunning_ && event.kind != Kind::Execute && event.kind != Kind::FileTransfer;
    switch (event.kind) {
    case Kind::Submit:
        wasSubmitted_ = true;
        submittedAt_ = now_;
        if (trace_.attempts.empty()) idleSince_ = now_;
        if (event.hasYear) trace_.submitTime = event.time;
        break;
    case Kind::FileTransfer: return transfer(event);
    case Kind::Execute:
        if (isRunning_) evict(event);
        beginAttempt();
        return usage_.addSlot(event, trace_);
    case Kind::ImageSize:
        if (isRunning_) usage_.addImageSize(event, runTime(), trace_);
        break;
    case Kind::Suspended:
    case Kind::Unsuspended:
        if (!isRunning_ || isSuspended_ == (event.kind == Kind::Suspended)) break;
        isSuspended_ = !isSuspended_;
        return addEvent({.kind = isSuspended_ ? TraceEvent::Kind::Suspend : TraceEvent::Kind::Resume});
    case Kind::Terminated: return exit(event);
    case Kind::Evicted: return codeIn(event.fields, "TerminatedAndRequeued") == 1 ? exit(event) : evict(event);
    case Kind::RemoteError:
        errorCodes_ = {codeIn(event.fields, "HoldReasonCode").value_or(0),
                       codeIn(event.fields, "HoldReasonSubCode").value_or(0)};
        break;
    case Kind::ShadowException:
    case Kind::ReconnectFailed: return evict(event);
    case Kind::Held: return hold(event);
    case Kind::Released: return release(event);
    case Kind::Aborted: return remove(event);
    default: break;
    }
}

void LoggedJob::advanceClock(const LogEvent& event) {
    const std::int64_t time = event.time;
    const Seconds stepBack = now_ - (time + clockCorrection_);
    if (!event.hasZone && stepBack > base::kMinute && stepBack <= base::kHour) {
        clockCorrection_ += base::kHour;
        addNote(trace_, "the log's clock goes back, which is read as the end of summer time");
    } else if (stepBack > base::kHour) {
        addNote(trace_, "the log's clock goes back by over an hour, so lengths of time may be wrong");
    }
    now_ = std::max(now_, time + clockCorrection_);
}

void LoggedJob::transfer(const LogEvent& event) {
    using Transfer = LogEvent::Transfer;
    const auto type = static_cast<Transfer>(codeIn(event.fields, "Type").value_or(0));
    if ((type == Transfer::InputQueued || type == Transfer::InputStarted) && !inputStart_) inputStart_ = now_;
    // An earlier transfer that finished was a checkpoint.
    if (type >= Transfer::OutputQueued && outputEnd_) outputStart_ = outputEnd_ = std::nullopt;
    if (type == Transfer::OutputFinished)
        outputEnd_ = now_;
    else if (type >= Transfer::OutputQueued && !outputStart_)
        outputStart_ = now_;
}

/// An upload after which the job goes on running.
void LoggedJob::noticeCheckpoint() {
    if (!isRunning_ || !outputEnd_ || now_ - *outputEnd_ <= kSameMoment) return;
    std::vector<TraceEvent>& events = trace_.attempts.back().events;
    budget_.spendText(0);
    events.push_back({.kind = TraceEvent::Kind::Checkpoint,
                      .time = std::max(*outputEnd_ - executedAt_, events.empty() ? 0 : events.back().time)});
    outputStart_ = outputEnd_ = std::nullopt;
}

void LoggedJob::beginAttempt() {
    budget_.spendAttempt(10);
    Attempt& attempt = trace_.attempts.emplace_back();
    attempt.ending = Attempt::Ending::Unknown;
    attempt.inputTransfer = now_ - inputStart_.value_or(now_);
    if (idleSince_) attempt.wait = std::max<Seconds>(0, now_ - attempt.inputTransfer - *idleSince_);
    executedAt_ = now_;
    inputStart_ = outputStart_ = outputEnd_ = evictedAt_ = std::nullopt;
    errorCodes_ = {};
    hold_ = Hold::None;
    isRunning_ = true;
    isSuspended_ = false;
}

void LoggedJob::endAttempt() {
    trace_.attempts.back().duration = runTime();
    idleSince_ = now_;
    isRunning_ = false;
}

void LoggedJob::addEvent(TraceEvent event) {
    budget_.spendText(event.reason.size());
    event.time = runTime();
    trace_.attempts.back().events.push_back(std::move(event));
}

void LoggedJob::exit(const LogEvent& event) {
    if (!isRunning_) return addNote(trace_, "the log has the end of an attempt without its start");
    endAttempt();
    Attempt& attempt = trace_.attempts.back();
    attempt.ending = Attempt::Ending::Exit;
    if (outputStart_ && now_ - outputEnd_.value_or(now_) <= kSameMoment) {
        const Seconds lastEvent = attempt.events.empty() ? 0 : attempt.events.back().time;
        attempt.outputTransfer = std::min(now_ - *outputStart_, attempt.duration - lastEvent);
        attempt.duration -= attempt.outputTransfer;
    }
    if (codeIn(event.fields, "TerminatedNormally") == 0)
        attempt.exitSignal = codeIn(event.fields, "TerminatedBySignal");
    else
        attempt.exitCode = codeIn(event.fields, "ReturnValue").value_or(0);
    usage_.addFinalFigures(event, trace_);
}

void LoggedJob::evict(const LogEvent& event) {
    const std::string_view reason = textIn(event.fields, "Reason");
    const bool isEviction = event.kind == LogEvent::Kind::Evicted;
    const auto [errorCode, errorSubcode] = std::exchange(errorCodes_, {});
    // The starter calls any failed transfer an input failure.
    const int unstated = !isEviction ? 0
                         : errorCode != 0 && reason.starts_with("Transfer output")
                             ? htcondor::hold_code::kTransferOutputError
                             : errorCode;
    const int code = codeIn(event.fields, "ReasonCode").value_or(unstated);
    const bool wasRunning = isRunning_;
    if (wasRunning) endAttempt();
    if (wasRunning && isEviction) usage_.addFinalFigures(event, trace_);
    if (isMachineHoldCode(code)) {
        // No hold follows if the schedd answers with a retry or a cool-down.
        holdFromMachine(wasRunning, code, codeIn(event.fields, "ReasonSubCode").value_or(errorSubcode), reason);
        if (!wasRunning) LoggedUsage::addRequests(event, trace_);
    } else if (!wasRunning) {
        inputStart_.reset();
        return;
    } else if (isPolicyCode(code) || (code == 0 && isReasonOfPolicy(reason))) {
        return noteEndOfRecord(trace_, "a policy vacated the real job");
    } else {
        addEvent({.kind = TraceEvent::Kind::Evict});
    }
    evictedAt_ = now_;
}

bool LoggedJob::stopRunningJob() {
    const bool wasJustEvicted = evictedAt_ && now_ - *evictedAt_ <= kSameMoment;
    if (!isRunning_ && !wasJustEvicted) return false;
    if (wasJustEvicted) trace_.attempts.back().events.pop_back();
    evictedAt_.reset();
    const bool hasExecuted = isRunning_ || trace_.attempts.back().duration > 0;
    if (!hasExecuted) executedAt_ = now_;
    endAttempt();
    return true;
}

void LoggedJob::hold(const LogEvent& event) {
    const int code = codeIn(event.fields, "HoldReasonCode").value_or(0);
    const std::string reason(textIn(event.fields, "HoldReason"));
    const bool wasEvicted = evictedAt_.has_value();
    const bool wasRunning = stopRunningJob();
    if (isPolicyCode(code)) {
        hold_ = wasRunning ? Hold::ByPolicy : Hold::WhileWaiting;
        if (!wasRunning) stopWhileWaiting(false);
        const bool wasAtExit = reason.find("OnExitHold") != std::string::npos ||
                               (outputEnd_ && now_ - *outputEnd_ <= kSameMoment && !wasEvicted);
        if (wasRunning) noteEndOfRecord(trace_, fmt::format("a policy held the real job (code {})", code));
        if (wasRunning && wasAtExit)
            addNote(trace_,
                    "the real job was held as it exited, and a log then has no exit code; give its ad to `--trace` "
                    "instead");
    } else if (!wasRunning &&
               (code == htcondor::hold_code::kUserRequest || code == htcondor::hold_code::kSubmittedOnHold ||
                code == htcondor::hold_code::kSpoolingInput)) {
        hold_ = Hold::AsWait;
        addNote(trace_, "time that the job was held by hand while idle counts as waiting");
    } else {
        holdFromMachine(wasRunning, code, codeIn(event.fields, "HoldReasonSubCode").value_or(0), reason);
        hold_ = Hold::AsEvent;
    }
    inputStart_.reset();
}

void LoggedJob::holdFromMachine(bool wasRunning, int code, int subcode, std::string_view reason) {
    if (!wasRunning) {
        beginAttempt();
        endAttempt();
    }
    if (code == htcondor::hold_code::kOutOfResources) LoggedUsage::addMemoryLimit(reason, trace_);
    addEvent({TraceEvent::Kind::Hold, 0, code, subcode, std::string(reason)});
}

void LoggedJob::stopWhileWaiting(bool isRemoval) {
    if (!trace_.attempts.empty() || trace_.idleEnd || stoppedBeforeExecute_ || !wasSubmitted_) return;
    if (inputStart_ && !isRemoval)
        stoppedBeforeExecute_ = Attempt{.inputTransfer = now_ - *inputStart_,
                                        .wait = std::max<Seconds>(0, *inputStart_ - submittedAt_),
                                        .ending = Attempt::Ending::Unknown};
    else
        trace_.idleEnd = {std::min(now_ - submittedAt_, base::kLongestDuration), isRemoval};
}

void LoggedJob::release(const LogEvent& event) {
    const Hold ended = std::exchange(hold_, Hold::None);
    if (ended != Hold::None && ended != Hold::AsWait) idleSince_ = now_;
    if ((ended == Hold::AsEvent || ended == Hold::ByPolicy) && isByHand(textIn(event.fields, "Reason")))
        addEvent({.kind = TraceEvent::Kind::Release});
}

void LoggedJob::remove(const LogEvent& event) {
    const bool wasRunning = stopRunningJob();
    const bool byHand = isByHand(textIn(event.fields, "Reason"));
    stopWhileWaiting(byHand);
    if (!byHand) {
        if (wasRunning) noteEndOfRecord(trace_, "a policy removed the real job");
        return;
    }
    if (wasRunning || (!trace_.attempts.empty() && canBeRemovedAfter(trace_.attempts.back())))
        addEvent({.kind = TraceEvent::Kind::Remove});
    else if (!trace_.attempts.empty())
        addNote(trace_, "the real job was removed by hand while it was not running");
}

void LoggedJob::inform(const LogEvent& event) {
    if (codeIn(event.fields, "TriggerEventTypeNumber") == static_cast<int>(LogEvent::Kind::Submit))
        usage_.addSubmitAttributes(event, trace_);
    else if (expectsUsage_)
        usage_.addInformation(event, isRunning_ ? runTime() : trace_.attempts.back().duration, trace_);
}

Trace LoggedJob::finish(std::int64_t logEnd) && {
    if (!wasSubmitted_) trace_.gaps.attemptsLeftOut = 1;
    if (isRunning_) {
        endAttempt();
        noteEndOfRecord(trace_, "the log ends while the job is running");
    }
    if (trace_.attempts.empty()) {
        addNote(trace_, "the job never executes in this log");
        if (!inputStart_) now_ = std::max(now_, logEnd + clockCorrection_);
        stopWhileWaiting(false);
        if (stoppedBeforeExecute_) trace_.attempts.push_back(*stoppedBeforeExecute_);
        if (!wasSubmitted_) trace_.idleEnd = {0, false};
        return std::move(trace_);
    }
    trace_.idleEnd.reset();
    trace_.notes.insert(
        trace_.notes.begin(),
        "from an event log, which has each new memory peak and CPU time at the end of an attempt; CPU use is "
        "taken as even, and a peak as reached just before it was logged");
    usage_.finish(trace_);
    return std::move(trace_);
}

}  // namespace holdcheck::readers
