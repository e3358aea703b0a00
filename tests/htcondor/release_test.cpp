#include "htcondor/release.h"

#include "base/diagnostic.h"
#include "tests/support/catch.h"

using namespace holdcheck::htcondor;

TEST_CASE("a series means its newest known release") {
    CHECK(Release::parse("8.6").text() == "8.6.13");
    CHECK(Release::parse("24.0").text() == "24.0.19");
    CHECK(Release::parse("24").text() == "24.12.19");
    CHECK(Release::parse("25") == Release());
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
