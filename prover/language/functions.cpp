#include "prover/language/functions.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "evaluator/interpreter.h"
#include "prover/language/exact_functions.h"
#include "prover/language/operators.h"

namespace holdcheck::prover {
namespace {

using evaluator::Strictness;
using evaluator::Type;
using evaluator::TypeSet;
using evaluator::Value;
using htcondor::Behaviour;

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

/// What the real evaluator makes of `shape` with these values for its operands.
Value evaluateWith(const grammar::Node& shape, const std::vector<Value>& operands, const evaluator::Context& context) {
    const auto expression = std::make_shared<grammar::Expression>();
    expression->root = {.kind = shape.kind, .name = shape.name};
    evaluator::Ad ad;
    for (const Value& operand : operands) {
        const std::string name = fmt::format("operand{}", expression->root.operands.size());
        expression->root.operands.push_back({.kind = grammar::Kind::Name, .name = name});
        ad.set(name, operand);
    }
    return evaluator::evaluate(expression, ad, context);
}

/// Empty if it is not a constant.
std::string mapNamedBy(const Symbolic& name) {
    if (!name.known || !name.known->isString()) return "";
    return name.known->string().substr(0, name.known->string().find('.'));
}

/// Says which strings `userMap` can give, and that its keys are worth trying.
void describeMap(Theory& theory, const Surroundings& surroundings, const std::vector<Symbolic>& arguments,
                 const Symbolic& result) {
    constexpr std::size_t kMostListed = 200;
    if (surroundings.maps == nullptr) return;
    const auto entries = surroundings.maps->entries.find(mapNamedBy(arguments[0]));
    if (entries == surroundings.maps->entries.end()) return;
    Fact isListed = arguments.size() == 4 ? identical(result, arguments[3]) : result.isUndefined;
    isListed = isListed || (result.isError && (arguments[1].isError || arguments[1].isOther));
    bool isComplete = entries->second.size() <= kMostListed;
    for (const readers::MapEntry& entry : entries->second) {
        theory.suggest(entry.key);
        isComplete = isComplete && entry.result.find('\\') == std::string::npos;
        if (!isComplete) continue;
        for (const std::string_view item : arguments.size() == 2 ? std::vector<std::string_view>{entry.result}
                                                                 : base::splitWords(entry.result, ",")) {
            const std::string text(arguments.size() == 2 ? item : base::trim(item));
            isListed = isListed || identical(result, theory.constant(Value::ofString(text)));
        }
    }
    if (isComplete) theory.formula().require(isListed);
}

/// Says what little is known of an opaque call's result.
void describeCall(Theory& theory, const Surroundings& surroundings, std::string_view function,
                  const std::vector<Symbolic>& arguments, const Symbolic& result) {
    if (function == "userMap") describeMap(theory, surroundings, arguments, result);
    if (function == "string") theory.takeAsNumeral(result.text, arguments[0]);
    if (function != "strcmp" && function != "stricmp") return;
    const Text& left = arguments[0].text;
    const Text& right = arguments[1].text;
    const Fact areEqual = function == "strcmp" ? equal(left, right) : equal(left.rank, right.rank);
    theory.formula().require(
        implies(arguments[0].isString && arguments[1].isString, iff(equal(result.integer, 0), areEqual)));
}

/// Equal for two releases on which the function surely does the same.
std::string dialectOf(std::string_view function, const Surroundings& surroundings,
                      const std::vector<Symbolic>& arguments) {
    const htcondor::Release& release = surroundings.context.release;
    const auto dependsOn = [&](Behaviour behaviour) { return release.has(behaviour) ? "new" : "old"; };
    const bool takesScalars = std::ranges::all_of(arguments, &Fact::isFalse, &Symbolic::isOther);
    if (function == "userMap") return surroundings.mapsKey(mapNamedBy(arguments[0]));
    if (isOneOf(function, {"regexp", "size", "substr", "split", "splitUserName", "splitSlotName", "stringListSize"}) ||
        (takesScalars && isOneOf(function, {"strcat", "string", "toLower", "toUpper", "strcmp", "stricmp"})))
        return "";
    if (isOneOf(function, {"stringListMember", "stringListIMember"}))
        return dependsOn(Behaviour::StringListsTakeUndefined);
    if (takesScalars && isOneOf(function, {"int", "real", "floor", "ceiling", "ceil", "round", "pow", "quantize"}))
        return std::ranges::all_of(arguments, &Fact::isFalse, &Symbolic::isString)
                   ? ""
                   : dependsOn(Behaviour::NoSizeSuffixes);
    return release.text();
}

/// The types that a call can give once its arguments have passed the function's checks.
TypeSet resultsOf(const evaluator::Builtin& builtin, const grammar::Node& call, const std::vector<Symbolic>& arguments,
                  const evaluator::Context& context) {
    if (isOneOf(builtin.name, {"strcat", "string", "toLower", "toUpper", "substr"})) return Type::String;
    if (isOneOf(builtin.name, {"size", "strcmp", "stricmp", "stringListSize"})) return Type::Integer;
    if (builtin.name == "regexp" && arguments[0].known && (arguments.size() == 2 || arguments[2].known)) {
        std::vector<Value> onNothing{*arguments[0].known, Value::ofString("")};
        if (arguments.size() > 2) onNothing.push_back(*arguments[2].known);
        return evaluateWith(call, onNothing, context).type();
    }
    if (builtin.name == "quantize" && std::ranges::none_of(arguments, &Symbolic::mayBeTime) &&
        (arguments[1].isOther.isFalse() ||
         (arguments[1].members && std::ranges::all_of(*arguments[1].members, &Fact::isFalse, &Symbolic::isOther))))
        return evaluator::kNumbers | Type::String | Type::Error;
    // It gives a string, or its default.
    if (builtin.name == "userMap" && (arguments.size() < 4 || arguments[3].isString.isTrue()))
        return TypeSet(Type::String) | Type::Undefined | Type::Error;
    return builtin.result | Type::Undefined | Type::Error;
}

Fact hasTypeIn(const Symbolic& value, TypeSet types) {
    // Whether a function takes a given list, ad or time is left to the opaque call.
    const bool takesOthers =
        types.has(Type::List) || types.has(Type::Ad) || types.has(Type::AbsoluteTime) || types.has(Type::RelativeTime);
    Fact has = Fact(takesOthers) && value.isOther;
    for (const auto& [type, is] : {std::pair(Type::Undefined, value.isUndefined),
                                   {Type::Error, value.isError},
                                   {Type::Boolean, value.isBoolean},
                                   {Type::Integer, value.isInteger},
                                   {Type::Real, value.isReal},
                                   {Type::String, value.isString}})
        has = has || (Fact(types.has(type)) && is);
    return has;
}

/// `result`, where the arguments pass the checks that the function's table row declares.
Symbolic screened(const evaluator::Builtin& builtin, const std::vector<Symbolic>& arguments, Symbolic result) {
    if (builtin.name == "strcat") {
        for (const auto& argument : std::views::reverse(arguments))
            result = choose(argument.isUndefined, Symbolic::undefined(),
                            choose(argument.isError, Symbolic::error(), result));
    }
    if (builtin.strictness == Strictness::Own) return result;
    Fact anyUndefined;
    Fact anyError;
    Fact anyRefused;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        anyUndefined = anyUndefined || arguments[i].isUndefined;
        anyError = anyError || arguments[i].isError;
        anyRefused = anyRefused || !hasTypeIn(arguments[i], builtin.parameter(i).types);
    }
    const Fact isUndefined = builtin.strictness == Strictness::UndefinedFirst ? anyUndefined
                             : builtin.strictness == Strictness::ErrorFirst   ? anyUndefined && !anyError
                                                                              : Fact(false);
    return choose(isUndefined, Symbolic::undefined(), choose(anyRefused, Symbolic::error(), result));
}

Symbolic opaqueCall(Theory& theory, const Surroundings& surroundings, const evaluator::Builtin& builtin,
                    const grammar::Node& call, std::vector<Symbolic> arguments) {
    const bool readsClock = builtin.needs == evaluator::Needs::Clock;
    TypeSet results = resultsOf(builtin, call, arguments, surroundings.context);
    if (std::ranges::any_of(arguments, &Symbolic::mayBeTime) ||
        (builtin.name == "size" && !arguments[0].isOther.isFalse()))
        results = results | Type::Error;
    const std::string key = fmt::format("{} {}", builtin.exactCase ? call.name : builtin.name,
                                        dialectOf(builtin.name, surroundings, arguments));
    if (readsClock) arguments.push_back(Symbolic::ofInteger(surroundings.now));
    const auto apply = [shape = grammar::Node{.kind = call.kind, .name = call.name}, outer = surroundings.context,
                        readsClock](std::vector<Value> values) {
        evaluator::Context context = outer;
        if (readsClock) {
            context.now = values.back().integer();
            values.pop_back();
        }
        return evaluateWith(shape, values, context);
    };
    Symbolic result = theory.call({key, results, apply}, arguments);
    describeCall(theory, surroundings, builtin.name, arguments, result);
    return result;
}

using Cases = std::vector<std::pair<Fact, Value>>;

/// All that matters of the argument to a user map that has only plain keys: which of them it is, if any.
std::optional<Cases> keysOfMap(Theory& theory, const Surroundings& surroundings, const Symbolic& map,
                               const Symbolic& key) {
    constexpr std::size_t kMostKeys = 1000;
    if (surroundings.maps == nullptr || !map.known) return std::nullopt;
    Cases cases{{true, Value::undefined()}, {key.isError, Value::error()}};
    const auto entries = surroundings.maps->entries.find(mapNamedBy(map));
    if (entries == surroundings.maps->entries.end()) return cases;
    for (const readers::MapEntry& entry : entries->second) {
        if (!entry.flags.empty() || cases.size() > kMostKeys) return std::nullopt;
        cases.emplace_back(identical(key, theory.constant(Value::ofString(entry.key))), Value::ofString(entry.key));
    }
    return cases;
}

/// The call, worked out by the real evaluator for each value of its one argument that is not a constant.
std::optional<Symbolic> caseByCase(Theory& theory, const Surroundings& surroundings, const evaluator::Builtin& builtin,
                                   const grammar::Node& call, const std::vector<Symbolic>& arguments) {
    const auto isOpen = [](const Symbolic& argument) { return !argument.known; };
    const auto open = std::ranges::find_if(arguments, isOpen);
    if (builtin.needs == evaluator::Needs::Clock || std::ranges::count_if(arguments, isOpen) > 1) return std::nullopt;
    std::optional<Cases> cases;
    if (open == arguments.end()) {
        cases = {{true, Value()}};
    } else if (open->cases) {
        cases = *open->cases;
    } else if (builtin.name == "userMap" && open == arguments.begin() + 1) {
        cases = keysOfMap(theory, surroundings, arguments[0], *open);
    }
    if (!cases) return std::nullopt;
    Symbolic result = Symbolic::error();
    for (auto& [applies, value] : *cases) {
        std::vector<Value> values;
        values.reserve(arguments.size());
        for (const Symbolic& argument : arguments) values.push_back(argument.known.value_or(value));
        value = evaluateWith(call, values, surroundings.context);
        result = choose(applies, theory.constant(value), result);
    }
    result.cases = std::make_shared<const Cases>(std::move(*cases));
    return result;
}

}  // namespace

