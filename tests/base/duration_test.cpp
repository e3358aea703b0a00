#include "base/duration.h"

#include "tests/support/catch.h"

using namespace holdcheck::base;

TEST_CASE("durations are read in every documented form") {
    CHECK(parseDuration("90") == 90);
    CHECK(parseDuration("1h30m") == 5400);
    CHECK(parseDuration("1.5h") == 5400);
    CHECK(parseDuration("2d") == 172800);
    CHECK(parseDuration("1:05:00") == 3900);
    CHECK(parseDuration("1+00:00:01") == 86401);
    for (const char* text : {"", "m", "5x", "-1", "1m1h", "1:99", "1e99", "nan", "1h30"})
        CHECK_FALSE(parseDuration(text));
}

TEST_CASE("printed durations read back") {
    for (const Seconds seconds : {0, 59, 3600, 5401, 200000}) {
        CHECK(parseDuration(formatDuration(seconds)) == seconds);
        CHECK(parseDuration(formatClock(seconds)) == seconds);
    }
}
