#include "readers/macros/macro_functions.h"

#include <fmt/core.h>
#include <fmt/printf.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "grammar/parser.h"
#include "grammar/printer.h"
#include "readers/macros/constants.h"
#include "readers/macros/holes.h"
#include "readers/macros/path_parts.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

/// Between commas, trimmed. Empty ones do not count.
std::vector<std::string> macroListItems(std::string_view text) {
    std::vector<std::string> items;
    for (const std::string_view item : base::splitWords(text, ",")) {
        if (!base::trim(item).empty()) items.emplace_back(base::trim(item));
    }
    if (items.empty()) items.emplace_back();
    return items;
}

/// Whether `format` has exactly one conversion, among `conversions` and of modest width.
bool isSafeMacroFormat(std::string_view format, std::string_view conversions) {
    std::size_t count = 0;
    for (std::size_t at = format.find('%'); at != std::string_view::npos; at = format.find('%', at + 1)) {
        const std::size_t begin = at + 1;
        at = format.find_first_not_of("0123456789.+-# lh", begin);
        if (at == std::string_view::npos) return false;
        if (at == begin && format[at] == '%') continue;
        for (const std::string_view digits : base::splitWords(format.substr(begin, at - begin), ".+-# lh")) {
            if (digits.size() > 4) return false;
        }
        if (conversions.find(format[at]) == std::string_view::npos) return false;
        ++count;
    }
    return count == 1;
}

class MacroFunction {
public:
    MacroFunction(const MacroCall& call, MacroExpander& expander)
        : call_(call),
          expander_(expander),
          name_(call.reference.function),
          body_(call.reference.name),
          release_(expander.options().release) {}

    std::string result() {
        const std::string text = compute();
        return isUnknown_ ? holeFor(body_) : text;
    }

private:
    std::string compute() {
        if (name_ == "ENV") return environment();
        if (name_ == "INT" || name_ == "REAL" || name_ == "STRING") return formatted();
        if (name_ == "EVAL") return evaluated();
        if (name_ == "SUBSTR") return substring();
        if (name_ == "CHOICE") return choice();
        if (name_ == "RANDOM_CHOICE" || name_ == "RANDOM_INTEGER") return random();
        return path();
    }

    std::string refuse(const std::string& cause) {
        if (!isUnknown_) {
            base::Diagnostic diagnostic =
                problem("malformed-macro", fmt::format("`${}()` {}", name_, cause), call_.place);
            if (body_.find('(') != std::string_view::npos)
                diagnostic.note("the first `)` ends it")
                    .help("put the expression in a macro, and name that without `$()`");
            expander_.problems().reject(std::move(diagnostic));
        }
        isUnknown_ = true;
        return {};
    }

    std::string standIn(std::string value, const std::string& message) {
        isUnknown_ = expander_.problems().tolerant();
        if (!isUnknown_) expander_.problems().add(skippedInput(message, call_.place));
        return value;
    }

    std::optional<std::string> macroNamed(std::string_view name) {
        const auto value = expander_.lookup(name);
        if (!value) return std::nullopt;
        expander_.spend(value->text().size() / 4, call_.place);
        isUnknown_ = isUnknown_ || hasHole(value->text());
        return value->text();
    }

    /// The value of the macro of that name, else the argument itself.
    std::string argument(std::string_view text) {
        expander_.spend(text.size() + 16, call_.place);
        return macroNamed(text).value_or(std::string(text));
    }

    std::string environment() {
        std::string unset(call_.fallback.value_or("UNDEFINED"));
        if (!expander_.options().useEnvironment) {
            return standIn(unset,
                           fmt::format("`$ENV({})` is read as unset; `--allow-env` reads the environment", body_));
        }
        const char* value = std::getenv(std::string(body_).c_str());
        return value == nullptr ? unset : value;
    }

    std::string formatted() {
        const std::size_t comma = body_.find(',');
        const std::string text = argument(body_.substr(0, comma));
        const bool hasFormat = comma != std::string_view::npos;
        const std::string_view conversions = name_ == "INT" ? "diouxXc" : name_ == "REAL" ? "eEfFgG" : "s";
        const std::string plain = name_ == "INT" ? "%d" : name_ == "REAL" ? "%.16G" : "%s";
        const std::string format = hasFormat ? std::string(body_.substr(comma + 1)) : plain;
        if (!isSafeMacroFormat(format, conversions)) return refuse(fmt::format("cannot use the format `{}`", format));
        try {
            return applyFormat(format, text, hasFormat);
        } catch (const fmt::format_error&) {
            return refuse(fmt::format("cannot use the format `{}`", format));
        }
    }

