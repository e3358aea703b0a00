#include <fmt/core.h>

#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

void checkQuotedPolicy(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        if (policy.part == Part::Reason || policy.role == Role::Helper) continue;
        for (const grammar::Node* operand : truthOperands(policy.root())) {
            const std::string* text = stringLiteral(*operand);
            // `"$$([...])"` is filled in at match time.
            if (text == nullptr || text->starts_with("$$(")) continue;
            base::Diagnostic diagnostic(
                fmt::format("the quotes make this a string, which `{}` cannot use", policy.name));
            diagnostic.label(policy.locate(*operand), "never evaluated").help("remove the quotes");
            if (!text->empty() && !operand->hasHole)
                offerFix(diagnostic, policy, operand->span,
                         operand == &policy.root().bare() ? *text : "(" + *text + ")");
            context.report(std::move(diagnostic)).blames(policy, *operand);
        }
    }
}

}  // namespace

RuleCheck quotedPolicyCheck() { return {base::Severity::Error, Layer::Spelling, checkQuotedPolicy}; }

}  // namespace holdcheck::linter
