#pragma once

#include <optional>
#include <string_view>

#include "base/diagnostic.h"
#include "grammar/expression.h"
#include "grammar/syntax.h"
#include "htcondor/release.h"

namespace holdcheck::grammar {

struct Parsed {
    ExpressionPtr expression;  ///< Null if HTCondor would reject the text.
    base::Diagnostic error;    ///< Why, with the rule `syntax-error`.
    base::Span errorSpan;      ///< Where, in the text that was given.
};

/// Reads an expression as `release` does. Safe to call from any thread. Throws LimitError.
Parsed parse(base::MappedText text, const htcondor::Release& release, Syntax syntax = Syntax::Old);

/// As parse(), but a syntax error is thrown as InputError.
ExpressionPtr parseOrThrow(base::MappedText text, const htcondor::Release& release, Syntax syntax = Syntax::Old);

/// The value of `text` if it is one plain number, string or keyword: bulk readers' way round the cost of a parse.
/// Gives nothing for anything else, and whenever releases would disagree.
std::optional<Literal> readPlainLiteral(std::string_view text, Syntax syntax = Syntax::Old);

}  // namespace holdcheck::grammar
