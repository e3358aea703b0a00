#include "htcondor/release.h"

#include "base/diagnostic.h"
#include "htcondor/release_assumption.h"
#include "tests/support/catch.h"

using namespace holdcheck::htcondor;

TEST_CASE("a series means its newest known release") {
    CHECK(Release::parse("8.6").text() == "8.6.13");
    CHECK(Release::parse("24.0").text() == "24.0.23");
    CHECK(Release::parse("9").text() == "9.0.20");
    CHECK(Release::parse("23").text() == "23.0.28");
    CHECK(Release::parse("24").text() == "24.12.23");
    CHECK(Release::parse("25").text() == "25.13.2");
    CHECK(Release::parse("25.13").text() == "25.13.2");
    CHECK(Release::parse("23.10").text() == "23.10.29");
    CHECK(Release().text() == "25.7.2");
}

TEST_CASE("every behaviour came in a known release") {
    for (const BehaviourInfo& info : allBehaviours()) {
        INFO(info.summary);
        for (const Version since : info.since) CHECK(assumptionsOf(Release(since)).empty());
    }
}

TEST_CASE("a release newer than any known says so") {
    const auto blocks = [](const char* text) {
        const holdcheck::base::Assumptions assumptions = assumptionsOf(Release::parse(text));
        REQUIRE_FALSE(assumptions.empty());
        CHECK(assumptions.begin()->kind == "unknown-release");
        return !assumptions.blocking({}).empty();
    };
    CHECK(blocks("26"));
    CHECK(blocks("25.14.0"));
    CHECK_FALSE(blocks("25.13.3"));
    CHECK_FALSE(blocks("24.0.24"));
    for (const char* text : {"25.13.2", "25.7.2", "8.4.0", "24"}) CHECK(assumptionsOf(Release::parse(text)).empty());
}

TEST_CASE("a backported behaviour stays in its series") {
    const auto has = [](const char* version) { return Release::parse(version).has(Behaviour::ExitReachesQueue); };
    CHECK_FALSE(has("9.0.4"));
    CHECK(has("9.0.5"));
    CHECK_FALSE(has("9.1.2"));
    CHECK(has("9.1.3"));
    CHECK(has("23.0.0"));
    CHECK_FALSE(Release::parse("9.0").has(Behaviour::NonNumberIsIgnored));
}

TEST_CASE("a release that never existed is refused") {
    for (const char* text : {"", "8.2", "11", "25.x", "1.2.3.4", "25..7", "-9"})
        CHECK_THROWS_AS(Release::parse(text), holdcheck::base::InputError);
}
