#include "tester/mutants.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "evaluator/operators.h"
#include "grammar/printer.h"
#include "tester/policy_parts.h"

namespace holdcheck::tester {
namespace {

using grammar::Node;
using grammar::Op;

// `>` is not turned into `>=`: policies are checked once a minute, so for times no test could tell. Counts are
// moved by one instead.
constexpr std::array<std::pair<Op, Op>, 7> kOppositeOperators{{{Op::Less, Op::GreaterOrEqual},
                                                               {Op::Greater, Op::LessOrEqual},
                                                               {Op::Equal, Op::NotEqual},
                                                               {Op::Is, Op::IsNot},
                                                               {Op::And, Op::Or},
                                                               {Op::Add, Op::Subtract},
                                                               {Op::Multiply, Op::Divide}}};

std::vector<std::string> nearbyLiterals(const grammar::Literal& literal) {
    constexpr std::int64_t kLargestCount = 50;
    if (const bool* truth = std::get_if<bool>(&literal)) return {*truth ? "false" : "true"};
    if (const auto* whole = std::get_if<std::int64_t>(&literal)) {
        if (*whole == 0) return {"1"};
        if (*whole > -kLargestCount && *whole <= kLargestCount)
            return {std::to_string(*whole - 1), std::to_string(*whole + 1)};
        if (*whole < 0 || *whole > std::numeric_limits<std::int64_t>::max() / 2) return {std::to_string(*whole / 2)};
        return {std::to_string(*whole / 2), std::to_string(*whole * 2)};
    }
    const double* real = std::get_if<double>(&literal);
    if (real == nullptr) return {};
    if (*real == 0) return {"1.0"};
    return {fmt::format("{:#}", *real / 2), fmt::format("{:#}", *real * 2)};
}

class MutantGatherer {
public:
    MutantGatherer(const grammar::Expression& expression, std::vector<Mutant>& mutants)
        : text_(expression.text), mutants_(mutants) {}

    void operator()(const Node& node) const {
        if (node.kind == grammar::Kind::Literal && node.name.empty()) {
            for (std::string& other : nearbyLiterals(node.literal)) replaceToken(node.span, std::move(other));
        }
        if (node.op == Op::Not) replaceToken(node.tokenSpan, "");
        for (const auto& [one, other] : kOppositeOperators) {
            if (node.op == one || node.op == other)
                replaceToken(node.tokenSpan, std::string(spelling(node.op == one ? other : one)));
        }
        if (!evaluator::isLogical(node.op)) return;
        for (const Node& operand : node.operands) {
            if (operand.op != node.op && operand.bare().kind != grammar::Kind::Literal) dropClause(operand, node.op);
        }
    }

private:
    void replaceToken(base::Span span, std::string replacement) const {
        const base::Location place = text_.locate(span);
        // Text from a built-in template or a macro function is not there to be changed.
        if (isInPolicyFile(place) && place.text() == text_.text().substr(span.begin, span.size()))
            mutants_.push_back({place, std::move(replacement)});
    }

    void dropClause(const Node& clause, Op op) const {
        const base::Location place = text_.locateUse(clause.span);
        const bool cutsMacro = std::ranges::any_of(text_.expansions(), [&](const auto& expansion) {
            const bool overlaps = expansion.span.begin < clause.span.end && clause.span.begin < expansion.span.end;
            const bool isOnlyItsPlace = place == expansion.reference && expansion.span != clause.span;
            return overlaps && !clause.span.contains(expansion.span) &&
                   (!expansion.span.contains(clause.span) || isOnlyItsPlace);
        });
        if (isInPolicyFile(place) && !cutsMacro) mutants_.push_back({place, op == Op::And ? "true" : "false", true});
    }

    const base::MappedText& text_;
    std::vector<Mutant>& mutants_;
};

}  // namespace

std::string Mutant::describe() const {
    if (dropsClause || replacement.empty()) return fmt::format("`{}` is dropped", oneLineAt(place));
    return fmt::format("`{}` becomes `{}`", place.text(), replacement);
}

std::vector<Mutant> mutantsOf(const policy::Policy& policy) {
    std::vector<Mutant> mutants;
    for (const policy::PolicyExpression& part : policyParts(policy))
        forEachNode(part.expression->root, MutantGatherer(*part.expression, mutants));
    return mutants;
}

}  // namespace holdcheck::tester
