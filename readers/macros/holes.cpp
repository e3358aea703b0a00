#include "readers/macros/holes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "grammar/expression.h"

namespace holdcheck::readers {
namespace {

using grammar::kHoleMark;

struct TagForm {
    std::string_view open;
    std::string_view close;
    bool isValue;
};

constexpr std::array kTagForms{TagForm{"{{", "}}", true}, TagForm{"{%", "%}", false}, TagForm{"{#", "#}", false},
                               TagForm{"<%=", "%>", true}, TagForm{"<%", "%>", false}};
constexpr std::size_t kLongestTag = 2000;

/// The length of a `{name}`, `{job.name}` or `{name:d}` at the start of `text`, or 0.
std::size_t formatFieldLength(std::string_view text) {
    if (text.size() < 3 || text[0] != '{' || !(base::isLetter(text[1]) || text[1] == '_')) return 0;
    const auto* const end = std::find_if_not(text.begin() + 1, text.end(), [](char c) {
        return base::isNameCharacter(c) || std::string_view(".:![]").find(c) != std::string_view::npos;
    });
    return end != text.end() && *end == '}' ? static_cast<std::size_t>(end - text.begin()) + 1 : 0;
}

/// The length of a `%(name)s`, `@NAME@`, `%NAME%` or `<NAME>` at the start of `text`, or 0.
std::size_t markedFieldLength(std::string_view text) {
    const std::size_t begin = text.starts_with("%(") ? 2 : 1;
    std::size_t end = begin;
    while (end < text.size() && base::isNameCharacter(text[end])) ++end;
    const std::string_view name = text.substr(begin, end - begin);
    const std::string_view rest = text.substr(end);
    if (name.empty()) return 0;
    if (begin == 2) return rest.starts_with(")s") || rest.starts_with(")d") || rest.starts_with(")i") ? end + 2 : 0;
    const bool standsOut = text[0] == '@' || (name.size() > 2 && base::isLetter(name[0]) && name == base::upper(name));
    return standsOut && rest.starts_with(text[0] == '<' ? '>' : text[0]) ? end + 1 : 0;
}

/// The length of a `<<name>>`, `<name>`, `#NAME#` or one of their kin at `at`, where a value is due; else 0.
std::size_t operandFieldLength(std::string_view text, std::size_t at) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kMarks{
        {{"<<", ">>"}, {"<%- ", " %>"}, {"<", ">"}, {"#{", "}"}, {"#", "#"}, {"[", "]"}, {"__", ""}}};
    const std::size_t last = at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    if (last == std::string_view::npos || (std::string_view("=<>(*+-/").find(text[last]) == std::string_view::npos &&
                                           !base::endsWithName(text.substr(0, last + 1), "queue")))
        return 0;
    for (const auto& [open, close] : kMarks) {
        if (!text.substr(at).starts_with(open)) continue;
        const std::size_t begin = at + open.size();
        std::size_t end = begin;
        while (end < text.size() && base::isNameCharacter(text[end])) ++end;
        const std::string_view name = text.substr(begin, end - begin);
        const bool isClosed = close.empty() ? name.ends_with("__") : text.substr(end).starts_with(close);
        if (!name.empty() && base::isLetter(name[0]) && isClosed) return end + close.size() - at;
    }
    return 0;
}

/// The length of a `{}` or `{0}` at `at`, where a list would make no sense; else 0.
std::size_t positionalFieldLength(std::string_view text, std::size_t at) {
    const std::size_t close = text.substr(at, 4).find_first_not_of("0123456789", 1);
    if (close == std::string_view::npos || text[at + close] != '}') return 0;
    const std::string_view before = base::trim(text.substr(0, at));
    const bool isListed =
        before.ends_with(',') || before.ends_with('(') || before.ends_with('{') || before.ends_with('$');
    return isListed || text.substr(at + close + 1).starts_with('[') ? 0 : close + 1;
}

/// The length of a `???` at `at` that is all of a value, and is left for a reader to fill in; else 0.
std::size_t blankLength(std::string_view text, std::size_t at) {
    if (at == 0 || (text[at - 1] != ' ' && text[at - 1] != '=')) return 0;
    const std::string_view rest = text.substr(at, kLongestTag);
    const std::string_view value = base::trim(rest.substr(0, rest.find('\n')));
    const std::string_view before = base::trim(text.substr(0, at));
    const bool isValue = before.ends_with('=') || base::endsWithName(before, "queue");
    return isValue && value.size() > 1 && value.find_first_not_of('?') == std::string_view::npos ? value.size() : 0;
}

/// The length of a Terraform `%{ if x }` or one of its kin at the start of `text`, or 0.
std::size_t directiveLength(std::string_view text) {
    if (!text.starts_with("%{")) return 0;
    const std::string_view inside = text.substr(std::min(text.find_first_not_of("~ ", 2), text.size()));
    for (const std::string_view word : {"if ", "for ", "else", "endif", "endfor"}) {
        if (inside.starts_with(word)) return text.find('}') + 1;
    }
    return 0;
}

/// The length of a field at `at` that has no closing tag of two characters; else 0.
std::size_t shortFieldLength(std::string_view text, std::size_t at) {
    const std::string_view rest = text.substr(at, kLongestTag);
    if (rest[0] == '?') return blankLength(text, at);
    if (rest[0] != '{') return markedFieldLength(rest);
    // `${name}` is more likely a macro with the wrong brackets.
    if (at > 0 && text[at - 1] == '$') return 0;
    return std::max(formatFieldLength(rest), positionalFieldLength(text, at));
}

}  // namespace

bool isPlaceholder(std::string_view text) {
    constexpr std::string_view kMarks = "$%@<>{}[]";
    const bool isMarked = !text.empty() && kMarks.find(text.front()) != std::string_view::npos;
    const auto fits = [&](char c) {
        return kMarks.find(c) != std::string_view::npos ||
               (base::isNameCharacter(c) && (isMarked || c == base::upper(c)));
    };
    return text.size() > 1 && !base::isDigit(text.front()) && std::ranges::all_of(text, fits);
}

std::string holeFor(std::string_view what) {
    std::string name(kHoleMark);
    std::ranges::copy_if(what, std::back_inserter(name), base::isNameCharacter);
    return name;
}

bool hasHole(std::string_view text) { return text.find(kHoleMark) != std::string_view::npos; }

std::optional<TemplateTag> findTemplateTag(std::string_view text, std::size_t from) {
    for (std::size_t at = from; at < text.size(); ++at) {
        const char mark = text[at];
        if (mark == '<' || mark == '#' || mark == '[' || mark == '_') {
            if (const std::size_t length = operandFieldLength(text, at))
                return TemplateTag{base::Span::of(at, at + length), true};
        }
        if (mark != '{' && mark != '<' && mark != '%' && mark != '@' && mark != '?') continue;
        const std::string_view rest = text.substr(at, kLongestTag);
        for (const TagForm& form : kTagForms) {
            if (!rest.starts_with(form.open)) continue;
            const std::size_t close = rest.find(form.close, form.open.size());
            // `{{1, 2}, {3}}` is a list of lists.
            if (close == std::string_view::npos || (form.open == "{{" && rest.find('}') < close)) continue;
            return TemplateTag{base::Span::of(at, at + close + form.close.size()), form.isValue};
        }
        if (const std::size_t length = directiveLength(rest)) return TemplateTag{base::Span::of(at, at + length)};
        const std::size_t length = shortFieldLength(text, at);
        if (length > 0) return TemplateTag{base::Span::of(at, at + length), true};
    }
    return std::nullopt;
}

}  // namespace holdcheck::readers
