#include "linter/nodes.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::linter {
namespace {

using grammar::Kind;
using grammar::Node;
using grammar::Op;

void collectTruthOperands(const Node& node, std::vector<const Node*>& operands) {
    if (node.kind != Kind::Parentheses && !evaluator::isLogical(node.op) && node.op != Op::Not) {
        operands.push_back(&node);
        return;
    }
    for (const Node& operand : node.operands) collectTruthOperands(operand, operands);
}

}  // namespace

bool isCallTo(const Node& node, std::string_view function) {
    return node.bare().kind == Kind::Call && base::sameName(node.bare().name, function);
}

bool isUndefinedLiteral(const Node& node) {
    return node.bare().kind == Kind::Literal && std::holds_alternative<grammar::Undefined>(node.bare().literal);
}

const std::string* stringLiteral(const Node& node) {
    return node.bare().kind == Kind::Literal ? std::get_if<std::string>(&node.bare().literal) : nullptr;
}

std::optional<double> constantNumber(const Node& node) {
    const Node& bare = node.bare();
    if (bare.kind == Kind::Literal) {
        if (const auto* integer = std::get_if<std::int64_t>(&bare.literal)) return static_cast<double>(*integer);
        const auto* real = std::get_if<double>(&bare.literal);
        return real == nullptr ? std::nullopt : std::optional(*real);
    }
    if (!evaluator::isArithmetic(bare.op) || bare.op == Op::Modulo) return std::nullopt;
    const auto right = constantNumber(bare.operands[1]);
    const auto left = right ? constantNumber(bare.operands[0]) : std::nullopt;
    if (!left || (bare.op == Op::Divide && *right == 0)) return std::nullopt;
    if (bare.op == Op::Add || bare.op == Op::Subtract) return bare.op == Op::Add ? *left + *right : *left - *right;
    return bare.op == Op::Multiply ? *left * *right : *left / *right;
}

bool isOrdering(Op op) { return op >= Op::Less && op <= Op::GreaterOrEqual; }

std::optional<AttributeUse> testedForUndefined(const Node& node) {
    const Node& bare = node.bare();
    if (isCallTo(bare, "isUndefined") && bare.operands.size() == 1) return asAttribute(bare.operands[0]);
    if (bare.op != Op::Is && bare.op != Op::IsNot) return std::nullopt;
    if (isUndefinedLiteral(bare.operands[1])) return asAttribute(bare.operands[0]);
    return isUndefinedLiteral(bare.operands[0]) ? asAttribute(bare.operands[1]) : std::nullopt;
}

void addGuardedAttributes(const Node& root, base::NameMap<bool>& names) {
    const bool asksForType = root.kind == Kind::Call && base::startsWithName(root.name, "is");
    for (const Node& operand : root.operands) {
        if (asksForType || evaluator::isIdentity(root.op) ||
            (evaluator::isElvis(root.op) && &operand == &root.operands.front())) {
            for (const AttributeUse& use : attributesIn(operand)) names.emplace(use.name, true);
        } else {
            addGuardedAttributes(operand, names);
        }
    }
}

bool isGuarded(std::string_view attribute, const Node& root) {
    base::NameMap<bool> names;
    addGuardedAttributes(root, names);
    return names.contains(attribute);
}

std::vector<const Node*> truthOperands(const Node& node) {
    std::vector<const Node*> operands;
    collectTruthOperands(node, operands);
    return operands;
}

std::vector<const Node*> branchesOf(const Node& node) {
    const Node& bare = node.bare();
    if (isChoice(bare)) return {&bare.operands[1], &bare.operands[2]};
    if (evaluator::isElvis(bare.op)) return {&bare.operands[0], &bare.operands[1]};
    if (bare.kind != Kind::Call || bare.operands.empty()) return {};
    for (const std::string_view rounding : {"int", "real", "floor", "ceiling", "round", "quantize"}) {
        if (isCallTo(bare, rounding)) return {&bare.operands[0]};
    }
    std::vector<const Node*> items;
    if ((isCallTo(bare, "min") || isCallTo(bare, "max")) && bare.operands[0].kind == Kind::List) {
        items.reserve(bare.operands[0].operands.size());
        for (const Node& item : bare.operands[0].operands) items.push_back(&item);
    }
    return items;
}

}  // namespace holdcheck::linter
