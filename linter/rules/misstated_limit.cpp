#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "linter/analysis/ladder.h"
#include "linter/units_of_measure.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;

/// Wide enough for 1000 in place of 1024, three times over.
bool isAbout(double amount, double other) { return std::abs(amount - other) <= 0.1 * std::max(amount, other); }

/// The values that a macro with these words in its name could rightly have; none if the name gives no amount.
std::vector<double> valuesNamedBy(const std::vector<std::string>& words, double actual) {
    std::vector<const UnitOfMeasure*> units;
    for (const std::string& word : words) {
        if (const UnitOfMeasure* unit = unitCalled(word)) units.push_back(unit);
    }
    const std::vector<StatedAmount> amounts = amountsIn(words);
    if (amounts.size() > 1) return {};
    if (units.size() == 2 && units[0]->isTime == units[1]->isTime && amounts.empty()) {
        // `SECONDS_PER_DAY` and `DAY_IN_SECONDS`, but not `MAX_HOURS_PER_DAY`.
        if (words.size() > 3 || (words.size() == 3 && !isAnyOf(words[1], {"per", "in"}))) return {};
        return {std::max(units[0]->size / units[1]->size, units[1]->size / units[0]->size)};
    }
    // A small `DAY` or `HOUR` may be a date.
    const bool isLoneUnit = words.size() == 1 && isAnyOf(words[0], {"minute", "hour", "day", "week"}) && actual >= 100;
    if (!isLoneUnit && (amounts.empty() || words.size() > 4)) return {};
    const double amount = isLoneUnit ? units[0]->size : amounts[0].amount();
    if (units.front()->isTime)
        return {amount, amount * 1000, amount / base::kMinute, amount / base::kHour, amount / base::kDay};
    return {amount / (1 << 20), amount, amount / (1 << 10), amount / (1 << 30)};
}

void checkMacroValues(PolicyGroup& group, const PolicyExpression& policy) {
    grammar::forEachNode(policy.root(), [&](const Node& node) {
        for (const base::MappedText::Expansion* macro : macrosSpelling(policy, node)) {
            const std::optional<double> value = constantNumber(node);
            const std::vector<double> meant =
                value ? valuesNamedBy(wordsOf(macro->macro), *value) : std::vector<double>();
            if (meant.empty() || std::ranges::any_of(meant, [&](double each) { return isAbout(each, *value); }))
                continue;
            Diagnostic diagnostic(
                fmt::format("`{}` is {:.0f}, where its name says {:.0f}", macro->macro, *value, meant.front()));
            diagnostic.label(policy.locate(node)).label(macro->reference, "used here");
            reportCause(group, policy, node, std::move(diagnostic), Severity::Warning);
        }
    });
}

/// The fixed words of a reason, with a gap for each part that varies.
void collectReasonText(const Node& node, std::string& text) {
    if (const std::string* literal = stringLiteral(node)) {
        text += *literal;
    } else if (const std::optional<double> number = constantNumber(node)) {
        text += fmt::format("{}", *number);
    } else if (isCallTo(node, "strcat")) {
        for (const Node& operand : node.bare().operands) collectReasonText(operand, text);
    } else {
        text += " some ";
    }
}

/// Whether a constant of any policy, in any unit, is the amount: the reason may speak of a retry or a request.
bool isStatedElsewhere(PolicyGroup& group, const PolicyExpression& condition, const StatedAmount& stated) {
    bool found = false;
    for (const PolicyExpression* other : group.policies()) {
        if (other == &condition || other->part == Part::Reason || other->part == Part::Subcode) continue;
        grammar::forEachNode(other->root(), [&](const Node& node) {
            const double value = constantNumber(node).value_or(0);
            for (const double scale : {1.0, 1024.0, 1024.0 * 1024})
                found = found || isAbout(value * scale, stated.amount());
        });
    }
    return found;
}

void checkReasonAgainstLimits(PolicyGroup& group, const PolicyExpression& condition, const PolicyExpression& reason,
                              bool ofTime) {
    std::string text;
    collectReasonText(reason.root(), text);
    std::vector<StatedAmount> stated = amountsIn(wordsOf(text));
    std::erase_if(stated, [&](const StatedAmount& each) { return each.unit->isTime != ofTime; });
    if (stated.empty() || reason.root().hasHole) return;
    double total = 0;
    for (const StatedAmount& each : stated) total += each.amount();

    std::vector<std::pair<const Node*, double>> limits;
    bool isOpen = false;
    grammar::forEachNode(condition.root(), [&](const Node& node) {
        if (!isOrdering(node.op)) return;
        const std::optional<ConstantTest> test = asConstantTest(node);
        const std::optional<Measurement> measure = test ? measureOf(condition, *test->subject) : std::nullopt;
        if (!measure) {
            isOpen = isOpen || !test || findAttributeIn(node, isCounter) == nullptr;
        } else if (measure->unit->isTime == ofTime && test->constant > 0) {
            limits.emplace_back(&node, test->constant * measure->scale);
        }
    });
    for (const StatedAmount& each : stated) {
        const auto agrees = [&](const auto& limit) {
            return isAbout(limit.second, each.amount()) || isAbout(limit.second, total);
        };
        if (std::ranges::any_of(limits, agrees) || isStatedElsewhere(group, condition, each)) return;
    }
    if (limits.empty() || isOpen || group.variesByJob(*condition.expression, condition.root())) return;
    const auto& [comparison, amount] = limits.back();
    const std::string actual =
        ofTime ? base::formatDuration(std::llround(std::min(amount, 1e15))) : describeSize(amount / (1 << 20));
    Diagnostic diagnostic(fmt::format("`{}` sets a limit of {}, but its reason says {:g} {}", condition.name, actual,
                                      stated.front().count, stated.front().word));
    diagnostic.label(condition.locate(*comparison), actual)
        .label(reason.locate(reason.root()), "what the job's owner is told");
    reportCause(group, condition, *comparison, std::move(diagnostic), Severity::Warning);
}

void checkMisstatedLimit(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.policies()) checkMacroValues(group, *policy);
    for (const PolicyExpression* policy : group.policies()) {
        const PolicyExpression* reason =
            policy->part == Part::Condition ? group.companionOf(*policy, Part::Reason) : nullptr;
        if (reason == nullptr) continue;
        for (const bool ofTime : {true, false}) checkReasonAgainstLimits(group, *policy, *reason, ofTime);
    }
}

}  // namespace

RuleCheck misstatedLimitCheck() { return {Severity::Warning, Layer::Arithmetic, inEachGroup<checkMisstatedLimit>}; }

}  // namespace holdcheck::linter
