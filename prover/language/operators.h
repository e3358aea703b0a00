#pragma once

#include "grammar/expression.h"
#include "prover/language/theory.h"

// The counterpart of evaluator/operators.h, which does the work wherever the operands are constants.
// All throw ConstantTooLarge.
namespace holdcheck::prover {

Symbolic applyUnary(Theory& theory, grammar::Op op, const Symbolic& operand);
Symbolic applyBinary(Theory& theory, grammar::Op op, const Symbolic& left, const Symbolic& right);
/// `? :` and `ifThenElse`.
Symbolic applyConditional(const Symbolic& condition, const Symbolic& then, const Symbolic& otherwise);

/// Notes in `theory` if the number could be too large for 64 bits.
Number checkedForOverflow(Theory& theory, Number number);

inline constexpr evaluator::TypeSet kAnyType =
    evaluator::kAnyValue | evaluator::Type::Undefined | evaluator::Type::Error;

}  // namespace holdcheck::prover
