#pragma once

#include <array>
#include <optional>

#include "policy/job_ad.h"
#include "simulator/conditions.h"
#include "simulator/machine/limits.h"
#include "simulator/machine/startd.h"
#include "simulator/run.h"
#include "simulator/usage/starter.h"

namespace holdcheck::simulator {

/// What can happen next. Those due in the same second go in this order.
enum class Timer {
    Match,
    SlotUpdate,
    Execute,
    ResourceLimit,
    StarterUpdate,
    DurationCheck,
    ShadowCheck,
    StartdPoll,
    QueueWrite,
    TraceEvent,
    ProgramEnd,
    Kill,
    OutputDone,
    AttemptOver,
    ScheddPass,
    Horizon,
    Count,
};

/// Who runs a job and looks at it meanwhile. Container, Docker and Java jobs go as vanilla ones do.
enum class Universe { Vanilla, Scheduler, Local, Grid };

Universe universeOf(const evaluator::Ad& job);

/// The attempt has been told to end, and goes on until its program has.
struct PendingStop {
    Event event;             ///< The hold, remove or eviction that it will end in.
    bool byMachine = false;  ///< The slot is preempting, so it does not listen to the shadow.
    bool bySchedd = false;   ///< The job has no shadow, and the schedd's pass found it.
    bool losesWork = true;   ///< Its core-hours count as thrown away by policy.
    int signal = 0;          ///< That ends the program, unless it ends by itself first.
    int holdWrites = 0;      ///< HTCondor counts each write of a reason as a hold, or as an eviction.
    int vacateWrites = 0;
    bool vacateIsUnwritten = true;
};

/// The attempt in progress, or else the last one.
struct Activation {
    SlotSize slot;
    std::size_t plan = 0;      ///< Which of the trace's attempts it follows.
    bool isRepeat = false;     ///< The trace has no attempt of its own for this one.
    Seconds resumesFrom = 0;   ///< The checkpoint of that attempt at which it starts.
    Seconds checkpointed = 0;  ///< The same, for the next one.
    Seconds shadowStart = 0;
    std::optional<Seconds> executeStart;
    std::optional<Seconds> programEnd;  ///< By itself or not.
    bool finished = false;              ///< The program ended by itself.
    bool updated = false;               ///< The starter has reported usage.
    Seconds suspendedBefore = 0;
    std::size_t nextEvent = 0;
    ResourceLimits limits;
    MomentPtr preemption;  ///< The slot when `PREEMPT` was true.
    std::optional<PendingStop> stop;

    /// What the times of the trace's attempt count from.
    Seconds traceStart() const { return executeStart.value_or(shadowStart); }
};

/// All that decides what happens to a job from one instant on. A copy can be changed, and resumed by the Simulator
/// that made it. Times are since submission.
struct JobState {
    explicit JobState(const htcondor::Release& release) : queue(release), shadow(queue), context{release} {}

    policy::JobAd queue;
    policy::JobAd shadow;        ///< The copy of whoever runs the job; stale unless isActive().
    evaluator::Context context;  ///< Its clock is the date.
    Seconds now = 0;
    htcondor::JobStatus status = htcondor::JobStatus::Idle;
    Universe universe = Universe::Vanilla;
    Seconds statusSince = 0;
    std::optional<Seconds> firstPass;  ///< The schedd's, unless the conditions say.
    Seconds lastPass = -1;
    int timesIdle = 0;
    int executions = 0;
    std::size_t plansUsed = 0;  ///< Attempts of the trace that executed, or that failed before they could.
    int attemptsEnded = 0;
    Activation attempt;
    std::optional<Starter> starter;  ///< From execute until the next one.
    std::optional<Startd> startd;    ///< While the job is on a machine that has a policy.
    std::array<Seconds, static_cast<std::size_t>(Timer::Count)> timers{};

    /// Becomes a job that is about to be submitted at `date`.
    void restart(const evaluator::Ad& submitted, std::int64_t date);
    /// See Simulator::stateOf().
    static JobState of(const evaluator::Ad& queue, std::int64_t date, const policy::Policy& policy);

    std::int64_t date() const { return context.now; }
    void setNow(Seconds time) {
        context.now += time - now;
        now = time;
    }
    Seconds& timer(Timer which) { return timers[static_cast<std::size_t>(which)]; }
    Seconds timer(Timer which) const { return timers[static_cast<std::size_t>(which)]; }
    /// Of several that are due together, the first.
    Timer nextTimer() const {
        std::size_t next = 0;
        Seconds due = kNever;
        // As a loop this is a tenth of a run in which no check is skipped.
#pragma GCC unroll 16
        for (std::size_t at = 0; at < timers.size(); ++at) {
            if (timers[at] >= due) continue;
            due = timers[at];
            next = at;
        }
        return static_cast<Timer>(next);
    }
    /// An interval of 0 turns the timer off.
    void startTimer(Timer which, Seconds interval) { timer(which) = interval > 0 ? now + interval : kNever; }

    bool isActive() const { return status == htcondor::JobStatus::Running || status == htcondor::JobStatus::Suspended; }
    bool isExecuting() const { return isActive() && attempt.executeStart && !attempt.programEnd; }
    Seconds runTime() const { return attempt.programEnd.value_or(now) - attempt.executeStart.value_or(now); }
};

}  // namespace holdcheck::simulator
