#include "linter/context.h"
#include "linter/macro_uses.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::linter {
namespace {

/// An unset macro that leaves the expression well formed; the readers report those that do not.
void checkUnsetMacro(LintContext& context, const base::MappedText& text, const base::MappedText::Expansion& expansion,
                     bool isOperand) {
    readers::MacroExpander& macros = *context.subject().macros;
    const bool isPlainReference =
        expansion.reference && !expansion.macro.empty() && expansion.reference.text().ends_with(expansion.macro + ")");
    if (!isPlainReference || !expansion.reference.text().starts_with("$(") || macros.isDefined(expansion.macro) ||
        macros.definitionOf(expansion.macro) != nullptr)
        return;
    base::Diagnostic diagnostic = readers::emptyExpansionProblem(expansion, macros);
    if (base::trim(text.text()).empty())
        diagnostic.note("that leaves the setting empty, which is the same as leaving it out");
    const bool isFault = !diagnostic.fixes.empty() || (isOperand && !context.subject().isIncomplete);
    context.report(std::move(diagnostic), isFault ? base::Severity::Warning : base::Severity::Note);
}

void checkMacrosOfPolicy(LintContext& context, const PolicyExpression& policy) {
    const base::MappedText& text = policy.expression->text;
    std::vector<bool> inString;
    for (const auto& expansion : text.expansions()) {
        if (context.subject().isSubmitFile && base::sameName(expansion.macro, "DAY") && policy.part != Part::Reason &&
            context.subject().macros->definitionOf("DAY") == nullptr) {
            context.report(base::Diagnostic("in a submit file, `$(DAY)` is the day of the month")
                               .label(expansion.reference)
                               .help("for a length of time, write `86400`"));
        }
        if (expansion.span.size() > 0) continue;
        if (inString.empty()) inString = readers::stringMask(text.text());
        const std::string_view before = base::trim(std::string_view(text.text()).substr(0, expansion.span.begin));
        const bool followsOperator =
            !before.empty() && std::string_view("+-*/<>=?").find(before.back()) != std::string_view::npos;
        checkUnsetMacro(context, text, expansion, followsOperator && !inString[expansion.span.begin]);
    }
}

void checkUnknownMacro(LintContext& context) {
    for (const PolicyExpression& policy : context.policies()) checkMacrosOfPolicy(context, policy);
    for (const readers::Definition* definition : context.shared<MacroUses>().written()) {
        if (!definition->value.text().starts_with("$(") ||
            !isPolicySetting(definition->name, context.subject().isSubmitFile))
            continue;
        const base::MappedText text = *context.subject().macros->lookup(definition->name);
        if (!base::trim(text.text()).empty()) continue;
        // A request is often left for the command line to give.
        const bool isRequest = base::startsWithName(definition->name, "request");
        for (const auto& expansion : text.expansions()) checkUnsetMacro(context, text, expansion, !isRequest);
    }
}

}  // namespace

RuleCheck unknownMacroCheck() { return {base::Severity::Error, Layer::Spelling, checkUnknownMacro}; }

}  // namespace holdcheck::linter
