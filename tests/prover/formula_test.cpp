// The formula of an expression must allow the value that the evaluator gives, and where it is exact, no other.
#include <fmt/core.h>

#include <cmath>
#include <random>
#include <set>

#include "prover/language/operators.h"
#include "prover/language/translator.h"
#include "tests/prover/subjects.h"
#include "tests/support/catch.h"
#include "tests/support/expression_case.h"
#include "tests/support/expression_generator.h"

namespace holdcheck::prover {
namespace {

using evaluator::Type;
using evaluator::Value;

/// Writes expressions of the part of the language that has exact formulas, on numbers that doubles hold exactly.
class ExactGenerator {
public:
    explicit ExactGenerator(std::uint64_t seed) : random_(seed) {}

    std::string expression(int depth) {
        if (depth == 0) return pick(random_() % 3 == 0 ? kValues : kNames);
        std::string form = pick(kForms);
        for (std::size_t at = 0; (at = form.find('#')) != std::string::npos;)
            form.replace(at, 1, expression(static_cast<int>(random_() % depth)));
        return '(' + form + ')';
    }

    std::string ad() {
        std::string text;
        for (const char* name : {"a", "b", "c"}) text += fmt::format("{} = {}; ", name, pick(kValues));
        return fmt::format("[{}i = {}; x = {}]", text, static_cast<int>(random_() % 9) - 4,
                           pick({"0.0", "0.5", "-2.0", "4.0"}));
    }

private:
    std::string pick(const std::vector<std::string>& words) { return words[random_() % words.size()]; }

    const std::vector<std::string> kNames{"a", "b", "c", "i", "x", "MY.a", "i", "x", "TARGET.a"};
    const std::vector<std::string> kValues{"0",     "1",      "2",      "-1",    "-4",   "8",     "0.0",
                                           "0.5",   "2.5",    "-1.5",   "4.0",   "true", "false", "undefined",
                                           "error", "\"ab\"", "\"AB\"", "\"b\"", "\"\""};
    const std::vector<std::string> kForms{"# + #",
                                          "# - #",
                                          "# * #",
                                          "# / #",
                                          "# / #",
                                          "# / x",
                                          "# / i",
                                          "# % #",
                                          "-#",
                                          "+#",
                                          "~#",
                                          "!#",
                                          "# < #",
                                          "# <= #",
                                          "# > #",
                                          "# >= #",
                                          "# == #",
                                          "# != #",
                                          "# =?= #",
                                          "# =!= #",
                                          "# && #",
                                          "# || #",
                                          "# ?: #",
                                          "# ? # : #",
                                          "# / i >= 2",
                                          "ifThenElse(#, #, #)",
                                          "isUndefined(#)",
                                          "isError(#)",
                                          "isReal(#)",
                                          "isInteger(#)",
                                          "isString(#)",
                                          "isBoolean(#)",
                                          "int(x * #)",
                                          "floor(i / x)",
                                          "ceiling(x * #)",
                                          "round(x + #)",
                                          "real(i * #)",
                                          "bool(i + #)",
                                          "min({#, #})",
                                          "max({#, #, #})",
                                          "sum({#, #})",
                                          "member(#, {#, #})",
                                          "identicalMember(#, {#, 1})",
                                          "{#, #}[#]",
                                          "quantize(i * 3, 4)",
                                          "quantize(x, {1, 3})",
                                          "stringListMember(#, \"ab, b\")",
                                          "stringListIMember(#, \"AB\")",
                                          "pow(2, i * i)",
                                          "nosuch(#)"};
    std::mt19937_64 random_;
};

/// An expression's terms over variables, which the formula then pins to the values of an ad.
struct PinnedCase {
    Theory theory;
    Symbolic result;
    Value expected;

    PinnedCase(const grammar::ExpressionPtr& expression, const evaluator::Ad& ad, const htcondor::Release& release) {
        const evaluator::Context context{.release = release, .now = tests::kCaseClock};
        SymbolicAd symbolic([&](std::string_view name) -> Contents {
            const evaluator::Ad::Attribute* attribute = ad.find(name);
            if (attribute == nullptr) return {};
            const Value value = attribute->expression ? evaluate(attribute->expression, {}, context) : attribute->value;
            const bool isPlain = !attribute->expression || attribute->expression->root.kind == grammar::Kind::Unary;
            if (!isPlain) return {{.expression = attribute->expression}};
            if (evaluator::kTimes.has(value.type()) ||
                (value.isNumber() && (!(std::abs(value.number()) < 1e6) || print(value) == "-0.0")))
                return {{.value = theory.constant(value)}};
            const Symbolic variable =
                theory.variable(evaluator::kNumbers | Type::String | Type::Undefined | Type::Error, -1e6, 1e6);
            theory.formula().require(identical(variable, theory.constant(value)));
            return {{.value = variable}};
        });
        result = Translator(theory, {context, tests::kCaseClock}, symbolic).translate(expression);
        expected = evaluate(expression, ad, context);
    }

