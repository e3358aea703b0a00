#include <algorithm>

#include "evaluator/functions/families.h"
#include "evaluator/operators.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Op;

struct DigitRun {
    std::int64_t length = 0;
    std::int64_t leadingZeros = 0;  ///< The last digit is never one.
};

DigitRun digitRunAt(const std::string& text, std::size_t start) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789", start), text.size());
    std::size_t zeros = start;
    while (zeros + 1 < end && text[zeros] == '0') ++zeros;
    return {static_cast<std::int64_t>(end - start), static_cast<std::int64_t>(zeros - start)};
}

/// Orders by the first difference, taking digits there for a number. Expressions can see the size of the result.
std::int64_t versionOrder(const std::string& left, const std::string& right) {
    const auto differs = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
    const std::int64_t byCharacter = static_cast<signed char>(left[differs]) - static_cast<signed char>(right[differs]);
    std::size_t start = differs;
    while (start > 0 && base::isDigit(left[start - 1])) --start;
    const DigitRun a = digitRunAt(left, start);
    const DigitRun b = digitRunAt(right, start);
    if (a.length == 0 || b.length == 0) return byCharacter;
    if (a.leadingZeros != b.leadingZeros) return b.leadingZeros - a.leadingZeros;
    return a.leadingZeros > 0 || a.length == b.length ? byCharacter : a.length - b.length;
}

std::int64_t orderOfArguments(Call& call, std::size_t left, std::size_t right) {
    return versionOrder(*call.toText(call[left]), *call.toText(call[right]));
}

Value versionInRangeFunction(Call& call) {
    const bool noVersion = call[0].type == Type::Undefined;
    if (call[1].type != Type::Undefined && call[2].type != Type::Undefined && noVersion) return Value::error();
    if (const std::optional<View> refused = call.screen(Strictness::UndefinedFirst)) return Value(*refused);
    return Value::ofBoolean(orderOfArguments(call, 1, 0) <= 0 && orderOfArguments(call, 0, 2) <= 0);
}

constexpr auto kVersionFunctionsSince = htcondor::Behaviour::VersionFunctions;

template <Op op>
Builtin versionComparison(std::string_view name, std::string_view summary) {
    return {name,
            {{"left", kAnyValue}, {"right", kAnyValue}},
            Type::Boolean,
            Strictness::UndefinedFirst,
            summary,
            [](Call& call) { return Value::ofBoolean(compare<std::int64_t>(op, orderOfArguments(call, 0, 1), 0)); },
            Needs::Nothing,
            kVersionFunctionsSince,
            /*exactCase=*/true};
}

}  // namespace

FunctionFamily versionFunctions() {
    // clang-format off
    return {"Versions", {
        {"versioncmp", {{"left", kAnyValue}, {"right", kAnyValue}}, Type::Integer, Strictness::UndefinedFirst,
         "Negative, zero or positive as the left version is before, the same as or after the right.",
         [](Call& call) { return Value::ofInteger(orderOfArguments(call, 0, 1)); }, Needs::Nothing, kVersionFunctionsSince},
        versionComparison<Op::Less>("versionLT", "Whether the left version is earlier."),
        versionComparison<Op::LessOrEqual>("versionLE", "Whether the left version is not later."),
        versionComparison<Op::Equal>("versionEQ", "Whether the versions are the same."),
        versionComparison<Op::GreaterOrEqual>("versionGE", "Whether the left version is not earlier."),
        versionComparison<Op::Greater>("versionGT", "Whether the left version is later."),
        {"version_in_range", {{"version", kAnyValue}, {"least", kAnyValue}, {"greatest", kAnyValue}},
         TypeSet(Type::Boolean) | Type::Undefined, Strictness::Own,
         "Whether the version lies in the range, ends included. An undefined end gives undefined.",
         versionInRangeFunction, Needs::Nothing, kVersionFunctionsSince},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
