#include "simulator/pruning/pruned_rule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <utility>

#include "evaluator/functions.h"
#include "evaluator/references.h"
#include "policy/decision.h"

namespace holdcheck::simulator {
namespace {

// What is remembered is dropped when it passes these.
constexpr std::size_t kMostBoundsRemembered = 4000;
constexpr std::size_t kMostPrunedForms = 64;
/// Beyond these, a rule is left whole.
constexpr std::size_t kMostAlternatives = 32;
constexpr std::size_t kLongestBoundsKey = 512;

void addAlternatives(const grammar::Node& node, std::vector<const grammar::Node*>& alternatives) {
    if (node.kind != grammar::Kind::Parentheses && node.op != grammar::Op::Or) return alternatives.push_back(&node);
    for (const grammar::Node& operand : node.operands) addAlternatives(operand, alternatives);
}

/// Leaving out a call of `random()` changes what the next one gives.
bool drawsByChance(const grammar::Node& node) { return callsFunctionNeeding(node, evaluator::Needs::Chance); }

bool namesPeak(const evaluator::Compiled& condition) {
    return std::ranges::any_of(kPeakAttributes, [&](policy::Attr attr) {
        return std::ranges::binary_search(condition.slots(), slotOf(attr));
    });
}

void appendBounds(const evaluator::Bounds& bounds, std::string& key) {
    const struct {
        std::array<bool, 8> flags;
        evaluator::Range<std::int64_t> integers;
        evaluator::Range<double> reals;
        std::size_t stringSize;
    } bytes{{bounds.undefined, bounds.error, bounds.isFalse, bounds.isTrue, bounds.nan, bounds.anyString, bounds.other,
             bounds.notZero},
            bounds.integers.value_or(evaluator::Range<std::int64_t>{1, 0}),
            bounds.reals.value_or(evaluator::Range<double>{1, 0}),
            bounds.string ? bounds.string->string().size() : std::string::npos};
    const auto characters = std::bit_cast<std::array<char, sizeof bytes>>(bytes);
    key.append(characters.data(), characters.size());
    if (bounds.string) key += bounds.string->string();
}

/// The names of a system rule have their slots already.
evaluator::CompiledPtr compileInPlace(grammar::Node root, const policy::Rule& rule, const policy::Policy& policy) {
    evaluator::Ad layout = policy.submitted().emptied();
    return evaluator::Compiled::compile(
        std::make_shared<const grammar::Expression>(grammar::Expression{std::move(root), rule.expression()->text}),
        layout, policy.release());
}

}  // namespace

PrunedRule::PrunedRule(policy::RulePtr rule, const policy::Policy& policy) : rule_(std::move(rule)) {
    const grammar::Node& root = rule_->expression()->root;
    if (!rule_->isCondition() || firesWhenFalse(rule_->role) || rule_->condition->readsAnyAttribute() ||
        !namesPeak(*rule_->condition) || drawsByChance(root))
        return;
    std::vector<const grammar::Node*> nodes;
    addAlternatives(root, nodes);
    if (nodes.size() > kMostAlternatives) return;
    for (const grammar::Node* node : nodes) {
        Alternative& alternative = alternatives_.emplace_back();
        if (node->kind == grammar::Kind::Literal && node->literal == grammar::Literal(false))
            alternative.usual = Prospect::Quiet;
        evaluator::CompiledPtr condition = compileInPlace(*node, *rule_, policy);
        if (!namesPeak(*condition)) continue;
        std::ranges::remove_copy_if(condition->slots(), std::back_inserter(alternative.ofJob),
                                    LifeBounds::isSameForAll);
        alternative.condition = std::move(condition);
    }
}

const policy::RulePtr& PrunedRule::of(const LifeBounds& job, const policy::Policy& policy) {
    if (alternatives_.empty()) return rule_;
    prospects_.clear();
    for (Alternative& alternative : alternatives_) prospects_.push_back(prospectOf(alternative, job, policy.release()));
    if (pruned_.size() == kMostPrunedForms) pruned_.clear();
    const auto [entry, isNew] = pruned_.try_emplace(prospects_);
    if (isNew && std::ranges::count(prospects_, Prospect::MayFire) > 0)
        entry->second = std::ranges::count(prospects_, Prospect::Quiet) > 0 ? withoutQuietAlternatives(policy) : rule_;
    return entry->second;
}

PrunedRule::Prospect PrunedRule::prospectOf(Alternative& alternative, const LifeBounds& job,
                                            const htcondor::Release& release) {
    if (!alternative.condition) return alternative.usual;
    key_.clear();
    for (const evaluator::Slot slot : alternative.ofJob) {
        const evaluator::Bounds bounds = job.of(slot);
        appendBounds(bounds, key_);
        if (key_.size() > kLongestBoundsKey) return Prospect::MayFire;
    }
    if (const auto known = alternative.byBounds.find(key_); known != alternative.byBounds.end()) return known->second;

    const evaluator::Bounds bounds =
        evaluator::bound(*alternative.condition, job.adWith(alternative.condition->slots()), release).bounds;
    const bool mayFail = bounds.error || bounds.anyString || bounds.string || bounds.other;
    // As `||` reads it, for which a fraction is true.
    const Prospect prospect = readCondition(policy::Role::Preempt, bounds).fires ? Prospect::MayFire
                              : mayFail                                          ? Prospect::MayFail
                                                                                 : Prospect::Quiet;
    if (alternative.byBounds.size() == kMostBoundsRemembered) alternative.byBounds.clear();
    alternative.byBounds.emplace(key_, prospect);
    return prospect;
}

/// Where an alternative was undefined the rule may now be false, and a system rule does nothing either way.
policy::RulePtr PrunedRule::withoutQuietAlternatives(const policy::Policy& policy) const {
    const grammar::Node& whole = rule_->expression()->root;
    std::vector<const grammar::Node*> nodes;
    addAlternatives(whole, nodes);
    std::vector<grammar::Node> kept;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        if (prospects_[at] != Prospect::Quiet) kept.push_back(*nodes[at]);
    }
    // `||` makes a fraction true.
    if (kept.size() == 1) kept.push_back({.literal = false});
    grammar::Node root = std::move(kept.front());
    for (std::size_t at = 1; at < kept.size(); ++at) {
        grammar::Node either{.kind = grammar::Kind::Binary, .op = grammar::Op::Or, .span = whole.span};
        either.operands.push_back(std::move(root));
        either.operands.push_back(std::move(kept[at]));
        root = std::move(either);
    }
    auto pruned = std::make_shared<policy::Rule>(*rule_);
    pruned->condition = compileInPlace(std::move(root), *rule_, policy);
    return pruned;
}

}  // namespace holdcheck::simulator
