#include "prover/language/exact_functions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>

#include "base/text.h"
#include "prover/language/operators.h"

namespace holdcheck::prover {
namespace {

using evaluator::Value;
using grammar::Op;
using htcondor::Behaviour;

struct ExactCall {
    Theory& theory;
    const std::vector<Symbolic>& arguments;
    const htcondor::Release& release;

    const Symbolic& operator[](std::size_t index) const { return arguments[index]; }
    Symbolic apply(Op op, const Symbolic& left, const Symbolic& right) const {
        return applyBinary(theory, op, left, right);
    }
};

template <Fact Symbolic::*type>
PartialResult typeTest(const ExactCall& call) {
    return {true, Symbolic::ofBoolean(call[0].*type)};
}

Number flooredReal(const Real& real) { return floorDivide(real.numerator, real.denominator); }
Number ceiledReal(const Real& real) { return -floorDivide(-real.numerator, real.denominator); }
Number truncatedReal(const Real& real) { return truncatedQuotient(real.numerator, real.denominator); }

/// Halves go to the even neighbour.
Number roundedReal(const Real& real) {
    const Real shifted{real.numerator * 2 + real.denominator, real.denominator * 2};
    const Number up = flooredReal(shifted);
    const Fact isOddHalf = equal(up * shifted.denominator, shifted.numerator) && !equal(floorDivide(up, 2) * 2, up);
    return choose(isOddHalf, up - 1, up);
}

template <Number (*rounding)(const Real&)>
PartialResult toWhole(const ExactCall& call) {
    const Symbolic& number = call[0];
    if (number.isReal.isFalse()) return {number.isNumber(), Symbolic::ofInteger(number.asWhole())};
    const Number ofReal = choose(number.real.isFinite(), checkedForOverflow(call.theory, rounding(number.real)),
                                 Number(std::numeric_limits<std::int64_t>::min()));
    return {number.isNumber(),
            Symbolic::ofInteger(number.isWhole().isFalse() ? ofReal : choose(number.isReal, ofReal, number.asWhole()))};
}

PartialResult toReal(const ExactCall& call) { return {call[0].isNumber(), Symbolic::ofReal(call[0].asReal())}; }

PartialResult toBoolean(const ExactCall& call) { return {call[0].isNumber(), Symbolic::ofBoolean(call[0].isTrue())}; }

PartialResult sameText(const ExactCall& call) { return {call[0].isString, Symbolic::ofText(call[0].text)}; }

PartialResult lowerText(const ExactCall& call) { return {call[0].isString, Symbolic::ofText({call[0].text.rank, 0})}; }

PartialResult upperText(const ExactCall& call) {
    const Symbolic lower = Symbolic::ofText({call[0].text.rank, 0});
    const auto apply = [](const std::vector<Value>& values) {
        return Value::ofString(values[0].isString() ? base::upper(values[0].string()) : "");
    };
    const Symbolic upper = call.theory.call({"upper case", evaluator::Type::String, apply}, {lower});
    call.theory.formula().require(equal(upper.text.rank, lower.text.rank));
    return {call[0].isString, upper};
}

/// A constant to a small whole power, as a back-off has it, or a small power of a whole number.
PartialResult power(const ExactCall& call) {
    if (call[1].known && call[1].isInteger.isTrue() && call[1].integer.constant == 2) {
        return {call[0].isInteger,
                Symbolic::ofInteger(checkedForOverflow(call.theory, call[0].integer * call[0].integer))};
    }
    if (!call[0].known || !call[0].isInteger.isTrue() || call[0].integer.constant < 2) return {};
    const double base = call[0].known->number();
    Number result = 1;
    std::int64_t exponent = 1;
    for (; std::pow(base, exponent) < Formula::kLargestVariable; ++exponent)
        result = choose(equal(call[1].integer, exponent), Number(std::llround(std::pow(base, exponent))), result);
    return {call[1].isInteger && atMost(0, call[1].integer) && less(call[1].integer, exponent),
            Symbolic::ofInteger(result)};
}

PartialResult quantized(const ExactCall& call) {
    const std::vector<Symbolic> steps = call[1].members ? *call[1].members : std::vector{call[1]};
    const auto isPlain = [](const Symbolic& step) {
        return step.known && step.isInteger.isTrue() && step.integer.constant > 0;
    };
    if (steps.empty() || !std::ranges::all_of(steps, isPlain)) return {};
    const Number size = steps.back().integer;
    const Real number = call[0].asReal();
    Real multiple = Real::of(ceiledReal({number.numerator, number.denominator * size}) * size);
    multiple.hasMinusSign = number.hasMinusSign;
    Symbolic result =
        choose(call[0].isInteger, Symbolic::ofInteger(truncatedQuotient(call[0].integer + size - 1, size) * size),
               Symbolic::ofReal(multiple));
    if (call[1].members) {
        for (const auto& step : std::views::reverse(steps)) result = choose(less(step.asReal(), number), result, step);
    }
    return {call[0].isNumber() && number.isFinite(), result};
}

template <Op op>
PartialResult anyMember(const ExactCall& call) {
    if (!call[1].members) return {};
    Fact found;
    for (const Symbolic& member : *call[1].members) found = found || call.apply(op, member, call[0]).isTrue();
    return {!call[0].isOther, Symbolic::ofBoolean(found)};
}

/// Folds the numbers of a list, as `sum`, `min` and `max` do.
template <class Combine>
PartialResult folded(const ExactCall& call, const Symbolic& ofNone, const Combine& combine) {
    if (!call[0].members) return {};
    Fact isRefused;
    Fact isFirst = true;
    Symbolic result = ofNone;
    for (const Symbolic& member : *call[0].members) {
        const Fact isSkipped = member.isUndefined && Fact(call.release.has(Behaviour::ListFunctionsSkipUndefined));
        const Fact isTaken = member.isInteger || member.isReal ||
                             (member.isBoolean && Fact(call.release.has(Behaviour::AggregatesTakeBooleans)));
        isRefused = isRefused || (!isSkipped && !isTaken);
        result =
            choose(isSkipped, result, isFirst.isTrue() ? member : choose(isFirst, member, combine(result, member)));
        isFirst = isFirst && isSkipped;
    }
    return {true, choose(isRefused, Symbolic::error(), result)};
}

PartialResult total(const ExactCall& call) {
    return folded(call, Symbolic::ofInteger(0),
                  [&](const Symbolic& sum, const Symbolic& member) { return call.apply(Op::Add, sum, member); });
}

template <Op beats>
PartialResult extreme(const ExactCall& call) {
    return folded(call, Symbolic::undefined(), [&](const Symbolic& best, const Symbolic& member) {
        const Fact wins = call.apply(beats, member, best).isTrue();
        return choose(member.isReal || best.isReal, Symbolic::ofReal(choose(wins, member.asReal(), best.asReal())),
                      Symbolic::ofInteger(choose(wins, member.asWhole(), best.asWhole())));
    });
}

template <bool ignoresCase>
PartialResult listedItem(const ExactCall& call) {
    if (call.arguments.size() != 2 || !call[1].known || !call[1].known->isString()) return {};
    Fact found;
    for (const std::string_view item : base::splitWords(call[1].known->string())) {
        if (base::trim(item) != item) return {};
        const Text text = call.theory.constant(Value::ofString(std::string(item))).text;
        found = found || (ignoresCase ? equal(call[0].text.rank, text.rank) : equal(call[0].text, text));
    }
    const Fact isTaken =
        call[0].isString || (call[0].isUndefined && Fact(call.release.has(Behaviour::StringListsTakeUndefined)));
    return {true, choose(isTaken, Symbolic::ofBoolean(call[0].isString && found), Symbolic::error())};
}

PartialResult unchanged(const ExactCall& call) { return {true, call[0]}; }

}  // namespace

PartialResult exactResult(Theory& theory, const evaluator::Builtin& builtin, const std::vector<Symbolic>& arguments,
                          const evaluator::Context& context) {
    static const std::map<std::string_view, PartialResult (*)(const ExactCall&)> kFormulas{
        {"isUndefined", typeTest<&Symbolic::isUndefined>},
        {"isError", typeTest<&Symbolic::isError>},
        {"isBoolean", typeTest<&Symbolic::isBoolean>},
        {"isInteger", typeTest<&Symbolic::isInteger>},
        {"isReal", typeTest<&Symbolic::isReal>},
        {"isString", typeTest<&Symbolic::isString>},
        {"int", toWhole<truncatedReal>},
        {"floor", toWhole<flooredReal>},
        {"ceiling", toWhole<ceiledReal>},
        {"ceil", toWhole<ceiledReal>},
        {"round", toWhole<roundedReal>},
        {"real", toReal},
        {"bool", toBoolean},
        {"string", sameText},
        {"toLower", lowerText},
        {"toUpper", upperText},
        {"pow", power},
        {"quantize", quantized},
        {"member", anyMember<Op::Equal>},
        {"identicalMember", anyMember<Op::Is>},
        {"sum", total},
        {"min", extreme<Op::Less>},
        {"max", extreme<Op::Greater>},
        {"stringListMember", listedItem<false>},
        {"stringListIMember", listedItem<true>},
        {"debug", unchanged},
    };
    const auto formula = kFormulas.find(builtin.name);
    const auto holdsTime = [](const Symbolic& argument) {
        return argument.members && std::ranges::any_of(*argument.members, &Symbolic::mayBeTime);
    };
    if (formula == kFormulas.end() || std::ranges::any_of(arguments, holdsTime)) return {};
    return formula->second({theory, arguments, context.release});
}

}  // namespace holdcheck::prover
