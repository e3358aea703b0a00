#include <algorithm>

#include "evaluator/functions/families.h"

namespace holdcheck::evaluator {
namespace {

Value concatenateFunction(Call& call) {
    std::string text;
    for (std::size_t i = 0; i < call.size(); ++i) {
        const std::optional<std::string> piece = call.toText(call[i]);
        if (!piece) return Value(call[i]);
        base::kStringSize.check((text += *piece).size());
    }
    return call.result(std::move(text));
}

Value joinFunction(Call& call) {
    const bool ofList = (call.size() == 1 || call.size() == 2) && call.peek(call.size() - 1).type == Type::List;
    const bool hasSeparator = call.size() > (ofList ? 1 : 0);
    const std::size_t count = ofList ? memberCount(call[call.size() - 1]) : call.size() - (hasSeparator ? 1 : 0);
    const bool lenient = call.has(htcondor::Behaviour::ListFunctionsSkipUndefined);
    const std::optional<std::string> separator = hasSeparator ? call.toText(call[0]) : "";
    if (!separator && (call[0].type == Type::Error || !lenient)) return Value(call[0]);

    std::string text;
    bool anyUndefined = !separator;
    bool anyDefined = false;
    for (std::size_t i = 0; i < count; ++i) {
        Value item = ofList ? call.member(call[call.size() - 1], i, true) : call.value(i + 1);
        const std::optional<std::string> piece = call.toText(item.view());
        if (!piece && (item.isError() || !lenient)) return item;
        (piece ? anyDefined : anyUndefined) = true;
        if (!piece) continue;
        if (separator && (lenient ? !text.empty() : i > 0)) text += *separator;
        base::kStringSize.check((text += *piece).size());
    }
    return anyUndefined && !anyDefined ? Value::undefined() : call.result(std::move(text));
}

Value substringFunction(Call& call) {
    const std::string_view text = call.text(0);
    const std::int64_t size = std::ssize(text);
    const std::int64_t offset = call.smallInteger(1);
    const std::int64_t start = std::clamp<std::int64_t>(offset < 0 ? size + offset : offset, 0, size);
    const std::int64_t length = call.size() > 2 ? call.smallInteger(2) : size;
    return call.result(
        std::string(text.substr(start, length < 0 ? std::max<std::int64_t>(size - start + length, 0) : length)));
}

Value signOfOrder(int order) { return Value::ofInteger(std::clamp(order, -1, 1)); }

/// An empty item stands only between two equal delimiters that are not blanks.
Value splitFunction(Call& call) {
    std::string_view rest = call.text(0);
    const std::string_view delimiters = call.text(1, ", \t");
    call.budget().spendBytes(rest.size() * (1 + delimiters.size() / 16));
    std::vector<Value> items;
    std::optional<char> lastDelimiter;
    for (std::size_t end = 0; (end = rest.find_first_of(delimiters)) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
        if (end > 0 || lastDelimiter == rest[end]) items.push_back(Value::ofString(std::string(rest.substr(0, end))));
        if (!base::isSpace(rest[end])) lastDelimiter = rest[end];
        base::kListSize.check(items.size());
    }
    if (!rest.empty()) items.push_back(Value::ofString(std::string(rest)));
    call.budget().spend(4 * items.size());
    return computedList(std::move(items));
}

}  // namespace

FunctionFamily stringFunctions() {
    constexpr Strictness kLenient = Strictness::UndefinedFirst;
    constexpr TypeSet kMaybeString = TypeSet(Type::String) | Type::Undefined;
    const std::vector<Parameter> pair{{"left", kAnyValue}, {"right", kAnyValue}};
    // clang-format off
    return {"Strings", {
        Builtin{"strcat", {{"value", kAnyValue, Parameter::Many}}, kMaybeString, Strictness::Own,
         "Joins the values as `string` writes them. The first that is undefined or an error is the result.", concatenateFunction}.with(Dependence::SameType),
        {"join", {{"separator", kAnyValue, Parameter::Optional}, {"value", kAnyValue | Type::Undefined, Parameter::Many}},
         kMaybeString, Strictness::Own,
         "Joins the values that are defined, or the members of one list; a list alone needs no separator.", joinFunction,
         Needs::Nothing, htcondor::Behaviour::JoinFunction},
        Builtin{"substr", {{"text", Type::String}, {"start", Type::Integer}, {"length", Type::Integer, Parameter::Optional}},
         Type::String, kLenient, "Part of the text, counted from 0; negative numbers count from the end.", substringFunction}.with(Dependence::SameType),
        Builtin{"toUpper", {{"value", kAnyValue}}, Type::String, kLenient, "The text in upper case.",
         [](Call& call) { return call.result(base::upper(*call.toText(call[0]))); }}.with(Dependence::SameType),
        Builtin{"toLower", {{"value", kAnyValue}}, Type::String, kLenient, "The text in lower case.",
         [](Call& call) { return call.result(base::lower(*call.toText(call[0]))); }}.with(Dependence::SameType),
        Builtin{"strcmp", pair, Type::Integer, kLenient, "-1, 0 or 1 as the left text sorts before, with or after the right.",
         [](Call& call) { return signOfOrder(call.toText(call[0])->compare(*call.toText(call[1]))); }}.with(Dependence::SameType),
        Builtin{"stricmp", pair, Type::Integer, kLenient, "As `strcmp`, ignoring case.",
         [](Call& call) { return signOfOrder(base::compareIgnoringCase(*call.toText(call[0]), *call.toText(call[1]))); }}.with(Dependence::SameType),
        {"split", {{"text", Type::String}, {"delimiters", Type::String, Parameter::Optional}}, Type::List, Strictness::Rejects,
         "The pieces between commas and blanks; `a,,b` has an empty one.", splitFunction},
    }};
    // clang-format on
}

}  // namespace holdcheck::evaluator
