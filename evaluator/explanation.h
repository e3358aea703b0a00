#pragma once

#include <string>
#include <vector>

#include "evaluator/ad.h"
#include "evaluator/context.h"

namespace holdcheck::evaluator {

/// Why a step is UNDEFINED, ERROR or NaN although its operands were not.
enum class Cause {
    None,
    DivisionByZero,    ///< ERROR, or NaN for 0.0 / 0, or -INF for -1.0 / 0.
    MissingAttribute,  ///< Absent, or set to `undefined`.
    NoTarget,
    TypeMismatch,
    Overflow,
    UnknownFunction,
    BadArgument,
    Cycle,
    Written,  ///< The literal `undefined` or `error`.
};

/// One node as it was evaluated. Parentheses have no step of their own.
struct Step {
    grammar::ExpressionPtr expression;
    const grammar::Node* node = nullptr;
    base::Span span;  ///< Of the node with the parentheses around it.
    Value value;
    /// Those that were evaluated, in order. A name that stands for an expression has that as its one operand.
    std::vector<Step> operands;
    Cause cause = Cause::None;
    bool present = false;  ///< Of a missing attribute: the ad has it, set to `undefined`.
    /// The mathematically exact result, where integer division or wrap-around made `value` differ from it.
    std::string exact;
};

/// Evaluates as evaluate() does, keeping the value of every node. Throws LimitError.
Step explain(const grammar::ExpressionPtr& expression, const Ad& ad, const Context& context);

/// The step that made `step` UNDEFINED, ERROR or NaN, or that gave it a NaN to rest on. Null if there is none.
const Step* birthplace(const Step& step);

/// The steps that decided the value of `step`, outermost first: all below it, less the operands of `&&` and `||`
/// that the other operand overruled.
std::vector<const Step*> decidingSteps(const Step& step);

/// Whether it is this step's own integer division or wrap-around that gave it an `exact`.
bool losesExactness(const Step& step);

/// The step as it was written, on one line and less any parentheses around it.
std::string textOf(const Step& step);

/// A phrase for a step that has a cause, such as "`MemoryUsage` is not in the ad".
std::string describeCause(const Step& step);
/// A few words to stand beside the step itself, such as "division by zero".
std::string summarise(Cause cause);
/// Kebab-case, such as `division-by-zero` and `undefined-attribute`.
std::string_view nameOf(Cause cause);

}  // namespace holdcheck::evaluator