std::string Surroundings::mapsKey(std::string_view name) const {
    if (maps == nullptr) return "";
    std::map<std::string, std::string> byName;
    for (const auto& [map, entries] : maps->entries) {
        if (!name.empty() && !base::sameName(name, map)) continue;
        std::string& text = byName[base::lower(map)];
        for (const readers::MapEntry& entry : entries)
            text += fmt::format("{}\n{}\n{}\n{}\n", entry.method, entry.key, entry.flags, entry.result);
    }
    std::string key;
    for (const auto& [map, text] : byName) key += fmt::format("{}\n{}\n", map, text);
    return key;
}

Symbolic applyFunction(Theory& theory, const Surroundings& surroundings, const evaluator::Builtin& builtin,
                       const grammar::Node& call, const std::vector<Symbolic>& arguments) {
    if (builtin.name == "time") return Symbolic::ofInteger(surroundings.now);
    if (std::optional<Symbolic> result = caseByCase(theory, surroundings, builtin, call, arguments))
        return std::move(*result);

    const PartialResult exact = exactResult(theory, builtin, arguments, surroundings.context);
    Symbolic result = exact.value;
    // No opaque call is made for arguments that the checks refuse anyway.
    const Fact passes = screened(builtin, arguments, Symbolic::ofBoolean(true)).isBoolean;
    if (!(passes && !exact.holds).isFalse())
        result = choose(exact.holds, exact.value, opaqueCall(theory, surroundings, builtin, call, arguments));
    return screened(builtin, arguments, result);
}

