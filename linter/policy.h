#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/expression.h"
#include "readers/config/config.h"

namespace holdcheck::linter {

/// Who evaluates an expression, and on what.
enum class Scope {
    Job,        ///< An attribute of the job: the shadow and the schedd, on the job ad alone.
    System,     ///< `SYSTEM_PERIODIC_*`: the same daemons and the same ad, for everybody's jobs.
    Transform,  ///< A job attribute that a schedd transform sets.
    Route,      ///< A job attribute that the job router sets.
    Startd,     ///< `PREEMPT` and `WANT_HOLD`: `MY` is the slot and `TARGET` the job.
};

/// What the expression helps to decide.
enum class Action { Hold, Release, Remove, Vacate, ExitHold, ExitRemove, LeaveInQueue, Preempt, None };

enum class Role {
    Condition,
    Reason,
    Subcode,
    Seconds,  ///< `AllowedJobDuration`, `AllowedExecuteDuration` or `TimerRemove`.
    Request,  ///< `RequestMemory` and its kin, which see the machine as `TARGET` when the job is matched.
    Helper,   ///< One of the job's own attributes that a policy refers to.
};

struct PolicyKind {
    Action action = Action::None;
    Role role = Role::Helper;
};

/// One expression to judge. It may hold holes: see readers/macros/holes.h.
struct PolicyExpression {
    std::string name;       ///< As the user wrote it, for messages: `periodic_hold`, `+PeriodicHold`.
    std::string attribute;  ///< The job attribute, or the knob less any daemon prefix.
    Scope scope = Scope::Job;
    Action action = Action::None;
    Role role = Role::Condition;
    grammar::ExpressionPtr expression;
    base::Location statement;                        ///< The name, where it was last set.
    std::string tag;                                 ///< From a `_NAMES` list; for a transform or route, its name.
    readers::Daemon daemon = readers::Daemon::None;  ///< Set if only that daemon sees this text.
    bool isEvaluatedOnce = false;                    ///< By `EVALSET`, so the job gets only its value.

    const grammar::Node& root() const { return expression->root; }
    /// Where a node was written; the statement, for text that HTCondor generated.
    base::Location locate(const grammar::Node& node) const { return locate(node.span); }
    base::Location locate(base::Span span) const;
    /// The text of a node after expansion.
    std::string_view textOf(const grammar::Node& node) const;
};

/// Adds a fix that may change behaviour, if `span` stands in a file just as it does in the expression.
base::Diagnostic& offerFix(base::Diagnostic& diagnostic, const PolicyExpression& policy, base::Span span,
                           std::string replacement);

/// What a job attribute decides; nothing if it is no part of policy.
std::optional<PolicyKind> kindOfJobAttribute(std::string_view name);

/// A knob such as `SYSTEM_PERIODIC_HOLD_Memory_REASON`, taken apart.
struct SystemKnob {
    std::string_view base;  ///< `SYSTEM_PERIODIC_HOLD`
    std::string_view tag;   ///< `NAMES` for the list itself.
    PolicyKind kind;
};

std::optional<SystemKnob> splitSystemKnob(std::string_view name);
/// `SYSTEM_PERIODIC_HOLD` and its kin, with what each decides.
const std::vector<std::pair<std::string_view, Action>>& systemKnobs();
/// `WANT_HOLD` and its kin.
const std::vector<std::pair<std::string_view, PolicyKind>>& startdKnobs();

/// Whether a submit command, `MY.Attr` or knob of this name is part of policy.
bool isPolicySetting(std::string_view name, bool inSubmitFile);

}  // namespace holdcheck::linter
