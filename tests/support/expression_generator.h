#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "evaluator/functions.h"
#include "grammar/printer.h"
#include "tests/support/expression_words.h"

namespace holdcheck::tests {

/// Writes random ClassAd text, the same for one seed on any machine. Most of it is well typed, so that evaluation gets
/// past the first operator. Every built-in function turns up; `random()` only where its value cannot be seen.
class ExpressionGenerator {
public:
    using Type = evaluator::Type;

    explicit ExpressionGenerator(std::uint64_t seed) : random_(seed) {}

    /// In old syntax, over the names that ad() defines. A few do not parse.
    std::string expression(int depth = 4) {
        syntax_ = grammar::Syntax::Old;
        visibleNames_ = kAttributes.size();
        return of(anyType(), depth);
    }

    /// In new syntax; it always parses. Now and then it has a cycle.
    std::string ad() {
        syntax_ = grammar::Syntax::New;
        std::string text;
        for (std::size_t i = 0; i < kAttributes.size(); ++i) {
            if (chance(30)) continue;
            visibleNames_ = chance(2) ? kAttributes.size() : i;
            const Type type = kAttributes[i].type;
            text += all({kAttributes[i].name, " = ", of(type, chance(70) ? 0 : 2), "; "});
        }
        return '[' + text + ']';
    }

    /// `text` with a slip or two, as a hand might make them.
    std::string damaged(std::string text) {
        do {
            const std::size_t at = below(text.size() + 1);
            const std::size_t removed = chance(50) ? 0 : 1 + below(3);
            text.replace(at, removed, removed > 0 && chance(50) ? "" : pick(kSlips));
        } while (chance(30));
        return text;
    }

    bool chance(unsigned percent) { return below(100) < percent; }

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }
    template <class Items>
    const typename Items::value_type& pick(const Items& items) {
        return items[below(items.size())];
    }
    std::string_view oneOf(std::initializer_list<std::string_view> words) { return words.begin()[below(words.size())]; }
    /// Braces fix the order in which the parts draw their random numbers.
    static std::string all(std::initializer_list<std::string_view> parts) {
        std::string text;
        for (const std::string_view part : parts) text += part;
        return text;
    }

    Type anyType() { return static_cast<Type>(chance(60) ? 2 + below(4) : below(10)); }
    Type numberType() { return chance(5) ? Type::Boolean : chance(60) ? Type::Integer : Type::Real; }
    Type typeIn(evaluator::TypeSet types) {
        Type type = anyType();
        while (!types.has(type)) type = anyType();
        return type;
    }

    std::string of(Type type, int depth) {
        if (chance(6)) type = anyType();
        if (depth <= 0 || chance(12)) return chance(35) ? reference(type) : literal(type, depth);
        const std::size_t form = below(100);
        if (form < 38) return call(type, depth - 1);
        if (form < 56) return choice(type, depth - 1);
        return operation(type, depth - 1);
    }
    std::string operand(Type type, int depth) {
        const std::string text = of(type, depth);
        const bool simple = text.find(' ') == std::string::npos;
        return chance(simple ? 5 : 85) ? '(' + text + ')' : text;
    }
    std::string binary(Type left, std::initializer_list<std::string_view> operators, Type right, int depth) {
        return all({operand(left, depth), " ", oneOf(operators), " ", operand(right, depth)});
    }

    std::string operation(Type type, int depth) {
        const Type other = anyType();
        switch (type) {
        case Type::Boolean:
            if (chance(10)) return '!' + operand(type, depth);
            if (chance(40)) return binary(type, {"&&", "||"}, type, depth);
            if (chance(30)) return binary(other, {"=?=", "=!=", "is", "isnt"}, chance(70) ? other : anyType(), depth);
            return binary(other, {"<", "<=", ">", ">=", "==", "!="}, chance(70) ? other : numberType(), depth);
        case Type::Integer:
            if (chance(10)) return all({oneOf({"-", "+", "~", "- "}), operand(type, depth)});
            if (chance(20)) return binary(type, {"&", "|", "^", "<<", ">>", ">>>"}, type, depth);
            return binary(type, {"+", "-", "*", "/", "%"}, type, depth);
        case Type::Real:
            if (chance(10)) return all({oneOf({"-", "+"}), operand(type, depth)});
            return binary(numberType(), {"+", "-", "*", "/", "/"}, numberType(), depth);
        case Type::AbsoluteTime: return binary(type, {"+", "-"}, Type::RelativeTime, depth);
        case Type::RelativeTime:
            if (chance(20)) return binary(Type::AbsoluteTime, {"-"}, Type::AbsoluteTime, depth);
            if (chance(20)) return binary(numberType(), {"*"}, type, depth);
            return chance(50) ? binary(type, {"+", "-"}, type, depth) : binary(type, {"*", "/"}, numberType(), depth);
        case Type::List:
            if (chance(30)) return all({list(Type::Ad, depth), ".", pick(kAttributes).name});
            return literal(type, depth + 1);
        case Type::Ad: return literal(type, depth + 1);
        default: return call(type, depth);
        }
    }

    /// The forms that can give any type.
    std::string choice(Type type, int depth) {
        const Type perhaps = chance(50) ? Type::Undefined : type;
        switch (below(7)) {
        case 0: return all({operand(Type::Boolean, depth), " ? ", of(type, depth), " : ", of(type, depth)});
        case 1:
            return all({"ifThenElse(", of(Type::Boolean, depth), ", ", of(type, depth), ", ", of(type, depth), ")"});
        case 2: return all({operand(perhaps, depth), oneOf({" ?: (", " ?: (", " ? : ("}), of(type, depth), ")"});
        case 3: return all({list(type, depth), "[", chance(80) ? "0" : of(Type::Integer, depth), "]"});
        case 4: return all({"(", of(Type::List, depth), ")[", oneOf({"0", "1"}), "]"});
        case 5: return all({"(", of(Type::Ad, depth), ").", nameFor(type)});
        default: return all({"(", of(Type::Ad, depth), ")[", quoted(nameFor(type)), "]"});
        }
    }

