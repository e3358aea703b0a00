#include "tester/coverage.h"

#include <algorithm>
#include <utility>

#include "base/files.h"
#include "evaluator/interpreter.h"
#include "evaluator/operators.h"
#include "grammar/printer.h"
#include "tester/policy_parts.h"

namespace holdcheck::tester {
namespace {

using grammar::Node;

bool isConnective(const Node& node) { return evaluator::isLogical(node.op) || node.op == grammar::Op::Not; }

/// `(a > b) =?= true` only guards `a > b`, which is the condition.
bool onlyGuardsCondition(const Node& node) {
    const auto isTruthValue = [](const Node& operand) {
        return isConnective(operand.bare()) || evaluator::isAnyComparison(operand.bare().op);
    };
    const auto isLiteral = [](const Node& operand) { return operand.bare().kind == grammar::Kind::Literal; };
    return (evaluator::isAnyComparison(node.op) || evaluator::isElvis(node.op)) &&
           std::ranges::any_of(node.operands, isTruthValue) && std::ranges::any_of(node.operands, isLiteral);
}

void gatherConditions(const Node& written, bool isTested, std::vector<const Node*>& found) {
    const Node& node = written.bare();
    const bool passesOn = isConnective(node) || isChoice(node) || onlyGuardsCondition(node);
    if (!passesOn && (isTested || evaluator::isAnyComparison(node.op)) && canVary(node)) found.push_back(&node);
    for (const Node& operand : node.operands) {
        const bool isChosen = isChoice(node) && (isTested || &operand == &node.operands.front());
        gatherConditions(operand, isConnective(node) || isChosen, found);
    }
}

/// Nothing if the condition was not written in a policy file.
std::optional<std::pair<Coverage::Key, CoveredCondition>> placed(const grammar::Expression& expression,
                                                                 const Node& node) {
    // A switch such as `$(STRICT)` is placed where it is used if a test gave it its value.
    base::Location place = expression.locate(node);
    if (!isInPolicyFile(place)) place = expression.text.locateUse(node.span);
    if (!isInPolicyFile(place)) return std::nullopt;
    const std::string file = base::normalPath(place.source->name());
    const bool isTemplate = expression.text.locate(node.tokenSpan) == place && !node.operands.empty();
    return std::pair(Coverage::Key{file, place.span.begin, place.span.end, isTemplate ? grammar::print(node) : ""},
                     CoveredCondition{file, place});
}

/// No watcher sees the match, nor the sizes that are worked out there.
bool isWatched(policy::Role role) {
    using enum policy::Role;
    return role != Request && role != SlotSize && role != Start && role != MemoryLimit && role != MemoryMetric;
}

}  // namespace

class CoverageWatcher::Recorder : public evaluator::Observer {
public:
    explicit Recorder(CoverageWatcher& watcher) : watcher_(watcher) {}

    void enter(const grammar::ExpressionPtr& expression, const Node& node) override {
        if (&node == &expression->root) watcher_.conditionsIn(expression);
        open_.push_back(&node);
    }

