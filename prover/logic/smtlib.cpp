#include "prover/logic/smtlib.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace holdcheck::prover {
namespace {

constexpr std::string_view kAnswerSeparators = "() \t\r\n";

std::string numeral(std::int64_t value, Sort sort) {
    const std::string digits = std::to_string(value);
    const std::string_view fraction = sort == Sort::Real ? ".0" : "";
    return value < 0 ? fmt::format("(- {}{})", digits.substr(1), fraction) : fmt::format("{}{}", digits, fraction);
}

/// `term` where one of `sort` is wanted.
std::string mention(Term term, Sort sort) {
    if (term.isConstant())
        return sort != Sort::Truth ? numeral(term.constant, sort) : term.constant != 0 ? "true" : "false";
    return term.node->sort == sort ? fmt::format("t{}", term.node->id) : fmt::format("(to_real t{})", term.node->id);
}

std::string definitionOf(const TermNode& node, const Assignment& ranks) {
    const auto& [first, second, third] = node.operands;
    const bool isWhole = Number(first).isWhole() && Number(second).isWhole();
    const auto applied = [&](std::string_view symbol, Sort sort) {
        return fmt::format("({} {} {})", symbol, mention(node.operands[0], sort), mention(node.operands[1], sort));
    };
    const Sort common = isWhole ? Sort::Integer : Sort::Real;
    switch (node.operation) {
    case Operation::Not: return fmt::format("(not {})", mention(first, Sort::Truth));
    case Operation::And: return applied("and", Sort::Truth);
    case Operation::Less: return applied("<", common);
    case Operation::Equal: return applied("=", common);
    case Operation::Add: return applied("+", common);
    case Operation::Subtract: return applied("-", common);
    case Operation::Multiply: return applied("*", common);
    case Operation::FloorDivide:
        return isWhole ? applied("div", common) : fmt::format("(to_int {})", applied("/", common));
    case Operation::Choose:
        return fmt::format("(ite {} {} {})", mention(first, Sort::Truth), mention(second, node.sort),
                           mention(third, node.sort));
    case Operation::Rank:
    case Operation::Variable: break;
    }
    return numeral(static_cast<std::int64_t>(ranks.valueOf({&node})), Sort::Integer);
}

std::string declarationOf(const TermNode& variable) {
    if (variable.sort == Sort::Truth) return fmt::format("(declare-const t{} Bool)\n", variable.id);
    std::string text =
        fmt::format("(declare-const t{} {})\n", variable.id, variable.sort == Sort::Real ? "Real" : "Int");
    const auto isBound = [](double bound) { return std::abs(bound) <= Formula::kLargestVariable; };
    const auto bound = [&](double value) { return numeral(static_cast<std::int64_t>(value), variable.sort); };
    if (isBound(variable.low))
        text += fmt::format("(assert (>= t{} {}))\n", variable.id, bound(std::floor(variable.low)));
    if (isBound(variable.high))
        text += fmt::format("(assert (<= t{} {}))\n", variable.id, bound(std::ceil(variable.high)));
    return text;
}

}  // namespace

SolverScript scriptFor(const Formula& formula, Fact goal, const std::vector<Fact>& wishes) {
    std::vector<Fact> roots = formula.requirements();
    roots.push_back(goal);
    std::string claims = "(and true";
    for (const Fact& root : roots) claims += ' ' + mention(root, Sort::Truth);

    SolverScript script;
    for (std::size_t i = 0; i < wishes.size(); ++i) {
        script.text += fmt::format("(declare-const w{} Bool)\n", i);
        claims += fmt::format(" (=> w{} {})", i, mention(wishes[i], Sort::Truth));
    }
    roots.insert(roots.end(), wishes.begin(), wishes.end());
    const Assignment ranks(formula);
    std::string bindings;
    std::size_t depth = 0;
    for (const TermNode* node : nodesUnder(formula, roots)) {
        if (node->operation == Operation::Variable) {
            script.variables.push_back(node);
            script.text += declarationOf(*node);
        } else {
            bindings += fmt::format("(let ((t{} {}))\n", node->id, definitionOf(*node, ranks));
            ++depth;
        }
    }
    script.text += fmt::format("(assert {}{}){})\n", bindings, claims, std::string(depth, ')'));
    return script;
}

std::optional<std::vector<double>> readValues(std::string_view answer, std::size_t count) {
    const std::vector<std::string_view> words = base::splitWords(answer, kAnswerSeparators);
    std::vector<double> values;
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (!words[at].starts_with('t') || ++at == words.size()) return std::nullopt;
        const bool isNegative = words[at] == "-";
        if (isNegative && ++at == words.size()) return std::nullopt;
        // A decimal that goes on ends in a question mark.
        const std::string_view word = words[at].substr(0, words[at].find('?'));
        const std::optional<double> value = word == "true" ? 1 : word == "false" ? 0 : base::toReal(word);
        if (!value || !std::isfinite(*value)) return std::nullopt;
        values.push_back(isNegative ? -*value : *value);
    }
    return values.size() == count ? std::optional(std::move(values)) : std::nullopt;
}

std::vector<std::size_t> readCore(std::string_view answer) {
    std::vector<std::size_t> core;
    for (const std::string_view word : base::splitWords(answer, kAnswerSeparators)) {
        const std::optional<long long> number = base::toInteger(word.substr(1));
        if (word.starts_with('w') && number >= 0) core.push_back(static_cast<std::size_t>(*number));
    }
    return core;
}

}  // namespace holdcheck::prover
