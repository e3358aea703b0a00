#include "prover/language/operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "evaluator/operators.h"

namespace holdcheck::prover {
namespace {

using evaluator::Type;
using evaluator::TypeSet;
using evaluator::Value;
using grammar::Op;

Real negated(Real real) {
    real.numerator = -real.numerator;
    real.hasMinusSign = !real.hasMinusSign;
    return real;
}

Real sumOf(const Real& left, const Real& right) {
    Real sum;
    if (left.denominator == right.denominator) {
        sum = {left.numerator + right.numerator, left.denominator};
    } else {
        sum = {left.numerator * right.denominator + right.numerator * left.denominator,
               left.denominator * right.denominator};
    }
    sum.isNaN = left.isNaN || right.isNaN ||
                (left.isInfinite && right.isInfinite && !iff(left.hasMinusSign, right.hasMinusSign));
    sum.isInfinite = !sum.isNaN && (left.isInfinite || right.isInfinite);
    const Fact ofFinite = less(sum.numerator, 0) || (left.hasMinusSign && right.hasMinusSign);
    sum.hasMinusSign =
        choose(left.isInfinite, left.hasMinusSign, choose(right.isInfinite, right.hasMinusSign, ofFinite));
    return sum;
}

Real productOf(const Real& left, const Real& right) {
    const Fact isNaN =
        left.isNaN || right.isNaN || (left.isInfinite && right.isZero()) || (right.isInfinite && left.isZero());
    return {left.numerator * right.numerator, left.denominator * right.denominator, isNaN,
            !isNaN && (left.isInfinite || right.isInfinite), !iff(left.hasMinusSign, right.hasMinusSign)};
}

Real reciprocalOf(const Real& real) {
    const Fact isNegative = less(real.numerator, 0);
    return {choose(real.isInfinite, Number(0), choose(isNegative, -real.denominator, real.denominator)),
            choose(real.isInfinite, Number(1), choose(isNegative, -real.numerator, real.numerator)), real.isNaN,
            real.isZero(), real.hasMinusSign};
}

Symbolic realArithmetic(Theory& theory, Op op, const Real& left, const Real& right) {
    if (op == Op::Modulo) return Symbolic::error();
    theory.idealise(&Idealised::rounding, op, {left.numerator, left.denominator, right.numerator, right.denominator});
    const Real result = op == Op::Add        ? sumOf(left, right)
                        : op == Op::Subtract ? sumOf(left, negated(right))
                                             : productOf(left, op == Op::Multiply ? right : reciprocalOf(right));
    return choose(result.isInfinite && !result.hasMinusSign, Symbolic::error(), Symbolic::ofReal(result));
}

Symbolic wholeArithmetic(Theory& theory, Op op, Number left, Number right) {
    if (op != Op::Divide && op != Op::Modulo) {
        const Number result = op == Op::Add ? left + right : op == Op::Subtract ? left - right : left * right;
        return Symbolic::ofInteger(checkedForOverflow(theory, result));
    }
    const Fact isNegative = less(right, 0);
    const Number size = choose(isNegative, -right, right);
    const Number times = truncatedQuotient(left, size);
    const Number result = op == Op::Divide ? choose(isNegative, -times, times) : left - times * size;
    return choose(equal(right, 0), Symbolic::error(), Symbolic::ofInteger(result));
}

template <class Operand>
Fact compared(Op op, const Operand& left, const Operand& right, Fact areOrdered = true) {
    switch (op) {
    case Op::Less: return less(left, right);
    case Op::Greater: return less(right, left);
    case Op::LessOrEqual: return areOrdered && !less(right, left);
    case Op::GreaterOrEqual: return areOrdered && !less(left, right);
    case Op::Equal: return equal(left, right);
    default: return !equal(left, right);
    }
}

Symbolic opaqueOperator(Theory& theory, Op op, TypeSet results, const std::vector<Symbolic>& operands) {
    const auto apply = [op](const std::vector<Value>& values) {
        return Value(values.size() == 1 ? evaluator::applyUnary(op, values[0].view())
                                        : evaluator::applyBinary(op, values[0].view(), values[1].view()));
    };
    return theory.call({fmt::format("operator {}", static_cast<int>(op)), results, apply}, operands);
}

Symbolic logical(Op op, const Symbolic& left, const Symbolic& right) {
    const auto decides = [op](const Symbolic& side) { return op == Op::And ? side.isFalse() : side.isTrue(); };
    const Fact leftDecides = decides(left);
    if (leftDecides.isTrue()) return Symbolic::ofBoolean(op == Op::Or);
    const Fact isError = left.isNoCondition() || (!leftDecides && right.isNoCondition());
    const Fact isDecided = leftDecides || (!left.isNoCondition() && decides(right));
    const Fact isUndefined = (left.isUndefined || right.isUndefined) && !isError && !isDecided;
    return {.isUndefined = isUndefined,
            .isError = isError,
            .isBoolean = !isUndefined && !isError,
            .boolean = op == Op::And ? !isDecided : isDecided};
}

Symbolic identity(Theory& theory, Op op, const Symbolic& left, const Symbolic& right) {
    const Fact bothReal = left.isReal && right.isReal;
    const Fact same =
        choose(bothReal, bothReal.isFalse() ? false : equal(left.real, right.real), identical(left, right));
    Symbolic result = Symbolic::ofBoolean(op == Op::Is ? same : !same);
    const Fact bothOther = left.isOther && right.isOther;
    if (bothOther.isFalse()) return result;
    // For lists it depends on how each was made, so nothing is known, not even that two uses agree.
    return choose(bothOther, theory.variable(TypeSet(Type::Boolean) | Type::Error, 0, 0), result);
}

/// For operands that are neither undefined nor an error.
Symbolic strictResult(Theory& theory, Op op, const Symbolic& left, const Symbolic& right) {
    Symbolic result = Symbolic::error();
    const auto where = [&](Fact applies, const auto& value) {
        if (!applies.isFalse()) result = choose(applies, value(), result);
    };
    if (evaluator::isBitwise(op)) {
        where(left.isInteger && right.isInteger, [&] {
            return opaqueOperator(theory, op, Type::Integer,
                                  {Symbolic::ofInteger(left.integer), Symbolic::ofInteger(right.integer)});
        });
        return result;
    }
    const bool compares = evaluator::isComparison(op);
    where(left.isWhole() && right.isWhole(), [&] {
        return compares ? Symbolic::ofBoolean(compared(op, left.asWhole(), right.asWhole()))
                        : wholeArithmetic(theory, op, left.asWhole(), right.asWhole());
    });
    where(left.isNumber() && right.isNumber() && (left.isReal || right.isReal), [&] {
        const Real first = left.asReal();
        const Real second = right.asReal();
        return compares ? Symbolic::ofBoolean(compared(op, first, second, !first.isNaN && !second.isNaN))
                        : realArithmetic(theory, op, first, second);
    });
    where(Fact(compares) && left.isString && right.isString,
          [&] { return Symbolic::ofBoolean(compared(op, left.text.rank, right.text.rank)); });
    where((Fact(left.mayBeTime) && left.isOther) || (Fact(right.mayBeTime) && right.isOther), [&] {
        return opaqueOperator(theory, op, kAnyType, {left, right});
    });
    return result;
}

/// Whether `figure` is a constant that `other` cannot reach only because attributes are taken to have some bound.
bool isBeyondBounds(const Symbolic& figure, const Symbolic& other) {
    constexpr double kLeastMadeUpBound = 1 << 20;
    if (!figure.known || !figure.known->isNumber() || other.known) return false;
    double bound = 0;
    for (const Number& number : {other.integer, other.real.numerator})
        bound = std::max({bound, number.high(), -number.low()});
    return bound >= kLeastMadeUpBound && std::abs(figure.known->number()) >= bound;
}

}  // namespace

Number checkedForOverflow(Theory& theory, Number number) {
    constexpr double kLargestInteger = 9e18;
    if (!number.isConstant() && (number.low() < -kLargestInteger || number.high() > kLargestInteger))
        theory.idealise(&Idealised::overflow, Op::None, {number});
    return number;
}

Symbolic applyUnary(Theory& theory, Op op, const Symbolic& operand) {
    if (operand.known) return theory.constant(Value(evaluator::applyUnary(op, operand.known->view())));
    Symbolic result = Symbolic::error();
    if (op == Op::Not) {
        result = choose(operand.isNumber(), Symbolic::ofBoolean(!operand.isTrue()), result);
    } else {
        const Number whole = op == Op::Plus ? operand.integer : -operand.integer - (op == Op::Complement ? 1 : 0);
        result = choose(operand.isInteger, Symbolic::ofInteger(whole), result);
        if (op != Op::Complement)
            result =
                choose(operand.isReal, Symbolic::ofReal(op == Op::Plus ? operand.real : negated(operand.real)), result);
        if (operand.mayBeTime)
            result = choose(operand.isOther, opaqueOperator(theory, op, kAnyType, {operand}), result);
    }
    return choose(operand.isUndefined, Symbolic::undefined(), result);
}

Symbolic applyBinary(Theory& theory, Op op, const Symbolic& left, const Symbolic& right) {
    if (evaluator::isElvis(op)) return choose(left.isUndefined, right, left);
    if (left.known && right.known && !(evaluator::isIdentity(op) && (left.isOther && right.isOther).isTrue()))
        return theory.constant(Value(evaluator::applyBinary(op, left.known->view(), right.known->view())));
    for (const auto& [figure, other] : {std::pair(&left, &right), {&right, &left}}) {
        if (evaluator::isComparison(op) && isBeyondBounds(*figure, *other))
            theory.idealise(&Idealised::overflow, op, {figure->integer, figure->real.numerator});
    }
    if (evaluator::isLogical(op)) return logical(op, left, right);
    if (evaluator::isIdentity(op)) return identity(theory, op, left, right);
    return choose(
        left.isError || right.isError, Symbolic::error(),
        choose(left.isUndefined || right.isUndefined, Symbolic::undefined(), strictResult(theory, op, left, right)));
}

Symbolic applyConditional(const Symbolic& condition, const Symbolic& then, const Symbolic& otherwise) {
    return choose(condition.isUndefined, Symbolic::undefined(),
                  choose(condition.isNoCondition(), Symbolic::error(), choose(condition.isTrue(), then, otherwise)));
}

}  // namespace holdcheck::prover
