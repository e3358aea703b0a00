#include <fmt/core.h>

#include "grammar/printer.h"
#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

void checkUndefinedComparison(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        if (node.op != grammar::Op::Equal && node.op != grammar::Op::NotEqual) return;
        if (!isUndefinedLiteral(node.operands[0]) && !isUndefinedLiteral(node.operands[1])) return;
        const std::string meant(
            grammar::spelling(node.op == grammar::Op::Equal ? grammar::Op::Is : grammar::Op::IsNot));
        base::Diagnostic diagnostic(fmt::format("`{} undefined` is never true or false", grammar::spelling(node.op)));
        diagnostic.label(policy.locate(node.tokenSpan), "gives `undefined`, whatever the value")
            .help(fmt::format("use `{}` to ask whether a value is {}", meant,
                              node.op == grammar::Op::Equal ? "missing" : "there"));
        context.report(offerFix(diagnostic, policy, node.tokenSpan, meant)).blames(policy, node);
    });
}

}  // namespace

RuleCheck undefinedComparisonCheck() { return {base::Severity::Error, Layer::Spelling, checkUndefinedComparison}; }

}  // namespace holdcheck::linter
