#pragma once

#include <cstdint>
#include <limits>

#include "evaluator/views.h"
#include "htcondor/release.h"

// What every operator does. With a constant `op`, the inline functions fold to a few instructions.
namespace holdcheck::evaluator {

enum class Truth : std::uint8_t { False, True, Undefined, Error };

/// How `!`, `&&`, `||`, `? :` and `ifThenElse` read a value. NaN is true; what is not a number is an error.
inline Truth truthOf(View value) {
    if (value.type == Type::Boolean || value.type == Type::Integer)
        return value.integer != 0 ? Truth::True : Truth::False;
    if (value.type == Type::Real) return value.real != 0 ? Truth::True : Truth::False;
    return value.type == Type::Undefined ? Truth::Undefined : Truth::Error;
}

/// Also the result of a conditional whose condition is neither true nor false.
inline View viewOf(Truth truth) {
    if (truth == Truth::Undefined) return View::undefined();
    return truth == Truth::Error ? View::error() : View::ofBoolean(truth == Truth::True);
}

constexpr bool isArithmetic(grammar::Op op) { return op >= grammar::Op::Add && op <= grammar::Op::Modulo; }
/// `<` to `!=`, but not `=?=` and `=!=`.
constexpr bool isComparison(grammar::Op op) { return op >= grammar::Op::Less && op <= grammar::Op::NotEqual; }
constexpr bool isIdentity(grammar::Op op) { return op == grammar::Op::Is || op == grammar::Op::IsNot; }
constexpr bool isAnyComparison(grammar::Op op) { return isComparison(op) || isIdentity(op); }
constexpr bool isBitwise(grammar::Op op) { return op >= grammar::Op::BitAnd && op <= grammar::Op::ShiftRightUnsigned; }
constexpr bool isLogical(grammar::Op op) { return op == grammar::Op::And || op == grammar::Op::Or; }
constexpr bool isElvis(grammar::Op op) { return op == grammar::Op::Elvis || op == grammar::Op::LooseElvis; }

/// `+ - *` wrap around; division by zero is an error.
inline View integerArithmetic(grammar::Op op, std::int64_t left, std::int64_t right) {
    using grammar::Op;
    const auto a = static_cast<std::uint64_t>(left);
    const auto b = static_cast<std::uint64_t>(right);
    if (op == Op::Add) return View::ofInteger(static_cast<std::int64_t>(a + b));
    if (op == Op::Subtract) return View::ofInteger(static_cast<std::int64_t>(a - b));
    if (op == Op::Multiply) return View::ofInteger(static_cast<std::int64_t>(a * b));
    if (right == 0) return View::error();
    if (right == -1 && left == std::numeric_limits<std::int64_t>::min())
        return View::ofInteger(op == Op::Divide ? std::numeric_limits<std::int64_t>::max() : 0);
    return View::ofInteger(op == Op::Divide ? left / right : left % right);
}

/// Positive infinity is an error, while negative infinity and NaN are ordinary results.
inline View realArithmetic(grammar::Op op, double left, double right) {
    using grammar::Op;
    if (op == Op::Modulo) return View::error();
    const double result = op == Op::Add        ? left + right
                          : op == Op::Subtract ? left - right
                          : op == Op::Multiply ? left * right
                                               : left / right;
    return result == std::numeric_limits<double>::infinity() ? View::error() : View::ofReal(result);
}

template <class Number>
constexpr bool compare(grammar::Op op, Number left, Number right) {
    switch (op) {
    case grammar::Op::Less: return left < right;
    case grammar::Op::LessOrEqual: return left <= right;
    case grammar::Op::Greater: return left > right;
    case grammar::Op::GreaterOrEqual: return left >= right;
    case grammar::Op::Equal: return left == right;
    default: return left != right;
    }
}

/// `&&` and `||`.
inline Truth logic(grammar::Op op, Truth left, Truth right) {
    const Truth decisive = op == grammar::Op::And ? Truth::False : Truth::True;
    if (left == decisive || left == Truth::Error) return left;
    return left == Truth::Undefined && right != decisive && right != Truth::Error ? Truth::Undefined : right;
}

/// Whether the result of a binary operator is the same whatever its right operand.
inline bool leftDecides(grammar::Op op, View left) {
    if (isElvis(op)) return left.type != Type::Undefined;
    if (!isLogical(op)) return false;
    const Truth truth = truthOf(left);
    return truth == Truth::Error || truth == (op == grammar::Op::And ? Truth::False : Truth::True);
}

/// Whether HTCondor leaves the right operand unevaluated; applyBinary() then takes anything for it.
/// It does so less often than leftDecides() would allow, and it evaluates both branches of a `? :` whose condition is
/// neither true nor false. That shows only if what it need not have evaluated abandons the evaluation.
inline bool shortCircuits(grammar::Op op, View left) {
    if (isElvis(op)) return left.type != Type::Undefined;
    return isLogical(op) && truthOf(left) == (op == grammar::Op::And ? Truth::False : Truth::True);
}

/// The same for any release: older ones skip the right side of `?:` only after false or zero.
inline bool shortCircuits(grammar::Op op, View left, const htcondor::Release& release) {
    if (isElvis(op) && !release.has(htcondor::Behaviour::TightElvis)) return truthOf(left) == Truth::False;
    return shortCircuits(op, left);
}

/// The part of applyBinary() that is not inline.
View applyToOtherOperands(grammar::Op op, View left, View right);

/// Any binary operator. The result borrows from an operand only for `?:`, which gives one of them.
inline View applyBinary(grammar::Op op, View left, View right) {
    if (isLogical(op)) return viewOf(logic(op, truthOf(left), truthOf(right)));
    if (isElvis(op)) return left.type == Type::Undefined ? right : left;
    if ((isArithmetic(op) || isComparison(op)) && left.isNumber() && right.isNumber()) {
        if (left.type != Type::Real && right.type != Type::Real)
            return isArithmetic(op) ? integerArithmetic(op, left.integer, right.integer)
                                    : View::ofBoolean(compare(op, left.integer, right.integer));
        return isArithmetic(op) ? realArithmetic(op, left.number(), right.number())
                                : View::ofBoolean(compare(op, left.number(), right.number()));
    }
    if (isIdentity(op) && left.type != right.type) return View::ofBoolean(op == grammar::Op::IsNot);
    return applyToOtherOperands(op, left, right);
}

inline View applyUnary(grammar::Op op, View operand) {
    using grammar::Op;
    if (operand.type == Type::Undefined) return operand;
    if (op == Op::Not) return operand.isNumber() ? View::ofBoolean(truthOf(operand) == Truth::False) : View::error();
    if (operand.type == Type::Integer) {
        if (op == Op::Complement) return View::ofInteger(~operand.integer);
        return op == Op::Negate ? integerArithmetic(Op::Subtract, 0, operand.integer) : operand;
    }
    if (op == Op::Complement || (operand.type != Type::Real && operand.type != Type::RelativeTime))
        return View::error();
    if (op == Op::Negate) operand.real = -operand.real;
    return operand;
}

}  // namespace holdcheck::evaluator