    std::string applyFormat(const std::string& format, const std::string& text, bool isUsersFormat) {
        if (name_ == "STRING") {
            const auto value = evaluateConstant(text, release_);
            return fmt::sprintf(format, value && value->isString() ? value->string() : text);
        }
        if (name_ == "INT") {
            if (const auto value = constantInteger(text, release_)) return fmt::sprintf(format, *value);
        } else if (const auto value = constantReal(text, release_)) {
            const std::string printed = fmt::sprintf(format, *value);
            return isUsersFormat && printed.find('.') == std::string::npos ? printed + ".0" : printed;
        }
        return refuse(fmt::format("needs a number, but is given `{}`", text));
    }

    std::string evaluated() {
        const std::string text = argument(body_);
        const auto value = evaluateConstant(text, release_);
        // What cannot be parsed is dropped, unless macros went into it.
        const Definition* macro = expander_.definitionOf(body_);
        const std::string_view written = macro == nullptr ? body_ : std::string_view(macro->value.text());
        if (!value) return written.find('$') == std::string_view::npos ? "" : text;
        if (value->isString()) return value->string();
        if (value->type() == evaluator::Type::Real) return grammar::print(value->real(), grammar::Syntax::New);
        const std::string printed = evaluator::print(*value);
        const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(printed), release_);
        return parsed.expression ? grammar::print(parsed.expression->root, release_, grammar::Syntax::New) : printed;
    }

    std::string substring() {
        // Blanks are not trimmed here, so ` x` names no macro.
        const std::vector<std::string_view> items = base::splitWords(body_, ",");
        if (items.size() < 2) return refuse("needs a name and a position");
        const std::string text = macroNamed(items[0]).value_or("");
        const auto size = static_cast<long long>(text.size());
        const auto start = constantInteger(argument(items[1]), release_);
        const auto length = items.size() > 2 ? constantInteger(argument(items[2]), release_) : size;
        if (!start || !length) return refuse("needs whole numbers as position and length");
        const long long begin = std::clamp(*start < 0 ? size + *start : *start, 0LL, size);
        const long long count = std::clamp(*length < 0 ? size - begin + *length : *length, 0LL, size - begin);
        return text.substr(static_cast<std::size_t>(begin), static_cast<std::size_t>(count));
    }

    std::string choice() {
        std::vector<std::string> items = macroListItems(body_);
        const auto index = constantInteger(argument(items.front()), release_);
        items.erase(items.begin());
        if (items.size() == 1) {
            const auto list = macroNamed(items.front());
            if (!list) return refuse(fmt::format("finds no list named `{}`", items.front()));
            items = macroListItems(*list);
        }
        if (!index) return refuse("needs a whole number as its index");
        if (*index < 0 || *index >= std::ssize(items))
            return refuse(fmt::format("has no item {} in a list of {}", *index, items.size()));
        return items[static_cast<std::size_t>(*index)];
    }

    std::string random() {
        const std::vector<std::string> items = macroListItems(name_ == "RANDOM_CHOICE" ? argument(body_) : body_);
        if (name_ == "RANDOM_INTEGER") {
            const auto lowest = base::toInteger(items.front());
            const auto highest = items.size() > 1 ? base::toInteger(items[1]) : std::nullopt;
            if (!lowest || !highest || *lowest > *highest) return refuse("needs a lowest and a highest whole number");
            // A policy must be right for each value, so any can stand in; one at an end is often a special case.
            if (expander_.problems().tolerant()) return std::to_string(std::midpoint(*highest, *lowest));
        }
        if (body_.empty()) return refuse("needs a list");
        return standIn(items.front(), fmt::format("`${}()` is read as its first value, `{}`", name_, items.front()));
    }

    std::string path() {
        if (name_ == "DIRNAME") return pathParts(argument(body_), "p");
        if (name_ != "BASENAME")
            return pathParts(call_.earlierValue ? std::string(*call_.earlierValue) : argument(body_), name_.substr(1));
        const std::vector<std::string> items = macroListItems(body_);
        std::string name = pathParts(argument(items.front()), "nx");
        if (items.size() > 1 && base::endsWithName(name, items[1])) name.resize(name.size() - items[1].size());
        return name;
    }

    const MacroCall& call_;
    MacroExpander& expander_;
    std::string_view name_;
    std::string_view body_;
    const htcondor::Release& release_;
    bool isUnknown_ = false;
};

}  // namespace

std::string callMacroFunction(const MacroCall& call, MacroExpander& expander) {
    return MacroFunction(call, expander).result();
}

}  // namespace holdcheck::readers