Symbolic applySubscript(Theory& theory, const Surroundings& surroundings, const grammar::Node& subscript,
                        const Symbolic& list, const Symbolic& index) {
    Symbolic result = Symbolic::error();
    if (list.members && std::ranges::none_of(*list.members, &Symbolic::mayBeTime)) {
        // HTCondor keeps 32 bits of the index.
        constexpr std::int64_t kWrap = std::int64_t{1} << 32;
        const bool isSmall = index.integer.low() >= 0 && index.integer.high() < kWrap;
        const Number position = isSmall ? index.integer : index.integer - floorDivide(index.integer, kWrap) * kWrap;
        for (std::size_t i = 0; i < list.members->size(); ++i)
            result =
                choose(index.isInteger && equal(position, static_cast<std::int64_t>(i)), (*list.members)[i], result);
    } else if (!list.isOther.isFalse()) {
        const auto apply = [shape = grammar::Node{.kind = subscript.kind}, context = surroundings.context](
                               const std::vector<Value>& values) { return evaluateWith(shape, values, context); };
        const std::string key =
            fmt::format("subscript {}", surroundings.context.release.has(Behaviour::MissingSubscriptIsUndefined));
        result = choose(list.isOther, theory.call({key, kAnyType, apply}, {list, index}), result);
    }
    return choose(list.isError || index.isError, Symbolic::error(),
                  choose(list.isUndefined || index.isUndefined, Symbolic::undefined(), result));
}

}  // namespace holdcheck::prover
