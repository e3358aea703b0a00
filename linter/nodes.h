#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "evaluator/operators.h"
#include "evaluator/references.h"
#include "grammar/expression.h"

namespace holdcheck::linter {

// Small questions about syntax trees that several rules ask. Each looks through parentheses.

using evaluator::asAttribute;
using evaluator::attributesIn;
using evaluator::AttributeUse;

bool isCallTo(const grammar::Node& node, std::string_view function);
bool isUndefinedLiteral(const grammar::Node& node);
/// Null if the node is not a string literal.
const std::string* stringLiteral(const grammar::Node& node);
/// The value of numbers joined by arithmetic, worked out in reals.
std::optional<double> constantNumber(const grammar::Node& node);

/// `<`, `<=`, `>` or `>=`.
bool isOrdering(grammar::Op op);

/// The attribute that `isUndefined(x)`, `x =?= undefined` or `x =!= undefined` asks about.
std::optional<AttributeUse> testedForUndefined(const grammar::Node& node);

/// Adds the attributes whose being undefined the tree anywhere provides for, as with `isUndefined`, `=?=` or `?:`.
void addGuardedAttributes(const grammar::Node& root, base::NameMap<bool>& names);
bool isGuarded(std::string_view attribute, const grammar::Node& root);

/// The nodes whose values make up the truth of `node`: those under its `&&`, `||`, `!` and parentheses.
std::vector<const grammar::Node*> truthOperands(const grammar::Node& node);

/// The operands of which one, perhaps rounded, is the node's value: those of a choice, a default, `min` or `max`.
std::vector<const grammar::Node*> branchesOf(const grammar::Node& node);

}  // namespace holdcheck::linter
