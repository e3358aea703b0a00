// The interpreter, the fast path, the explainer and the abstract domain, on random expressions.
// HOLDCHECK_ROUNDS=100000 in the environment makes a longer run.
#include <algorithm>
#include <cstdlib>
#include <random>
#include <unordered_map>

#include "evaluator/abstract.h"
#include "evaluator/explanation.h"
#include "evaluator/interpreter.h"
#include "evaluator/nan.h"
#include "tests/evaluator/sample_ad.h"
#include "tests/support/catch.h"
#include "tests/support/expression_generator.h"

using namespace holdcheck;
using namespace holdcheck::evaluator;
using namespace holdcheck::tests;

namespace {

std::uint64_t agreementRounds(std::uint64_t usual) {
    const char* asked = std::getenv("HOLDCHECK_ROUNDS");
    return asked == nullptr ? usual : std::stoull(asked);
}

htcondor::Release releaseOfRound(std::uint64_t round) {
    return htcondor::Release::parse(round % 4 == 0 ? "9.1.0" : round % 4 == 1 ? "25.13.2" : "25.7.2");
}

bool holdsNaN(const Step& step) { return isNaN(step.value.view()) || std::ranges::any_of(step.operands, holdsNaN); }

std::string typeAndText(const Value& value) { return std::string(nameOf(value.type())) + " " + print(value); }

Ad generatedAd(const std::string& text) { return sampleAd(text.substr(1, text.size() - 2)); }

/// Writes expressions as policies are, with guards and repeated parts, and values for them near every edge.
class GuardedPolicies {
public:
    explicit GuardedPolicies(std::uint64_t seed) : random_(seed) {}

    std::string condition(int depth) {
        switch (below(depth > 0 ? 10 : 4)) {
        case 0: return fill("#(#)", {oneOf({"isUndefined", "isError", "isInteger", "isReal", "!", ""}), number(depth)});
        case 1: return fill("# # undefined", {number(depth), oneOf({"=?=", "=!="})});
        case 2:
        case 3:
            return fill("# # #", {number(depth), oneOf({"<", "<=", ">", ">=", "==", "!=", "=?=", "=!="}), number(0)});
        case 4: return fill("!(#)", {condition(depth - 1)});
        case 5: return fill("(# ? # : #)", {condition(depth - 1), condition(depth - 1), condition(depth - 1)});
        default: return fill("(# # #)", {condition(depth - 1), oneOf({"&&", "||"}), condition(depth - 1)});
        }
    }

    std::string number(int depth) {
        if (!parts_.empty() && below(4) == 0) return parts_[below(parts_.size())];
        if (depth <= 0) return below(3) == 0 ? constant() : oneOf({"i", "i", "x", "x", "J", "MY.i", "time()"});
        return parts_.emplace_back(compound(depth - 1));
    }

    std::string constant() {
        if (below(4) != 0) return oneOf({"0", "1", "2", "3", "-1", "-3", "0.0", "1.5", "-2.5", "undefined"});
        return oneOf({"-0.0", "true", "false", "error", "\"1\"", "1e308", "-1e308", "5e-324", "real(\"NaN\")",
                      "real(\"INF\")", "real(\"-INF\")", "9223372036854775807", "-9223372036854775808", "4294967296",
                      "9007199254740993"});
    }

private:
    std::string compound(int depth) {
        switch (below(8)) {
        case 0: return fill("ifThenElse(#, #, #)", {condition(depth), number(depth), number(depth)});
        case 1: return fill("#(#)", {oneOf({"int", "real", "floor", "ceiling", "round", "-", "~"}), number(depth)});
        case 2: return fill("#({#, #})", {oneOf({"min", "max"}), number(depth), number(depth)});
        case 3: return fill("((#) # (#))", {number(depth), oneOf({"?:", "%", "%", "&", ">>"}), number(depth)});
        default: return fill("(# # #)", {number(depth), oneOf({"+", "-", "*", "/"}), number(depth)});
        }
    }

    static std::string fill(std::string_view pattern, std::initializer_list<std::string> parts) {
        std::string text;
        const std::string* part = parts.begin();
        for (const char c : pattern) text += c == '#' ? *part++ : std::string(1, c);
        return text;
    }
    std::size_t below(std::size_t bound) { return random_() % bound; }
    std::string oneOf(std::initializer_list<const char*> words) { return words.begin()[below(words.size())]; }

    std::mt19937_64 random_;
    std::vector<std::string> parts_;
};

using Choices = std::vector<std::pair<Slot, std::vector<Value>>>;

/// Bounds the expression over all the choices at once, then tries some of them.
void checkBoundsHold(const grammar::ExpressionPtr& expression, Ad ad, const Choices& choices,
                     const htcondor::Release& release, std::uint64_t seed) {
    const CompiledPtr compiled = Compiled::compile(expression, ad, release);
    AbstractAd ads{.ad = &ad, .now = {0, 3}};
    for (const auto& [slot, values] : choices) {
        Bounds bounds;
        for (const Value& value : values) bounds = join(bounds, Bounds::of(value));
        ads.assumed.emplace_back(slot, bounds);
    }
    const AbstractOutcome outcome = bound(*compiled, ads, release);
    const AbstractOutcome rough = boundRoughly(*compiled, ads, release);
    std::unordered_map<const grammar::Node*, Bounds> seen;
    const AbstractOutcome observed = bound(
        *compiled, ads, release,
        [&](const auto&, const grammar::Node& node, const Bounds& bounds) { seen[&node] = join(seen[&node], bounds); });
    CHECK(print(observed.bounds) == print(outcome.bounds));

    std::mt19937_64 random(seed);
    for (int trial = 0; trial < 12; ++trial) {
        std::string chosen;
        for (const auto& [slot, values] : choices) {
            ad.set(slot, values[random() % values.size()]);
            chosen += ad.name(slot) + " = " + print(ad.at(slot).value) + "; ";
        }
        const Context context{release, static_cast<std::int64_t>(random() % 4), random()};
        const Outcome actual = compiled->run(ad, context);
        INFO(chosen << "at " << context.now << " gives " << print(actual.value) << ", bounds "
                    << print(outcome.bounds));
        REQUIRE(print(actual.value) == print(evaluate(expression, ad, context)));
        for (const AbstractOutcome* either : {&outcome, &rough}) {
            REQUIRE(either->bounds.contains(actual.value));
            REQUIRE((actual.metNaN ? either->mayMeetNaN : !either->mustMeetNaN));
        }
        REQUIRE((actual.value.isError() || seen[&expression->root].contains(actual.value)));
    }
}

}  // namespace

