#pragma once

#include <string>
#include <string_view>

#include "evaluator/value.h"
#include "policy/rule.h"

namespace holdcheck::prover {

enum class Action {
    None,
    Hold,
    Release,
    Remove,
    Vacate,
    Requeue,
    Keep,  ///< A completed job stays in the queue.
    Warn,
    Refuse,
    // A condition of the machine is true.
    Preempt,
    WantHold,
    Suspend,
    Kill,
    Allow,   ///< `START`, `CONTINUE` or `WANT_VACATE`.
    Prefer,  ///< `WANT_SUSPEND`.
    Sets,    ///< An amount or an attribute has a value.
};

/// `none`, `hold`, `want-hold` and so on.
std::string_view nameOf(Action action);
/// Higher is harder on the job; 0 is neither hard nor kind.
int severityOf(Action action);
/// What a rule of this role does when it fires.
Action actionOf(policy::Role role);

/// What a policy does to one job at one time.
struct Treatment {
    Action action = Action::None;
    std::string rule;  ///< As users write it; empty if none acts.
    int code = 0;
    int subcode = 0;
    std::string reason;      ///< Empty unless somebody wrote one.
    evaluator::Value value;  ///< For Action::Sets.

    /// Whatever rule does it, and in whatever words.
    bool actsLike(const Treatment& other) const;
    /// Such as "hold, code 26, subcode 102", or the value.
    std::string describe() const;
};

}  // namespace holdcheck::prover
