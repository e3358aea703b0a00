#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/scanner.h"

namespace holdcheck::grammar {

/// Why text is not an expression, in the user's terms.
struct SyntaxError {
    base::Span span;
    std::string message;
    std::string help;         ///< May be empty.
    std::uint32_t stop = 0;   ///< Where in the text HTCondor's parser gives up.
    bool takesToken = false;  ///< Whether it has by then used up the token there.
};

/// The brackets that are open before `tokens[at]`, and each `?` that awaits its `:`, outermost first.
std::vector<const Token*> openTokensBefore(const std::vector<Token>& tokens, std::size_t at);

/// For a parse of `text` that could not go on at `tokens[at]`.
SyntaxError explainSyntaxError(std::string_view text, const std::vector<Token>& tokens, std::size_t at);

}  // namespace holdcheck::grammar
