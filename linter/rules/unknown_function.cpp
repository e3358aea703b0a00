#include <fmt/core.h>

#include "evaluator/functions.h"
#include "linter/context.h"

namespace holdcheck::linter {
namespace {

base::Diagnostic noSuchFunction(const PolicyExpression& policy, const grammar::Node& call) {
    std::vector<std::string_view> names;
    for (const evaluator::FunctionFamily& family : evaluator::functionFamilies()) {
        for (const evaluator::Builtin& function : family.functions) names.push_back(function.name);
    }
    base::Diagnostic diagnostic(fmt::format("there is no function `{}`", call.name));
    diagnostic.label(policy.locate(call.tokenSpan), "gives `error`");
    if (base::sameName(call.name, "isDefined") || base::sameName(call.name, "defined"))
        return diagnostic.help("write `!isUndefined(x)`");
    if (base::sameName(call.name, "abs")) return diagnostic.help("write `max({x, -x})`");
    const auto meant = base::sameName(call.name, "now") ? "time" : base::closestName(call.name, names);
    return meant ? offerFix(diagnostic.help(fmt::format("did you mean `{}`?", *meant)), policy, call.tokenSpan, *meant)
                 : diagnostic;
}

void checkUnknownFunction(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        if (node.kind != grammar::Kind::Call || context.provenanceOf(node.name) == Provenance::Hole) return;
        const evaluator::Builtin* function = evaluator::findBuiltin(node.name);
        if (function != nullptr && (!function->exactCase || function->name == node.name)) return;
        context.report(noSuchFunction(policy, node)).blames(policy, node);
    });
}

}  // namespace

RuleCheck unknownFunctionCheck() { return {base::Severity::Error, Layer::Spelling, checkUnknownFunction}; }

}  // namespace holdcheck::linter
