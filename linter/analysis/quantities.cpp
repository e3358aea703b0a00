#include "linter/analysis/quantities.h"

#include <algorithm>

#include "base/text.h"
#include "evaluator/domain/operations.h"

namespace holdcheck::linter {
namespace {

using evaluator::Bounds;
using evaluator::Truth;
using evaluator::Truths;
using grammar::Node;
using grammar::Op;
using htcondor::AttributeInfo;

template <class Predicate>
void collectChained(const Node& node, const Predicate& continues, std::vector<const Node*>& operands) {
    if (!continues(node.bare().op)) return operands.push_back(&node.bare());
    for (const Node& operand : node.bare().operands) collectChained(operand, continues, operands);
}

}  // namespace

const AttributeInfo* catalogued(const Node& node) {
    const std::optional<AttributeUse> use = asAttribute(node);
    return use ? htcondor::findAttribute(use->name) : nullptr;
}

bool namesAttribute(const Node& node, std::string_view attribute) {
    const std::optional<AttributeUse> use = asAttribute(node);
    return use && base::sameName(use->name, attribute);
}

bool isClockReading(const Node& node) { return isCallTo(node, "time") || namesAttribute(node, "CurrentTime"); }

bool describesJob(const AttributeInfo& info) {
    return !info.isDescribed() || (info.lifetime == htcondor::Lifetime::Constant && !isDate(info)) ||
           (isDate(info) && info.definedFrom == htcondor::DefinedFrom::NeverGuaranteed &&
            info.lifetime != htcondor::Lifetime::PerAttempt);
}

bool marksProgress(const AttributeInfo& info) {
    return info.lifetime == htcondor::Lifetime::Cumulative ||
           (info.lifetime == htcondor::Lifetime::Constant && isDate(info));
}

bool isCounter(const AttributeInfo& info) { return marksProgress(info) && info.unit == htcondor::AttributeUnit::Count; }

bool isSlotAmount(const AttributeInfo& info) {
    return isRequest(info) || info.kind == htcondor::AttributeKind::Provision;
}

bool isGpuUse(const AttributeInfo& info) { return info.kind == htcondor::AttributeKind::GpuUse; }

const Node* findAttributeIn(const Node& node, AttributeTest test) {
    for (const AttributeUse& use : attributesIn(node)) {
        const AttributeInfo* info = htcondor::findAttribute(use.name);
        if (info != nullptr && test(*info)) return use.node;
    }
    return nullptr;
}

const Node* findAttributeIn(const Node& node, std::string_view attribute) {
    for (const AttributeUse& use : attributesIn(node)) {
        if (base::sameName(use.name, attribute)) return use.node;
    }
    return nullptr;
}

Op mirrored(Op op) {
    switch (op) {
    case Op::Less: return Op::Greater;
    case Op::LessOrEqual: return Op::GreaterOrEqual;
    case Op::Greater: return Op::Less;
    case Op::GreaterOrEqual: return Op::LessOrEqual;
    default: return op;
    }
}

std::optional<ConstantTest> asConstantTest(const Node& node) {
    const Node& bare = node.bare();
    if (!evaluator::isAnyComparison(bare.op)) return std::nullopt;
    const std::optional<double> left = constantNumber(bare.operands[0]);
    const std::optional<double> right = constantNumber(bare.operands[1]);
    if (left.has_value() == right.has_value()) return std::nullopt;
    return right ? ConstantTest{&bare.operands[0].bare(), bare.op, *right}
                 : ConstantTest{&bare.operands[1].bare(), mirrored(bare.op), *left};
}

std::vector<const Node*> chainOperands(const Node& node, Op op) {
    std::vector<const Node*> operands;
    collectChained(
        node, [op](Op other) { return other == op; }, operands);
    return operands;
}

std::vector<const Node*> positiveClauses(const Node& node) {
    std::vector<const Node*> clauses;
    collectChained(node, evaluator::isLogical, clauses);
    return clauses;
}

std::vector<std::int64_t> valuesAskedFor(const Node& node, std::string_view attribute) {
    std::vector<std::int64_t> values;
    for (const Node* clause : positiveClauses(node)) {
        const bool asks = clause->op == Op::Equal || clause->op == Op::Is || isCallTo(*clause, "member");
        if (!asks || findAttributeIn(*clause, attribute) == nullptr) continue;
        grammar::forEachNode(*clause, [&](const Node& inner) {
            const auto* value = std::get_if<std::int64_t>(&inner.literal);
            if (value != nullptr && std::ranges::count(values, *value) == 0) values.push_back(*value);
        });
    }
    return values;
}

bool mayBeTrue(const Bounds& bounds) { return Truths::of(bounds).has(Truth::True); }

bool mayBeFalse(const Bounds& bounds) { return Truths::of(bounds).has(Truth::False); }

bool isSurelyTrue(const Bounds& bounds) { return !bounds.empty() && Truths::of(bounds).within(Truth::True); }

bool isSurelyUndefined(const Bounds& bounds) { return bounds.undefined && bounds.only().has_value(); }

bool isSurelyZero(const Bounds& bounds) {
    return (bounds.integers || bounds.reals) && Truths::of(bounds).within(Truth::False);
}

bool isOpen(const Bounds& bounds) { return bounds.anyString && bounds.integers.has_value(); }

}  // namespace holdcheck::linter
