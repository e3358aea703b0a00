#include "tester/coverage.h"

#include <algorithm>
#include <utility>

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

/// No test can flip what depends on neither the job nor the clock.
bool canVary(const Node& node) {
    return node.kind == grammar::Kind::Name || node.kind == grammar::Kind::RootName ||
           (node.kind == grammar::Kind::Call &&
            (node.operands.empty() || base::sameName(node.name, "eval") || base::sameName(node.name, "random"))) ||
           std::ranges::any_of(node.operands, canVary);
}

void gatherConditions(const Node& written, bool isTested, std::vector<const Node*>& found) {
    const Node& node = written.bare();
    const bool passesOn = isConnective(node) || isConditional(node) || onlyGuardsCondition(node);
    if (!passesOn && (isTested || evaluator::isAnyComparison(node.op)) && canVary(node)) found.push_back(&node);
    for (const Node& operand : node.operands) {
        const bool isChoice = isConditional(node) && (isTested || &operand == &node.operands.front());
        gatherConditions(operand, isConnective(node) || isChoice, found);
    }
}

class ConditionRecorder : public evaluator::Observer {
public:
    explicit ConditionRecorder(const std::unordered_map<const Node*, CoveredCondition*>& conditions)
        : conditions_(conditions) {}

    void enter(const grammar::ExpressionPtr& /*expression*/, const Node& node) override { open_.push_back(&node); }

    void leave(const evaluator::Value& value) override {
        const auto found = conditions_.find(open_.back());
        open_.pop_back();
        if (found == conditions_.end()) return;
        switch (evaluator::truthOf(value.view())) {
        case evaluator::Truth::True: found->second->seenTrue = true; break;
        case evaluator::Truth::False: found->second->seenFalse = true; break;
        case evaluator::Truth::Undefined: found->second->seenUndefined = true; break;
        case evaluator::Truth::Error: found->second->seenError = true; break;
        }
    }

private:
    const std::unordered_map<const Node*, CoveredCondition*>& conditions_;
    std::vector<const Node*> open_;
};

}  // namespace

std::vector<CoveredCondition> Coverage::conditions() const {
    std::vector<CoveredCondition> all;
    all.reserve(conditions_.size());
    for (const auto& [key, condition] : conditions_) all.push_back(condition);
    return all;
}

CoverageWatcher::CoverageWatcher(Coverage& coverage, const policy::Policy& policy, Pace pace)
    : policy_(policy), pace_(pace) {
    for (const auto& [expression, kind] : policyParts(policy)) {
        if (kind == PolicyPart::Kind::Request) continue;
        std::vector<const Node*> nodes;
        gatherConditions(expression->root, kind == PolicyPart::Kind::Condition, nodes);
        for (const Node* node : nodes) {
            // A switch such as `$(STRICT)` is placed where it is used if a test gave it its value.
            base::Location place = expression->locate(*node);
            if (!isInPolicyFile(place)) place = expression->text.locateUse(node->span);
            if (!isInPolicyFile(place)) continue;
            const std::string file = normalPath(place.source->name());
            const bool isTemplate = expression->text.locate(node->tokenSpan) == place && !node->operands.empty();
            const Coverage::Key key{file, place.span.begin, place.span.end, isTemplate ? grammar::print(*node) : ""};
            CoveredCondition* condition =
                &coverage.conditions_.try_emplace(key, CoveredCondition{file, place}).first->second;
            byNode_[node] = condition;
            (kind == PolicyPart::Kind::Condition ? ofRule_[expression.get()] : ofAttributes_).push_back(condition);
        }
    }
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
    if (std::exchange(lastTypes_[rule.get()], types) != types || mayLearnFrom(*rule))
        record(*rule, check.ad, check.context);
}

bool CoverageWatcher::mayLearnWhileRunning() const {
    return std::ranges::any_of(policy_.shadowRules(), [&](const policy::RulePtr& rule) {
        return rule->role != policy::Role::Release && rule->role < policy::Role::ExitHold && mayLearnFrom(*rule);
    });
}

void CoverageWatcher::finished(const simulator::Run& run) {
    const bool isLeftAlone = run.ending == simulator::Ending::Stranded || run.ending == simulator::Ending::NeverStarts;
    if (!isLeftAlone) return;
    for (const policy::RulePtr& rule : run.lastRules) {
        // One that was never tried is masked by another, or the schedd's timer is off.
        if (lastTypes_.contains(rule.get())) record(*rule, run.last->ad, run.last->context);
    }
}

void CoverageWatcher::record(const policy::Rule& rule, const evaluator::Ad& ad, const evaluator::Context& context) {
    ConditionRecorder recorder(byNode_);
    evaluator::evaluate(rule.expression(), ad, context, &recorder);
}

bool CoverageWatcher::mayLearnFrom(const policy::Rule& rule) const {
    const auto own = ofRule_.find(rule.expression().get());
    return !std::ranges::all_of(ofAttributes_, &CoveredCondition::isCovered) ||
           (own != ofRule_.end() && !std::ranges::all_of(own->second, &CoveredCondition::isCovered));
}

}  // namespace holdcheck::tester
