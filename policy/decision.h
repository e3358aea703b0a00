#pragma once

#include <optional>
#include <string>

#include "evaluator/bounds.h"
#include "policy/pool.h"
#include "policy/rule.h"

namespace holdcheck::policy {

/// One look that a daemon takes at a job. The shadow looks at running and suspended jobs, the schedd at the rest.
struct Check {
    const evaluator::Ad& ad;
    const evaluator::Context& context;
    const Pool& pool;
    htcondor::JobStatus status;
    bool atExit = false;

    bool inShadow() const { return status == htcondor::JobStatus::Running || status == htcondor::JobStatus::Suspended; }
};

enum class Reading { Quiet, Fires, NotANumber };

/// Each reading that some value of a set may get.
struct Readings {
    bool quiet = false;
    bool fires = false;
    bool notANumber = false;
};

/// `on_exit_remove`, `leave_in_queue` and a submit requirement do something when they are false.
bool firesWhenFalse(Role role);
/// The schedd and the shadow cut a rule's value to an integer, so 0.5 is false. For all others it is true.
bool cutsToInteger(Role role);
/// Whether the daemon that reads this role takes a number for true.
bool isTrueFor(Role role, double number);

// What a daemon makes of the value of a role that isCondition().
Reading readCondition(Role role, const evaluator::Value& value);
Readings readCondition(Role role, const evaluator::Bounds& bounds);

/// Whether the check tries the rule at all.
bool applies(const Rule& rule, const Check& check);

/// The same for any rule, limits and dates included.
Reading readValue(const Rule& rule, const evaluator::Value& value, const Check& check);

/// Whether a value in `bounds` could make the daemon act, at any time from the check's until `lastTime`.
bool mayAct(const Rule& rule, const evaluator::Bounds& bounds, const Check& check, std::int64_t lastTime);

/// Whether this check holds a job, with code 5, when the rule is not a number.
bool holdsOnNonNumber(const Rule& rule, const Check& check);

/// Which of the later rules a check leaves untried when this one is not a number.
enum class Hidden { None, SameRole, All };
Hidden hiddenByNonNumber(const Rule& rule, const htcondor::Release& release);

struct Firing {
    RulePtr rule;
    bool notANumber = false;  ///< The job is held with code 5, whatever the rule's role.
};

class EvaluationListener {
public:
    virtual ~EvaluationListener() = default;
    virtual void evaluated(const RulePtr& rule, const evaluator::Outcome& outcome, const Check& check) = 0;
};

/// Tries the rules in order; the first that fires decides.
std::optional<Firing> decide(const Rules& rules, const Check& check, EvaluationListener* listener = nullptr);

/// The code, subcode and text that HTCondor records for a hold, eviction, release, remove or requeue.
struct Reason {
    int code = 0;
    int subcode = 0;
    std::string text;
};

/// Without `inWords`, the text may be left empty.
Reason reasonFor(const Firing& firing, const Check& check, bool inWords = true);

}  // namespace holdcheck::policy
