#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using grammar::Node;
using grammar::Op;

/// The smallest part that keeps `node` from being true.
const Node& deadClauseOf(const Reachability& reach, const Node& node) {
    if (!evaluator::isLogical(node.bare().op)) return node;
    const Node& left = node.bare().operands[0];
    const Node& right = node.bare().operands[1];
    if (node.bare().op == Op::Or) return deadClauseOf(reach, left.bare().kind == grammar::Kind::Literal ? right : left);
    if (!mayBeTrue(reach.overall(left))) return deadClauseOf(reach, left);
    return mayBeTrue(reach.overall(right)) ? node : deadClauseOf(reach, right);
}

/// A job leaves at the first look that finds `leave_in_queue` false, so it never gets to the time when it would be
/// true.
void checkKeptOnlyLater(PolicyGroup& group, const PolicyExpression& keep) {
    const JobStates& states = group.reach().states();
    evaluator::AbstractAd completed = states.in(Phase::Completed);
    if (!canBeTrue(keep, group.reach().ask(keep, completed))) return;
    for (const char* date : {"CompletionDate", "EnteredCurrentStatus"})
        states.assume(completed, date, Bounds::ofIntegers(states.clock().low - base::kMinute, states.clock().high));
    if (canBeTrue(keep, group.reach().ask(keep, completed)) || group.variesByJob(*keep.expression, keep.root())) return;
    Diagnostic diagnostic(fmt::format("`{}` is false when a job completes, so no job is kept", keep.name));
    diagnostic.help("it must be true for as long as the job is to stay: `time() - CompletionDate < limit`");
    reportCause(group, keep, keep.root(), std::move(diagnostic), Severity::Warning);
}

void checkNeverTrue(PolicyGroup& group) {
    for (const PolicyExpression* keep : group.conditions({Role::LeaveInQueue})) checkKeptOnlyLater(group, *keep);
    for (const PolicyExpression* policy : group.policies()) {
        const Node& root = policy->root();
        const Bounds& bounds = group.reach().overall(root);
        // A policy that reads nothing is switched off on purpose.
        if (policy->part != Part::Condition || bounds.empty() || canBeTrue(*policy, bounds) ||
            group.reads(*policy).empty())
            continue;
        if (group.variesByJob(*policy->expression, root)) continue;
        const Node& clause = deadClauseOf(group.reach(), root);
        // Templates put their conditions in front of a knob such as `WANT_SUSPEND`, whether it is switched on or not.
        const bool stopsJobs =
            isJobRule(policy->role) || policy->role == Role::Preempt || policy->role == Role::WantHold;
        if (!stopsJobs && clause.bare().kind == grammar::Kind::Literal) continue;
        Diagnostic diagnostic(fmt::format("`{}` is never true", policy->name));
        if (clause.bare().kind == grammar::Kind::Literal) {
            diagnostic
                .label(policy->expression->text.locateUse(clause.span),
                       fmt::format("this is `{}`", policy->textOf(clause.bare())))
                .help("`&&` needs every part to be true; join independent reasons with `||`");
        } else {
            diagnostic.label(policy->locate(clause.bare()), "never true here")
                .note(explainNeverTrue(group, *policy, clause));
        }
        reportCause(group, *policy, root, std::move(diagnostic), Severity::Warning);
    }
}

}  // namespace

RuleCheck neverTrueCheck() { return {base::Severity::Warning, Layer::Outcome, inEachGroup<checkNeverTrue>}; }

}  // namespace holdcheck::linter
