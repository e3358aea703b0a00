#include "prover/language/symbolic.h"

#include <cmath>

namespace holdcheck::prover {
namespace {

/// The part of whichever value can have that type.
template <class Part>
Part partOf(Fact condition, Fact thenHasType, const Part& then, Fact otherwiseHasType, const Part& otherwise) {
    if (thenHasType.isFalse()) return otherwise;
    return otherwiseHasType.isFalse() ? then : choose(condition, then, otherwise);
}

}  // namespace

Symbolic Symbolic::ofBoolean(Fact value) {
    Symbolic made{.isBoolean = true, .boolean = value};
    if (value.isConstant()) made.known = evaluator::Value::ofBoolean(value.isTrue());
    return made;
}

Symbolic Symbolic::ofInteger(Number value) {
    Symbolic made{.isInteger = true, .integer = value};
    if (value.isConstant()) made.known = evaluator::Value::ofInteger(value.constant);
    return made;
}

Number Symbolic::asWhole() const {
    return partOf(isBoolean, isBoolean, choose(boolean, Number(1), Number(0)), isInteger, integer);
}

Real Symbolic::asReal() const { return partOf(isReal, isReal, real, isWhole(), Real::of(asWhole())); }

Number Symbolic::truncated() const {
    return partOf(isReal, isReal, truncatedQuotient(real.numerator, real.denominator), isWhole(), asWhole());
}

Fact Symbolic::isTrue() const {
    const Fact isTrueBoolean = isBoolean && boolean;
    const Fact isTrueWhole = isTrueBoolean || (isInteger && !equal(integer, 0));
    return isTrueWhole || (isReal && !real.isZero());
}

bool Symbolic::isSameAs(const Symbolic& right) const {
    const auto parts = [](const Symbolic& value) {
        return std::array<Term, 10>{value.isUndefined, value.isError, value.isBoolean, value.isInteger, value.isReal,
                                    value.isString,    value.isOther, value.boolean,   value.integer,   value.other};
    };
    return parts(*this) == parts(right) && real == right.real && text == right.text;
}

Real choose(Fact condition, const Real& then, const Real& otherwise) {
    return {choose(condition, then.numerator, otherwise.numerator),
            choose(condition, then.denominator, otherwise.denominator), choose(condition, then.isNaN, otherwise.isNaN),
            choose(condition, then.isInfinite, otherwise.isInfinite),
            choose(condition, then.hasMinusSign, otherwise.hasMinusSign)};
}

Symbolic choose(Fact condition, const Symbolic& then, const Symbolic& otherwise) {
    if (condition.isConstant() || then.isSameAs(otherwise)) return condition.isFalse() ? otherwise : then;
    Symbolic chosen;
    for (const auto type : {&Symbolic::isUndefined, &Symbolic::isError, &Symbolic::isBoolean, &Symbolic::isInteger,
                            &Symbolic::isReal, &Symbolic::isString, &Symbolic::isOther})
        chosen.*type = choose(condition, then.*type, otherwise.*type);
    chosen.boolean = partOf(condition, then.isBoolean, then.boolean, otherwise.isBoolean, otherwise.boolean);
    chosen.integer = partOf(condition, then.isInteger, then.integer, otherwise.isInteger, otherwise.integer);
    chosen.real = partOf(condition, then.isReal, then.real, otherwise.isReal, otherwise.real);
    chosen.text = {partOf(condition, then.isString, then.text.rank, otherwise.isString, otherwise.text.rank),
                   partOf(condition, then.isString, then.text.spelling, otherwise.isString, otherwise.text.spelling)};
    chosen.other = partOf(condition, then.isOther, then.other, otherwise.isOther, otherwise.other);
    chosen.mayBeTime = then.mayBeTime || otherwise.mayBeTime;
    return chosen;
}

Fact less(const Real& left, const Real& right) {
    const Fact leftIsLeast = left.isInfinite && left.hasMinusSign;
    const Fact rightIsGreatest = right.isInfinite && !right.hasMinusSign;
    const Fact byInfinity =
        choose(left.isInfinite && right.isInfinite, leftIsLeast && rightIsGreatest, leftIsLeast || rightIsGreatest);
    const Fact byValue = left.denominator == right.denominator
                             ? less(left.numerator, right.numerator)
                             : less(left.numerator * right.denominator, right.numerator * left.denominator);
    return !left.isNaN && !right.isNaN && choose(left.isInfinite || right.isInfinite, byInfinity, byValue);
}

Fact equal(const Real& left, const Real& right) {
    const Fact byInfinity = left.isInfinite && right.isInfinite && iff(left.hasMinusSign, right.hasMinusSign);
    const Fact byValue = left.denominator == right.denominator
                             ? equal(left.numerator, right.numerator)
                             : equal(left.numerator * right.denominator, right.numerator * left.denominator);
    return !left.isNaN && !right.isNaN && choose(left.isInfinite || right.isInfinite, byInfinity, byValue);
}

Fact equal(const Text& left, const Text& right) {
    const Fact sameLetters = equal(left.rank, right.rank);
    return sameLetters && equal(left.spelling, right.spelling);
}

Fact identical(const Symbolic& left, const Symbolic& right) {
    if (left.isSameAs(right)) return true;
    Fact same = (left.isUndefined && right.isUndefined) || (left.isError && right.isError);
    const auto orBoth = [&](Fact Symbolic::*type, const auto& partsAreEqual) {
        const Fact both = left.*type && right.*type;
        if (!both.isFalse()) same = same || (both && partsAreEqual());
    };
    orBoth(&Symbolic::isBoolean, [&] { return iff(left.boolean, right.boolean); });
    orBoth(&Symbolic::isInteger, [&] { return equal(left.integer, right.integer); });
    orBoth(&Symbolic::isReal, [&] {
        return (left.real.isNaN && right.real.isNaN) ||
               (equal(left.real, right.real) && iff(left.real.hasMinusSign, right.real.hasMinusSign));
    });
    orBoth(&Symbolic::isString, [&] { return equal(left.text, right.text); });
    orBoth(&Symbolic::isOther, [&] { return equal(left.other, right.other); });
    return same;
}

Number truncatedQuotient(Number dividend, Number divisor) {
    const Fact isNegative = less(dividend, 0);
    const Number ofPositive = floorDivide(dividend, divisor);
    return isNegative.isFalse() ? ofPositive : choose(isNegative, -floorDivide(-dividend, divisor), ofPositive);
}

Real fractionFor(double value) {
    constexpr double kLargestWhole = 9e18;
    if (!std::isfinite(value))
        return {.isNaN = std::isnan(value), .isInfinite = std::isinf(value), .hasMinusSign = std::signbit(value)};
    // The convergents of a continued fraction.
    Number numerator = 1;
    Number denominator = 0;
    Number lastNumerator = 0;
    Number lastDenominator = 1;
    for (long double rest = std::abs(value); rest < kLargestWhole; rest = 1 / (rest - std::floor(rest))) {
        const auto whole = static_cast<std::int64_t>(rest);
        lastNumerator = numerator * whole + lastNumerator;
        lastDenominator = denominator * whole + lastDenominator;
        std::swap(numerator, lastNumerator);
        std::swap(denominator, lastDenominator);
        if (numerator.low() / denominator.low() == std::abs(value))
            return {value < 0 ? -numerator : numerator, denominator, false, false, std::signbit(value)};
    }
    throw ConstantTooLarge();
}

}  // namespace holdcheck::prover
