#pragma once

#include <optional>
#include <string_view>

#include "base/source.h"

namespace holdcheck::readers {

/// `$(name)`, `$(name:default)` or `$FUNCTION(body)`.
struct MacroReference {
    base::Span span;
    std::string_view function;  ///< Empty for a plain reference.
    std::string_view name;      ///< For a function, all of its body.
    std::optional<base::Span> fallback;

    bool isDollar() const;
    bool isPathFunction() const;
};

/// Finds references. An unclosed one is read to the end of the text, so one object counts that work over all its
/// searches, against the limit on macro work.
class MacroScanner {
public:
    /// The first reference at or after `from` that HTCondor recognises. `$$(x)` and malformed ones are plain text.
    std::optional<MacroReference> find(std::string_view text, std::size_t from);

private:
    std::size_t findClosingBracket(std::string_view text, std::size_t open);
    bool readNameAndDefault(std::string_view text, std::size_t body, MacroReference& reference);
    bool readBody(std::string_view text, std::size_t body, MacroReference& reference);
    void spend(std::size_t bytes);

    std::size_t bytesRead_ = 0;
};

}  // namespace holdcheck::readers