    Fact givesExpected() {
        const Symbolic wanted = theory.constant(expected);
        if (expected.type() != Type::Real || !std::isfinite(expected.real()) || expected.real() == 0)
            return wanted.isOther.isTrue() ? result.isOther : identical(result, wanted);
        // Rounding is left out of the formula.
        const Real& near = wanted.real;
        const Number slack = static_cast<std::int64_t>(std::abs(near.numerator.low()) / 1e6) + 1;
        return result.isReal && less(Real{near.numerator * 1000 - slack, near.denominator * 1000}, result.real) &&
               less(result.real, Real{near.numerator * 1000 + slack, near.denominator * 1000});
    }
};

htcondor::Release releaseForCase(std::size_t number) {
    const std::vector<htcondor::Release>& releases = htcondor::longLivedReleases();
    return number % 2 == 0 ? htcondor::Release() : releases[number / 2 % releases.size()];
}

TEST_CASE("formula: an exact formula gives the evaluator's value and no other") {
    Solver& solver = sharedSolver();
    ExactGenerator generator(16);
    std::set<Type> seen;
    for (std::size_t i = 0; i < casesWanted(250); ++i) {
        const std::string text = generator.expression(3);
        const std::string ad = generator.ad();
        const htcondor::Release release = releaseForCase(i);
        const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(text), release);
        if (!parsed.expression) continue;
        PinnedCase pinned(parsed.expression, tests::adFromText(ad), release);
        // The integer of NaN is the least there is, and what follows from it may wrap.
        if (pinned.theory.idealised().overflow && pinned.expected.isNumber() &&
            std::abs(pinned.expected.number()) > 1e15)
            continue;
        INFO(fmt::format("{} in {} on {} is {}", text, ad, release.text(), print(pinned.expected)));
        CHECK(solver.solve(pinned.theory.formula(), !pinned.givesExpected()).isImpossible);
        seen.insert(pinned.expected.type());
    }
    CHECK(seen.size() >= 5);
}

TEST_CASE("formula: any expression's formula allows the evaluator's value") {
    Solver& solver = sharedSolver();
    tests::ExpressionGenerator generator(16);
    std::size_t checked = 0;
    for (std::size_t i = 0; i < casesWanted(200); ++i) {
        const std::string text = generator.expression(2);
        const std::string ad = generator.ad();
        const htcondor::Release release = releaseForCase(i);
        const grammar::Parsed parsed = grammar::parse(base::MappedText::generated(text), release);
        if (!parsed.expression) continue;
        try {
            PinnedCase pinned(parsed.expression, tests::adFromText(ad), release);
            if (pinned.theory.idealised().overflow) continue;
            INFO(fmt::format("{} in {} on {} is {}", text, ad, release.text(), print(pinned.expected)));
            const Solution solution = solver.solve(pinned.theory.formula(), pinned.givesExpected());
            CHECK_FALSE(solution.isImpossible);
            ++checked;
        } catch (const ConstantTooLarge&) {
            continue;
        }
    }
    CHECK(checked > 120);
}

TEST_CASE("formula: a real is the simplest fraction that rounds to it") {
    const auto fraction = [](double value) {
        const Real real = fractionFor(value);
        return fmt::format("{}/{}", real.numerator.constant, real.denominator.constant);
    };
    CHECK(fraction(1.2) == "6/5");
    CHECK(fraction(-1.0 / 3) == "-1/3");
    CHECK(fraction(0.05) == "1/20");
    CHECK(fraction(0) == "0/1");
    CHECK_THROWS_AS(fractionFor(1e300), ConstantTooLarge);
}

TEST_CASE("formula: the solver's answers are read strictly") {
    CHECK(readValues("((t1 true)\n (t2 (- 5))\n (t3 0.25?))", 3) == std::vector{1.0, -5.0, 0.25});
    CHECK_FALSE(readValues("((t1 true))", 2));
    CHECK_FALSE(readValues("(error \"line 1: model is not available\")", 1));
    CHECK_FALSE(readValues("((t1 (root-obj (+ (^ x 2) (- 2)) 1)))", 1));
    CHECK(readCore("(w3 w12)") == std::vector<std::size_t>{3, 12});
}

}  // namespace
}  // namespace holdcheck::prover
