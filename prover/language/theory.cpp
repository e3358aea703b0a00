#include "prover/language/theory.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "base/text.h"
#include "base/truncate.h"
#include "prover/language/sample_strings.h"

namespace holdcheck::prover {
namespace {

using evaluator::Type;
using evaluator::TypeSet;
using evaluator::Value;

constexpr double kAnyResult = 1e150;
constexpr double kEarliestSampledDate = 1e8;
constexpr double kMostSpellings = 1 << 20;

/// The `number`th way to spell `lower` that is not among `taken`.
std::string freshSpelling(const std::string& lower, const std::vector<std::string>& taken, std::size_t number) {
    std::string spelling = lower;
    for (std::size_t capitals = 1; capitals <= taken.size() + number + 1; ++capitals) {
        std::size_t bits = capitals;
        for (std::size_t i = 0; i < lower.size(); ++i) {
            if (!base::isLetter(lower[i])) continue;
            spelling[i] = bits % 2 == 1 ? base::upper(lower[i]) : lower[i];
            bits /= 2;
        }
        if (std::ranges::count(taken, spelling) == 0 && capitals > number) break;
    }
    return spelling;
}

/// Each hour of a day, and noon on each day of a week, some months after an example's job is submitted.
std::vector<Value> sampleDates() {
    constexpr std::int64_t kFirst = evaluator::kDefaultDate + 102 * base::kDay;
    std::vector<Value> dates;
    for (std::int64_t hour = 0; hour < 24 * 8LL; hour += hour < 36 ? 1 : 24)
        dates.push_back(Value::ofInteger(kFirst + hour * base::kHour));
    return dates;
}

double doubleOf(const Real& real, const Assignment& assignment) {
    if (assignment.holds(real.isNaN)) return std::nan("");
    const double size = assignment.holds(real.isInfinite)
                            ? HUGE_VAL
                            : std::abs(assignment.valueOf(real.numerator) / assignment.valueOf(real.denominator));
    const bool isNegative =
        std::isinf(size) || size == 0 ? assignment.holds(real.hasMinusSign) : assignment.valueOf(real.numerator) < 0;
    return isNegative ? -size : size;
}

}  // namespace

void Theory::idealise(bool Idealised::*how, grammar::Op op, std::initializer_list<Term> operands) {
    idealised_.*how = true;
    std::string step = std::to_string(static_cast<int>(op));
    for (const Term& term : operands)
        step += term.isConstant() ? fmt::format(" {}", term.constant) : fmt::format(" t{}", term.node->id);
    idealisedSteps_.insert(std::move(step));
}

Text Theory::textFor(const std::string& text) {
    const std::string lower = base::lower(text);
    const Number rank = formula_.rankOf(lower);
    std::vector<std::string>& spellings = spellings_[lower];
    if (spellings.empty()) {
        spellings.push_back(lower);
        for (const Numeral& numeral : numerals_) compareNumeral(numeral, lower);
        if (std::ranges::none_of(text, base::isLetter)) {
            caselessRanks_.push_back(rank);
            for (const Text& free : freeTexts_)
                formula_.require(implies(equal(free.rank, rank), equal(free.spelling, 0)));
        }
    }
    if (std::ranges::count(spellings, text) == 0) spellings.push_back(text);
    return {rank, std::ranges::find(spellings, text) - spellings.begin()};
}

void Theory::takeAsNumeral(const Text& text, const Symbolic& value) {
    if (value.isInteger.isFalse()) return;
    numerals_.push_back({text, value.isInteger, value.integer});
    for (const auto& [lower, spellings] : spellings_) compareNumeral(numerals_.back(), lower);
}

void Theory::compareNumeral(const Numeral& numeral, const std::string& lower) {
    const std::optional<long long> number = base::toInteger(lower);
    const Fact isThatNumber = number && std::to_string(*number) == lower
                                  ? equal(numeral.integer, static_cast<std::int64_t>(*number))
                                  : Fact(false);
    formula_.require(implies(numeral.applies, iff(equal(numeral.text.rank, formula_.rankOf(lower)), isThatNumber)));
}

Symbolic Theory::constant(const Value& value) {
    Symbolic made;
    switch (value.type()) {
    case Type::Undefined: return Symbolic::undefined();
    case Type::Error: return Symbolic::error();
    case Type::Boolean: return Symbolic::ofBoolean(value.boolean());
    case Type::Integer: return Symbolic::ofInteger(value.integer());
    case Type::Real: made = Symbolic::ofReal(fractionFor(value.real())); break;
    case Type::String: made = Symbolic::ofText(textFor(value.string())); break;
    default:
        const std::string printed = print(value);
        const auto found = std::ranges::find_if(
            others_, [&](const Value& other) { return other.type() == value.type() && print(other) == printed; });
        made = {.isOther = true, .other = found - others_.begin(), .mayBeTime = evaluator::kTimes.has(value.type())};
        if (found == others_.end()) others_.push_back(value);
    }
    made.known = value;
    return made;
}

Symbolic Theory::variable(TypeSet types, double low, double high) {
    std::vector<Symbolic> choices;
    if (types.has(Type::Integer)) choices.push_back(Symbolic::ofInteger(formula_.newNumber(Sort::Integer, low, high)));
    if (types.has(Type::Boolean)) choices.push_back(Symbolic::ofBoolean(formula_.newFact()));
    if (types.has(Type::String)) {
        const Text text{formula_.newNumber(Sort::Integer, 0, Formula::kLargestVariable),
                        formula_.newNumber(Sort::Integer, 0, kMostSpellings)};
        for (const Number& rank : caselessRanks_)
            formula_.require(implies(equal(text.rank, rank), equal(text.spelling, 0)));
        freeTexts_.push_back(text);
        choices.push_back(Symbolic::ofText(text));
    }
    if (types.has(Type::Real)) choices.push_back(Symbolic::ofReal(Real::of(formula_.newNumber(Sort::Real, low, high))));
    const bool mayBeTime = types.has(Type::AbsoluteTime) || types.has(Type::RelativeTime);
    if (mayBeTime || types.has(Type::List) || types.has(Type::Ad)) {
        choices.push_back({.isOther = true,
                           .other = formula_.newNumber(Sort::Integer, 0, Formula::kLargestVariable),
                           .mayBeTime = mayBeTime});
    }
    if (types.has(Type::Undefined)) choices.push_back(Symbolic::undefined());
    if (types.has(Type::Error) || choices.empty()) choices.push_back(Symbolic::error());
    Symbolic any = choices.front();
    for (std::size_t i = 1; i < choices.size(); ++i) any = choose(formula_.newFact(), choices[i], any);
    return any;
}

Symbolic Theory::call(const OpaqueFunction& function, const std::vector<Symbolic>& arguments) {
    // Calls with different constants are taken for different functions, which keeps the pairs below few.
    std::string key = function.key;
    for (const Symbolic& argument : arguments) key += argument.known ? '\n' + print(*argument.known) : "\n?";
    std::vector<std::size_t>& kin = callsByKey_[key];
    for (const std::size_t earlier : kin) {
        if (std::ranges::equal(calls_[earlier].arguments, arguments, &Symbolic::isSameAs))
            return calls_[earlier].result;
    }

    Symbolic result = variable(function.results, -kAnyResult, kAnyResult);
    if (function.results.has(Type::Real)) {
        Real& real = result.real;
        real.isNaN = formula_.newFact();
        real.isInfinite = !real.isNaN && formula_.newFact();
        real.hasMinusSign = choose(real.isInfinite || equal(real.numerator, 0), formula_.newFact(), real.hasMinusSign);
    }
    for (const std::size_t earlier : kin) {
        Fact sameArguments = true;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            sameArguments = sameArguments && identical(calls_[earlier].arguments[i], arguments[i]);
        formula_.require(implies(sameArguments, identical(calls_[earlier].result, result)));
    }
    kin.push_back(calls_.size());
    calls_.push_back({function, arguments, result});
    return result;
}

std::string Theory::stringOf(const Text& text, const Assignment& assignment) const {
    const double rank = assignment.valueOf(text.rank);
    std::string lower;
    double beyond = rank;
    for (const auto& [known, term] : formula_.ranks()) {
        const double distance = rank - assignment.valueOf(term);
        if (distance < 0 || distance >= beyond) continue;
        lower = known;
        beyond = distance;
    }
    // One that no constant names comes just after the nearest that one does.
    if (beyond > 0) lower += fmt::format("-x{}", beyond);
    const auto known = spellings_.find(lower);
    const std::vector<std::string> taken = known != spellings_.end() ? known->second : std::vector{lower};
    const auto spelling = static_cast<std::size_t>(std::clamp(assignment.valueOf(text.spelling), 0.0, kMostSpellings));
    return spelling < taken.size() ? taken[spelling] : freshSpelling(lower, taken, (spelling - taken.size()) % 8);
}

std::optional<Value> Theory::valueOf(const Symbolic& value, const Assignment& assignment) const {
    if (value.known) return value.known;
    if (assignment.holds(value.isUndefined)) return Value::undefined();
    if (assignment.holds(value.isError)) return Value::error();
    if (assignment.holds(value.isBoolean)) return Value::ofBoolean(assignment.holds(value.boolean));
    if (assignment.holds(value.isInteger))
        return Value::ofInteger(base::truncateTo<std::int64_t>(assignment.valueOf(value.integer)));
    if (assignment.holds(value.isReal)) return Value::ofReal(doubleOf(value.real, assignment));
    if (assignment.holds(value.isString)) return Value::ofString(stringOf(value.text, assignment));
    const double other = assignment.valueOf(value.other);
    if (other < 0 || other >= static_cast<double>(others_.size())) return std::nullopt;
    return others_[static_cast<std::size_t>(other)];
}

bool Theory::learn(Call& call, const std::vector<Value>& arguments) {
    std::string printed;
    for (const Value& argument : arguments) printed += print(argument) + '\n';
    if (!call.function.apply || call.learnt.contains(printed)) return false;
    const Value result = call.learnt[printed] = call.function.apply(arguments);
    try {
        Fact isTheCase = true;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            isTheCase = isTheCase && identical(call.arguments[i], constant(arguments[i]));
        formula_.require(implies(isTheCase, identical(call.result, constant(result))));
    } catch (const ConstantTooLarge&) {
        return false;
    }
    return true;
}

bool Theory::learnFrom(const Assignment& assignment) {
    // Learning adds strings, which `assignment` has no rank for; so all is read first.
    std::vector<std::vector<Value>> arguments(calls_.size());
    for (std::size_t i = 0; i < calls_.size(); ++i) {
        for (const Symbolic& argument : calls_[i].arguments) {
            if (const std::optional<Value> value = valueOf(argument, assignment)) arguments[i].push_back(*value);
        }
    }
    bool isNew = false;
    for (std::size_t i = 0; i < calls_.size(); ++i) {
        if (arguments[i].size() == calls_[i].arguments.size()) isNew |= learn(calls_[i], arguments[i]);
    }
    return isNew;
}

std::vector<Value> Theory::samplesFor(const Symbolic& argument, std::vector<Value> samples) const {
    // It may be what another call gives.
    for (const Call& inner : calls_) {
        const bool givesText = !inner.result.isString.isFalse() && inner.result.text == argument.text;
        if (!givesText && (inner.result.isOther.isFalse() || inner.result.other != argument.other)) continue;
        for (const auto& [arguments, result] : inner.learnt) samples.push_back(result);
    }
    std::erase_if(samples, [&](const Value& sample) {
        return (sample.isUndefined() && argument.isUndefined.isFalse()) ||
               (sample.isError() && argument.isError.isFalse()) || (sample.isString() && argument.isString.isFalse()) ||
               (sample.isNumber() && argument.isInteger.isFalse());
    });
    return samples;
}

Samples Theory::learnFromSamples() {
    constexpr std::size_t kMostLessons = 6000;
    constexpr std::int64_t kSmallIntegers = 32;
    std::vector<std::string> literals;
    for (const Call& call : calls_) {
        for (const Symbolic& argument : call.arguments) {
            if (argument.known && argument.known->isString()) literals.push_back(argument.known->string());
        }
    }
    literals.insert(literals.end(), suggestions_.begin(), suggestions_.end());
    for (const auto& [lower, spellings] : spellings_)
        literals.insert(literals.end(), spellings.begin(), spellings.end());
    Samples made{sampleStrings(literals, kMostLessons / std::max<std::size_t>(calls_.size(), 30))};

    std::vector<Value> samples{Value::undefined()};
    for (const std::string& text : made.strings) samples.push_back(Value::ofString(text));
    for (std::int64_t number = -1; number <= kSmallIntegers; ++number) samples.push_back(Value::ofInteger(number));
    std::size_t lessons = 0;
    for (Call& call : calls_) {
        const auto isOpen = [](const Symbolic& argument) { return !argument.known; };
        const auto open = std::ranges::find_if(call.arguments, isOpen);
        const auto isAnother = [&](const Symbolic& argument) { return isOpen(argument) && !argument.isSameAs(*open); };
        if (open == call.arguments.end() || std::ranges::any_of(call.arguments, isAnother) || lessons > kMostLessons)
            continue;
        const bool isDate = open->isInteger.isTrue() && open->integer.low() >= kEarliestSampledDate;
        Fact isSampled = !isDate;
        for (const Value& sample : isDate ? sampleDates() : samplesFor(*open, samples)) {
            if (isDate) isSampled = isSampled || equal(open->integer, sample.integer());
            std::vector<Value> arguments;
            arguments.reserve(call.arguments.size());
            for (const Symbolic& argument : call.arguments) arguments.push_back(argument.known.value_or(sample));
            if (learn(call, arguments)) ++lessons;
        }
        made.areOnDates = made.areOnDates && isSampled;
    }
    return made;
}

}  // namespace holdcheck::prover
