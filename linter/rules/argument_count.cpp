#include <fmt/core.h>

#include "evaluator/functions.h"
#include "linter/context.h"

namespace holdcheck::linter {
namespace {

void checkArgumentCount(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        const evaluator::Builtin* function =
            node.kind == grammar::Kind::Call ? evaluator::findBuiltin(node.name) : nullptr;
        if (function == nullptr || function->takes(node.operands.size())) return;
        base::Diagnostic diagnostic(
            fmt::format("`{}` cannot take {}", node.name, base::counted(std::ssize(node.operands), "argument")));
        diagnostic.label(policy.locate(node.tokenSpan), "gives `error`")
            .note(fmt::format("it is `{}`", function->signature()));
        if (function->takes(1) && function->parameter(0).types == evaluator::Type::List && node.operands.size() > 1)
            diagnostic.help(fmt::format("make them one list: `{}({{a, b}})`", node.name));
        context.report(std::move(diagnostic)).blames(policy, node);
    });
}

}  // namespace

RuleCheck argumentCountCheck() { return {base::Severity::Error, Layer::Spelling, checkArgumentCount}; }

}  // namespace holdcheck::linter
