#pragma once

#include <string>
#include <string_view>

#include "grammar/expression.h"
#include "grammar/syntax.h"
#include "htcondor/release.h"

namespace holdcheck::grammar {

/// The text that `release` prints for a tree, as in job ads and hold reasons.
std::string print(const Node& node, const htcondor::Release& release = {}, Syntax syntax = Syntax::Old);
std::string print(const Literal& literal, Syntax syntax = Syntax::Old);

/// New syntax with lists and ads over several lines, as `unparse()` gives it. Throws LimitError past kStringSize.
std::string printIndented(const Node& node, const htcondor::Release& release);

/// The order in which an ad's attributes print: by length, then by name.
bool printsBefore(std::string_view name, std::string_view other);

/// `&&`, `=?=` and so on.
std::string_view spelling(Op op);

}  // namespace holdcheck::grammar
