#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "evaluator/functions.h"
#include "grammar/expression.h"

// What an expression reads, as far as can be told without evaluating it.
namespace holdcheck::evaluator {

/// What a name stands for if the ad has no attribute of that name.
enum class Special { None, Self, Target, Parent, Root, CurrentTime };

Special specialMeaning(std::string_view name);

/// The names of the ad that HTCondor puts between an ad and its target.
bool isNameInMatch(std::string_view name);

/// One name in an expression. It borrows from the tree.
struct AttributeUse {
    const grammar::Node* node = nullptr;
    std::string_view name;
    bool isTarget = false;  ///< Written `TARGET.name`.
};

/// `name`, `MY.name` or `TARGET.name`, through any parentheses.
std::optional<AttributeUse> asAttribute(const grammar::Node& node);

struct Reads {
    /// The names that surely stand for attributes of the ad or its target, in the order written.
    std::vector<AttributeUse> attributes;
    /// Those, and the names that may: within a nested ad, after any other dot, and `MY` and its kin themselves.
    std::vector<const grammar::Node*> references;
    /// It may read attributes that it does not name, as `eval()` and `size(MY)` do.
    bool anyAttribute = false;
};

/// What the tree itself reads; attributes that hold expressions are not followed.
Reads readsOf(const grammar::Node& node);

/// Whether the tree calls a function that needs this, such as `random()` for Chance.
bool callsFunctionNeeding(const grammar::Node& node, Needs needs);

inline std::vector<AttributeUse> attributesIn(const grammar::Node& node) { return readsOf(node).attributes; }

}  // namespace holdcheck::evaluator
