#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grammar/expression.h"
#include "grammar/syntax.h"
#include "readers/config/config.h"
#include "readers/macros/problems.h"

namespace holdcheck::policy {

/// One statement of a transform.
struct TransformStep {
    enum class Kind {
        Set,
        Default,
        EvalSet,
        EvalMacro,
        Copy,
        Rename,
        Delete,
        Macro,      ///< `name = text`.
        Condition,  ///< `if`, `elif`, `else` or `endif`.
        Invalid,    ///< The schedd refuses every job that reaches it; `value` says why.
    };

    Kind kind = Kind::Invalid;
    std::string name;            ///< The attribute or macro, or a pattern for attributes.
    bool isPattern = false;      ///< It was written as `/name/`.
    base::MappedText value;      ///< Not expanded. For a condition, the whole line.
    base::Location statement;    ///< The keyword and the name.
    bool isConditional = false;  ///< Inside an `if`.
    /// The value holds a macro that only the job, or a transform before this one, decides.
    bool dependsOnJob = false;
    /// The value, with a hole for each such macro. Null if the step takes no expression, or if it does not parse.
    grammar::ExpressionPtr expression;
    std::string target;  ///< The value expanded likewise; for `COPY` and `RENAME`, the new name.

    /// Whether it gives `name` the value of an expression.
    bool setsAttribute() const { return kind == Kind::Set || kind == Kind::Default || kind == Kind::EvalSet; }
    bool editsAttribute() const { return setsAttribute() || (kind >= Kind::Copy && kind <= Kind::Delete); }
    /// Those that it names as `$(MY.name)`.
    std::vector<std::string> attributesPasted() const;
    /// Those whose value at this step decides what it does. Patterns are left out, here and below.
    std::vector<std::string> attributesRead() const;
    std::vector<std::string> attributesWritten() const;
    /// HTCondor reads what it evaluates with the newer rules for backslashes.
    grammar::Syntax syntax() const {
        return kind == Kind::EvalSet || kind == Kind::EvalMacro ? grammar::Syntax::New : grammar::Syntax::Old;
    }
};

/// A `JOB_TRANSFORM_*`, a route, a router's transform or the body of a retry, in either syntax.
struct Transform {
    enum class Kind {
        Schedd,
        BeforeRoute,
        Route,
        AfterRoute,
        RouteDefaults,  ///< `JOB_ROUTER_DEFAULTS`, which each route in the ClassAd syntax adds to.
    };
    /// Whether HTCondor uses it, and if not, why.
    enum class State {
        InForce,
        Unlisted,         ///< No `_NAMES` list has it.
        NotInRelease,     ///< The release is older than transforms.
        BadRequirements,  ///< They do not parse, so the whole transform is dropped.
        BadAd,            ///< It is in the ClassAd syntax, and does not parse.
        DeadSyntax,       ///< It is in the ClassAd syntax, which this release no longer reads.
    };

    Kind kind = Kind::Schedd;
    State state = State::InForce;
    std::string name;  ///< As a `_NAMES` list has it.
    std::string knob;
    base::Location statement;  ///< The knob's name, where it was last set.
    bool isClassAd = false;
    base::Diagnostic error;               ///< For BadRequirements and BadAd.
    grammar::ExpressionPtr requirements;  ///< Null if it takes every job.
    std::optional<int> universe;          ///< Where a route sends the job.
    std::vector<TransformStep> steps;

    bool isAppliedBySchedd() const { return kind == Kind::Schedd && state == State::InForce; }
};

/// Such as "its ad does not parse".
std::string_view describe(Transform::State state);

/// Those that are listed, each kind in the order applied, and then the rest. Tolerant reading gives `problems` the
/// syntax errors of the policies that steps set; any other fault shows in a state or as an invalid step.
std::vector<Transform> readTransforms(const readers::Config& config, const htcondor::Release& release,
                                      readers::Problems& problems);

/// A transform that a job carries in its ad, as `retry_request_memory` makes them.
Transform readJobTransform(const std::string& attribute, std::string text, const htcondor::Release& release);

}  // namespace holdcheck::policy
