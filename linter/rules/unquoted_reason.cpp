#include <algorithm>

#include "linter/context.h"
#include "linter/nodes.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::linter {
namespace {

void checkUnquotedReason(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) {
        if (policy.part != Part::Reason) continue;
        const std::vector<AttributeUse> uses = attributesIn(policy.root());
        const auto isUnknown = [&](const AttributeUse& use) {
            return context.provenanceOf(use.name) == Provenance::Unknown;
        };
        // In a pool's policy, a name such as `SiteHoldReason` is likely one that jobs bring.
        const bool mayBeAttribute = !context.subject().isSubmitFile && uses.size() == 1 &&
                                    uses[0].name.find("Reason") != std::string_view::npos;
        const bool isPlainWords = policy.expression->text.text().find_first_of("\"(?") == std::string::npos;
        if (uses.empty() || !isPlainWords || mayBeAttribute || !std::ranges::all_of(uses, isUnknown)) continue;
        context
            .report(readers::unquotedReasonProblem(policy.expression->text, policy.name)
                        .note("HTCondor gives its default reason instead"))
            .blames(policy)
            .restsOn(policy);
    }
}

}  // namespace

RuleCheck unquotedReasonCheck() { return {base::Severity::Error, Layer::Grouping, checkUnquotedReason}; }

}  // namespace holdcheck::linter
