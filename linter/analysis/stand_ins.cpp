#include "linter/analysis/stand_ins.h"

#include <algorithm>
#include <cmath>

#include "base/duration.h"
#include "linter/analysis/quantities.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

using grammar::Node;
using grammar::Op;

constexpr double kOrdinarySeconds = 2 * base::kHour;
constexpr double kOrdinaryBytes = 2048.0 * (1 << 20);
constexpr double kOrdinaryCount = 3;

double ordinaryAmountOf(const Measurement& measure) {
    return (measure.unit->isTime ? kOrdinarySeconds : kOrdinaryBytes) / measure.scale;
}

/// Gives the holes under `written` values that make it about `amount`.
void fillHoles(const Node& written, double amount, std::vector<StandIn>& standIns) {
    const Node& node = written.bare();
    if (!node.hasHole) return;
    if (const std::optional<AttributeUse> use = asAttribute(node)) {
        if (std::ranges::count(standIns, use->name, &StandIn::hole) == 0)
            standIns.push_back({std::string(use->name), std::llround(std::clamp(amount, 1.0, 1e12))});
    } else if (node.op == Op::Multiply) {
        for (const std::size_t side : {0, 1}) {
            const Node& other = node.operands[1 - side];
            // Beside an attribute that has a unit, it is a factor.
            const bool isFactor = findAttributeIn(other, [](const htcondor::AttributeInfo& info) {
                                      return isSize(info) || isDuration(info) || isDate(info);
                                  }) != nullptr;
            fillHoles(node.operands[side], isFactor ? 2 : amount / std::max(constantNumber(other).value_or(1), 1.0),
                      standIns);
        }
    } else if (node.op == Op::Add || node.op == Op::Subtract) {
        for (const Node& operand : node.operands) fillHoles(operand, amount, standIns);
    } else {
        for (const Node* branch : branchesOf(node)) fillHoles(*branch, amount, standIns);
    }
}

}  // namespace

std::vector<StandIn> standInsFor(const std::vector<const PolicyExpression*>& policies) {
    std::vector<StandIn> standIns;
    for (const PolicyExpression* policy : policies) {
        if (!policy->root().hasHole) continue;
        if (policy->role == Role::Request || (isLimit(*policy) && policy->role != Role::TimerRemove)) {
            const std::optional<Measurement> measure = measureOfAttribute(policy->attribute, {});
            fillHoles(policy->root(), measure ? ordinaryAmountOf(*measure) : 1, standIns);
        }
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            if (!isOrdering(node.op)) return;
            for (const std::size_t side : {0, 1}) {
                const Node& other = node.operands[1 - side];
                const htcondor::AttributeInfo* info = catalogued(other);
                const bool isDeadline = isClockReading(other) || (info != nullptr && isDate(*info));
                if (isDeadline && asAttribute(node.operands[side])) continue;
                if (const std::optional<Measurement> measure = measureOf(*policy, other)) {
                    fillHoles(node.operands[side], ordinaryAmountOf(*measure), standIns);
                } else if (info != nullptr && isCounter(*info)) {
                    fillHoles(node.operands[side], kOrdinaryCount, standIns);
                }
            }
        });
    }
    return standIns;
}

}  // namespace holdcheck::linter
