#include <cmath>
#include <cstdlib>

#include "base/truncate.h"
#include "evaluator/functions/families.h"
#include "evaluator/operators.h"
#include "grammar/scanner.h"

namespace holdcheck::evaluator {
namespace {

struct NumericPrefix {
    double number;
    double factor;
};

std::optional<NumericPrefix> numericPrefix(const std::string& text, const Call& call) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (end == text.c_str()) return std::nullopt;
    const double factor = call.has(htcondor::Behaviour::NoSizeSuffixes) ? 0 : grammar::sizeSuffixFactor(*end);
    return NumericPrefix{number, factor == 0 ? 1 : factor};
}

Value integerFunction(Call& call) {
    const std::optional<std::int64_t> number = convertToInteger(call[0], call);
    return number ? Value::ofInteger(*number) : Value::error();
}

Value realFunction(Call& call) {
    const std::optional<double> number = convertToReal(call[0], call);
    return number ? Value::ofReal(*number) : Value::error();
}

Value stringFunction(Call& call) { return call.result(*call.toText(call[0])); }

Value booleanFunction(Call& call) {
    if (call[0].isNumber()) return Value(viewOf(truthOf(call[0])));
    if (call[0].type == Type::RelativeTime) return Value::ofBoolean(convertToInteger(call[0], call) != 0);
    if (base::sameName(call.text(0), "true")) return Value::ofBoolean(true);
    return base::sameName(call.text(0), "false") ? Value::ofBoolean(false) : Value::undefined();
}

template <Type type>
Builtin typeTest(std::string_view name, std::string_view summary) {
    const bool isOther = kTimes.has(type) || type == Type::List || type == Type::Ad;
    return {.name = name,
            .parameters = {{"value", kAnyValue | Type::Undefined | Type::Error}},
            .result = Type::Boolean,
            .strictness = Strictness::Own,
            .summary = summary,
            .apply = [](Call& call) { return Value::ofBoolean(call[0].type == type); },
            .dependence = isOther ? Dependence::OtherTest : Dependence::ScalarTest};
}

}  // namespace

std::optional<double> convertToReal(View view, const Call& call) {
    if (view.isNumber()) return view.number();
    if (kTimes.has(view.type)) return static_cast<double>(*convertToInteger(view, call));
    const auto prefix = view.type == Type::String ? numericPrefix(*view.string, call) : std::nullopt;
    return prefix ? std::optional(prefix->number * prefix->factor) : std::nullopt;
}

std::optional<std::int64_t> convertToInteger(View view, const Call& call) {
    if (view.type == Type::RelativeTime) return wholeSeconds(view);
    if (view.type == Type::Real) return base::truncateTo<std::int64_t>(view.real);
    if (view.isNumber() || view.type == Type::AbsoluteTime) return view.integer;
    const auto prefix = view.type == Type::String ? numericPrefix(*view.string, call) : std::nullopt;
    return prefix ? std::optional(base::truncateTo<std::int64_t>(std::trunc(prefix->number) * prefix->factor))
                  : std::nullopt;
}

FunctionFamily typeFunctions() {
    constexpr Strictness kStrict = Strictness::ErrorFirst;
    // clang-format off
    return {"Types", {
        typeTest<Type::Undefined>("isUndefined", "Whether the value is undefined."),
        typeTest<Type::Error>("isError", "Whether the value is an error."),
        typeTest<Type::Boolean>("isBoolean", "Whether the value is a boolean."),
        typeTest<Type::Integer>("isInteger", "Whether the value is an integer."),
        typeTest<Type::Real>("isReal", "Whether the value is a real, NaN included."),
        typeTest<Type::String>("isString", "Whether the value is a string."),
        typeTest<Type::AbsoluteTime>("isAbsTime", "Whether the value is an absolute time."),
        typeTest<Type::RelativeTime>("isRelTime", "Whether the value is a relative time."),
        typeTest<Type::List>("isList", "Whether the value is a list."),
        typeTest<Type::Ad>("isClassAd", "Whether the value is an ad."),
        Builtin{"int", {{"value", kScalars}}, Type::Integer, kStrict,
         "The value without its fraction; of a string, the number that it starts with.", integerFunction}.with(Dependence::Monotonic),
        Builtin{"real", {{"value", kScalars}}, Type::Real, kStrict,
         "The value as a real; of a string, the number that it starts with.", realFunction}.with(Dependence::Monotonic),
        Builtin{"string", {{"value", kAnyValue}}, Type::String, kStrict,
         "The value as text; 1.5 becomes `1.500000000000000E+00`.", stringFunction}.with(Dependence::SameType),
        {"bool", {{"value", kNumbers | Type::String | Type::RelativeTime}}, TypeSet(Type::Boolean) | Type::Undefined, kStrict,
         "Whether a number is not zero; strings but `true` and `false` give undefined.", booleanFunction},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
