#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "evaluator/ad.h"
#include "evaluator/context.h"
#include "evaluator/views.h"
#include "grammar/syntax.h"

namespace holdcheck::evaluator {

/// An item of a list or an attribute of a nested ad. Those that were written stay unevaluated until they are used.
struct Member {
    std::string name;                   ///< Empty in a list.
    Value value;                        ///< If `node` is null.
    grammar::ExpressionPtr expression;  ///< Holds `node`.
    const grammar::Node* node = nullptr;
};

/// What a Value of type List or Ad points to, as `value.view().aggregate`.
struct Aggregate : std::enable_shared_from_this<Aggregate> {
    std::vector<Member> members;  ///< For an ad, in the order of grammar::printsBefore().
    bool computed = false;        ///< Made by a function; one that `=?=` takes for a type of its own.

    // Set only during an evaluation; results have neither.
    const Aggregate* enclosing = nullptr;  ///< The ad that this was written in.
    const Ad* whole = nullptr;             ///< MY or TARGET, whose attributes stand in for `members`.

    /// Null if `members` has none of this name.
    const Member* find(std::string_view name) const;
};

/// The members of `aggregate`, also if it stands for a whole ad.
std::vector<Member> membersOf(const Aggregate& aggregate);

/// A value of type List or Ad, with an ad's members put in order. Throws LimitError past kListSize.
Value makeAggregate(Type type, Aggregate aggregate);

/// A list as `{...}` gives it if each member is a literal.
Value writtenList(std::vector<Value> members);
/// A list as a function gives it.
Value computedList(std::vector<Value> members);

/// The text of a list or ad, its members unevaluated. Throws LimitError past kStringSize.
std::string printAggregate(View aggregate, const htcondor::Release& release, grammar::Syntax syntax);
/// The tree that prints as `value` does. Throws LimitError past kStringSize.
grammar::Node toNode(View value);

/// The ad that a node of Kind::Record in `expression` spells out. Literals become values.
Ad toAd(const grammar::ExpressionPtr& expression, const grammar::Node& record);

}  // namespace holdcheck::evaluator
