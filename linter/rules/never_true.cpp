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
const Node& deadClauseOf(const Reach& reach, const Node& node) {
    if (!evaluator::isLogical(node.bare().op)) return node;
    const Node& left = node.bare().operands[0];
    const Node& right = node.bare().operands[1];
    if (node.bare().op == Op::Or) return deadClauseOf(reach, left.bare().kind == grammar::Kind::Literal ? right : left);
    if (!mayBeTrue(reach.overall(left))) return deadClauseOf(reach, left);
    return mayBeTrue(reach.overall(right)) ? node : deadClauseOf(reach, right);
}

void checkNeverTrue(Scene& scene) {
    for (const Policy* policy : scene.policies()) {
        const Node& root = policy->root();
        const Bounds& bounds = scene.reach().overall(root);
        // A policy that reads nothing is switched off on purpose.
        if (policy->role != Role::Condition || bounds.empty() || mayBeTrue(bounds) || scene.reads(*policy).empty())
            continue;
        if (scene.context().isBlamed(*policy) || scene.variesByJob(*policy->expression, root)) continue;
        const Node& clause = deadClauseOf(scene.reach(), root);
        Diagnostic diagnostic(fmt::format("`{}` is never true", policy->name));
        if (clause.bare().kind == grammar::Kind::Literal) {
            diagnostic
                .label(policy->expression->text.locateUse(clause.span),
                       fmt::format("this is `{}`", policy->textOf(clause.bare())))
                .help("`&&` needs every part to be true; join independent reasons with `||`");
        } else {
            diagnostic.label(policy->locate(clause.bare()), "never true here")
                .note(explainNeverTrue(scene, *policy, clause));
        }
        reportCause(scene, *policy, root, std::move(diagnostic), Severity::Warning);
    }
}

}  // namespace

Check neverTrueCheck() { return {Stage::Outcomes, inEachScene<checkNeverTrue>}; }

}  // namespace holdcheck::linter
