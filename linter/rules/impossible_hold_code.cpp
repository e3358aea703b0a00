#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using grammar::Node;
using grammar::Op;

namespace hold_code = htcondor::hold_code;

/// `attribute == number`, as a clause of a condition.
struct CodeTest {
    const Node* clause;
    std::int64_t value;
};

std::vector<CodeTest> codeTestsIn(const Node& node, std::string_view attribute) {
    std::vector<CodeTest> tests;
    for (const Node* clause : positiveClauses(node)) {
        const std::optional<ConstantTest> test = asConstantTest(*clause);
        if (test && (test->op == Op::Equal || test->op == Op::Is) && namesAttribute(*test->subject, attribute) &&
            std::abs(test->constant) < 1e15)
            tests.push_back({clause, std::llround(test->constant)});
    }
    return tests;
}

std::string describeHolds(const std::vector<HoldCause>& causes) {
    std::vector<std::string> parts;
    for (const HoldCause& cause : causes) {
        std::string part = fmt::format("code {}{}", cause.codes.low,
                                       cause.subcodes.undefined ? "" : " with subcode " + print(cause.subcodes));
        if (std::ranges::count(parts, part) == 0) parts.push_back(std::move(part));
    }
    return base::listed(parts);
}

std::string whyCodeCannotOccur(std::int64_t code, const htcondor::Release& release) {
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(code);
    if (info == nullptr) return "HTCondor has no such hold code; a number of your own goes in the subcode";
    if (info->isVacateCode()) return "that is a code of eviction, found only in `VacateReasonCode`";
    if (code == hold_code::kJobPolicy)
        return "code 3 comes from `periodic_hold` or `on_exit_hold`, and the job has neither";
    if (code == hold_code::kUserRequest)
        return fmt::format("HTCondor {} does not try to release a job that `condor_hold` held", release.text());
    return fmt::format("code {} cannot reach this policy: {}", code, info->meaningAndRemark());
}

void reportDeadCode(PolicyGroup& group, const PolicyExpression& policy, const CodeTest& test) {
    const Reachability& reach = group.reach();
    const auto isPossible = [&](const HoldCause& cause) {
        return cause.codes.low <= test.value && test.value <= cause.codes.high;
    };
    const bool isSeen = std::ranges::any_of(reach.holdCauses(), isPossible) &&
                        isEvaluatedIn(policy, Phase::Held, group.subject().release, test.value);
    Diagnostic diagnostic(fmt::format("`{}` waits for hold code {}, which cannot occur{}", policy.name, test.value,
                                      isSeen ? " there" : ""));
    diagnostic.label(policy.locate(*test.clause), "never true")
        .note(isSeen ? "the tests in front of it rule that code out"
                     : whyCodeCannotOccur(test.value, group.subject().release));
    if (!reach.ownHolds().empty()) diagnostic.note("the holds set here have " + describeHolds(reach.ownHolds()));

    // A list of codes to retry may well name one that this job happens not to meet.
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(test.value);
    const bool isDuration =
        test.value == hold_code::kJobDurationExceeded || test.value == hold_code::kExecuteDurationExceeded;
    const auto hasLimit = [](const PolicyExpression* other) { return isLimit(*other); };
    const auto namesOtherLimit = [&](const CodeTest& other) {
        return other.value == hold_code::kJobDurationExceeded + hold_code::kExecuteDurationExceeded - test.value;
    };
    const bool isMixUp = isDuration && std::ranges::any_of(group.policies(), hasLimit) &&
                         std::ranges::none_of(codeTestsIn(policy.root(), "HoldReasonCode"), namesOtherLimit);
    const bool isSerious = isSeen || isMixUp || info == nullptr || info->isVacateCode() ||
                           !canBeTrue(policy, reach.overall(policy.root()));
    reportCause(group, policy, *test.clause, std::move(diagnostic), isSerious ? Severity::Warning : Severity::Note);
}

void reportDeadSubcode(PolicyGroup& group, const PolicyExpression& policy, const CodeTest& test) {
    Diagnostic diagnostic(fmt::format("`{}` waits for subcode {}, which no such hold has", policy.name, test.value));
    diagnostic.label(policy.locate(*test.clause), "never true")
        .note("a hold that passes the tests in front of it has subcode " +
              print(group.reach().overall(*asConstantTest(*test.clause)->subject)));
    for (const PolicyExpression* other : group.policies()) {
        if (other->part == Part::Subcode && other->origin != Origin::Machine)
            diagnostic.label(other->locate(other->root()), "the subcode is set here");
    }
    reportCause(group, policy, *test.clause, std::move(diagnostic), Severity::Warning);
}

