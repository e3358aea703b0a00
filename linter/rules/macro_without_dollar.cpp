#include <fmt/core.h>

#include <algorithm>

#include "htcondor/submit_commands.h"
#include "linter/attribute_guess.h"
#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

void checkMacroWithoutDollar(LintContext& context) {
    const readers::MacroExpander& macros = *context.subject().macros;
    for (const PolicyExpression& policy : context.policies()) {
        for (const AttributeUse& use : attributesIn(policy.root())) {
            const readers::Definition* macro = macros.definitionOf(use.name);
            if (macro == nullptr || use.node->kind != grammar::Kind::Name ||
                context.provenanceOf(use.name) != Provenance::Unknown)
                continue;
            if (context.subject().isSubmitFile && htcondor::findSubmitCommand(use.name) != nullptr) continue;
            if (policy.origin == Origin::Machine && isSlotAttribute(use.name, context.subject())) continue;
            // `Limit ?: $(LIMIT)` lets a job override the pool's value, and means both.
            const auto expandsIt = [&](const auto& expansion) { return base::sameName(expansion.macro, use.name); };
            if (isGuarded(use.name, policy.root()) &&
                std::ranges::any_of(policy.expression->text.expansions(), expandsIt))
                continue;

            const std::string meant = fmt::format("$({})", use.name);
            base::Diagnostic diagnostic(
                fmt::format("`{}` is a macro, but is read as an attribute that nothing sets", use.name));
            diagnostic.label(policy.locate(*use.node), "undefined")
                .label(macro->place, "the macro")
                .help(fmt::format("write `{}`", meant));
            context.report(offerFix(diagnostic, policy, use.node->span, meant)).blames(policy, *use.node);
        }
    }
}

}  // namespace

RuleCheck macroWithoutDollarCheck() { return {base::Severity::Error, Layer::Spelling, checkMacroWithoutDollar}; }

}  // namespace holdcheck::linter
