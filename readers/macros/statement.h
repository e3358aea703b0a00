#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/source.h"

namespace holdcheck::readers {

enum class Language { Submit, Config };

/// What kind of line this is, and its parts: `name words = value`.
struct Statement {
    enum class Kind { Invalid, Section, Assignment, Block, If, Elif, Else, Endif, Include, Use, Error, Warning, Queue };

    Kind kind = Kind::Invalid;
    base::Span name;
    base::Span words;  ///< Between the name and the operator, as in `include ifexist :`.
    base::Span value;  ///< For a block, its tag.
    char op = 0;

    bool isConditional() const { return kind >= Kind::If && kind <= Kind::Endif; }
};

/// Takes a line apart, once continuations are joined and blanks trimmed.
Statement classifyLine(std::string_view line, Language language);

/// For `X += v`, `X +||= v` and their kin, what goes between the old value and the new.
std::optional<std::string> appendSeparator(std::string_view line, const Statement& statement);

/// Whether the line reads as a statement that somebody meant. `NumHolds >= 2` does not, though a config file takes it.
bool isPlainStatement(std::string_view line, Language language);

bool isMacroNameCharacter(char c);
bool isMacroName(std::string_view name);

inline std::string_view partOf(std::string_view text, base::Span span) { return text.substr(span.begin, span.size()); }
/// Where `part`, a view into `text`, lies.
inline base::Span spanIn(std::string_view text, std::string_view part) {
    const auto begin = static_cast<std::size_t>(part.data() - text.data());
    return base::Span::of(begin, begin + part.size());
}
/// `text` from its first character that is not blank.
std::string_view skipBlanks(std::string_view text);

}  // namespace holdcheck::readers