/// A release that is plainly written for the holds beside it, and asks for another code or subcode than theirs.
void checkReleaseOfOwnHolds(PolicyGroup& group, const PolicyExpression& release) {
    const Reachability& reach = group.reach();
    const auto isReleased = [&](const HoldCause& cause) {
        evaluator::AbstractAd held = reach.states().in(Phase::Held);
        reach.states().assume(held, cause);
        return std::ranges::any_of(group.conditions({Role::Release}),
                                   [&](const PolicyExpression* any) { return canBeTrue(*any, reach.ask(*any, held)); });
    };
    if (reach.ownHolds().empty() || !canBeTrue(release, reach.overall(release.root()))) return;
    const std::vector<CodeTest> codes = codeTestsIn(release.root(), "HoldReasonCode");
    const std::vector<CodeTest> subcodes = codeTestsIn(release.root(), "HoldReasonSubCode");
    const auto isOwnSubcode = [&](const CodeTest& test) {
        return test.value != 0 && std::ranges::any_of(reach.ownHolds(), [&](const HoldCause& own) {
                   return own.subcodes.integers == Clock{test.value, test.value};
               });
    };
    const auto isOfPolicy = [](const CodeTest& test) {
        return test.value == hold_code::kJobPolicy || test.value == hold_code::kSystemPolicy;
    };
    const bool wantsOwn = codes.empty()
                              ? !subcodes.empty()
                              : std::ranges::all_of(codes, isOfPolicy) || std::ranges::any_of(subcodes, isOwnSubcode);
    if (!wantsOwn || std::ranges::any_of(reach.ownHolds(), isReleased)) return;
    const Node& clause = *(codes.empty() ? subcodes : codes).front().clause;
    Diagnostic diagnostic(fmt::format("`{}` matches none of the holds that are set beside it", release.name));
    diagnostic.label(release.locate(clause), "false for those holds")
        .note("they have " + describeHolds(reach.ownHolds()))
        .help("a job's own hold has code 3, and the system's code 26");
    reportCause(group, release, clause, std::move(diagnostic), Severity::Warning).restsOn(release);
}

/// A subcode of the holds that are set here, or of the machine's, where a code belongs; or the other way round.
void checkCodeAgainstSubcode(PolicyGroup& group, const PolicyExpression& policy, const Node& node,
                             const htcondor::AttributeInfo* info, std::int64_t value) {
    const bool isOwnSubcode = value != 0 && std::ranges::any_of(group.reach().ownHolds(), [&](const HoldCause& own) {
                                  return own.subcodes.integers == Clock{value, value};
                              });
    const std::string_view last = info->name.starts_with("Last") ? "Last" : "";
    const auto report = [&](std::string_view what, std::string_view instead) {
        Diagnostic diagnostic(fmt::format("`{}` is tested for {}, which is {}", info->name, value, what));
        reportCause(group, policy, node, std::move(diagnostic.help(fmt::format("test `{}{}`", last, instead))),
                    Severity::Warning);
    };
    if (isAnyOf(info->name, {"HoldReasonCode", "LastHoldReasonCode"})) {
        const bool isCode = htcondor::findHoldCode(value) != nullptr;
        const bool testsSubcode = findAttributeIn(policy.root(), fmt::format("{}HoldReasonSubCode", last)) != nullptr;
        const bool asksForOwnCode = std::ranges::any_of(group.reach().ownHolds(), [&](const HoldCause& own) {
            return std::ranges::count(valuesAskedFor(policy.root(), info->name), own.codes.low) > 0;
        });
        if (isOwnSubcode && (!isCode || (!testsSubcode && !asksForOwnCode && policy.role == Role::Release &&
                                         node.op != Op::NotEqual && node.op != Op::IsNot))) {
            report("the subcode of a hold that is set here", "HoldReasonSubCode");
        } else if (value == hold_code::kMemorySubcode || value == hold_code::kDiskSubcode) {
            report("a subcode of hold code 34", "HoldReasonSubCode");
        }
    } else if (isAnyOf(info->name, {"HoldReasonSubCode", "LastHoldReasonSubCode"}) && !isOwnSubcode &&
               value == hold_code::kOutOfResources &&
               findAttributeIn(policy.root(), fmt::format("{}HoldReasonCode", last)) == nullptr) {
        report("the code of a hold for memory", "HoldReasonCode");
    }
}

void checkImpossibleHoldCode(PolicyGroup& group) {
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        const bool isMembership =
            node.kind == grammar::Kind::Call && isCallTo(node, "member") && node.operands.size() == 2;
        const auto test =
            evaluator::isAnyComparison(node.op) && !isOrdering(node.op) ? asConstantTest(node) : std::nullopt;
        const htcondor::AttributeInfo* info = test           ? catalogued(*test->subject)
                                              : isMembership ? catalogued(node.operands[0])
                                                             : nullptr;
        if (info == nullptr || (test && std::abs(test->constant) > 1e9) || group.variesByJob(*policy.expression, node))
            return;
        for (const std::int64_t value :
             test ? std::vector<std::int64_t>{std::llround(test->constant)} : valuesAskedFor(node, info->name))
            checkCodeAgainstSubcode(group, policy, node, info, value);
    });
    for (const PolicyExpression* policy : group.conditions({Role::Release, Role::Remove})) {
        const auto isDead = [&](const CodeTest& test) {
            const Bounds& held = group.reach().of(*test.clause).in(Phase::Held);
            return !held.empty() && !mayBeTrue(held) && !group.variesByJob(*policy->expression, *test.clause);
        };
        for (const CodeTest& test : codeTestsIn(policy->root(), "HoldReasonCode")) {
            if (isDead(test)) reportDeadCode(group, *policy, test);
        }
        for (const CodeTest& test : codeTestsIn(policy->root(), "HoldReasonSubCode")) {
            if (isDead(test)) reportDeadSubcode(group, *policy, test);
        }
        if (policy->role == Role::Release && group.isReadable()) checkReleaseOfOwnHolds(group, *policy);
    }
}

}  // namespace

RuleCheck impossibleHoldCodeCheck() {
    return {base::Severity::Warning, Layer::Operand, inEachGroup<checkImpossibleHoldCode>};
}

}  // namespace holdcheck::linter
