#include <fmt/core.h>

#include "htcondor/attributes.h"
#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

/// The first part of the expression whose value changes as the job lives; null if none does.
const grammar::Node* firstChangingPart(const PolicyExpression& policy) {
    // A deadline is rightly worked out from the time of submission.
    const bool clockCounts = policy.part == Part::Condition;
    const grammar::Node* found = nullptr;
    grammar::forEachNode(policy.root(), [&](const grammar::Node& node) {
        const auto use = asAttribute(node);
        const htcondor::AttributeInfo* info = use ? htcondor::findAttribute(use->name) : nullptr;
        const bool isClock = isCallTo(node, "time") || (use && base::sameName(use->name, "CurrentTime"));
        const bool isKeptUp =
            info != nullptr && info->isDescribed() && info->lifetime != htcondor::Lifetime::Constant &&
            info->updatedBy != htcondor::UpdatedBy::Nobody && info->updatedBy != htcondor::UpdatedBy::User &&
            !isRequest(*info) && !kindOfJobAttribute(info->name);
        if (found == nullptr && (isClock ? clockCounts : isKeptUp)) found = &node;
    });
    return found;
}

void checkEvaluatedTooEarly(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        const grammar::Node* changing = policy.isEvaluatedOnce ? firstChangingPart(policy) : nullptr;
        if (changing == nullptr) continue;
        const std::string_view written = policy.statement ? policy.statement.text() : "";
        const bool isAd = base::startsWithName(written, "eval_");
        base::Diagnostic diagnostic(
            fmt::format("`{}` is evaluated once, when the job is {}, and only its value is stored", policy.name,
                        policy.origin == Origin::Route ? "routed" : "submitted"));
        diagnostic.label(policy.statement)
            .label(policy.locate(*changing), "changes later")
            .help(fmt::format("use `{}` to store the expression", isAd ? "set_" : "SET"));
        if (base::startsWithName(written, "eval"))
            diagnostic.fix(policy.statement,
                           std::string(written.substr(std::string_view(isAd ? "eval_" : "eval").size())),
                           base::FixSafety::ChangesBehaviour);
        context.report(std::move(diagnostic)).blames(policy);
    }
}

}  // namespace

RuleCheck evaluatedTooEarlyCheck() { return {base::Severity::Error, Layer::Spelling, checkEvaluatedTooEarly}; }

}  // namespace holdcheck::linter
