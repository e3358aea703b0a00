#include "readers/macros/macro_reference.h"

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "readers/macros/statement.h"

namespace holdcheck::readers {
namespace {

constexpr std::array<std::string_view, 11> kMacroFunctions{"ENV",    "RANDOM_CHOICE", "RANDOM_INTEGER", "CHOICE",
                                                           "SUBSTR", "INT",           "REAL",           "STRING",
                                                           "EVAL",   "BASENAME",      "DIRNAME"};

}  // namespace

void MacroScanner::spend(std::size_t bytes) {
    constexpr std::size_t kBytesPerSubstitution = 128;
    base::kMacroWork.check((bytesRead_ += bytes) / kBytesPerSubstitution);
}

/// HTCondor stops at the first `)` and makes up for it by scanning its result again, which comes to the same.
std::size_t MacroScanner::findClosingBracket(std::string_view text, std::size_t open) {
    const std::size_t first = text.find(')', open);
    spend(std::min(first, text.size()) - open);
    if (text[open - 1] != '$') return first;
    for (std::size_t at = open, depth = 0; at < text.size(); ++at) {
        spend(1);
        if (text[at] == '(') ++depth;
        if (text[at] == ')' && --depth == 0) return at;
    }
    return first;
}

/// Reads `name)` or `name:default)` at `body`. A default takes few characters, except between inner brackets.
bool MacroScanner::readNameAndDefault(std::string_view text, std::size_t body, MacroReference& reference) {
    std::size_t at = body;
    while (at < text.size() && isMacroNameCharacter(text[at])) ++at;
    reference.name = text.substr(body, at - body);
    if (at < text.size() && text[at] == ':') {
        const std::size_t fallback = ++at;
        for (; at < text.size() && text[at] != ')'; ++at) {
            spend(1);
            if (text[at] == '(') {
                at = findClosingBracket(text, at);
                if (at == std::string_view::npos) return false;
            } else if (!isMacroNameCharacter(text[at]) &&
                       std::string_view("$ ,\\:").find(text[at]) == std::string_view::npos) {
                return false;
            }
        }
        reference.fallback = base::Span::of(fallback, at);
    }
    reference.span.end = static_cast<std::uint32_t>(at + 1);
    return at < text.size() && text[at] == ')';
}

bool MacroScanner::readBody(std::string_view text, std::size_t body, MacroReference& reference) {
    if (reference.function.empty() || reference.function == "ENV") return readNameAndDefault(text, body, reference);
    if (!reference.isPathFunction() && std::ranges::find(kMacroFunctions, reference.function) == kMacroFunctions.end())
        return false;
    const std::size_t close = text.find(')', body);
    reference.name = text.substr(body, close - body);
    spend(reference.name.size());
    reference.span.end = static_cast<std::uint32_t>(close + 1);
    return close != std::string_view::npos;
}

bool MacroReference::isDollar() const { return function.empty() && !fallback && base::sameName(name, "DOLLAR"); }

bool MacroReference::isPathFunction() const {
    return function.starts_with('F') && function.find_first_not_of("abdfnpquwxABDFNPQUWX", 1) == std::string_view::npos;
}

std::optional<MacroReference> MacroScanner::find(std::string_view text, std::size_t from) {
    for (std::size_t dollar = text.find('$', from); dollar != std::string_view::npos; dollar = text.find('$', from)) {
        const bool doubled = text.substr(dollar, 2) == "$$";
        from = dollar + (doubled ? 2 : 1);
        while (from < text.size() && base::isNameCharacter(text[from])) ++from;
        if (doubled || from == text.size() || text[from] != '(') continue;
        MacroReference reference{base::Span::of(dollar, dollar), text.substr(dollar + 1, from - dollar - 1)};
        if (readBody(text, from + 1, reference)) return reference;
    }
    return std::nullopt;
}

}  // namespace holdcheck::readers
