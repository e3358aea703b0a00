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

/// Whether a comparison of constants is how the author switches a part on and off, as in `$(LIMIT) > 0`.
bool isMacroSwitch(PolicyGroup& group, const PolicyExpression& policy, const Node& comparison) {
    bool hasMacro = false;
    for (const base::MappedText::Expansion& expansion : policy.expression->text.expansions()) {
        if (!comparison.span.contains(expansion.span) || expansion.span == comparison.span) continue;
        if (isPolicySetting(expansion.macro, group.subject().isSubmitFile)) return false;
        hasMacro = true;
    }
    const auto isFlag = [](const Node& side) { return std::abs(constantNumber(side).value_or(0)) <= 1; };
    return hasMacro && (std::ranges::any_of(comparison.operands, isFlag) || !isOrdering(comparison.op));
}

bool readsNothing(const Node& node) {
    return !anyNode(
        node, [](const Node& inner) { return inner.kind == grammar::Kind::Name || inner.kind == grammar::Kind::Call; });
}

void reportConstant(PolicyGroup& group, const PolicyExpression& policy, const Node& clause, std::string why,
                    Severity severity = Severity::Warning) {
    const bool isTrue = mayBeTrue(group.reach().overall(clause));
    Diagnostic diagnostic(
        fmt::format("{} is {} true in `{}`", quoted(policy, clause), isTrue ? "always" : "never", policy.name));
    diagnostic.label(policy.locate(clause), readsNothing(clause) && clause.kind != grammar::Kind::Literal
                                                ? fmt::format("this is `{}`", policy.textOf(clause))
                                                : "");
    reportCause(group, policy, clause, std::move(diagnostic.note(std::move(why))), severity);
}

void checkWrittenConstant(PolicyGroup& group, const PolicyExpression& policy, const Node& clause, bool standsAlone) {
    if (evaluator::isAnyComparison(clause.op) && readsNothing(clause) && !isMacroSwitch(group, policy, clause)) {
        const bool isSubcode = base::lower(quoted(policy, clause)).find("subcode") != std::string::npos;
        reportConstant(group, policy, clause,
                       isSubcode ? "a macro is pasted in as text; the subcode of the hold is `HoldReasonSubCode`"
                                 : "compare an attribute of the job; a macro is pasted in as text");
    } else if (!standsAlone && std::abs(constantNumber(clause).value_or(0)) > 1) {
        reportConstant(group, policy, clause,
                       "a number other than 0 is true by itself; repeat the comparison for each value");
    }
}

/// `x != 1 || x != 2`.
void checkUnequalPairs(PolicyGroup& group, const PolicyExpression& policy,
                       const std::vector<const Node*>& alternatives) {
    base::NameMap<const Node*> bySubject;
    for (const Node* alternative : alternatives) {
        const Node& second = *alternative;
        if ((second.op != Op::NotEqual && second.op != Op::IsNot) || testedForUndefined(second) ||
            !readsNothing(second.operands[1]) || readsNothing(second.operands[0]))
            continue;
        const Node& first =
            *bySubject.try_emplace(std::string(policy.textOf(second.operands[0])), &second).first->second;
        if (base::sameName(policy.textOf(first.operands[1]), policy.textOf(second.operands[1])) ||
            group.reach().overall(first).empty())
            continue;
        Diagnostic diagnostic(
            fmt::format("one of {} and {} is always true", quoted(policy, first), quoted(policy, second)));
        diagnostic.label(policy.locate(second), "no value equals both")
            .label(policy.locate(first))
            .help("join them with `&&`");
        reportCause(group, policy, second, std::move(diagnostic), Severity::Warning);
    }
}

void checkDateAgainstLength(PolicyGroup& group, const PolicyExpression& policy, const Node& clause) {
    const std::optional<ConstantTest> test = asConstantTest(clause);
    if (!test || test->constant <= 1 || !isOrdering(test->op)) return;
    if (test->subject->op == Op::Subtract && isClockReading(test->subject->operands[1]) &&
        findAttributeIn(test->subject->operands[0], isDate) != nullptr)
        return reportConstant(group, policy, clause,
                              "the date is in the past, so this is never above 0; subtract the date from `time()`");
    const htcondor::AttributeInfo* info = catalogued(*test->subject);
    if (isClockReading(*test->subject) || (info != nullptr && isDate(*info)))
        reportConstant(group, policy, clause, "this is a date; subtract it from `time()` to get an age");
}

void checkFalseClause(PolicyGroup& group, const PolicyExpression& policy, const Node& clause, Op chain) {
    const auto isFixed = [&](const AttributeUse& use) { return group.reach().states().isFixed(use.name); };
    const bool isSwitch = std::ranges::any_of(attributesIn(clause), isFixed);
    if (isSwitch || testedForUndefined(clause) || findAttributeIn(clause, "HoldReasonCode") != nullptr ||
        (policy.part == Part::Condition && !canBeTrue(policy, group.reach().overall(policy.root()))))
        return;
    // For `max_retries`, `condor_submit` puts its own test for success in front of the user's.
    const bool repeatsSuccessTest = policy.role == Role::ExitRemove && group.job().find("JobMaxRetries") != nullptr &&
                                    valuesAskedFor(clause, "ExitCode") == std::vector<std::int64_t>{0};
    if (repeatsSuccessTest) return;
    // One dead value in a list of them costs nothing; a dead test takes those that it is joined with along.
    const bool isHarmless =
        (chain == Op::Or && (findAttributeIn(clause, "JobStatus") != nullptr || policy.role == Role::LeaveInQueue)) ||
        policy.part == Part::Reason;
    reportConstant(group, policy, clause, explainNeverTrue(group, policy, clause),
                   isHarmless ? Severity::Note : Severity::Warning);
}

void checkClauses(PolicyGroup& group, const PolicyExpression& policy, const Node& node, Op chain) {
    if (evaluator::isLogical(node.op)) {
        const std::vector<const Node*> operands = chainOperands(node, node.op);
        if (node.op == Op::Or) checkUnequalPairs(group, policy, operands);
        for (const Node* operand : operands) checkClauses(group, policy, *operand, node.op);
        return;
    }
    const Bounds& bounds = group.reach().overall(node);
    if (bounds.empty() || (mayBeTrue(bounds) && mayBeFalse(bounds)) || group.variesByJob(*policy.expression, node))
        return;
    if (readsNothing(node)) return checkWrittenConstant(group, policy, node, chain == Op::None);
    if (mayBeTrue(bounds)) {
        if (chain != Op::None) checkDateAgainstLength(group, policy, node);
    } else if (policy.role != Role::Helper) {
        checkFalseClause(group, policy, node, chain);
    }
}

void checkConstantClause(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.policies()) {
        if (policy->part == Part::Condition || policy->role == Role::Helper)
            checkClauses(group, *policy, policy->root().bare(), Op::None);
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            // A test of macros alone is how an author chooses a branch.
            if (isChoice(node) && !readsNothing(node.operands[0]))
                checkClauses(group, *policy, node.operands[0].bare(), Op::None);
        });
    }
}

}  // namespace

RuleCheck constantClauseCheck() { return {base::Severity::Warning, Layer::Clause, inEachGroup<checkConstantClause>}; }

}  // namespace holdcheck::linter
