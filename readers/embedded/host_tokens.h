#pragma once

#include <string_view>
#include <vector>

#include "base/source.h"
#include "readers/embedded/host.h"

namespace holdcheck::readers {

struct HostToken {
    /// In the order of the tokens of Host.g4.
    enum class Kind { Name = 1, Number, String, Here, Mark, Newline };

    Kind kind = Kind::Mark;
    base::Span span;
    std::string_view text;
    base::Span body;          ///< Of a here-document or a block scalar.
    std::size_t indent = 0;   ///< How many bytes of its line come before it.
    std::size_t partner = 0;  ///< The index of the bracket that closes this one; else its own.

    bool is(std::string_view word) const { return kind != Kind::String && text == word; }
};

/// Without blanks and comments. `host` is not one of the kinds of document. Safe to call from any thread.
std::vector<HostToken> hostTokens(const base::Location& text, Host host);

}  // namespace holdcheck::readers
