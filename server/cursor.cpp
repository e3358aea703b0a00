#include "server/cursor.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::server {
namespace {

std::string_view nameAtEnd(std::string_view text) {
    std::size_t begin = text.size();
    while (begin > 0 && base::isNameCharacter(text[begin - 1])) --begin;
    return text.substr(begin);
}

std::string_view lessEnd(std::string_view text, std::string_view characters) {
    return text.substr(0, text.find_last_not_of(characters) + 1);
}

bool isInMacroName(std::string_view before) {
    // A knob's name may have a daemon in front.
    if (before.ends_with('.')) before.remove_suffix(1 + nameAtEnd(before.substr(0, before.size() - 1)).size());
    if (!before.ends_with('(')) return false;
    before.remove_suffix(1);
    before.remove_suffix(nameAtEnd(before).size());
    return before.ends_with('$') && !before.ends_with("$$");
}

bool namesReasonCode(std::string_view name) { return base::endsWithName(name, "ReasonCode"); }

/// As in `HoldReasonCode == 34`, `34 == HoldReasonCode` and `member(HoldReasonCode, {21, 34})`.
bool isComparedWithReasonCode(std::string_view before, std::string_view after) {
    const std::string_view list = lessEnd(before, "0123456789, \t");
    std::string_view subject = list.ends_with('{') ? lessEnd(list, "{, \t") : lessEnd(before, "=!?<> \t");
    const std::string_view last = nameAtEnd(subject);
    if (base::sameName(last, "is") || base::sameName(last, "isnt"))
        subject = lessEnd(subject.substr(0, subject.size() - last.size()), " \t");
    if (namesReasonCode(nameAtEnd(subject))) return true;
    after.remove_prefix(std::min(after.find_first_not_of("=!?<> \t"), after.size()));
    const std::string_view::const_iterator end = std::ranges::find_if_not(after, base::isNameCharacter);
    return namesReasonCode({after.begin(), end});
}

bool continuesLineBefore(const base::Source& source, std::size_t line) {
    if (line == source.firstLine()) return false;
    const base::Span span = source.lineSpan(line - 1);
    return base::trim(std::string_view(source.text()).substr(span.begin, span.size())).ends_with('\\');
}

/// What a name is that has only `lead` before it on its line.
Cursor::Place placeAfter(std::string_view lead) {
    if (lead == "+" || base::sameName(lead, "MY.")) return Cursor::Place::Attribute;
    const bool isDaemon = lead.ends_with('.') && nameAtEnd(lead.substr(0, lead.size() - 1)).size() + 1 == lead.size();
    return lead.empty() || isDaemon ? Cursor::Place::Setting : Cursor::Place::Value;
}

}  // namespace

Cursor cursorAt(const base::SourcePtr& source, std::uint32_t offset, bool isHostFile) {
    const std::string_view text = source->text();
    const std::size_t lineNumber = source->lineOf(offset);
    const base::Span line = source->lineSpan(lineNumber);
    offset = std::clamp(offset, line.begin, line.end);
    base::Span word{offset, offset};
    while (word.begin > line.begin && base::isNameCharacter(text[word.begin - 1])) --word.begin;
    while (word.end < line.end && base::isNameCharacter(text[word.end])) ++word.end;
    const std::string_view before = text.substr(line.begin, word.begin - line.begin);
    const std::string_view after = text.substr(word.end, line.end - word.end);

    Cursor cursor{.word = {source, word},
                  .isCall = base::trim(after).starts_with('('),
                  .isReasonCode = isComparedWithReasonCode(before, after)};
    const std::string_view lead = before.substr(std::min(before.find_first_not_of(" \t"), before.size()));
    if (lead.starts_with('#')) {
        cursor.place = Cursor::Place::Comment;
    } else if (isInMacroName(before)) {
        cursor.place = Cursor::Place::MacroName;
    } else if (!isHostFile && !continuesLineBefore(*source, lineNumber)) {
        cursor.place = placeAfter(lead);
    }
    return cursor;
}

}  // namespace holdcheck::server
