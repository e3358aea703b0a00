#pragma once

// What each transition sets, keeps and deletes in the job ad. `now` is a date, in seconds since the epoch.

#include <algorithm>
#include <cstdint>

#include "policy/decision.h"
#include "policy/job_ad.h"
#include "policy/machine_history.h"
#include "readers/traces/trace.h"

namespace holdcheck::simulator {

using base::Seconds;

inline constexpr std::string_view kExecuteHost = "slot1_1@ep.example.org";

/// What the job asked for at match time, and the dynamic slot that it got.
struct SlotSize {
    std::int64_t requestCpus = 1;
    std::int64_t requestMemory = 0;  ///< MiB
    std::int64_t requestDisk = 0;    ///< KiB

    std::int64_t cpus() const { return std::max<std::int64_t>(requestCpus, 1); }
    std::int64_t memory() const { return roundedUp(requestMemory, 128); }
    std::int64_t disk() const { return roundedUp(requestDisk, 1024); }
    static std::int64_t roundedUp(std::int64_t size, std::int64_t step) {
        return std::max<std::int64_t>((size + step - 1) / step, 1) * step;
    }
};

/// Nothing if a request is not a number, so that no machine matches.
std::optional<SlotSize> slotFor(const evaluator::Ad& job, const evaluator::Context& context);

namespace transition {

void submit(policy::JobAd& queue, const policy::Pool& pool, std::int64_t now);
void setStatus(policy::JobAd& job, htcondor::JobStatus status, std::int64_t now);

/// The schedd's part of a start.
void match(policy::JobAd& queue, const SlotSize& slot, std::int64_t now);
/// The `MachineAttr<X><N>` that exist once so many attempts have ended. Every attempt runs on the same machine.
void recordMachine(policy::JobAd& queue, const std::vector<policy::MachineHistoryEntry>& history, const SlotSize& slot,
                   int attemptsEnded);
/// Gives the shadow its own copy.
void startShadow(policy::JobAd& shadow, const policy::JobAd& queue, const SlotSize& slot,
                 const htcondor::Release& release);
void startInputTransfer(policy::JobAd& shadow, std::int64_t now);
void finishInputTransfer(policy::JobAd& shadow, std::int64_t now);
void startOutputTransfer(policy::JobAd& shadow, std::int64_t now);
void finishOutputTransfer(policy::JobAd& shadow, std::int64_t now);
void execute(policy::JobAd& shadow, std::int64_t now);
void suspend(policy::JobAd& shadow, std::int64_t now);
void resume(policy::JobAd& shadow, std::int64_t now);
/// The program ended, with a code or by a signal.
void exit(policy::JobAd& shadow, int code, std::optional<int> signal);
void commit(policy::JobAd& shadow, const SlotSize& slot, Seconds suspended, std::int64_t now);

/// Writes what changed in the shadow's copy to the queue, rounding as the schedd does.
void writeToQueue(policy::JobAd& shadow, policy::JobAd& queue, const policy::Pool& pool, bool withExitStatus);
/// The shadow is gone. `executed` is how long the program ran, and `tornDown` the time since it ended.
void endAttempt(policy::JobAd& queue, const SlotSize& slot, std::optional<Seconds> executed, Seconds tornDown,
                std::int64_t now);

/// `writes` is how often the reason is written, each of which HTCondor counts.
void recordHold(policy::JobAd& queue, const policy::Reason& reason, int writes);
void recordVacate(policy::JobAd& queue, const policy::Reason& reason, int writes, bool beforeExecute);
/// Moves the hold's reason to `LastHoldReason`, for a release or remove.
void clearHold(policy::JobAd& queue);

}  // namespace transition
}  // namespace holdcheck::simulator
