#pragma once

#include <array>
#include <optional>

#include "evaluator/abstract.h"
#include "simulator/lifecycle/startd.h"
#include "simulator/lifecycle/transitions.h"
#include "simulator/simulate.h"
#include "simulator/verdicts/hazard_log.h"
#include "simulator/verdicts/loop_detector.h"

namespace holdcheck::simulator {

/// One job's life, from each instant at which something can happen to the next.
/// lifecycle.cpp has the clock and the record; schedd.cpp, shadow.cpp and attempt_end.cpp what the daemons do;
/// skipping.cpp the way past checks that cannot change anything.
class Lifecycle : private policy::EvaluationListener {
public:
    explicit Lifecycle(policy::Policy policy);

    const policy::Policy& policy() const { return policy_; }
    Run run(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher);

private:
    /// Those due in the same second go in this order.
    enum class Timer {
        Match,
        Execute,
        MemoryLimit,
        StarterUpdate,
        DurationCheck,
        ShadowCheck,
        StartdPoll,
        QueueWrite,
        TraceEvent,
        ProgramEnd,
        OutputDone,
        ScheddPass,
        Horizon,
        Count,
    };

    /// Whether an attempt's core-hours count as thrown away.
    enum class Loss { None, Whole };

    /// The attempt in progress, or else the last one.
    struct Attempt {
        const readers::Attempt* plan = nullptr;
        SlotSize slot;
        Seconds shadowStart = 0;
        std::optional<Seconds> executeStart;
        std::optional<Seconds> programEnd;  ///< By itself or not.
        bool finished = false;              ///< The program ended by itself.
        bool updated = false;               ///< The starter has reported usage.
        Seconds suspendedBefore = 0;
        std::size_t nextEvent = 0;
        bool isRepeat = false;  ///< The trace has no attempt of its own for this one.
    };

    /// How far ahead bounds have shown the rules to be quiet, and when to try again.
    struct SkipState {
        std::vector<Seconds> quietUntil;  ///< By rule.
        Seconds window = kNever;
        Seconds blockedUntil = 0;
        Seconds pause = 0;
    };

    /// How far the rules are quiet, whatever the usage, in the attempt at which a run with `mostUsage` gave up.
    struct Proof {
        std::optional<Seconds> attemptStart;
        std::vector<Seconds> quietUntil;
        Seconds reached = 0;
    };

    // lifecycle.cpp
    void begin();
    void step();
    void fire(Timer timer);
    void finish(Ending ending);
    void describeEnd();
    Seconds& timer(Timer which) { return timers_[static_cast<std::size_t>(which)]; }
    void startTimer(Timer which, Seconds interval) { timer(which) = interval > 0 ? now_ + interval : kNever; }
    void setNow(Seconds time);
    std::int64_t date() const { return context_.now; }
    bool inShadow() const {
        return status_ == htcondor::JobStatus::Running || status_ == htcondor::JobStatus::Suspended;
    }
    bool isExecuting() const { return inShadow() && attempt_.executeStart && !attempt_.programEnd; }
    Seconds runTime() const { return attempt_.programEnd.value_or(now_) - attempt_.executeStart.value_or(now_); }
    const policy::Rules& rules() const { return inShadow() ? policy_.shadowRules() : policy_.scheddRules(); }
    policy::Check check(bool atExit = false);
    std::optional<policy::Firing> evaluate(const policy::Check& check);
    void evaluated(const policy::RulePtr& rule, const evaluator::Outcome& outcome, const policy::Check& check) override;
    void spend(std::size_t work);
    bool wantsMoment() const;
    MomentPtr capture(const policy::Check& check) const;
    Event eventNow(Event::Kind kind, policy::Reason reason = {}) const;
    Event eventFor(Event::Kind kind, const policy::Firing& firing, const policy::Check& check);
    void record(Event event);
    void note(const std::string& text);
    void fireTraceEvent();
    void scheduleTraceEvent();

    // schedd.cpp
    void enter(htcondor::JobStatus status);
    void becomeIdle(Seconds coolDown = 0);
    void watchForLoop();
    Seconds timeToMatch(const readers::Attempt& plan) const;
    Seconds nextPass() const;
    void scheddPass();
    void holdInQueue(Event event);
    void hold(Event event, int writes);
    void release(Event event);
    void remove(Event event);

    // shadow.cpp
    const readers::Attempt& nextPlan() const;
    void match();
    void execute();
    void starterUpdate();
    void report(Update update);
    bool checkAfterUpdate();
    bool shadowCheck();
    void setSuspended(bool suspended);
    void pollStartd();
    bool limitsMemory() const;
    void enforceMemoryLimit();
    void refreshQueue();

    // attempt_end.cpp
    void endProgram();
    void finishOutput();
    void exitCheck();
    void complete();
    void actInShadow(const policy::Firing& firing, const policy::Check& check);
    void holdInShadow(const policy::Firing& firing, const policy::Check& check);
    void stopProgram();
    void endAttempt(Loss loss, bool completed = false);
    double coreHoursOfAttempt() const;
    void evict(Event event, Loss loss);
    /// The memory that the real job had when it was held for using more, if the record tells.
    std::optional<std::int64_t> slotOutgrownIn(const readers::TraceEvent& traced) const;
    void holdAsTraced(const readers::TraceEvent& traced);

    // skipping.cpp
    void skipQuietChecks();
    bool canBoundUsage() const;
    void skipForAnyUsage();
    void giveUpOnUsage();
    void resumeProof();
    Seconds lastSkippableTime();
    bool isQuietUntil(Seconds time);
    evaluator::AbstractOutcome boundsOf(const policy::Rule& rule, const policy::Check& now);
    bool assumeUsageUntil(Seconds time);
    void skipTo(Seconds time);
    void skipUpdatesTo(Seconds time);

    policy::Policy policy_;
    policy::JobAd queue_;
    policy::JobAd shadow_;
    policy::JobAd lookAhead_;
    evaluator::AbstractAd window_;
    HazardLog hazards_;
    LoopDetector loops_;

    const readers::Trace* trace_ = nullptr;
    const Conditions* conditions_ = nullptr;
    Watcher* watcher_ = nullptr;
    Run run_;
    bool ended_ = false;
    std::size_t work_ = 0;  ///< Beside that of evaluations, which count themselves.
    std::size_t evaluatedBefore_ = 0;

    std::array<Seconds, static_cast<std::size_t>(Timer::Count)> timers_{};
    Seconds now_ = 0;
    std::int64_t submitDate_ = 0;
    evaluator::Context context_;
    htcondor::JobStatus status_ = htcondor::JobStatus::Idle;
    Seconds statusSince_ = 0;
    Seconds lastPass_ = -1;
    int timesIdle_ = 0;
    int executions_ = 0;
    int attemptsEnded_ = 0;
    Attempt attempt_;
    TrueUsage usage_;
    TrueUsage mostUsage_;  ///< Only with Conditions::mostUsage.
    std::optional<Starter> starter_;
    std::optional<Startd> startd_;
    SkipState skip_;
    Proof proof_;
};

}  // namespace holdcheck::simulator
