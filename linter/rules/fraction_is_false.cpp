#include <fmt/core.h>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;

void checkFractionIsFalse(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.policies()) {
        if (policy->part != Part::Condition || !cutsToInteger(policy->role)) continue;
        const Bounds& bounds = group.reach().overall(policy->root());
        if (!bounds.reals || isOpen(bounds)) continue;
        const auto [low, high] = *bounds.reals;
        if (low >= 1 || high <= -1 || (low == 0 && high == 0)) continue;
        Diagnostic diagnostic(
            fmt::format("`{}` comes to a real number, and any fraction below 1 counts as false", policy->name));
        diagnostic.label(policy->locate(policy->root()), "cut to an integer")
            .note("HTCondor truncates a policy's value, although `&&`, `||` and `?:` take 0.5 for true")
            .help("end in a comparison, such as `... > 0.5`");
        reportCause(group, *policy, policy->root(), std::move(diagnostic), Severity::Warning);
    }
}

}  // namespace

RuleCheck fractionIsFalseCheck() { return {base::Severity::Warning, Layer::Result, inEachGroup<checkFractionIsFalse>}; }

}  // namespace holdcheck::linter
