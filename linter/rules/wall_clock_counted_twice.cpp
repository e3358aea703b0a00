#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

/// The first of each kind of term that a sum adds, or for the date, takes away.
struct WallClockTerms {
    const Node* wallClock = nullptr;
    const Node* clock = nullptr;
    const Node* start = nullptr;
};

void collectWallClockTerms(PolicyGroup& group, const Node& written, bool isAdded, WallClockTerms& terms) {
    const Node& node = written.bare();
    if (!group.reach().of(node).isReachedIn(Phase::Running) && !group.reach().of(node).isReachedIn(Phase::ExitedByCode))
        return;
    const bool passesValue =
        node.op == Op::Elvis || node.op == Op::LooseElvis || isCallTo(node, "int") || isCallTo(node, "real");
    if (node.op == Op::Add || node.op == Op::Subtract || isChoice(node) || passesValue) {
        for (std::size_t i = isChoice(node) ? 1 : 0; i < node.operands.size(); ++i) {
            const bool flips = node.op == Op::Subtract && i == 1;
            WallClockTerms branch;
            collectWallClockTerms(group, node.operands[i], isAdded != flips, isChoice(node) ? branch : terms);
            // Branches exclude each other, so only what one of them has alone is added to the rest.
            if (branch.start != nullptr) terms = {terms.wallClock, branch.clock, branch.start};
            if (branch.wallClock != nullptr && branch.start == nullptr && findAttributeIn(node, isDate) == nullptr)
                terms.wallClock = branch.wallClock;
        }
        return;
    }
    if (isAdded && namesAttribute(node, "RemoteWallClockTime")) terms.wallClock = &node;
    if (isAdded && isClockReading(node)) terms.clock = &node;
    const htcondor::AttributeInfo* info = catalogued(node);
    if (!isAdded && info != nullptr && isDate(*info) &&
        (info->lifetime == htcondor::Lifetime::PerAttempt || info->name == "EnteredCurrentStatus"))
        terms.start = &node;
}

void checkWallClockCountedTwice(PolicyGroup& group) {
    const auto isWallClock = [](const htcondor::AttributeInfo& info) { return info.name == "RemoteWallClockTime"; };
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        if ((node.op != Op::Add && node.op != Op::Subtract) || !followsPhases(policy) ||
            !group.reads(policy, isWallClock))
            return;
        WallClockTerms terms;
        collectWallClockTerms(group, node, true, terms);
        if (terms.wallClock == nullptr || terms.clock == nullptr || terms.start == nullptr) return;
        Diagnostic diagnostic(fmt::format("`{}` counts the running attempt twice", policy.name));
        diagnostic.label(policy.locate(*terms.wallClock), "already includes it")
            .label(policy.locate(*terms.start), "the time since this is added again")
            .note(
                "the sum is right in `condor_q`, but a policy sees `RemoteWallClockTime` grow, so it reaches any limit "
                "in half the time")
            .help("use `RemoteWallClockTime` alone");
        reportCause(group, policy, node, std::move(diagnostic), Severity::Error);
    });
}

}  // namespace

RuleCheck wallClockCountedTwiceCheck() {
    return {base::Severity::Error, Layer::Arithmetic, inEachGroup<checkWallClockCountedTwice>};
}

}  // namespace holdcheck::linter
