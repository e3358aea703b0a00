#include <fmt/core.h>

#include "grammar/parser.h"
#include "linter/context.h"
#include "linter/nodes.h"
#include "readers/macros/statement.h"

namespace holdcheck::linter {
namespace {

using MacroExpansion = base::MappedText::Expansion;

/// Whether `a outer (b inner c)`, or its mirror image, comes to the same without the brackets.
bool regroupsHarmlessly(const grammar::Node& inner, const grammar::Node& outer) {
    using grammar::Op;
    if (evaluator::isLogical(inner.op)) return outer.op == inner.op;
    if (outer.op == Op::Add) return inner.op == Op::Add || inner.op == Op::Subtract;
    if (outer.op == Op::Multiply || outer.op == Op::Negate) return inner.op == Op::Multiply || inner.op == Op::Divide;
    return false;
}

/// The operator outside `macro` that takes an operand from the operator `inner` inside it; null if none harms it.
const grammar::Node* intruderInto(const grammar::Node& inner, base::Span macro) {
    for (const grammar::Node& operand : inner.operands) {
        const bool straddles =
            !macro.contains(operand.span) && operand.span.begin < macro.end && macro.begin < operand.span.end;
        if (straddles && !macro.contains(operand.tokenSpan) && !regroupsHarmlessly(inner, operand)) return &operand;
    }
    return nullptr;
}

/// The innermost macro that wrote the operator of `node`, but not all of its operands.
const MacroExpansion* macroCutBy(const grammar::Node& node, const std::vector<MacroExpansion>& expansions) {
    const MacroExpansion* found = nullptr;
    for (const MacroExpansion& expansion : expansions) {
        if (expansion.span.begin > node.tokenSpan.begin) break;
        if (!expansion.span.contains(node.tokenSpan) || expansion.span.contains(node.span) || expansion.macro.empty())
            continue;
        if (expansion.reference && intruderInto(node, expansion.span) != nullptr) found = &expansion;
    }
    return found;
}

void checkUnparenthesisedMacro(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        if (node.kind != grammar::Kind::Binary && node.kind != grammar::Kind::Conditional) return;
        const base::MappedText& text = policy.expression->text;
        const MacroExpansion* macro = macroCutBy(node, text.expansions());
        // A macro such as `|| extra` is meant as a fragment.
        if (macro == nullptr || !grammar::parse(text.slice(macro->span), context.release()).expression) return;
        const grammar::Node& intruder = *intruderInto(node, macro->span);
        const std::string_view written = macro->reference.text();
        base::Diagnostic diagnostic(fmt::format("`{}` is pasted in without brackets, so `{}` takes only part of it",
                                                written, readers::partOf(text.text(), intruder.tokenSpan)));
        diagnostic.label(macro->reference)
            .label(text.locate(macro->span), "the macro's text")
            .note(fmt::format("HTCondor groups `{}` first", policy.textOf(intruder)))
            .help("put the macro's text in brackets")
            .fix(macro->reference, fmt::format("({})", written), base::FixSafety::ChangesBehaviour);
        context.report(std::move(diagnostic)).blames(policy, intruder);
    });
}

}  // namespace

RuleCheck unparenthesisedMacroCheck() { return {base::Severity::Warning, Layer::Grouping, checkUnparenthesisedMacro}; }

}  // namespace holdcheck::linter
