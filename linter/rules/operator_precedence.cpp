#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/quantities.h"
#include "linter/context.h"

namespace holdcheck::linter {
namespace {

bool isPlainlyQuantity(const grammar::Node& node) {
    const auto number = constantNumber(node);
    return number ? *number != 0 && *number != 1 : evaluator::isArithmetic(node.bare().op);
}

/// The operand or the test for undefined that ends the condition.
const grammar::Node& lastOperandOf(const grammar::Node& node) {
    return node.kind == grammar::Kind::Binary && !testedForUndefined(node) ? lastOperandOf(node.operands[1]) : node;
}

class PrecedenceTraps {
public:
    PrecedenceTraps(LintContext& context, const PolicyExpression& policy) : context_(context), policy_(policy) {
        if (policy.part == Part::Condition) truths_ = truthOperands(policy.root());
    }

    void check(const grammar::Node& node) {
        if (node.kind == grammar::Kind::Conditional) checkConditional(node);
        if (node.op == grammar::Op::Elvis) checkTightDefault(node);
        if (node.op == grammar::Op::LooseElvis) checkLooseDefault(node);
        if (node.op == grammar::Op::Add || node.op == grammar::Op::Subtract) checkComparisonAsTerm(node);
        if (isOrdering(node.op) && isOrdering(node.operands[0].op)) {
            report(node, base::Diagnostic("comparisons do not chain")
                             .label(policy_.locate(node.tokenSpan), "compares the first result, as 0 or 1")
                             .help("write `a < x && x < b`"));
        }
        if (evaluator::isAnyComparison(node.op) && node.operands[0].op == grammar::Op::Not &&
            constantNumber(node.operands[1])) {
            report(node, base::Diagnostic("`!` applies before the comparison")
                             .label(policy_.locate(node.operands[0]), "0 or 1")
                             .help("put the comparison in brackets"));
        }
    }

private:
    RuleReport& report(const grammar::Node& node, base::Diagnostic diagnostic) {
        return context_.report(std::move(diagnostic)).blames(policy_, node);
    }

    /// Whether the conditional was plainly meant to start at the last operand of what became its condition.
    bool swallowsTooMuch(const grammar::Node& node) const {
        const grammar::Node& condition = node.operands[0];
        if (condition.kind != grammar::Kind::Binary || testedForUndefined(condition)) return false;
        const bool givesQuantity = isPlainlyQuantity(node.operands[1]) || isPlainlyQuantity(node.operands[2]);
        if (givesQuantity && std::ranges::find(truths_, &node) != truths_.end()) return true;
        const grammar::Node& last = lastOperandOf(condition);
        if (evaluator::isArithmetic(condition.op)) return testedForUndefined(last).has_value();
        // In `guard && x is undefined ? a : x > 1`, a false guard leads to the test instead of skipping it.
        const auto missing =
            condition.op == grammar::Op::And && last.op != grammar::Op::IsNot ? testedForUndefined(last) : std::nullopt;
        const auto isMissing = [&](const AttributeUse& use) { return base::sameName(use.name, missing->name); };
        return missing && std::ranges::any_of(attributesIn(node.operands[2]), isMissing) &&
               !testedForUndefined(condition.operands[0]);
    }

    void checkConditional(const grammar::Node& node) {
        // A macro's want of brackets is another rule's.
        const auto isCut = [&](const auto& macro) {
            return macro.span.contains(node.tokenSpan) && !macro.span.contains(node.span);
        };
        if (!swallowsTooMuch(node) || std::ranges::any_of(policy_.expression->text.expansions(), isCut)) return;
        report(node, base::Diagnostic("`? :` takes everything before it as its condition")
                         .label(policy_.locate(node.tokenSpan))
                         .label(policy_.locate(node.operands[0]), "the condition")
                         .note("the result is one of the two branches, and any number but 0 counts as true")
                         .help("put the conditional in brackets"));
    }

    /// `time() - (EnteredCurrentStatus > 3600)`. To add a test to a count is an idiom; to add one to a date is not.
    void checkComparisonAsTerm(const grammar::Node& node) {
        for (const std::size_t side : {0, 1}) {
            const grammar::Node& other = node.operands[1 - side];
            const htcondor::AttributeInfo* info = catalogued(other);
            if (!isOrdering(node.operands[side].bare().op) ||
                (!isClockReading(other) && (info == nullptr || !isDate(*info))))
                continue;
            report(node, base::Diagnostic("the brackets make a comparison part of a sum with a date")
                             .label(policy_.locate(node.operands[side]), "0 or 1")
                             .note("the result is a date, and any number but 0 counts as true")
                             .help("put the brackets around the difference: `(time() - date) > limit`"));
        }
    }

    void checkTightDefault(const grammar::Node& node) {
        if (!constantNumber(node.operands[0])) return;
        report(node, base::Diagnostic("`?:` applies only to the number before it, which is never undefined")
                         .label(policy_.locate(node))
                         .note(fmt::format("it binds tighter than any other operator since {}",
                                           htcondor::firstReleaseWith(htcondor::Behaviour::TightElvis)))
                         .help("put what may be undefined in brackets"));
    }

    void checkLooseDefault(const grammar::Node& node) {
        const grammar::Node& left = node.operands[0];
        const grammar::Node& right = node.operands[1];
        const bool takesTest = right.kind == grammar::Kind::Binary &&
                               (evaluator::isAnyComparison(right.op) || evaluator::isLogical(right.op));
        const bool followsTest =
            left.kind == grammar::Kind::Binary &&
            (evaluator::isLogical(left.op) || (evaluator::isAnyComparison(left.op) && isPlainlyQuantity(right)));
        if (!takesTest && !followsTest) return;
        base::Diagnostic diagnostic("`?:` takes everything on each side of it as its operands");
        diagnostic.label(policy_.locate(node.tokenSpan))
            .label(policy_.locate(left), "the result, unless it is undefined");
        if (!context_.release().has(htcondor::Behaviour::TightElvis))
            diagnostic.note(fmt::format("it binds tightly only since {}",
                                        htcondor::firstReleaseWith(htcondor::Behaviour::TightElvis)));
        report(node, diagnostic.help("write `(x ?: default)`, which every release reads alike")).restsOn(policy_, node);
    }

    LintContext& context_;
    const PolicyExpression& policy_;
    std::vector<const grammar::Node*> truths_;
};

/// A tight `?:` that is an operand without brackets grouped otherwise on older releases.
void noteRegroupedDefault(LintContext& context, const PolicyExpression& policy, const grammar::Node& node) {
    if (node.kind != grammar::Kind::Binary || node.op == grammar::Op::Elvis) return;
    for (const grammar::Node& operand : node.operands) {
        if (operand.op != grammar::Op::Elvis || constantNumber(operand.operands[0])) continue;
        context.report(base::Diagnostic(fmt::format("releases before {} group this `?:` differently",
                                                    htcondor::firstReleaseWith(htcondor::Behaviour::TightElvis)))
                           .label(policy.locate(operand.tokenSpan), "there it takes everything on each side")
                           .help("write `(x ?: default)`, which every release reads alike"),
                       base::Severity::Note);
    }
}

void checkOperatorPrecedence(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        PrecedenceTraps traps(context, policy);
        grammar::forEachNode(policy.root(), [&](const grammar::Node& node) {
            traps.check(node);
            noteRegroupedDefault(context, policy, node);
        });
    }
}

}  // namespace

RuleCheck operatorPrecedenceCheck() { return {base::Severity::Warning, Layer::Grouping, checkOperatorPrecedence}; }

}  // namespace holdcheck::linter
