#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "evaluator/value.h"
#include "prover/logic/term.h"

namespace holdcheck::prover {

/// A double without its rounding: a fraction, an infinity or NaN.
struct Real {
    Number numerator;
    Number denominator = 1;  ///< Positive.
    Fact isNaN;
    Fact isInfinite;
    Fact hasMinusSign;  ///< As -0.0 has.

    static Real of(Number whole) { return {.numerator = whole, .hasMinusSign = less(whole, 0)}; }
    Fact isFinite() const { return !isNaN && !isInfinite; }
    Fact isZero() const { return isFinite() && equal(numerator, 0); }
    bool operator==(const Real&) const = default;
};

/// A string. Two that differ only in case have one rank; spelling 0 is the one in lower case.
struct Text {
    Number rank;
    Number spelling;
    bool operator==(const Text&) const = default;
};

/// The value of an expression, as terms. Exactly one of the facts about its type holds, and the part for any other
/// type means nothing.
struct Symbolic {
    Fact isUndefined;
    Fact isError;
    Fact isBoolean;
    Fact isInteger;
    Fact isReal;
    Fact isString;
    Fact isOther;  ///< A list, an ad or a time.

    Fact boolean;
    Number integer;
    Real real;
    Text text;
    Number other;  ///< Equal only if the values are.
    bool mayBeTime = false;

    std::optional<evaluator::Value> known;                 ///< If it is a constant.
    std::shared_ptr<const std::vector<Symbolic>> members;  ///< If it is a list that was written out.
    /// If it is one of a few constants: each, with where it is the value unless a later one is.
    std::shared_ptr<const std::vector<std::pair<Fact, evaluator::Value>>> cases;

    static Symbolic undefined() { return {.isUndefined = true, .known = evaluator::Value::undefined()}; }
    static Symbolic error() { return {.isError = true, .known = evaluator::Value::error()}; }
    static Symbolic ofBoolean(Fact value);
    static Symbolic ofInteger(Number value);
    static Symbolic ofReal(const Real& value) { return {.isReal = true, .real = value}; }
    static Symbolic ofText(const Text& value) { return {.isString = true, .text = value}; }

    /// Booleans count, as 0 and 1.
    Fact isWhole() const { return isBoolean || isInteger; }
    Fact isNumber() const { return isWhole() || isReal; }
    Number asWhole() const;
    Real asReal() const;
    /// A number without its fraction. Means nothing for NaN and the infinities.
    Number truncated() const;

    // How `&&` and `? :` read it.
    Fact isTrue() const;
    Fact isFalse() const { return isNumber() && !isTrue(); }
    Fact isNoCondition() const { return isError || isString || isOther; }

    /// Whether the two are made of the same terms.
    bool isSameAs(const Symbolic& right) const;
};

Real choose(Fact condition, const Real& then, const Real& otherwise);
Symbolic choose(Fact condition, const Symbolic& then, const Symbolic& otherwise);

Fact less(const Real& left, const Real& right);
Fact equal(const Real& left, const Real& right);
Fact equal(const Text& left, const Text& right);
/// Of one type, and not to be told apart by any expression.
Fact identical(const Symbolic& left, const Symbolic& right);

/// Rounds toward zero. Means nothing unless `divisor` is positive.
Number truncatedQuotient(Number dividend, Number divisor);

/// The simplest fraction that rounds to `value`, so that 1.2 is six fifths. Throws ConstantTooLarge.
Real fractionFor(double value);

}  // namespace holdcheck::prover
