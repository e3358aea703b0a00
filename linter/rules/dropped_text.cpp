#include "linter/context.h"

namespace holdcheck::linter {
namespace {

void checkDroppedBranch(LintContext& context, const PolicyExpression& policy) {
    const base::Span branch = policy.expression->droppedBranch;
    if (branch.size() == 0) return;
    context
        .report(base::Diagnostic("HTCondor drops this branch unseen")
                    .label(policy.locate(branch), "not an expression")
                    .note("it reads what is left as `condition ?: otherwise`, which is the condition itself")
                    .help("look for a missing operand or bracket in the branch"))
        .blames(policy);
}

void checkDroppedText(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        checkDroppedBranch(context, policy);
        const base::Span dropped = policy.expression->dropped;
        const std::string_view text =
            base::trim(std::string_view(policy.expression->text.text()).substr(dropped.begin, dropped.size()));
        if (text.empty()) continue;
        base::Diagnostic diagnostic("HTCondor drops this text unseen");
        diagnostic.label(policy.locate(dropped)).note("it stops reading at the end of an outermost `? :`");
        if (text.starts_with('#')) {
            context.report(diagnostic.help("this is no comment, and works by luck; move it to a line of its own"),
                           base::Severity::Note);
            continue;
        }
        context
            .report(
                diagnostic.help(text.starts_with(')') ? "this `)` has no `(`" : "an operator may be missing before it"))
            .blames(policy);
    }
}

}  // namespace

RuleCheck droppedTextCheck() { return {base::Severity::Error, Layer::Spelling, checkDroppedText}; }

}  // namespace holdcheck::linter