    std::string_view nameFor(Type type) {
        for (int attempt = 0; attempt < 20 && visibleNames_ > 0; ++attempt)
            if (const GeneratedAttribute& attribute = kAttributes[below(visibleNames_)]; attribute.type == type)
                return attribute.name;
        return "missing";
    }
    std::string reference(Type type) {
        if (type == Type::Ad && visibleNames_ == kAttributes.size() && chance(20))
            return std::string(pick(kScopeNames));
        if (type == Type::Integer && chance(5)) return "CurrentTime";
        return all({chance(80) ? "" : pick(kScopePrefixes), nameFor(type)});
    }

    std::string quoted(std::string_view text) {
        // Old syntax cannot end a string with a backslash.
        const std::string content = all({text, syntax_ == grammar::Syntax::Old && text.ends_with('\\') ? " " : ""});
        return grammar::print(grammar::Literal(content), syntax_);
    }
    std::string wordsFrom(std::span<const std::string_view> words) {
        std::string text(pick(words));
        while (chance(30)) text += pick(words);
        return quoted(text);
    }

    std::string literal(Type type, int depth) {
        switch (type) {
        case Type::Undefined: return std::string(oneOf({"undefined", "UNDEFINED", "missing"}));
        case Type::Error: return std::string(oneOf({"error", "(1/0)", "nosuch(1)"}));
        case Type::Boolean: return std::string(oneOf({"true", "false", "TRUE", "False"}));
        case Type::Integer:
            return chance(75) ? std::to_string(static_cast<int>(below(14)) - 3) : std::string(pick(kIntegers));
        case Type::Real: return std::string(pick(kReals));
        case Type::String: return wordsFrom(kStrings);
        case Type::AbsoluteTime: return std::string(pick(kAbsoluteTimes));
        case Type::RelativeTime: return std::string(pick(kRelativeTimes));
        case Type::List: return list(anyType(), depth - 1);
        case Type::Ad: break;
        }
        std::string text;
        while (depth >= -1 && chance(60)) {
            const std::size_t index = below(kAttributes.size());
            const std::size_t visible =
                std::exchange(visibleNames_, chance(2) ? visibleNames_ : std::min(index, visibleNames_));
            text += all({kAttributes[index].name, " = ", of(kAttributes[index].type, depth - 1), "; "});
            visibleNames_ = visible;
        }
        return '[' + text + ']';
    }
    std::string list(Type members, int depth) {
        std::string text;
        for (unsigned more = 92; depth >= -2 && chance(more); more = 55)
            text += all({text.empty() ? "" : ", ", of(chance(8) ? Type::Undefined : members, depth)});
        return '{' + text + '}';
    }

    std::string call(Type type, int depth) {
        const evaluator::Builtin* builtin = &pick(pick(evaluator::functionFamilies()).functions);
        for (int attempt = 0; attempt < 40 && !builtin->result.has(type); ++attempt)
            builtin = &pick(pick(evaluator::functionFamilies()).functions);
        std::string text = chance(4) ? base::lower(builtin->name) : std::string(builtin->name);
        std::size_t count = below(6);
        while (!builtin->takes(count) && !chance(1)) count = below(6);
        text += '(';
        for (std::size_t i = 0; i < count; ++i)
            text += all({i > 0 ? ", " : "",
                         builtin->parameters.empty() ? "1" : argument(*builtin, builtin->parameter(i), depth)});
        text += ')';
        return builtin->needs == evaluator::Needs::Chance
                   ? all({oneOf({"isReal(", "isInteger(", "isError("}), text, ")"})
                   : text;
    }

    std::string argument(const evaluator::Builtin& builtin, const evaluator::Parameter& parameter, int depth) {
        // The parser reads a literal string here, and rejects a bad one.
        if (builtin.name == "absTime" || builtin.name == "relTime") {
            if (syntax_ == grammar::Syntax::Old && chance(30)) return wordsFrom(kTimeWords);
            return '(' + of(typeIn(parameter.types), depth) + ')';
        }
        if (chance(15)) return of(typeIn(parameter.types), depth);
        if (builtin.name == "eval") return quoted(of(anyType(), depth));
        if (builtin.name.starts_with("version")) return wordsFrom(kVersionWords);
        if (parameter.name == "attribute") return reference(typeIn(evaluator::kScalars | Type::List | Type::Undefined));
        if (parameter.name == "ads") return list(Type::Ad, depth);
        if (parameter.name == "list")
            return list(builtin.result.has(Type::Real) ? numberType() : chance(50) ? Type::String : anyType(), depth);
        if (parameter.name == "operator") return quoted(oneOf({"<", "<=", "==", "!=", ">", ">=", "is", "isnt", "=?="}));
        if (parameter.name == "version") return std::string(oneOf({"1", "2"}));
        const std::span<const std::string_view> words = wordsForParameter(parameter.name);
        return words.empty() ? of(typeIn(parameter.types), depth) : wordsFrom(words);
    }

    std::mt19937_64 random_;
    grammar::Syntax syntax_ = grammar::Syntax::Old;
    std::size_t visibleNames_ = 0;  ///< An attribute mostly uses only those before it.
};

}  // namespace holdcheck::tests