    void leave(const evaluator::Value& value) override {
        const auto found = watcher_.byNode_.find(open_.back());
        open_.pop_back();
        if (found == watcher_.byNode_.end()) return;
        switch (evaluator::truthOf(value.view())) {
        case evaluator::Truth::True: found->second->seenTrue = true; break;
        case evaluator::Truth::False: found->second->seenFalse = true; break;
        case evaluator::Truth::Undefined: found->second->seenUndefined = true; break;
        case evaluator::Truth::Error: found->second->seenError = true; break;
        }
    }

private:
    CoverageWatcher& watcher_;
    std::vector<const Node*> open_;
};

std::vector<CoveredCondition> Coverage::conditions() const {
    std::vector<CoveredCondition> all;
    all.reserve(conditions_.size());
    for (const auto& [key, condition] : conditions_) all.push_back(condition);
    return all;
}

CoverageWatcher::CoverageWatcher(Coverage& coverage, const policy::Policy& policy, Pace pace)
    : coverage_(coverage), pace_(pace) {
    for (const policy::PolicyExpression& part : policyParts(policy)) {
        using enum policy::Role;
        std::vector<const Node*> nodes;
        if (isWatched(part.role)) gatherConditions(part.root(), part.part == policy::Part::Condition, nodes);
        const bool isSeenByShadow = part.origin != policy::Origin::Machine && !part.isEvaluatedOnce &&
                                    (part.role == Helper || (part.role < ExitHold && part.role != Release));
        for (const Node* node : nodes) {
            const auto entry = placed(*part.expression, *node);
            if (!entry) continue;
            CoveredCondition* condition = &coverage.conditions_.insert(*entry).first->second;
            if (part.role == Helper) ofAttributes_.push_back(condition);
            if (isSeenByShadow) whileRunning_.push_back(condition);
        }
    }
}

const CoverageWatcher::ConditionList& CoverageWatcher::conditionsIn(const grammar::ExpressionPtr& expression) {
    const auto [known, isNew] = byExpression_.try_emplace(expression);
    std::vector<const Node*> nodes;
    if (isNew) gatherConditions(expression->root, true, nodes);
    for (const Node* node : nodes) {
        const auto entry = placed(*expression, *node);
        const auto condition = entry ? coverage_.conditions_.find(entry->first) : coverage_.conditions_.end();
        if (condition != coverage_.conditions_.end()) known->second.push_back(byNode_[node] = &condition->second);
    }
    return known->second;
}

void CoverageWatcher::evaluated(base::Seconds /*time*/, const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                                const policy::Check& check) {
    // Once a rule is covered, all that is left to see is UNDEFINED or ERROR, which come with a change of type.
    std::string types{static_cast<char>(check.status), static_cast<char>(outcome.value.type())};
    for (const evaluator::Slot slot : rule->condition->slots()) {
        const evaluator::Ad::Attribute& attribute = check.ad.at(slot);
        const bool isZero = attribute.value.isNumber() && attribute.value.number() == 0;
        types += {static_cast<char>(attribute.value.type()), static_cast<char>(!attribute.present ? 0
                                                                               : isZero           ? 1
                                                                                                  : 2)};
    }
    if (std::exchange(lastTypes_[rule.get()], types) != types || mayLearnFrom(rule->expression()))
        record(rule->expression(), check.ad, check.context);
}

void CoverageWatcher::evaluatedKnob(const grammar::ExpressionPtr& knob, const evaluator::Ad& ad,
                                    const evaluator::Context& context) {
    if (mayLearnFrom(knob)) record(knob, ad, context);
}

bool CoverageWatcher::mayLearnWhileRunning() const {
    return !std::ranges::all_of(whileRunning_, &CoveredCondition::isCovered);
}

void CoverageWatcher::finished(const simulator::Run& run) {
    const bool isLeftAlone = run.ending == simulator::Ending::Stranded || run.ending == simulator::Ending::NeverStarts;
    if (!isLeftAlone) return;
    for (const policy::RulePtr& rule : run.lastRules) {
        // One that was never tried is masked by another, or the schedd's timer is off.
        if (lastTypes_.contains(rule.get())) record(rule->expression(), run.last->ad, run.last->context);
    }
}

void CoverageWatcher::record(const grammar::ExpressionPtr& expression, const evaluator::Ad& ad,
                             const evaluator::Context& context) {
    Recorder recorder(*this);
    evaluator::evaluate(expression, ad, context, &recorder);
}

bool CoverageWatcher::mayLearnFrom(const grammar::ExpressionPtr& expression) {
    return !std::ranges::all_of(ofAttributes_, &CoveredCondition::isCovered) ||
           !std::ranges::all_of(conditionsIn(expression), &CoveredCondition::isCovered);
}

}  // namespace holdcheck::tester
