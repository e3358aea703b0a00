#pragma once

// What each transition sets, keeps and deletes in the job ad. `now` is a date, in seconds since the epoch.

#include <cstdint>

#include "policy/decision.h"
#include "policy/job_ad.h"
#include "policy/machine_history.h"
#include "simulator/machine/slot.h"

namespace holdcheck::simulator {

using base::Seconds;

namespace transition {

void submit(policy::JobAd& queue, const policy::Pool& pool, std::int64_t now);
void setStatus(policy::JobAd& job, htcondor::JobStatus status, std::int64_t now);

/// The schedd's part of a start, in any universe.
void start(policy::JobAd& queue, bool hasDaemon, std::int64_t now);
/// What follows for a job that runs on a machine of the pool.
void match(policy::JobAd& queue, const SlotSize& slot, std::int64_t now);
/// Sets each `MachineAttr<X>0`. Every attempt runs on the same machine.
void recordMachine(policy::JobAd& queue, const std::vector<policy::MachineHistoryEntry>& history, const SlotSize& slot);
/// At the end of an attempt each `MachineAttr<X><N>` moves up by one, and index 0 stays.
void shiftMachineHistory(policy::JobAd& queue, const std::vector<policy::MachineHistoryEntry>& history);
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
void endProgram(policy::JobAd& shadow, std::int64_t now);
/// The time since the start, or since the last checkpoint, was not in vain.
void commit(policy::JobAd& shadow, const SlotSize& slot, std::int64_t now);
void checkpoint(policy::JobAd& shadow, const SlotSize& slot, std::int64_t now);

// What the shadow's policies see of a stop that is under way. The queue gets it from recordHold() and recordVacate().
void noteHold(policy::JobAd& shadow, const policy::Reason& reason);
void noteVacate(policy::JobAd& shadow, const policy::Reason& reason);
policy::Reason holdIn(const policy::JobAd& shadow);

/// Writes what changed in the shadow's copy to the queue, rounding as the schedd does.
void writeToQueue(policy::JobAd& shadow, policy::JobAd& queue, const policy::Pool& pool, bool withExitStatus);
/// Whoever ran the job is gone.
void endAttempt(policy::JobAd& queue, const SlotSize& slot, std::int64_t now);
/// `tornDown` is the time since the program ended, if it ran.
void endActivation(policy::JobAd& queue, Seconds length, std::optional<Seconds> tornDown);

/// `writes` is how often the reason is written, each of which HTCondor counts.
void recordHold(policy::JobAd& queue, const policy::Reason& reason, int writes);
void recordVacate(policy::JobAd& queue, const policy::Reason& reason, int writes, bool beforeExecute);
/// Moves the hold's reason to `LastHoldReason`, for a release or remove.
void clearHold(policy::JobAd& queue);

}  // namespace transition
}  // namespace holdcheck::simulator
