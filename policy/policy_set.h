#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/expression.h"
#include "policy/role.h"
#include "policy/transform.h"
#include "readers/config/config.h"
#include "readers/submit/job.h"

namespace holdcheck::policy {

/// Which piece of a rule an expression is.
enum class Part {
    Condition,  ///< True or false.
    Amount,     ///< Seconds, a date or a size; for a helper, any value.
    Reason,
    Subcode,
};

enum class Origin {
    Job,        ///< An attribute that the job was submitted with.
    System,     ///< A knob of the schedd or the shadow.
    Transform,  ///< Set by one of the schedd's transforms, or its `REQUIREMENTS`.
    Route,      ///< The same for the job router.
    Machine,    ///< A knob of the startd or the starter.
};

struct PolicyKind {
    Role role = Role::Helper;
    Part part = Part::Amount;
};

/// One expression of a policy. After tolerant reading, and in a transform, it may hold holes: readers/macros/holes.h.
struct PolicyExpression {
    Role role = Role::Helper;
    Part part = Part::Amount;
    Origin origin = Origin::Job;
    readers::Daemon daemon = readers::Daemon::None;  ///< Who reads it; none if both the schedd and the shadow do.
    std::string tag;                                 ///< From a `_NAMES` list; for a transform or route, its name.
    std::string name;                   ///< As written, for messages: `periodic_hold`, `+PeriodicHold`, `SCHEDD.X`.
    std::string attribute;              ///< The job attribute, or the knob less any daemon prefix.
    base::Location statement;           ///< The name, where it was last set.
    grammar::ExpressionPtr expression;  ///< Never null.
    /// False if HTCondor never evaluates it: the release lacks it, or its transform is not in force.
    bool isInForce = true;
    bool isEvaluatedOnce = false;  ///< By `EVALSET`, so the job gets only its value.
    /// Its transform gives it to some jobs only: there are `REQUIREMENTS`, or it stands in an `if`.
    bool isForSomeJobs = false;

    bool isReadBy(readers::Daemon reader) const;
    const grammar::Node& root() const { return expression->root; }
    /// Where a node was written; the statement, for text that HTCondor generated.
    base::Location locate(const grammar::Node& node) const { return locate(node.span); }
    base::Location locate(base::Span span) const;
    /// The text of a node after expansion.
    std::string_view textOf(const grammar::Node& node) const;
};

/// A knob that HTCondor goes on without, since it does not parse.
struct UnparsedKnob {
    std::string knob;
    base::Diagnostic error;

    base::Diagnostic warning() const;
};

/// Every expression that decides what happens to a job, parsed once. Policy compiles it; all else iterates over it.
struct PolicySet {
    /// Those that somebody wrote. The rules of one role stand in the order tried.
    std::vector<PolicyExpression> expressions;
    /// What the machine has besides: HTCondor's defaults, and the `STARTD_ATTRS` that no expression reads.
    std::vector<PolicyExpression> background;
    std::vector<Transform> transforms;
    std::vector<UnparsedKnob> unparsed;   ///< Empty after tolerant reading, which mends or rejects them instead.
    std::vector<base::Diagnostic> notes;  ///< Such as that a macro stands in for a value of the real machine.

    /// The pool's knobs, and what its transforms and routes set, as written.
    static PolicySet ofPool(const readers::Config& config, const htcondor::Release& release,
                            readers::Problems& problems);
    /// The policy that somebody wrote for the job, and the job's own attributes that it draws on.
    static PolicySet ofJob(const readers::Job& job, const htcondor::Release& release);
    /// This pool with one job, as it stands in the queue. What the job got from transforms replaces what they might
    /// set.
    PolicySet withJob(const readers::Job& queued, const htcondor::Release& release) const;

    auto begin() const { return expressions.begin(); }
    auto end() const { return expressions.end(); }
    /// A knob as `daemon` reads it, from either list; null if it has no value that parses.
    const PolicyExpression* findKnob(std::string_view knob, readers::Daemon daemon) const;
    /// The other part of a rule that is a knob; null if it has none.
    const PolicyExpression* partOf(const PolicyExpression& rule, Part part, readers::Daemon daemon) const;
    /// The attributes that transforms and routes may give a job.
    std::vector<std::string> attributesSet() const;
};

/// What a job attribute decides; nothing if it is no part of policy.
std::optional<PolicyKind> kindOfJobAttribute(std::string_view name);

/// A knob such as `SYSTEM_PERIODIC_HOLD_Memory_REASON`, taken apart.
struct PolicyKnob {
    std::string_view family;  ///< `SYSTEM_PERIODIC_HOLD`
    std::string_view tag;     ///< `NAMES` for the list itself.
    PolicyKind kind;
    Origin origin = Origin::System;
};

/// Nothing if the knob, which must have no daemon prefix, holds no policy expression. Transforms are not among them.
std::optional<PolicyKnob> splitPolicyKnob(std::string_view name);
/// The names of those knobs, less any tag.
std::vector<std::string_view> policyKnobs();

}  // namespace holdcheck::policy