TEST_CASE("the fast path, the interpreter and the explainer agree") {
    for (std::uint64_t round = 0; round < agreementRounds(400); ++round) {
        ExpressionGenerator generator(round);
        const std::string adText = generator.ad();
        const std::string targetText = generator.chance(20) ? generator.ad() : "[]";
        const Ad target = generatedAd(targetText);
        const Context context{releaseOfRound(round), 1'700'000'000, round, targetText == "[]" ? nullptr : &target};
        Ad ad = generatedAd(adText);
        if (generator.chance(80)) compileAttributes(ad, context.release);
        for (int i = 0; i < 4; ++i) {
            const std::string text = i == 0 ? GuardedPolicies(round).condition(3) : generator.expression(i);
            const grammar::ExpressionPtr expression =
                grammar::parse(base::MappedText::generated(text), context.release).expression;
            if (!expression) continue;
            INFO("round " << round << ": " << text << "\nin " << adText << "\nwith target " << targetText);
            const std::string expected = typeAndText(evaluate(expression, ad, context));
            const Outcome outcome = Compiled::compile(expression, ad, context.release)->run(ad, context);
            const Step root = explain(expression, ad, context);
            REQUIRE(typeAndText(outcome.value) == expected);
            REQUIRE(typeAndText(root.value) == expected);
            REQUIRE(outcome.metNaN == holdsNaN(root));
            if (!root.value.isUndefined() && !root.value.isError() && !isNaN(root.value.view())) continue;
            REQUIRE(birthplace(root) != nullptr);
            REQUIRE_FALSE(describeCause(*birthplace(root)).empty());
        }
    }
}

TEST_CASE("the fast path reads a target as the interpreter does") {
    Ad target =
        generatedAd("[Rss = 2048; Use = (Rss + 1023) / 1024; Back = Memory + 1; Mine = 7; other = 3; List = {Rss}]");
    compileAttributes(target, {});
    const Context context{.target = &target};
    for (const char* text : {"Use > Memory", "TARGET.Use", "Back", "Mine", "TARGET.Mine", "MY.Rss", "TARGET.Memory",
                             "Absent", "other.Rss", "List[0]", "max({Rss, Memory, Use})", "min({Rss, Memory, Use})"}) {
        Ad ad = generatedAd("[Memory = 1; Mine = 5]");
        const grammar::ExpressionPtr expression = grammar::parseOrThrow(base::MappedText::generated(text), {});
        CAPTURE(text);
        CHECK(typeAndText(Compiled::compile(expression, ad, {})->run(ad, context).value) ==
              typeAndText(evaluate(expression, ad, context)));
    }
}

TEST_CASE("every result of any expression lies within its bounds") {
    for (std::uint64_t round = 0; round < agreementRounds(300); ++round) {
        ExpressionGenerator generator(round);
        const htcondor::Release release = releaseOfRound(round);
        const std::string adText = generator.ad();
        const std::string text = generator.expression(3);
        const grammar::ExpressionPtr expression = grammar::parse(base::MappedText::generated(text), release).expression;
        if (!expression) continue;
        Ad ad = generatedAd(adText);
        if (generator.chance(50)) compileAttributes(ad, release);
        const std::vector<Ad> others{generatedAd(generator.ad()), generatedAd(generator.ad()),
                                     generatedAd(generator.ad())};
        Choices choices;
        for (const char* name : {"i", "x", "s", "b", "u", "when", "span", "J", "Owner"}) {
            if (generator.chance(40)) continue;
            std::vector<Value>& values = choices.emplace_back(ad.slot(name), std::vector<Value>()).second;
            for (const Ad& other : others) {
                const Value value = evaluateAttribute(name, other, {release});
                values.push_back(isAggregate(value.view()) ? writtenList({Value::ofInteger(1)}) : value);
            }
        }
        INFO("round " << round << ": " << text << "\nin " << adText);
        checkBoundsHold(expression, ad, choices, release, round);
    }
}

TEST_CASE("every result of a guarded policy lies within its bounds") {
    for (std::uint64_t round = 0; round < agreementRounds(400); ++round) {
        GuardedPolicies policies(round);
        const htcondor::Release release = releaseOfRound(round);
        const std::string text = round % 3 == 0 ? policies.number(3) : policies.condition(3);
        Ad ad = sampleAd(round % 8 == 0 ? "J = random(3)" : "J = i - 1");
        Choices choices{{ad.slot("i"), {}}, {ad.slot("x"), {}}};
        for (auto& [slot, values] : choices) {
            while (values.size() < 2 + round % 4)
                values.push_back(evaluate(sampleExpression(policies.constant()), {}, {}));
        }
        INFO("round " << round << ": " << text);
        checkBoundsHold(sampleExpression(text, release), ad, choices, release, round);
    }
}
