#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "linter/finding.h"
#include "linter/policy.h"
#include "linter/rule.h"
#include "readers/macros/macro_table.h"

namespace holdcheck::linter {

/// A stretch of an expression, or a whole setting.
struct FaultSite {
    const void* owner = nullptr;
    base::Span span;

    FaultSite(const PolicyExpression& policy, const grammar::Node& node)
        : owner(policy.expression.get()), span(node.span) {}
    explicit FaultSite(const PolicyExpression& policy) : FaultSite(policy, policy.root()) {}
    explicit FaultSite(const readers::Definition& definition) : owner(&definition) {}
};

/// What a check found, before it is known whether that is just the effect of another fault.
struct RuleReport {
    const LintRule* rule = nullptr;
    Layer layer = Layer::Spelling;
    std::optional<Finding> finding;  ///< Nothing where the readers have reported the fault already.
    std::vector<FaultSite> causes;   ///< What is at fault.
    std::vector<FaultSite> grounds;  ///< A fault in or around any of these would explain the finding.

    template <class... Place>
    RuleReport& blames(const Place&... place) {
        causes.emplace_back(place...);
        return *this;
    }
    template <class... Place>
    RuleReport& restsOn(const Place&... place) {
        grounds.emplace_back(place...);
        return *this;
    }
};

/// The findings that are no effect of another. An error or warning explains those that rest on its causes, if they are
/// of a later layer, or come later from the same rule. So the order in which the rules ran makes no difference.
std::vector<Finding> withoutEffects(std::deque<RuleReport> reports);

}  // namespace holdcheck::linter
