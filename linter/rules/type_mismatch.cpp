#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/leftovers.h"
#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using grammar::Node;
using grammar::Op;

/// The types of the values, less UNDEFINED and ERROR.
std::vector<std::string> typesIn(const Bounds& bounds) {
    std::vector<std::string> types;
    if (bounds.isFalse || bounds.isTrue) types.emplace_back("a boolean");
    if (bounds.integers) types.emplace_back("an integer");
    if (bounds.reals || bounds.nan) types.emplace_back("a real");
    if (bounds.anyString || bounds.string) types.emplace_back("a string");
    if (bounds.other) types.emplace_back("a list, ad or time");
    return types;
}

bool holdsNumbers(const Bounds& bounds) {
    return bounds.isFalse || bounds.isTrue || bounds.integers || bounds.reals || bounds.nan;
}

void reportMismatch(PolicyGroup& group, const PolicyExpression& policy, const Node& node, std::string headline,
                    std::string help, Severity severity) {
    Diagnostic diagnostic(std::move(headline));
    for (const Node& operand : node.operands) {
        const std::vector<std::string> types = typesIn(group.reach().overall(operand));
        if (!types.empty() && !isOpen(group.reach().overall(operand)))
            diagnostic.label(policy.expression->text.locateUse(operand.span), base::listed(types, "or"));
    }
    reportCause(group, policy, node, std::move(diagnostic.help(std::move(help))), severity);
}

void checkOperandTypes(PolicyGroup& group, const PolicyExpression& policy, const Node& node) {
    const Reachability& reach = group.reach();
    const auto isTyped = [&](const Node& operand) { return !typesIn(reach.overall(operand)).empty(); };
    if (node.operands.empty() || !std::ranges::all_of(node.operands, isTyped)) return;
    const auto isNumeric = [&](const Node& operand) { return holdsNumbers(reach.overall(operand)); };
    if (node.op == Op::Is || node.op == Op::IsNot) {
        const std::vector<std::string> left = typesIn(reach.overall(node.operands[0]));
        const auto isConstant = [](const Node& operand) { return attributesIn(operand).empty(); };
        if (std::ranges::find_first_of(left, typesIn(reach.overall(node.operands[1]))) != left.end() ||
            std::ranges::all_of(node.operands, isConstant))
            return;
        reportMismatch(
            group, policy, node,
            fmt::format("{} is always {}: the two sides differ in type", quoted(policy, node), node.op == Op::IsNot),
            "`=?=` and `=!=` convert nothing, not even 0 to 0.0 or 1 to true; give both sides one type",
            Severity::Warning);
    } else if (evaluator::isLogical(node.op) ? !std::ranges::all_of(node.operands, isNumeric)
                                             : reach.overall(node).error && !isTyped(node)) {
        if (node.op == Op::Divide && std::ranges::all_of(node.operands, isNumeric)) return;
        const bool isCall = node.kind == grammar::Kind::Call;
        reportMismatch(
            group, policy, node,
            fmt::format("{} is an error: {}", quoted(policy, node),
                        isCall ? "the function cannot take these arguments" : "the operator cannot take these types"),
            "write numbers and booleans without quotes, join strings with `strcat()`, and convert with `int()` or "
            "`string()`",
            Severity::Error);
    }
}

void checkResultType(PolicyGroup& group, const PolicyExpression& policy) {
    const Bounds& result = group.reach().overall(policy.root());
    const bool wantsString = policy.part == Part::Reason;
    const bool fits = wantsString ? result.anyString || result.string : holdsNumbers(result);
    if (policy.role == Role::Helper || fits || typesIn(result).empty()) return;
    Diagnostic diagnostic(fmt::format("`{}` is {}, where HTCondor wants {}", policy.name,
                                      base::listed(typesIn(result), "or"),
                                      wantsString ? "a string" : "a number or boolean"));
    diagnostic.note(wantsString                    ? "the job gets the stock reason instead"
                    : policy.part == Part::Subcode ? "the job gets subcode 0 instead"
                                                   : "such a value never takes effect");
    reportCause(group, policy, policy.root(), std::move(diagnostic), Severity::Error);
}

void checkTypeMismatch(PolicyGroup& group) {
    forEachReachedNode(
        group, [&](const PolicyExpression& policy, const Node& node) { checkOperandTypes(group, policy, node); });
    for (const PolicyExpression* policy : group.policies()) checkResultType(group, *policy);
    reportLeftovers(group, {evaluator::Cause::TypeMismatch, evaluator::Cause::BadArgument});
}

}  // namespace

RuleCheck typeMismatchCheck() { return {base::Severity::Error, Layer::Operand, inEachGroup<checkTypeMismatch>}; }

}  // namespace holdcheck::linter
