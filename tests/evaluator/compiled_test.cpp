#include "evaluator/compiled.h"

#include "base/limits.h"
#include "evaluator/interpreter.h"
#include "tests/evaluator/sample_ad.h"
#include "tests/support/catch.h"

using namespace holdcheck;
using namespace holdcheck::evaluator;
using namespace holdcheck::tests;

namespace {

/// Also checks that the interpreter agrees.
Outcome runCompiled(const std::string& text, const std::string& attributes = "", const Context& context = {}) {
    Ad ad = sampleAd(attributes);
    compileAttributes(ad);
    const grammar::ExpressionPtr expression = sampleExpression(text);
    Outcome outcome = Compiled::compile(expression, ad, {})->run(ad, context);
    INFO(text);
    CHECK(print(outcome.value) == print(evaluate(expression, ad, context)));
    return outcome;
}

std::string compiledValue(const std::string& text, const std::string& attributes = "", const Context& context = {}) {
    return print(runCompiled(text, attributes, context).value);
}

}  // namespace

TEST_CASE("a compiled expression follows changes to the ad and to its copies") {
    Ad ad = sampleAd("RequestMemory = 2; MemoryUsage = (ResidentSetSize + 1023) / 1024");
    compileAttributes(ad);
    const CompiledPtr policy = Compiled::compile(sampleExpression("MemoryUsage > RequestMemory"), ad, {});
    CHECK(policy->run(ad, {}).value.isUndefined());
    Ad copy = ad;
    copy.set("ResidentSetSize", Value::ofInteger(2049));
    copy.set("Unrelated", Value::ofInteger(1));
    CHECK(print(policy->run(copy, {}).value) == "true");
    copy.set("MemoryUsage", Value::ofInteger(2));
    CHECK(print(policy->run(copy, {}).value) == "false");
    CHECK(policy->run(ad, {}).value.isUndefined());
}

TEST_CASE("the fast path knows scopes and special names") {
    const Ad slot = sampleAd("Memory = 4; Wanted = TARGET.x + 1");
    const Context matched{.now = 50, .target = &slot};
    CHECK(compiledValue("MY.x + CurrentTime", "x = 1", {.now = 50}) == "51");
    CHECK(compiledValue("CurrentTime", "CurrentTime = 7", {.now = 50}) == "7");
    CHECK(compiledValue("MY.x", "x = 1; MY = [x = 2]") == "2");
    CHECK(compiledValue("TARGET.Memory") == "undefined");
    CHECK(compiledValue("Memory + Wanted", "x = 1", matched) == "6");
    CHECK(compiledValue("MY.Memory", "", matched) == "undefined");
    CHECK(compiledValue("isUndefined(unresolved(missing)) && x", "x = true", matched) == "undefined");
    CHECK(compiledValue("Holds.Memory", "Holds = [Memory = 3]") == "3");
    CHECK(compiledValue("Holds.Disk", "Holds = [Memory = 3]") == "undefined");
    CHECK(compiledValue("Holds.Disk", "Holds = [Memory = 3]; Disk = 9") == "9");
    CHECK(compiledValue("Holds.Disk") == "undefined");
}

TEST_CASE("a cycle abandons a compiled evaluation as a whole") {
    CHECK(compiledValue("isError(a)", "a = a") == "error");
    CHECK(compiledValue("isError(size({a}[0]))", "a = b; b = a + a") == "true");
    const Ad mirror = sampleAd("x = TARGET.x");
    CHECK(compiledValue("x", "x = TARGET.x", {.target = &mirror}) == "error");
    CHECK(compiledValue("false && a", "a = a") == "false");
    CHECK(compiledValue("a300", chainOfAttributes(300, "@ + 1")) == "301");
    CHECK(compiledValue("isError(a450)", chainOfAttributes(450, "@ + 1")) == "error");
}

TEST_CASE("attributes that double at each level are refused by the fast path too") {
    CHECK(compiledValue("a10", chainOfAttributes(10)) == "1024");
    Ad ad = sampleAd(chainOfAttributes(40));
    compileAttributes(ad);
    CHECK_THROWS_AS(Compiled::compile(sampleExpression("a40"), ad, {})->run(ad, {}), base::LimitError);
}

TEST_CASE("a constant that is past a limit is refused only if it is reached") {
    const std::string endless = "regexp(\"^(a|a?)+(?=b)\\1$\", \"" + std::string(60, 'a') + "!b\")";
    CHECK(compiledValue("x && " + endless, "x = false") == "false");
    CHECK_THROWS_AS(runCompiled("x && " + endless, "x = true"), base::LimitError);
}

TEST_CASE("an outcome tells of NaN and of the clock") {
    CHECK(runCompiled("cpu / 0 > 40", "cpu = 0.0").metNaN);
    CHECK(runCompiled("0.0 / 0 > 40").metNaN);
    CHECK(runCompiled("max({0.0 / 0, 1}) > 40").metNaN);
    CHECK_FALSE(runCompiled("cpu / 0 > 40", "cpu = 8.0").metNaN);
    CHECK_FALSE(runCompiled("x && 0.0 / 0 > 40", "x = false").metNaN);
    for (const char* text :
         {"time()", "CurrentTime", "age", "eval(\"time()\")", "formatTime()", "{age}[0]", "random(5)"})
        CHECK(runCompiled(text, "age = time() - 5").readClock);
    CHECK_FALSE(runCompiled("false && time()").readClock);
    CHECK_FALSE(runCompiled("{CurrentTime}[0]", "CurrentTime = 5").readClock);
}

TEST_CASE("a compiled expression says what it can reach") {
    Ad ad;
    const CompiledPtr plain = Compiled::compile(sampleExpression("a + MY.b + A + max({c, 1})"), ad, {});
    CHECK(plain->slots() == std::vector{ad.slot("a"), ad.slot("b"), ad.slot("c")});
    CHECK_FALSE(plain->readsAnyAttribute());
    for (const char* text : {"eval(a)", "MY[a]"})
        CHECK(Compiled::compile(sampleExpression(text), ad, {})->readsAnyAttribute());
    ad.set("b", Compiled::compile(sampleExpression("d + b"), ad, {}));
    ad.slot("e");
    std::vector<char> isRead;
    markSlotsRead(*plain, ad, isRead);
    CHECK(isRead[ad.slot("d")] == 1);
    CHECK(isRead[ad.slot("e")] == 0);
}
