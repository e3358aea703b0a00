#include <fmt/core.h>

#include <algorithm>

#include "linter/attribute_guess.h"
#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

std::string adviseOnTarget(LintContext& context, const PolicyExpression& policy, const AttributeUse& use,
                           base::Diagnostic& diagnostic) {
    const bool isJobs = context.provenanceOf(use.name) != Provenance::Unknown;
    const auto meant = isJobs ? std::string(use.name) : guessAttribute(use.name, context.subject());
    if (!meant) return fmt::format("`job_machine_attrs = {0}` copies it into the job as `MachineAttr{0}0`", use.name);
    offerFix(diagnostic, policy, use.node->span, *meant);
    return fmt::format("for the job's own attribute, write `{}`", *meant);
}

void checkTargetInJobPolicy(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        if ((!followsPhases(policy) && policy.role != Role::CoolDown) || policy.role == Role::Request ||
            policy.isEvaluatedOnce)
            continue;
        base::Diagnostic diagnostic;
        for (const AttributeUse& use : attributesIn(policy.root())) {
            if (!use.isTarget) continue;
            if (diagnostic.message.empty())
                diagnostic.message = fmt::format("`{}` is always undefined in job policy", policy.textOf(*use.node));
            diagnostic.label(policy.locate(*use.node));
            const std::string advice = adviseOnTarget(context, policy, use, diagnostic);
            if (std::ranges::find(diagnostic.helps, advice) == diagnostic.helps.end()) diagnostic.help(advice);
            context.reportSilently().blames(policy, *use.node);
        }
        if (!diagnostic.message.empty())
            context.report(diagnostic.note("the policy is evaluated on the job ad alone, with no machine as `TARGET`"));
    }
}

}  // namespace

RuleCheck targetInJobPolicyCheck() { return {base::Severity::Error, Layer::Spelling, checkTargetInJobPolicy}; }

}  // namespace holdcheck::linter
