#include "evaluator/value.h"

#include <array>

#include "evaluator/aggregate.h"
#include "grammar/printer.h"

namespace holdcheck::evaluator {

std::string_view nameOf(Type type) {
    constexpr std::array<std::string_view, 10> kNames{"undefined", "error",   "boolean", "integer", "real",
                                                      "string",    "abstime", "reltime", "list",    "classad"};
    return kNames[static_cast<std::size_t>(type)];
}

Value Value::ofString(std::string value) {
    static const std::string empty;
    if (value.empty()) return Value({.type = Type::String, .string = &empty});
    auto owner = std::make_shared<const std::string>(std::move(value));
    const View view{.type = Type::String, .string = owner.get()};
    return Value(view, std::move(owner));
}

Value Value::ofLiteral(const grammar::Literal& literal) {
    if (const auto* integer = std::get_if<std::int64_t>(&literal)) return ofInteger(*integer);
    if (const auto* real = std::get_if<double>(&literal)) return ofReal(*real);
    if (const auto* boolean = std::get_if<bool>(&literal)) return ofBoolean(*boolean);
    if (const auto* text = std::get_if<std::string>(&literal)) return ofString(*text);
    if (const auto* time = std::get_if<grammar::AbsoluteTime>(&literal))
        return Value(absoluteTime(time->seconds, time->offset));
    if (const auto* time = std::get_if<grammar::RelativeTime>(&literal)) return Value(relativeTime(time->seconds));
    return std::holds_alternative<grammar::Error>(literal) ? error() : undefined();
}

Value copyOf(View view) {
    if (view.type == Type::String) return Value::ofString(*view.string);
    return isAggregate(view) ? Value(view, view.aggregate->shared_from_this()) : Value(view);
}

grammar::Literal literalOf(View view) {
    switch (view.type) {
    case Type::Undefined: return grammar::Undefined{};
    case Type::Boolean: return view.integer != 0;
    case Type::Integer: return view.integer;
    case Type::Real: return view.real;
    case Type::String: return *view.string;
    case Type::AbsoluteTime: return grammar::AbsoluteTime{view.integer, view.zoneOffset};
    case Type::RelativeTime: return grammar::RelativeTime{view.real};
    default: return grammar::Error{};
    }
}

std::string print(const Value& value) {
    const View view = value.view();
    return isAggregate(view) ? printAggregate(view, {}, grammar::Syntax::Old) : grammar::print(literalOf(view));
}

}  // namespace holdcheck::evaluator
