#include <fmt/core.h>

#include <algorithm>

#include "linter/context.h"
#include "linter/nodes.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

/// Policies scale by small factors on purpose; a ratio this large is a change of unit that nobody made.
bool isOffByUnit(const Measurement& left, const Measurement& right) {
    const double ratio = std::max(left.scale / right.scale, right.scale / left.scale);
    const double suspicious = left.unit->isTime ? 20 : 200;
    return left.unit->isTime == right.unit->isTime && left.unit->size != right.unit->size && ratio >= suspicious;
}

void reportMixedUnits(LintContext& context, const PolicyExpression& policy, const grammar::Node& node,
                      const Measurement& left, const Measurement& right) {
    const Measurement& larger = left.unit->size > right.unit->size ? left : right;
    const Measurement& smaller = &larger == &left ? right : left;
    context
        .report(base::Diagnostic(fmt::format("{} are set against {}", left.unit->name, right.unit->name))
                    .label(policy.locate(node.tokenSpan.size() > 0 ? node.tokenSpan : node.span))
                    .label(left.place, std::string(left.unit->name))
                    .label(right.place, std::string(right.unit->name))
                    .help(fmt::format("multiply the {} by {:.0f}", larger.unit->name,
                                      larger.unit->size / smaller.unit->size)))
        .blames(policy, node)
        .restsOn(policy, node);
}

/// A bare limit that no job could have in the attribute's unit, but any job could in the next one.
void checkBareLimit(LintContext& context, const PolicyExpression& policy, const grammar::Node& node,
                    const Measurement& measure, double limit) {
    constexpr double kBytesPerMiB = 1 << 20;
    const double bytes = limit * measure.scale;
    const bool isHuge = measure.unit->name == "MiB" && bytes >= 2 * kBytesPerMiB * kBytesPerMiB;
    const bool isTiny =
        measure.unit->name == "KiB" && measure.scale == measure.unit->size && limit >= 500 && bytes <= 8 * kBytesPerMiB;
    if (!isHuge && !isTiny) return;
    const std::string amount = isHuge ? fmt::format("{:.0f} TiB", bytes / kBytesPerMiB / kBytesPerMiB)
                                      : fmt::format("{:.2g} MiB", bytes / kBytesPerMiB);
    context
        .report(base::Diagnostic(fmt::format("this limit comes to {}", amount))
                    .label(policy.locate(node.tokenSpan))
                    .label(measure.place, std::string(measure.unit->name))
                    .help(fmt::format("give the limit in {}", measure.unit->name)))
        .blames(policy, node);
}

void checkOperandUnits(LintContext& context, const PolicyExpression& policy, const grammar::Node& node) {
    const grammar::Node& first = node.operands[0].bare();
    auto left = measureOf(policy, node.operands[0]);
    auto right = measureOf(policy, node.operands[1]);
    const auto limit = isOrdering(node.op) ? constantNumber(node.operands[1]) : std::nullopt;
    if (!left && limit && *limit > 0 && first.op == grammar::Op::Divide) {
        // `a / b > c` is `a > c * b`.
        left = measureOf(policy, first.operands[0]);
        right = measureOf(policy, first.operands[1]);
        if (right) right->scale /= *limit;
    }
    if (left && right && isOffByUnit(*left, *right)) reportMixedUnits(context, policy, node, *left, *right);
    if (left && !right && limit && first.op != grammar::Op::Divide)
        checkBareLimit(context, policy, node, *left, *limit);
}

void checkTermUnits(LintContext& context, const PolicyExpression& policy, const grammar::Node& node) {
    if (node.kind == grammar::Kind::Parentheses) return;
    const std::vector<const grammar::Node*> terms = operandsInOneUnit(node);
    if (terms.size() < 2) return;
    // The last term of a long sum is the cheap one to measure.
    const std::optional<Measurement> last = measureOf(policy, *terms.back());
    for (std::size_t i = 0; last && i + 1 < terms.size(); ++i) {
        const std::optional<Measurement> other = measureOf(policy, *terms[i]);
        if (other && isOffByUnit(*other, *last)) return reportMixedUnits(context, policy, node, *other, *last);
    }
}

void checkUnitMismatch(LintContext& context) {
    context.forEachNode([&](const PolicyExpression& policy, const grammar::Node& node) {
        if (isOrdering(node.op)) checkOperandUnits(context, policy, node);
        checkTermUnits(context, policy, node);
    });
    for (const PolicyExpression& policy : context.policies()) {
        const auto wanted = policy.role == Role::Request || isLimit(policy)
                                ? measureOfAttribute(policy.attribute, policy.statement)
                                : std::nullopt;
        const auto given = wanted ? measureOf(policy, policy.root()) : std::nullopt;
        if (given && isOffByUnit(*given, *wanted)) reportMixedUnits(context, policy, policy.root(), *given, *wanted);
    }
}

}  // namespace

RuleCheck unitMismatchCheck() { return {base::Severity::Warning, Layer::Grouping, checkUnitMismatch}; }

}  // namespace holdcheck::linter
