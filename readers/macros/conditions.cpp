#include "readers/macros/conditions.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "readers/macros/holes.h"
#include "readers/macros/templates.h"

namespace holdcheck::readers {
namespace {

std::optional<bool> conditionWord(std::string_view word) {
    for (const std::string_view yes : {"true", "yes", "t"}) {
        if (base::sameName(word, yes)) return true;
    }
    for (const std::string_view no : {"false", "no", "f"}) {
        if (base::sameName(word, no)) return false;
    }
    const bool isNumeral =
        !word.empty() && !word.starts_with('+') && word.find_first_not_of("0123456789.eE+-") == std::string_view::npos;
    const auto number = isNumeral ? base::toReal(word) : std::nullopt;
    return number ? std::optional(*number != 0) : std::nullopt;
}

/// `>= 9.5`: only the parts that are given are compared.
std::optional<bool> versionCondition(std::string_view text, htcondor::Version running) {
    const std::string_view op = text.substr(0, text.find_first_not_of("!<=>"));
    std::string_view number = skipBlanks(text.substr(op.size()));
    if (base::startsWithName(number, "v")) number.remove_prefix(1);
    const std::vector<std::string_view> parts = base::splitWords(number, ".");
    if (parts.size() > 3) number = number.substr(0, spanIn(number, parts[2]).end);
    auto wanted = htcondor::Version::parse(number);
    if (!wanted) wanted = htcondor::Version::parse(fmt::format("{}.{}", number, running.patch));
    constexpr int kFirstMajorVersion = 6;
    if (!wanted || wanted->major < kFirstMajorVersion) return std::nullopt;
    if (op == "==" || op == "=") return running == *wanted;
    if (op == "!=") return running != *wanted;
    if (op == "<" || op == "<=") return running < *wanted || (op == "<=" && running == *wanted);
    if (op == ">" || op == ">=") return running > *wanted || (op == ">=" && running == *wanted);
    return std::nullopt;
}

std::optional<bool> definedCondition(std::string_view name, MacroExpander& expander) {
    if (name.empty()) return false;
    if (base::startsWithName(name, "use ")) return isKnownTemplate(skipBlanks(name.substr(4)));
    if (!isMacroName(name)) return std::nullopt;
    return expander.isDefined(name) || conditionWord(name).has_value();
}

/// Nothing if HTCondor does not take the condition.
std::optional<bool> decideCondition(std::string_view text, MacroExpander& expander) {
    const bool isInverted = text.starts_with('!');
    text = skipBlanks(text.substr(isInverted ? 1 : 0));
    const std::string_view keyword(text.begin(), std::ranges::find_if_not(text, base::isNameCharacter));
    const std::string_view rest = skipBlanks(text.substr(keyword.size()));
    std::optional<bool> result = text.empty() ? false : conditionWord(text);
    if (base::sameName(keyword, "defined")) result = definedCondition(rest, expander);
    if (base::sameName(keyword, "version") && text.find_first_of(" \t") != std::string_view::npos)
        result = versionCondition(rest, expander.options().release.version());
    return result ? std::optional(*result != isInverted) : std::nullopt;
}

}  // namespace

void IfBlocks::read(const base::MappedText& line, const Statement& statement) {
    const base::Location place = line.locate(statement.name);
    if (statement.kind == Statement::Kind::If) {
        base::kNesting.check(open_.size() + 1, place);
        open_.push_back({.place = place, .isSettled = !isActive(), .isAssumed = isAssumed()});
    } else if (open_.empty() || (open_.back().sawElse && statement.kind != Statement::Kind::Endif)) {
        const std::string_view keyword = partOf(line.text(), statement.name);
        expander_.problems().reject(
            problem("invalid-statement",
                    fmt::format("`{}` {}", keyword, open_.empty() ? "has no `if`" : "comes after `else`"), place));
        return;
    }
    Branch& branch = open_.back();
    if (statement.kind == Statement::Kind::Endif) {
        open_.pop_back();
    } else if (statement.kind == Statement::Kind::Else) {
        branch.isActive = !branch.isSettled;
        branch.sawElse = true;
    } else if (branch.isSettled) {
        branch.isActive = false;
    } else {
        enter(branch, line.slice(statement.value));
    }
}

void IfBlocks::enter(Branch& branch, const base::MappedText& condition) {
    const base::MappedText expanded = expander_.expand(condition);
    const std::string_view text = base::trim(expanded.text());
    const bool isMissing = condition.empty() || condition.text() == "!";
    const std::optional<bool> result = isMissing || hasHole(text) ? std::nullopt : decideCondition(text, expander_);
    if (!result && !hasHole(text)) {
        expander_.problems().reject(
            problem("invalid-statement", fmt::format("`if` cannot test `{}`", text),
                    isMissing ? branch.place : condition.locateAll())
                .note("it takes `defined NAME`, `version >= 9.5`, or a number, `true` or `false` after expansion")
                .help("put a comparison in a macro and test `$INT(NAME)`"));
    }
    branch.isAssumed = branch.isAssumed || !result;
    branch.isActive = branch.isSettled = result.value_or(true);
}

void IfBlocks::finish() {
    if (!open_.empty())
        expander_.problems().reject(problem("invalid-statement", "`if` has no `endif`", open_.back().place));
}

}  // namespace holdcheck::readers
