#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using grammar::Node;
using grammar::Op;

constexpr std::int64_t kLargestInteger = std::numeric_limits<std::int64_t>::max();

bool mayWrap(PolicyGroup& group, const Node& node) {
    const auto isBounded = [&](const Node& operand) {
        const std::optional<Clock>& integers = group.reach().overall(operand).integers;
        return integers && integers->high != kLargestInteger;
    };
    const bool mayGrow = node.op == Op::Add || node.op == Op::Subtract || node.op == Op::Multiply;
    return mayGrow && std::ranges::all_of(node.operands, isBounded) &&
           (constantNumber(node) || (group.reach().overall(node).integers && !isBounded(node)));
}

const Step* wrappedStepIn(const Step& step) {
    for (const Step& operand : step.operands) {
        if (const Step* wrapped = wrappedStepIn(operand)) return wrapped;
    }
    return step.node->op != Op::Divide && evaluator::losesExactness(step) ? &step : nullptr;
}

Diagnostic describeWrap(const PolicyExpression& policy, const Step& wrapped, const base::Location& place) {
    Diagnostic diagnostic(fmt::format("a number in `{}` does not fit in 64 bits, and wraps around", policy.name));
    return diagnostic.label(place, fmt::format("{}, not {}", print(wrapped.value), wrapped.exact))
        .help("check the units, or work in reals: `1.0 * ...`");
}

/// Looks at the checks of one run for the first at which a rule's arithmetic wraps.
class WrapWatcher : public simulator::Watcher {
public:
    void evaluated(Seconds time, const policy::RulePtr& evaluatedRule, const evaluator::Outcome& /*outcome*/,
                   const policy::Check& check) override {
        constexpr int kMostLooks = 200;
        if (rule || ++looks_ > kMostLooks || check.context.target != nullptr) return;
        if (wrappedStepIn(evaluator::explain(evaluatedRule->expression(), check.ad, check.context)) == nullptr) return;
        rule = evaluatedRule;
        moment = {time, check.status, check.ad, check.context};
    }
    bool skipsQuietChecks() const override { return true; }

    policy::RulePtr rule;
    simulator::Moment moment;

private:
    int looks_ = 0;
};

void checkOversizedLiteral(PolicyGroup& group, const PolicyExpression& policy, const Node& node) {
    const std::string_view text = policy.textOf(node);
    const bool isWholeNumber =
        std::holds_alternative<std::int64_t>(node.literal) && !text.empty() && std::ranges::all_of(text, base::isDigit);
    if (!isWholeNumber || base::toInteger(text)) return;
    Diagnostic diagnostic(fmt::format("a number in `{}` does not fit in 64 bits", policy.name));
    diagnostic.label(policy.locate(node), fmt::format("read as {}", std::get<std::int64_t>(node.literal)))
        .help("use a smaller number, or a real such as `1e20`");
    reportCause(group, policy, node, std::move(diagnostic), Severity::Error);
}

void checkConstantWrap(PolicyGroup& group, const PolicyExpression& policy, const Node& node) {
    if (std::abs(constantNumber(node).value_or(0)) < static_cast<double>(kLargestInteger)) return;
    const auto part = std::make_shared<const grammar::Expression>(grammar::Expression{node});
    const Step step = evaluator::explain(part, {}, {group.subject().release});
    if (const Step* wrapped = wrappedStepIn(step))
        reportCause(group, policy, node, describeWrap(policy, *wrapped, policy.locate(*wrapped->node)),
                    Severity::Error);
}

void checkIntegerOverflow(PolicyGroup& group) {
    bool isPossible = false;
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        checkOversizedLiteral(group, policy, node);
        // Such a number is a way to say "no limit", and leaves no room for arithmetic.
        constexpr double kHugeNumber = 1e15;
        isPossible = isPossible || (node.kind == grammar::Kind::Literal && constantNumber(node) > kHugeNumber);
        if (!mayWrap(group, node)) return;
        if (constantNumber(node)) return checkConstantWrap(group, policy, node);
        isPossible = true;
    });
    for (const ProbeKind kind : {ProbeKind::None, ProbeKind::Overrun, ProbeKind::Disk}) {
        if (!isPossible) return;
        for (Trial* trial : group.search().trials(kind)) {
            WrapWatcher watcher;
            group.search().watch(*trial, watcher);
            const std::optional<Sighting> sighting = group.search().sight(*trial, watcher.rule, watcher.moment);
            const Step* wrapped = sighting ? wrappedStepIn(sighting->step) : nullptr;
            if (wrapped != nullptr)
                group.search().report(*sighting, *wrapped,
                                      describeWrap(sighting->policy, *wrapped, sighting->locate(*wrapped)),
                                      Severity::Error);
        }
    }
}

}  // namespace

RuleCheck integerOverflowCheck() {
    return {base::Severity::Error, Layer::Arithmetic, inEachGroup<checkIntegerOverflow>};
}

}  // namespace holdcheck::linter
