#pragma once

#include <string_view>

#include "grammar/expression.h"
#include "readers/macros/macro_expander.h"

namespace holdcheck::readers {

/// Parses the expanded value of the setting `name`, made at `statement`. A syntax error is rejected under the rule of
/// its cause, such as an empty macro. Tolerant reading then gives what was plainly meant, or null.
grammar::ExpressionPtr readExpression(const base::MappedText& text, std::string_view name,
                                      const base::Location& statement, MacroExpander& expander);

/// A literal that nobody wrote.
grammar::ExpressionPtr literalExpression(grammar::Literal literal);

/// For each byte of an expression's text, and for its end, whether it lies inside a string.
std::vector<bool> stringMask(std::string_view text);
/// The parts between the commas that are outside brackets and strings, trimmed. Empty ones are kept.
std::vector<std::string_view> splitAtCommas(std::string_view text);

/// The problem with a reason that is plain words instead of a string.
base::Diagnostic unquotedReasonProblem(const base::MappedText& text, std::string_view name);

/// The problem with a reference that expands to nothing: an `unknown-macro` with a suggestion, or an `empty-macro`.
base::Diagnostic emptyExpansionProblem(const base::MappedText::Expansion& expansion, const MacroExpander& expander);

}  // namespace holdcheck::readers
