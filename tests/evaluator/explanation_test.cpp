#include "evaluator/explanation.h"

#include "tests/evaluator/sample_ad.h"
#include "tests/support/catch.h"

using namespace holdcheck;
using namespace holdcheck::evaluator;
using namespace holdcheck::tests;

namespace {

Step explainSample(const std::string& text, const std::string& attributes = "") {
    return explain(sampleExpression(text), sampleAd(attributes), {});
}

std::string blameFor(const std::string& text, const std::string& attributes = "") {
    const Step root = explainSample(text, attributes);
    const Step* origin = birthplace(root);
    return origin == nullptr ? "nothing" : std::string(nameOf(origin->cause)) + ": " + textOf(*origin);
}

std::string causeSentence(const std::string& text, const std::string& attributes = "") {
    const Step root = explainSample(text, attributes);
    REQUIRE(birthplace(root) != nullptr);
    return describeCause(*birthplace(root));
}

}  // namespace

TEST_CASE("the birthplace is where the value first appeared") {
    CHECK(blameFor("(cpu / age) * 100 > 40", "cpu = 8.0; age = 0") == "division-by-zero: cpu / age");
    CHECK(blameFor("(cpu / age) * 100 > 40", "cpu = 0.0; age = 0") == "division-by-zero: cpu / age");
    CHECK(blameFor("(cpu / age) * -1 > 40", "cpu = -1.0; age = 0") == "division-by-zero: cpu / age");
    CHECK(blameFor("usage > 5", "usage = (rss + 1023) / 1024") == "undefined-attribute: rss");
    CHECK(blameFor("floor(missing) > 5") == "undefined-attribute: missing");
    CHECK(blameFor("x > 5", "x = undefined") == "undefined-attribute: x");
    CHECK(blameFor("MY.x > 5") == "undefined-attribute: MY.x");
    CHECK(blameFor("TARGET.Memory > 5") == "no-target: TARGET.Memory");
    CHECK(blameFor("Owner > 5", "Owner = \"a\"") == "type-mismatch: Owner > 5");
    CHECK(blameFor("1 + abs(2)") == "unknown-function: abs(2)");
    CHECK(blameFor("max(1, 2)") == "bad-argument: max(1, 2)");
    CHECK(blameFor("1e308 * 10 > 1") == "overflow: 1e308 * 10");
    CHECK(blameFor("x == undefined", "x = 1") == "written: undefined");
    CHECK(blameFor("isError(a)", "a = b + 1; b = a") == "cycle: a");
    CHECK(blameFor("1 < 2") == "nothing");
}

TEST_CASE("a cycle and a chain that is too long are blamed on 25.13.2 too") {
    const auto sentence = [](const std::string& text, const std::string& attributes) {
        const Step root = explain(sampleExpression(text), sampleAd(attributes), {htcondor::Release::parse("25.13.2")});
        REQUIRE(birthplace(root) != nullptr);
        return describeCause(*birthplace(root));
    };
    CHECK(sentence("a > 1", "a = b + 1; b = a") == "`a` refers to itself");
    std::string chain = "x";
    for (int i = 0; i < 450; ++i) chain += " / x";
    CHECK_CONTAINS(sentence(chain, "x = 1"), "more than 400 operators and references");
}

TEST_CASE("an operand that was overruled or replaced is not blamed") {
    CHECK(blameFor("missing && 1 / 0") == "division-by-zero: 1 / 0");
    CHECK(blameFor("missing + 1 / 0") == "division-by-zero: 1 / 0");
    CHECK(blameFor("missing && \"text\"") == "type-mismatch: missing && \"text\"");
    CHECK(blameFor("missing && false") == "nothing");
    CHECK(blameFor("first ?: second") == "undefined-attribute: second");
    CHECK(blameFor("isUndefined(first) ? second : 1") == "undefined-attribute: second");
    CHECK(blameFor("0.0 / 0 > 1 || true") == "nothing");
    CHECK(blameFor("0.0 / 0 > 1 || false") == "division-by-zero: 0.0 / 0");
}

TEST_CASE("causes are put into words") {
    CHECK(causeSentence("MemoryUsage") == "`MemoryUsage` is not in the ad");
    CHECK(causeSentence("x", "x = undefined") == "`x` is set to undefined");
    CHECK(causeSentence("cpu / 0", "cpu = 8.0") == "`cpu / 0` divides 8.0 by zero");
    CHECK(causeSentence("\"a\" < 1") == "`<` cannot take a string and an integer");
    CHECK(causeSentence("\"a\" ? 1 : 2") == "the condition `\"a\"` is a string");
    CHECK(causeSentence("max(1, 2)") == "`max` cannot take 2 arguments: it is `max(list)`");
    CHECK(causeSentence("a", "a = a") == "`a` refers to itself");
}

TEST_CASE("steps leave out parentheses and what was not evaluated") {
    const Step root = explainSample("((a) > 1) && b || c", "a = 1; c = 2 > 1");
    REQUIRE(root.operands.size() == 2);
    const Step& both = root.operands.front();
    REQUIRE(both.operands.size() == 1);
    CHECK(both.operands.front().span == base::Span{0, 9});
    CHECK(textOf(both.operands.front()) == "(a) > 1");

    std::string deciding;
    for (const Step* step : decidingSteps(root)) deciding += textOf(*step) + ";";
    CHECK(deciding == "((a) > 1) && b || c;c;2 > 1;2;1;");
}

TEST_CASE("exact results are carried up to the answer") {
    const auto exactly = [](const std::string& text) {
        return explainSample(text, "used = 3; all = 4; share = used / all").exact;
    };
    CHECK(exactly("7 / 2") == "3.5");
    CHECK(exactly("share * 100") == "75");
    CHECK(exactly("MY.share * 100 > 50") == "true");
    CHECK(exactly("share > 0.5 && all == 4") == "true");
    CHECK(exactly("ifThenElse(share > 0, 9 / 2, 0)") == "4.5");
    CHECK(exactly("ceiling(7 / 2)") == "4");
    CHECK(exactly("max({7 / 2, 1})") == "3.5");
    CHECK(exactly("eval(\"6 / 4\")") == "1.5");
    CHECK(explainSample("sum(halves)", "halves = {1 / 2}").exact.empty());
    CHECK(exactly("1 / share") == "1.333333333333333");
    CHECK(exactly("9223372036854775807 + 1") == "9223372036854775808");
    CHECK(exactly("9223372036854775807 + 1 > 9223372036854775807") == "true");
    for (const char* same : {"8 / 2", "0.1 + 0.2", "floor(7 / 2)", "share < 1", "share > 0 && false",
                             "(2048 + 1023) / 1024", "9223372036854775807 + 1 - 1", "1 / 0"})
        CHECK(exactly(same).empty());
}
