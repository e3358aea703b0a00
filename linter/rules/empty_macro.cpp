#include "linter/context.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::linter {
namespace {

/// `c ? $(EMPTY) : b` still parses, as `c ?: b`. The readers report the gaps that do not.
void checkEmptyMacro(LintContext& context) {
    const readers::MacroExpander& macros = *context.subject().macros;
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        if (node.op != grammar::Op::LooseElvis && node.op != grammar::Op::Elvis) return;
        const base::Span between{node.operands[0].span.end + 1, node.operands[1].span.begin - 1};
        for (const auto& expansion : policy.expression->text.expansions()) {
            if (expansion.span.size() > 0 || !between.contains(expansion.span)) continue;
            context.reportSilently().blames(policy, node);
            if (macros.definitionOf(expansion.macro) == nullptr) continue;
            context.report(
                readers::emptyExpansionProblem(expansion, macros)
                    .note("that leaves `c ? : b`, whose value is the condition itself unless that is undefined"));
        }
    });
}

}  // namespace

RuleCheck emptyMacroCheck() { return {base::Severity::Error, Layer::Spelling, checkEmptyMacro}; }

}  // namespace holdcheck::linter
