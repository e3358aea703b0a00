#include "policy/calendar.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "evaluator/operators.h"
#include "htcondor/attributes.h"

namespace holdcheck::policy {
namespace {

using grammar::Kind;
using grammar::Node;
using grammar::Op;

/// The clock passed this in 2001, so every date is beyond a smaller number for good, as in `JobStartDate > 0`.
constexpr double kLongAgo = 1e9;
constexpr int kDeepestCalendarWalk = 1000;
/// Keeps the count from overflowing where attributes add each other up.
constexpr int kMostDates = 1000;

double magnitudeOf(const grammar::Literal& literal) {
    if (const auto* integer = std::get_if<std::int64_t>(&literal)) return std::abs(static_cast<double>(*integer));
    const auto* real = std::get_if<double>(&literal);
    return real != nullptr ? std::abs(*real) : 0;
}

bool usesCalendarOrChance(const Node& node) {
    return node.kind == Kind::Call &&
           (base::lower(node.name).find("time") != std::string::npos || base::sameName(node.name, "random"));
}

}  // namespace

bool Calendar::tellsTimesApart(const Node& root) {
    return combined(Op::NotEqual, contentOf(root, 0), {}).tellsTimesApart;
}

Calendar::Content Calendar::combined(Op op, const Content& left, const Content& right) {
    Content both{std::min(left.leastDates, right.leastDates), std::max(left.mostDates, right.mostDates),
                 std::max(left.fixedPart, right.fixedPart), left.tellsTimesApart || right.tellsTimesApart,
                 left.hasUnknownName || right.hasUnknownName};
    if (evaluator::isLogical(op)) return {.tellsTimesApart = both.tellsTimesApart};
    if (op == Op::Add || op == Op::Subtract || evaluator::isAnyComparison(op)) {
        both.leastDates = left.leastDates + (op == Op::Add ? right.leastDates : -right.mostDates);
        both.mostDates = left.mostDates + (op == Op::Add ? right.mostDates : -right.leastDates);
        if (both.leastDates < -kMostDates || both.mostDates > kMostDates) return {.tellsTimesApart = true};
        both.fixedPart = left.fixedPart + right.fixedPart;
    }
    const bool moves = both.leastDates != 0 || both.mostDates != 0;
    if (evaluator::isAnyComparison(op))
        return {.tellsTimesApart =
                    both.tellsTimesApart || ((moves || both.hasUnknownName) && both.fixedPart >= kLongAgo)};
    if (op == Op::Multiply) both.fixedPart = std::max(both.fixedPart, left.fixedPart * right.fixedPart);
    const bool keepsDates = op == Op::None || op == Op::Add || op == Op::Subtract || evaluator::isElvis(op);
    both.tellsTimesApart |= (moves && !keepsDates) || (both.hasUnknownName && op == Op::Modulo);
    return both;
}

Calendar::Content Calendar::contentOf(const Node& node, int depth) {
    if (depth > kDeepestCalendarWalk) return {.tellsTimesApart = true};
    if (node.kind == Kind::Literal) return {.fixedPart = magnitudeOf(node.literal)};
    if (node.kind == Kind::Call && base::sameName(node.name, "time")) return {1, 1};
    if (usesCalendarOrChance(node)) return {.tellsTimesApart = true};
    if (node.isReference() && (node.kind != Kind::Select || node.operands[0].isReference()))
        return contentOf(node.name, depth + 1);
    if (node.operands.empty()) return {};

    Content content = contentOf(node.operands.front(), depth + 1);
    if (node.op == Op::Negate) return combined(Op::Subtract, {}, content);
    const bool isRounding = node.kind == Kind::Call && base::sameName(node.name, "quantize");
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
        Content next = contentOf(node.operands[i], depth + 1);
        next.tellsTimesApart |= content.tellsTimesApart;
        content = isChoice(node) && i == 1 ? next : combined(isRounding ? Op::Divide : node.op, content, next);
    }
    return content;
}

Calendar::Content Calendar::contentOf(std::string_view attribute, int depth) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(attribute);
    const std::optional<evaluator::Slot> slot = job_.findSlot(attribute);
    const evaluator::Ad::Attribute* own = slot ? &job_.at(*slot) : nullptr;
    if (own == nullptr || !own->expression) {
        if (info != nullptr && htcondor::isDate(*info)) return {1, 1};
        if (own == nullptr || !own->present) return {.hasUnknownName = info == nullptr};
        return {.fixedPart = own->value.isNumber() ? std::abs(own->value.number()) : 0};
    }
    // The empty entry ends a cycle.
    if (const auto [entry, isNew] = known_.try_emplace(*slot); !isNew) return entry->second;
    const Content content = contentOf(own->expression->root, depth);
    return known_[*slot] = content;
}

}  // namespace holdcheck::policy
