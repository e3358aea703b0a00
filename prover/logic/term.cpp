#include "prover/logic/term.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <ranges>

#include "base/limits.h"
#include "base/text.h"

namespace holdcheck::prover {
namespace {

constexpr double kUnbounded = 1e150;

bool isMadeBy(Term term, Operation operation) { return term.node != nullptr && term.node->operation == operation; }
Number operandOf(Term term, std::size_t index) { return Number(term.node->operands[index]); }
bool holdsHardDivision(Term term) { return term.node != nullptr && term.node->holdsHardDivision; }

/// Constants first, so that `a + b` and `b + a` are one term.
void putInOrder(Term& left, Term& right) {
    if (left.node != nullptr && (right.node == nullptr || right.node->id < left.node->id)) std::swap(left, right);
}

Term internedTerm(const TermNode& node) {
    const auto* const variable = std::ranges::find_if_not(node.operands, &Term::isConstant);
    return variable->node->owner->intern(node);
}

Fact factNode(Operation operation, Term first, Term second = {}) {
    return Fact(internedTerm({.operation = operation, .operands = {first, second}}));
}

Number numberNode(Operation operation, Number left, Number right, double low, double high) {
    return Number(internedTerm({.operation = operation,
                                .sort = left.isWhole() && right.isWhole() ? Sort::Integer : Sort::Real,
                                .operands = {left, right},
                                .low = std::clamp(low, -kUnbounded, kUnbounded),
                                .high = std::clamp(high, -kUnbounded, kUnbounded),
                                .holdsHardDivision = holdsHardDivision(left) || holdsHardDivision(right)}));
}

/// Bounds are doubles, so the large ones are rounded and decide nothing but a sign.
bool isSurelyLess(Number left, Number right, bool orEqual) {
    const auto isExact = [](double bound) { return std::abs(bound) <= Formula::kLargestVariable; };
    if (!isExact(left.high()) || !isExact(right.low())) return false;
    return orEqual ? left.high() <= right.low() : left.high() < right.low();
}

std::int64_t flooredQuotient(std::int64_t dividend, std::int64_t divisor) {
    const std::int64_t quotient = dividend / divisor;
    return dividend % divisor != 0 && (dividend < 0) != (divisor < 0) ? quotient - 1 : quotient;
}

/// `whole < bound`, with the divisions in `whole` multiplied out where that can be done.
std::optional<Fact> withoutDivision(Number whole, std::int64_t bound) {
    const Number first = operandOf(whole, 0);
    const Number second = operandOf(whole, 1);
    switch (whole.node->operation) {
    case Operation::FloorDivide: return less(first, second * bound);
    case Operation::Choose: return choose(Fact(Term(first)), less(second, bound), less(operandOf(whole, 2), bound));
    case Operation::Multiply:
        if (!first.isConstant()) return std::nullopt;
        if (first.constant < 0) return !less(second, flooredQuotient(bound, first.constant) + 1);
        return less(second, -flooredQuotient(-bound, first.constant));
    default: return std::nullopt;
    }
}

Fact lessThanConstant(Number whole, std::int64_t bound) {
    auto& rewritten = whole.node->owner->rewritten();
    const std::pair key(whole.node->id, bound);
    if (const auto known = rewritten.find(key); known != rewritten.end()) return known->second;
    const std::optional<Fact> simpler = withoutDivision(whole, bound);
    return rewritten[key] = simpler ? *simpler : factNode(Operation::Less, whole, Number(bound));
}

bool isDivisionAgainstConstant(Number whole, Number bound) {
    return holdsHardDivision(whole) && whole.isWhole() && bound.isConstant() &&
           std::abs(bound.low()) <= Formula::kLargestVariable;
}

}  // namespace

double Number::low() const { return isConstant() ? static_cast<double>(constant) : node->low; }
double Number::high() const { return isConstant() ? static_cast<double>(constant) : node->high; }
bool Number::isWhole() const { return isConstant() || node->sort == Sort::Integer; }

Fact operator!(Fact fact) {
    if (fact.isConstant()) return fact.isFalse();
    return isMadeBy(fact, Operation::Not) ? Fact(fact.node->operands[0]) : factNode(Operation::Not, fact);
}

Fact operator&&(Fact left, Fact right) {
    putInOrder(left, right);
    if (left.isConstant()) return left.isTrue() ? right : left;
    if (left == right) return left;
    if (isMadeBy(right, Operation::Not) && right.node->operands[0] == left) return false;
    return factNode(Operation::And, left, right);
}

Fact operator||(Fact left, Fact right) {
    const Fact neither = !left;
    return !(neither && !right);
}

Fact implies(Fact condition, Fact consequence) { return !condition || consequence; }

Fact iff(Fact left, Fact right) { return choose(left, right, !right); }

Fact choose(Fact condition, Fact then, Fact otherwise) {
    if (then == otherwise) return then;
    const Fact first = condition && then;
    return first || (!condition && otherwise);
}

Fact less(Number left, Number right) {
    if (left.isConstant() && right.isConstant()) return left.constant < right.constant;
    if (left == right || isSurelyLess(right, left, true)) return false;
    if (isSurelyLess(left, right, false)) return true;
    if (isDivisionAgainstConstant(left, right)) return lessThanConstant(left, right.constant);
    if (isDivisionAgainstConstant(right, left)) return !lessThanConstant(right, left.constant + 1);
    return factNode(Operation::Less, left, right);
}

Fact atMost(Number left, Number right) { return !less(right, left); }

Fact equal(Number left, Number right) {
    if (left == right) return true;
    putInOrder(left, right);
    if (right.isConstant() || (isMadeBy(left, Operation::Rank) && isMadeBy(right, Operation::Rank))) return false;
    if (isSurelyLess(left, right, false) || isSurelyLess(right, left, false)) return false;
    if (isDivisionAgainstConstant(right, left)) return atMost(left, right) && atMost(right, left);
    return factNode(Operation::Equal, left, right);
}

Number operator+(Number left, Number right) {
    putInOrder(left, right);
    if (right.isConstant()) {
        if (__builtin_add_overflow(left.constant, right.constant, &left.constant)) throw ConstantTooLarge();
        return left;
    }
    if (left == Number(0)) return right;
    return numberNode(Operation::Add, left, right, left.low() + right.low(), left.high() + right.high());
}

Number operator-(Number left, Number right) {
    if (left == right) return 0;
    if (right.isConstant() || left == Number(0)) return left + -right;
    // A date is the time less an age, so this makes `time() - date` a plain variable.
    if (isMadeBy(right, Operation::Subtract) && operandOf(right, 0) == left) return operandOf(right, 1);
    return numberNode(Operation::Subtract, left, right, left.low() - right.high(), left.high() - right.low());
}

Number operator-(Number number) { return number * -1; }

Number operator*(Number left, Number right) {
    putInOrder(left, right);
    if (right.isConstant()) {
        if (__builtin_mul_overflow(left.constant, right.constant, &left.constant)) throw ConstantTooLarge();
        return left;
    }
    if (left == Number(0)) return 0;
    if (left == Number(1)) return right;
    if (std::int64_t product = 0; left.isConstant() && isMadeBy(right, Operation::Multiply) &&
                                  operandOf(right, 0).isConstant() &&
                                  !__builtin_mul_overflow(left.constant, operandOf(right, 0).constant, &product))
        return operandOf(right, 1) * product;
    const auto [low, high] = std::minmax(
        {left.low() * right.low(), left.low() * right.high(), left.high() * right.low(), left.high() * right.high()});
    return numberNode(Operation::Multiply, left, right, low, high);
}

Number floorDivide(Number dividend, Number divisor) {
    if (divisor.isConstant() && divisor.constant <= 0) return 0;
    if (dividend.isConstant() && divisor.isConstant()) return flooredQuotient(dividend.constant, divisor.constant);
    if (dividend == Number(0) || (divisor == Number(1) && dividend.isWhole())) return dividend;
    const double least = divisor.isWhole() ? std::max(divisor.low(), 1.0) : std::max(divisor.low(), 1 / kUnbounded);
    return Number(internedTerm({.operation = Operation::FloorDivide,
                                .sort = Sort::Integer,
                                .operands = {dividend, divisor},
                                .low = dividend.low() < 0 ? std::max(dividend.low() / least - 2, -kUnbounded) : 0,
                                .high = std::clamp(dividend.high() / least + 1, 0.0, kUnbounded),
                                .holdsHardDivision = !divisor.isConstant() || !dividend.isWhole()}));
}

Number choose(Fact condition, Number then, Number otherwise) {
    if (condition.isConstant() || then == otherwise) return condition.isFalse() ? otherwise : then;
    return Number(internedTerm({.operation = Operation::Choose,
                                .sort = then.isWhole() && otherwise.isWhole() ? Sort::Integer : Sort::Real,
                                .operands = {condition, then, otherwise},
                                .low = std::min(then.low(), otherwise.low()),
                                .high = std::max(then.high(), otherwise.high()),
                                .holdsHardDivision = holdsHardDivision(then) || holdsHardDivision(otherwise)}));
}

Assignment::Assignment(const Formula& formula) : formula_(&formula), values_(formula.nodes().size()) {
    for (const TermNode& node : formula.nodes()) values_[node.id] = std::clamp(0.0, node.low, node.high);
    double rank = 0;
    for (const auto& [text, term] : formula.ranks()) {
        set(term, rank);
        rank += Formula::kRankGap;
    }
}

double Assignment::valueOf(Term term) const {
    if (term.isConstant()) return static_cast<double>(term.constant);
    return term.node->id < values_.size() ? values_[term.node->id] : 0;
}

void Assignment::recompute() {
    for (const TermNode& node : formula_->nodes()) recompute(node);
}

void Assignment::recompute(const std::vector<const TermNode*>& nodes) {
    for (const TermNode* node : nodes) recompute(*node);
}

void Assignment::recompute(const TermNode& node) {
    if (node.id >= values_.size()) return;
    const double first = valueOf(node.operands[0]);
    const double second = valueOf(node.operands[1]);
    double& value = values_[node.id];
    switch (node.operation) {
    case Operation::Variable:
    case Operation::Rank: break;
    case Operation::Not: value = first == 0 ? 1 : 0; break;
    case Operation::And: value = std::min(first, second); break;
    case Operation::Less: value = first < second ? 1 : 0; break;
    case Operation::Equal: value = first == second ? 1 : 0; break;
    case Operation::Add: value = first + second; break;
    case Operation::Subtract: value = first - second; break;
    case Operation::Multiply: value = first * second; break;
    case Operation::FloorDivide: value = second > 0 ? std::floor(first / second) : 0; break;
    case Operation::Choose: value = first != 0 ? second : valueOf(node.operands[2]); break;
    }
}

std::size_t Formula::KeyHash::operator()(const Key& key) const {
    constexpr std::size_t kMixer = 0x9E3779B97F4A7C15;
    auto hash = static_cast<std::size_t>(key.first);
    for (const Term& term : key.second)
        hash = (hash ^ (term.isConstant() ? ~static_cast<std::size_t>(term.constant) : term.node->id)) * kMixer + 1;
    return hash;
}

Term Formula::add(TermNode node) {
    base::kFormulaSize.check(nodes_.size() + 1);
    node.owner = this;
    node.id = static_cast<std::uint32_t>(nodes_.size());
    return {&nodes_.emplace_back(node)};
}

Term Formula::intern(const TermNode& node) {
    const Key key(node.operation, node.operands);
    const auto known = interned_.find(key);
    return known != interned_.end() ? known->second : interned_.emplace(key, add(node)).first->second;
}

Fact Formula::newFact() { return Fact(add({})); }

Number Formula::newNumber(Sort sort, double low, double high) {
    if (low == high && low == std::floor(low)) return static_cast<std::int64_t>(low);
    return Number(add({.sort = sort, .low = low, .high = high}));
}

Number Formula::rankOf(std::string_view text) {
    const auto [entry, isNew] = ranks_.try_emplace(base::lower(text));
    if (isNew)
        entry->second = Number(add({.operation = Operation::Rank, .sort = Sort::Integer, .high = kLargestVariable}));
    return entry->second;
}

void Formula::require(Fact fact) {
    if (!fact.isTrue()) requirements_.push_back(fact);
}

std::vector<const TermNode*> nodesUnder(const Formula& formula, const std::vector<Fact>& roots) {
    std::vector<char> isUsed(formula.nodes().size());
    const auto use = [&](Term term) {
        if (!term.isConstant()) isUsed[term.node->id] = 1;
    };
    std::ranges::for_each(roots, use);
    std::vector<const TermNode*> used;
    for (const auto& node : std::views::reverse(formula.nodes())) {
        if (isUsed[node.id] == 0) continue;
        std::ranges::for_each(node.operands, use);
        used.push_back(&node);
    }
    std::ranges::reverse(used);
    return used;
}

std::vector<const TermNode*> nodesOver(const std::vector<const TermNode*>& nodes, Term variable) {
    std::vector<char> depends(std::max(nodes.empty() ? 0 : nodes.back()->id, variable.node->id) + std::size_t{1});
    depends[variable.node->id] = 1;
    std::vector<const TermNode*> over;
    for (const TermNode* node : nodes) {
        const auto dependsOn = [&](Term operand) { return !operand.isConstant() && depends[operand.node->id] != 0; };
        if (!dependsOn(node->operands[0]) && !dependsOn(node->operands[1]) && !dependsOn(node->operands[2])) continue;
        depends[node->id] = 1;
        over.push_back(node);
    }
    return over;
}

}  // namespace holdcheck::prover
