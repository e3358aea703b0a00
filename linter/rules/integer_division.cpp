#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using grammar::Node;
using grammar::Op;

/// A loss smaller than this share of the answer is taken to be meant, or not to matter.
constexpr double kTolerableLoss = 0.1;

bool dividesIntegers(PolicyGroup& group, const Node& node) {
    if (node.op != Op::Divide) return false;
    return std::ranges::any_of(kPhases,
                               [&](Phase phase) {
                                   return std::ranges::all_of(node.operands, [&](const Node& operand) {
                                       const Bounds& bounds = group.reach().of(operand).in(phase);
                                       return bounds.integers && !bounds.reals &&
                                              !group.reach().overall(operand).anyString;
                                   });
                               }) &&
           !group.reach().overall(node.operands[0]).reals;
}

/// A quotient of like by like lies around 1, where the fraction is all that matters.
bool isShareOfWhole(const Node& division) {
    const auto dimensionOf = [](const Node& side) -> std::string_view {
        const Node* measured = findAttributeIn(
            side, [](const htcondor::AttributeInfo& info) { return info.unit != htcondor::AttributeUnit::None; });
        if (measured == nullptr)
            return findAttributeIn(side, "Memory") != nullptr || findAttributeIn(side, "Disk") != nullptr ? "size" : "";
        const htcondor::AttributeInfo& info = *catalogued(*measured);
        return isSize(info) ? "size" : nameOf(isDate(info) ? htcondor::AttributeUnit::Seconds : info.unit);
    };
    const Node& dividend = division.operands[0].bare();
    const bool isScaledFirst =
        dividend.op == Op::Multiply &&
        std::ranges::any_of(dividend.operands, [](const Node& factor) { return constantNumber(factor).has_value(); });
    return !isScaledFirst && !dimensionOf(dividend).empty() &&
           dimensionOf(dividend) == dimensionOf(division.operands[1]);
}

void reportLostFraction(PolicyGroup& group, const PolicyExpression& policy, const Node& division, std::string effect,
                        Severity severity = Severity::Warning) {
    Diagnostic diagnostic(fmt::format("{} divides integers, so the fraction is lost", quoted(policy, division)));
    diagnostic.label(policy.locate(division), std::move(effect))
        .help("multiply the other side instead, or make one operand a real: `1.0 * ...`");
    reportCause(group, policy, division, std::move(diagnostic), severity);
}

void checkConstantQuotient(PolicyGroup& group, const PolicyExpression& policy, const Node& division) {
    const std::optional<double> exact = constantNumber(division);
    if (!exact || *exact == 0 || std::abs(*exact - std::trunc(*exact)) < kTolerableLoss * std::abs(*exact)) return;
    reportLostFraction(group, policy, division, fmt::format("{}, not {:.3g}", std::trunc(*exact), *exact));
}

void checkComparedQuotient(PolicyGroup& group, const PolicyExpression& policy, const ConstantTest& test) {
    const Node& division = *test.subject;
    const bool includesLimit = test.op == Op::GreaterOrEqual || test.op == Op::Less;
    const double effective = includesLimit ? std::ceil(test.constant) : std::floor(test.constant) + 1;
    if (!isOrdering(test.op) || test.constant <= 0 || effective - test.constant < kTolerableLoss * test.constant)
        return;
    // `age / 3600 > 8` is an ordinary way to count whole hours.
    const bool countsUnits =
        constantNumber(division.operands[1]) && test.constant == std::floor(test.constant) && test.constant > 1;
    reportLostFraction(group, policy, division,
                       fmt::format("the test turns at {:g}, not at {:g}", effective, test.constant),
                       countsUnits ? Severity::Note : Severity::Warning);
}

void checkIntegerDivision(PolicyGroup& group) {
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        if (dividesIntegers(group, node)) checkConstantQuotient(group, policy, node);
        const std::optional<ConstantTest> test = asConstantTest(node);
        if (test && dividesIntegers(group, *test->subject)) checkComparedQuotient(group, policy, *test);
        if (node.op != Op::Multiply && !isCallTo(node, "real")) return;
        for (const Node& factor : node.operands) {
            if (dividesIntegers(group, factor.bare()) && isShareOfWhole(factor.bare()))
                reportLostFraction(group, policy, factor.bare(), "0 for any share below the whole");
        }
    });
}

}  // namespace

RuleCheck integerDivisionCheck() {
    return {base::Severity::Warning, Layer::Operand, inEachGroup<checkIntegerDivision>};
}

}  // namespace holdcheck::linter
