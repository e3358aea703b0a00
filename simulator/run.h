#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/assumption.h"
#include "evaluator/explanation.h"
#include "policy/decision.h"

namespace holdcheck::simulator {

using base::Seconds;

/// The job as a policy saw it at one time, kept so that any rule can be explained there.
struct Moment {
    Seconds time = 0;  ///< Since submission, like every time in a Run.
    htcondor::JobStatus status = htcondor::JobStatus::Idle;
    evaluator::Ad ad;  ///< The shadow's copy while the job runs, else the queue's; the slot's for the startd.
    evaluator::Context context;
    std::shared_ptr<const evaluator::Ad> target;  ///< Keeps `context.target` alive.

    evaluator::Step explain(const policy::Rule& rule) const {
        return evaluator::explain(rule.expression(), ad, context);
    }
};

using MomentPtr = std::shared_ptr<const Moment>;

/// Why a hold or remove should not have happened.
struct Prematurity {
    enum class Kind {
        NotANumber,   ///< Code 5.
        Leftover,     ///< It fired on a date, peak or exit status of an earlier attempt.
        Misreported,  ///< It would not have fired on the job's true usage.
        TurnedTrue,   ///< It fired on a division by zero or a missing value that something turned into true.
    };
    /// An attribute that misled the policy.
    struct Culprit {
        std::string attribute;
        evaluator::Value seen;
        evaluator::Value truth;
    };

    Kind kind = Kind::NotANumber;
    std::vector<Culprit> culprits;  ///< For Leftover and Misreported.
    std::string explanation;        ///< One sentence, such as "the job was at 100% CPU, but its ad said 6%".
};

/// `not-a-number`, `leftover-value`, `misreported-usage` or `turned-true`.
std::string_view nameOf(Prematurity::Kind kind);

struct Event {
    enum class Kind { Execute, Hold, Release, Remove, Requeue, Vacate, Complete, Suspend, Resume };

    Kind kind = Kind::Execute;
    Seconds time = 0;
    std::optional<Seconds> runTime;  ///< Since the attempt began executing, if it has and has not ended before.
    int attempt = 0;                 ///< Executions so far.
    policy::Reason reason;
    bool beforeExecute = false;  ///< The shadow had started, the program had not.
    bool finished = false;       ///< The program had ended by itself.
    std::optional<int> exitCode;
    std::optional<int> exitSignal;
    policy::RulePtr rule;  ///< Null if no policy expression caused it.
    MomentPtr moment;      ///< When `rule` fired. Late events of a long loop have none.
    std::optional<Prematurity> premature;
    bool restsOnUnknownCpu = false;  ///< The rule reads CPU time, and the record has none for this attempt.
    bool passedMemoryLimit = false;  ///< The machine killed the job for that, and it is not a traced event.
    bool stalled = false;  ///< The rule fired during an eviction, and took effect only when the job's lease ran out.

    bool stopsJob() const { return kind == Kind::Hold || kind == Kind::Remove || kind == Kind::Vacate; }
    /// A policy held a job that had done its work. `on_exit_hold` is meant for that, so it counts only if premature.
    bool holdsFinishedJob() const {
        return kind == Kind::Hold && finished && rule && (rule->role != policy::Role::ExitHold || premature);
    }
};

/// `execute`, `hold` and so on.
std::string_view nameOf(Event::Kind kind);

struct Stretch {
    Seconds from = 0;
    std::optional<Seconds> to;  ///< Nothing if it lasts for good.
    bool operator==(const Stretch&) const = default;
};

/// The times at which one rule was UNDEFINED, ERROR or resting on NaN, for one cause.
struct Hazard {
    enum class Kind { Undefined, Error, NaN, WrongType };

    policy::RulePtr rule;
    Kind kind = Kind::Undefined;
    std::vector<Stretch> stretches;  ///< The first kMostStretches.
    std::size_t stretchCount = 0;
    MomentPtr moment;  ///< At the start of the first stretch, or where it held the job.
    bool heldJob = false;

    static constexpr std::size_t kMostStretches = 100;
};

/// `undefined`, `error`, `nan` or `wrong-type`.
std::string_view nameOf(Hazard::Kind kind);

enum class Ending {
    Completed,
    Removed,
    Stranded,     ///< Held, and no policy will release or remove it.
    NeverStarts,  ///< Idle for good.
    Loop,         ///< Restarted for ever, or more than Conditions::mostRestarts times.
    Unknown,      ///< The trace ends, and does not say what the job did next.
    Stopped,      ///< Conditions::until was reached.
};

/// `completed`, `removed`, `stranded`, `never-starts`, `loop`, `unknown` or `stopped`.
std::string_view nameOf(Ending ending);

/// Why no machine takes the job.
struct MatchRefusal {
    enum class Cause { Deferred, NotANumber, TooLarge, Unwanted };

    Cause cause = Cause::NotANumber;
    std::string text;  ///< Such as "its `deferral_time` has passed".
};

/// What HTCondor does with one job.
struct Run {
    htcondor::Release release;
    std::string job;
    std::vector<Event> events;
    std::vector<Hazard> hazards;
    Ending ending = Ending::Completed;
    Seconds endTime = 0;  ///< For a job that is left alone, when that began.
    htcondor::JobStatus status = htcondor::JobStatus::Idle;
    bool loops = false;              ///< Set also if `until` cut the loop short.
    bool loopIsProved = false;       ///< The job came back to a state that it had been in.
    bool dependsOnUsage = false;     ///< See Conditions::mostUsage.
    policy::Rules rules;             ///< All that the job and the pool have.
    policy::Rules blind;             ///< Those that were evaluated and never gave a number.
    double coreHours = 0;            ///< Wall clock times cores, over all attempts.
    double coreHoursLost = 0;        ///< Of attempts that a policy or a limit stopped, or whose result it threw away.
    evaluator::Ad final;             ///< The queue's copy.
    MomentPtr last;                  ///< What a policy would see at the end.
    policy::Rules lastRules;         ///< Those that apply at `last`.
    std::vector<std::string> notes;  ///< What was assumed.
    base::Assumptions assumptions;
    /// For each rule, the steps of the site's transforms that set what it reads.
    std::vector<std::pair<policy::RulePtr, base::Label>> transformSteps;
    std::optional<MatchRefusal> unmatched;  ///< If the last try to match the job failed.
    std::int64_t submitDate = 0;            ///< What its times count from.

    long count(Event::Kind kind) const;
    /// The first such event; null if there is none.
    const Event* first(Event::Kind kind) const;
    const Event* firstPremature() const;
    /// The first event that holdsFinishedJob().
    const Event* heldAtExit() const;
};

}  // namespace holdcheck::simulator
