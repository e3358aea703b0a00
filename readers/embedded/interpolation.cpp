#include "readers/embedded/interpolation.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace holdcheck::readers {
namespace {

constexpr std::size_t kLongestField = 300;

struct StringField {
    std::size_t length = 0;
    std::string_view name;
};

/// Just past the bracket that closes the one at `text[open]`; 0 if none does.
std::size_t pastClosing(std::string_view text, std::size_t open) {
    const char closing = text[open] == '(' ? ')' : text[open] == '[' ? ']' : '}';
    int depth = 0;
    for (std::size_t at = open; at < text.size() && text[at] != '\n'; ++at) {
        if (text[at] == text[open]) ++depth;
        if (text[at] == closing && --depth == 0) return at + 1;
    }
    return 0;
}

std::size_t pastName(std::string_view text, std::size_t at) {
    while (at < text.size() && base::isNameCharacter(text[at])) ++at;
    return at;
}

StringField dollarField(std::string_view text, const Quoting& quoting) {
    if (text.size() < 2) return {};
    if (text[1] == '{') {
        const std::size_t end = pastClosing(text, 1);
        return {end, end == 0 ? "" : text.substr(2, end - 3)};
    }
    if (quoting.commands && text[1] == '(') return {pastClosing(text, 1), text.substr(0, pastClosing(text, 1))};
    if (quoting.commands && std::string_view("@*#?$").find(text[1]) != std::string_view::npos)
        return {2, text.substr(0, 2)};
    std::size_t end = pastName(text, 1);
    // `$ENV(HOME)` is HTCondor's, unless a shell gets to it first.
    if (end == 1 || (!quoting.commands && text.substr(end).starts_with('('))) return {};
    // Perl's `$limits{time}` and `$self->{time}`, and Groovy's `$task.time`.
    while (!quoting.commands && end + 1 < text.size()) {
        const std::size_t open = text.substr(end).starts_with("->") ? end + 2 : end;
        const bool isSubscript = open < text.size() && (text[open] == '{' || text[open] == '[');
        const std::size_t next = isSubscript                                         ? pastClosing(text, open)
                                 : text[end] == '.' && base::isLetter(text[end + 1]) ? pastName(text, end + 1)
                                                                                     : 0;
        if (next == 0) break;
        end = next;
    }
    return {end, text.substr(1, end - 1)};
}

StringField percentField(std::string_view text) {
    const std::size_t nameEnd = text.substr(1).starts_with('(') ? pastClosing(text, 1) : 1;
    std::size_t end = nameEnd == 0 ? text.size() : text.find_first_not_of("0123456789.-+l", nameEnd);
    if (end >= text.size() || std::string_view("sdifgrub").find(text[end]) == std::string_view::npos) return {};
    return {end + 1, nameEnd > 1 ? text.substr(2, nameEnd - 3) : ""};
}

StringField fieldAtStart(std::string_view text, const Quoting& quoting) {
    if (text[0] == '$' && quoting.dollars) return dollarField(text, quoting);
    if (text[0] == '%' && quoting.percents) return percentField(text);
    if (text[0] == '`' && quoting.commands) return {text.find('`', 1) + 1, text.substr(0, text.find('`', 1))};
    const std::size_t end = text[0] == '{' && quoting.braces ? pastClosing(text, 0) : 0;
    if (end == 0) return {};
    const std::string_view inside = text.substr(1, end - 2);
    return {end, inside.substr(0, inside.find_first_of(":!"))};
}

/// What a backslash and `next` stand for: empty for `next` itself, nothing if the backslash stays.
std::optional<std::string_view> escaped(char next, Quoting::Escapes escapes) {
    using enum Quoting::Escapes;
    const std::string_view plain = escapes == Quotes ? "\\'" : escapes == Shell ? "\\\"$`" : "\\'\"$@";
    if (plain.find(next) != std::string_view::npos) return "";
    if (escapes == All && next == 'n') return "\n";
    if (escapes == All && (next == 't' || next == 'r')) return " ";
    return std::nullopt;
}

}  // namespace

Passage interpolate(const base::MappedText& text, const Quoting& quoting, const FieldFiller& fill) {
    Passage result(1);
    const std::string_view all = text.text();
    std::size_t done = 0;
    const auto skip = [&](std::size_t at, std::size_t length) {
        if (at > done) result.back().text.append(text, base::Span::of(done, at));
        done = at + length;
    };
    for (std::size_t at = 0; (at = all.find_first_of("\\$%`{}", at)) < all.size();) {
        const std::string_view rest = all.substr(at, kLongestField);
        const bool isEscape = rest[0] == '\\' && rest.size() > 1 && quoting.escapes != Quoting::Escapes::None;
        const bool isDoubled = (quoting.braces && (rest.starts_with("{{") || rest.starts_with("}}"))) ||
                               (quoting.percents && rest.starts_with("%%"));
        if (isEscape && quoting.escapes != Quoting::Escapes::Quotes &&
            (rest[1] == '\n' || rest.substr(1, 2) == "\r\n")) {
            skip(at, rest.find('\n') + 1);
            at = done;
        } else if (const auto meant = isEscape ? escaped(rest[1], quoting.escapes) : std::nullopt; meant || isDoubled) {
            skip(at, meant && !meant->empty() ? 2 : 1);
            result.back().text.appendGenerated(meant.value_or(""));
            at += 2;
        } else if (const StringField field = fieldAtStart(rest, quoting); field.length > 0) {
            skip(at, field.length);
            extend(result, fill(base::trim(field.name), text.locate(base::Span::of(at, done))));
            result.emplace_back();
            at = done;
        } else {
            ++at;
        }
    }
    skip(all.size(), 0);
    return result;
}

Passage interpolate(const Passage& passage, const Quoting& quoting, const FieldFiller& fill) {
    Passage result;
    for (const Snippet& snippet : passage) {
        for (Snippet& part : interpolate(snippet.text, quoting, fill)) {
            if (exclude(part.branches, snippet.branches)) continue;
            part.branches.insert(snippet.branches.begin(), snippet.branches.end());
            part.join = std::max(part.join, snippet.join);
            result.push_back(std::move(part));
        }
    }
    return result;
}

}  // namespace holdcheck::readers
