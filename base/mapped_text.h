#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace holdcheck::base {

/// Text put together from lines and macros, which remembers where each byte was written.
class MappedText {
public:
    /// A stretch that replaced a macro reference. Expansions nest, and may be empty.
    struct Expansion {
        Span span;
        Location reference;  ///< The `$(name)` itself.
        std::string macro;
        std::uint32_t depth = 0;  ///< How many expansions enclose this one.
    };

    MappedText() = default;
    /// The text at `location`, as it stands there.
    explicit MappedText(const Location& location) { append(location); }
    /// Text that is its own source, such as a command-line argument.
    static MappedText standalone(std::string name, std::string text);
    /// Text that nobody wrote.
    static MappedText generated(std::string_view text);

    const std::string& text() const { return text_; }
    bool empty() const { return text_.empty(); }
    const std::vector<Expansion>& expansions() const { return expansions_; }

    void append(const Location& location);
    void append(const MappedText& other) { append(other, Span::of(0, other.text_.size())); }
    /// Appends part of `other`, with the expansions that lie wholly inside that part.
    void append(const MappedText& other, Span part);
    void appendGenerated(std::string_view text) { text_ += text; }
    /// Appends `value` in the place of the reference to `macro`.
    void appendExpansion(const MappedText& value, Location reference, std::string macro);
    /// What is appended from here to endExpansion(), which takes the result, stands in the place of the reference.
    std::size_t beginExpansion(Location reference, std::string macro);
    void endExpansion(std::size_t expansion);
    /// Puts `value` in the place of `part`, as an expansion of `macro` within those that hold the part.
    void replace(Span part, const MappedText& value, std::string macro);

    MappedText slice(Span part) const;
    MappedText trimmed() const;

    /// Where `span` was written: in the innermost macro that holds all of it.
    Location locate(Span span) const;
    /// Where `span` is used: at the outermost macro reference that expands to just that text, else as locate().
    Location locateUse(Span span) const;
    /// Where the whole text was written, with macro references left as they are.
    Location locateAll() const { return locateAtDepth(Span::of(0, text_.size()), 0); }

private:
    struct Piece {
        std::uint32_t begin;  ///< In text_; the length is that of the location.
        Location location;
    };

    Location locateAtDepth(Span span, std::uint32_t depth) const;

    std::string text_;
    std::vector<Piece> pieces_;          ///< In order of position.
    std::vector<Expansion> expansions_;  ///< In order of position, outer before inner.
};

}  // namespace holdcheck::base
