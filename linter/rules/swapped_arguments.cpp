#include <fmt/core.h>

#include "htcondor/attributes.h"
#include "linter/context.h"
#include "linter/nodes.h"

namespace holdcheck::linter {
namespace {

/// What the function wants first, if this call seems to have it second.
std::optional<std::string_view> wantedFirst(const grammar::Node& call) {
    const grammar::Node& first = call.operands[0].bare();
    const grammar::Node& second = call.operands[1].bare();
    for (const std::string_view function : {"regexp", "regexps", "replace", "replaceAll"}) {
        const auto use = isCallTo(call, function) ? asAttribute(first) : std::nullopt;
        if (use && htcondor::findAttribute(use->name) != nullptr && stringLiteral(second) != nullptr) return "pattern";
    }
    if (isCallTo(call, "member") && first.kind == grammar::Kind::List && second.kind != grammar::Kind::List)
        return "item";
    const std::string* list =
        isCallTo(call, "stringListMember") || isCallTo(call, "stringListIMember") ? stringLiteral(first) : nullptr;
    if (list != nullptr && call.operands.size() == 2 && list->find(',') != std::string::npos && asAttribute(second))
        return "item";
    return std::nullopt;
}

void checkSwappedArguments(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        const auto wanted =
            node.kind == grammar::Kind::Call && node.operands.size() >= 2 ? wantedFirst(node) : std::nullopt;
        if (!wanted) return;
        const grammar::Node& first = node.operands[0];
        const grammar::Node& second = node.operands[1];
        base::Diagnostic diagnostic(fmt::format("`{}` takes the {} first", node.name, *wanted));
        diagnostic.label(policy.locate(first), fmt::format("taken as the {}", *wanted))
            .help("swap the first two arguments");
        context
            .report(offerFix(diagnostic, policy, {first.span.begin, second.span.end},
                             fmt::format("{}, {}", policy.textOf(second), policy.textOf(first))))
            .blames(policy, node);
    });
}

}  // namespace

RuleCheck swappedArgumentsCheck() { return {base::Severity::Warning, Layer::Grouping, checkSwappedArguments}; }

}  // namespace holdcheck::linter
