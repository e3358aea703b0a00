// Works out what an evaluation would have given if integers neither wrapped around nor lost their remainders.
#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <unordered_map>

#include "base/text.h"
#include "evaluator/explain/recorder.h"
#include "evaluator/operators.h"

namespace holdcheck::evaluator {
namespace {

using grammar::Kind;
using grammar::Node;
using grammar::Op;
using Rational = boost::multiprecision::cpp_rational;

constexpr unsigned kMostExactBits = 4096;
/// How many steps may go into branches that only exact arithmetic would have taken.
constexpr base::Limit kSupposedSteps{"supposed steps", 100'000, "steps"};

/// What a step would have been, where that is not what it was.
struct Exact {
    Value nearest;
    std::optional<Rational> number;
};

std::optional<Rational> rationalOf(const Value& value) {
    if (!value.isNumber() || !std::isfinite(value.number())) return std::nullopt;
    return value.type() == Type::Real ? Rational(value.real()) : Rational(value.integer());
}

bool fitsInteger(const Rational& number) {
    return denominator(number) == 1 && number >= std::numeric_limits<std::int64_t>::min() &&
           number <= std::numeric_limits<std::int64_t>::max();
}

std::optional<Rational> exactArithmetic(Op op, const Rational& left, const Rational& right) {
    if (op == Op::Add) return Rational(left + right);
    if (op == Op::Subtract) return Rational(left - right);
    if (op == Op::Multiply) return Rational(left * right);
    if (right == 0) return std::nullopt;
    if (op == Op::Divide) return Rational(left / right);
    if (denominator(left) != 1 || denominator(right) != 1) return std::nullopt;
    return Rational(numerator(left) % numerator(right));
}

bool isTooLong(const Rational& number) {
    return number != 0 && std::max(msb(abs(numerator(number))), msb(denominator(number))) > kMostExactBits;
}

/// `(x + 1023) / 1024` is how one rounds up, and means to lose the remainder.
bool roundsUp(const Step& division) {
    const Step& dividend = division.operands.front();
    const Value& divisor = division.operands.back().value;
    if (division.node->op != Op::Divide || dividend.node->op != Op::Add || divisor.type() != Type::Integer)
        return false;
    const Step& added = dividend.operands.back();
    return added.node->kind == Kind::Literal && added.value.type() == Type::Integer && divisor.integer() > 2 &&
           added.value.integer() == divisor.integer() - 1;
}

class ExactResults {
public:
    ExactResults(const Ad& ad, const Context& context) : ad_(ad), context_(context) {}

    /// `inOwnAd` is false within the target and within nested ads, where a name means something else.
    std::optional<Exact> annotate(Step& step, bool inOwnAd) {
        ++steps_;
        const Node& node = *step.node;
        const bool staysInOwnAd = inOwnAd && operandsShareScope(step);
        Operands operands;
        operands.reserve(step.operands.size());
        for (Step& operand : step.operands) operands.push_back(annotate(operand, staysInOwnAd));
        const bool inherits = std::ranges::any_of(operands, &std::optional<Exact>::has_value);

        std::optional<Exact> exact;
        if (isArithmetic(node.op) || node.op == Op::Negate) {
            exact = calculate(step, operands, inherits);
        } else if (inherits && isComparison(node.op)) {
            exact = compareExactly(step, operands);
        } else if (inherits && givesLastOperand(step)) {
            if (!isAggregate(step.value.view())) exact = std::move(operands.back());
        } else if (inherits && staysInOwnAd) {
            exact = suppose(step, operands);
        }
        if (exact) step.exact = textOfExact(*exact);
        return exact;
    }

private:
    using Operands = std::vector<std::optional<Exact>>;

    static bool givesLastOperand(const Step& step) {
        const bool evaluatesText = step.node->kind == Kind::Call && base::sameName(step.node->name, "eval");
        if (!step.node->isReference() && step.node->kind != Kind::Subscript && !evaluatesText) return false;
        const std::vector<Node>& written = step.node->operands;
        return std::ranges::none_of(written,
                                    [&](const Node& node) { return &node.bare() == step.operands.back().node; });
    }

    bool operandsShareScope(const Step& step) const {
        if (step.node->isReference()) return step.node->kind == Kind::Name && ad_.find(step.node->name) != nullptr;
        return std::ranges::none_of(step.operands,
                                    [](const Step& operand) { return operand.value.type() == Type::Ad; });
    }

    static std::optional<Rational> numberOf(const Step& step, const Operands& operands, std::size_t index) {
        if (!operands[index]) return rationalOf(step.operands[index].value);
        return operands[index]->number ? operands[index]->number : rationalOf(operands[index]->nearest);
    }

    static std::optional<Exact> calculate(const Step& step, const Operands& operands, bool inherits) {
        const bool negates = step.node->op == Op::Negate;
        if (operands.size() != (negates ? 1 : 2)) return std::nullopt;
        if (!inherits && (step.value.type() != Type::Integer || roundsUp(step))) return std::nullopt;
        const std::optional<Rational> left = negates ? Rational(0) : numberOf(step, operands, 0);
        const std::optional<Rational> right = numberOf(step, operands, operands.size() - 1);
        if (!left || !right || step.cause == Cause::TypeMismatch) return std::nullopt;
        std::optional<Rational> number = exactArithmetic(negates ? Op::Subtract : step.node->op, *left, *right);
        if (!number || isTooLong(*number)) return std::nullopt;
        const bool isReal = step.value.type() == Type::Real;
        Value nearest = !isReal && fitsInteger(*number) ? Value::ofInteger(number->convert_to<std::int64_t>())
                                                        : Value::ofReal(number->convert_to<double>());
        if (isReal ? nearest.real() == step.value.real() : number == rationalOf(step.value)) return std::nullopt;
        // Reals round as they always do; only what integers lose is of interest.
        if (isReal) number.reset();
        return Exact{std::move(nearest), std::move(number)};
    }

    static std::optional<Exact> compareExactly(const Step& step, const Operands& operands) {
        if (operands.size() != 2) return std::nullopt;
        const auto nearest = [&](std::size_t i) {
            return (operands[i] ? operands[i]->nearest : step.operands[i].value).view();
        };
        const auto isReal = [&](std::size_t i) { return step.operands[i].value.type() == Type::Real; };
        const std::optional<Rational> left = numberOf(step, operands, 0);
        const std::optional<Rational> right = numberOf(step, operands, 1);
        if (left && right && !isReal(0) && !isReal(1))
            return ifDifferent(step, Value::ofBoolean(compare(step.node->op, left->compare(*right), 0)));
        return ifDifferent(step, Value(applyBinary(step.node->op, nearest(0), nearest(1))));
    }

    /// Evaluates the step again with the exact values in place of its operands, which may take another branch.
    std::optional<Exact> suppose(const Step& step, const Operands& operands) {
        if (supposedSteps_ > kSupposedSteps.value) return std::nullopt;
        Replacements known;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const Value& value = operands[i] ? operands[i]->nearest : step.operands[i].value;
            if (!isAggregate(value.view())) known.emplace(step.operands[i].node, value);
        }
        const Node supposed = replaced(*step.node, known);
        for (std::size_t i = 0; i < operands.size(); ++i) {
            // What was written elsewhere, as the members of an attribute's list are, cannot be replaced.
            if (operands[i] && known.contains(step.operands[i].node)) return std::nullopt;
        }
        try {
            Step other = recordSteps(step.expression, supposed, ad_, context_, kSupposedSteps);
            const std::size_t before = steps_;
            const std::optional<Exact> exact = annotate(other, true);
            supposedSteps_ += steps_ - before;
            const Value& value = exact ? exact->nearest : other.value;
            return value.isError() || isAggregate(value.view()) ? std::nullopt : ifDifferent(step, value);
        } catch (const base::LimitError&) {
            supposedSteps_ = kSupposedSteps.value + 1;
            return std::nullopt;
        }
    }

    using Replacements = std::unordered_map<const Node*, Value>;

    /// Takes those that it uses out of `known`.
    Node replaced(const Node& node, Replacements& known) {
        ++supposedSteps_;
        if (const auto found = known.extract(&node))
            return {.span = node.span, .literal = literalOf(found.mapped().view())};
        Node copy{node.kind, node.op, node.span, node.tokenSpan, node.name, node.literal};
        for (const Node& operand : node.operands) copy.operands.push_back(replaced(operand, known));
        return copy;
    }

    static std::optional<Exact> ifDifferent(const Step& step, const Value& value) {
        const bool numbers = value.isNumber() && step.value.isNumber();
        if ((numbers && rationalOf(value) == rationalOf(step.value)) || print(value) == print(step.value))
            return std::nullopt;
        return Exact{value};
    }

    static std::string textOfExact(const Exact& exact) {
        return exact.number && denominator(*exact.number) == 1 ? numerator(*exact.number).str() : print(exact.nearest);
    }

    const Ad& ad_;
    const Context& context_;
    std::size_t steps_ = 0;
    std::size_t supposedSteps_ = 0;
};

}  // namespace

void addExactResults(Step& root, const Ad& ad, const Context& context) {
    ExactResults(ad, context).annotate(root, true);
}

}  // namespace holdcheck::evaluator
