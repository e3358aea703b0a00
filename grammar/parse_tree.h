#pragma once

#include <cstddef>
#include <vector>

#include "grammar/scanner.h"

namespace holdcheck::grammar {

struct TreeAndRest {
    Node root;
    std::size_t rest = 0;  ///< The first token that is not part of the tree.
};

/// The longest expression at the start of `tokens`, by ClassAd.g4. Throws SyntaxError and LimitError.
TreeAndRest parseTree(const base::MappedText& text, const std::vector<Token>& tokens, const htcondor::Release& release);

}  // namespace holdcheck::grammar
