#include <holdcheck/holdcheck.h>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck {
namespace {

// Members are given by position, and functions are taken by address, so that a member put in the middle, a changed
// type or a new overload fails here as it would for a caller.
TEST_CASE("code written for the first release still compiles, and means the same") {
    const std::string folder = tests::projectPath("tests/data/first-release").string();
    const Pool pool{"25.7.2", {folder + "/limit.conf"}, {folder}, {{"LIMIT", "60"}}};
    const Scenario scenario{folder + "/job.sub", "", "busy", {{"A", "1"}}, {"stale-first-sample"}, {30}, 10, 600};
    const auto simulating = &simulate;
    const Run run = simulating(scenario, pool).at(0);
    CHECK(run.events.at(0).time == 30);
    CHECK(run.events.at(1).code == 26);
    CHECK(run.ending == "stopped");

    const auto linting = &lint;
    CHECK(linting({folder + "/faulty.sub"}, {}).at(0).rule == "division-by-zero");
    const auto evaluating = &evaluate;
    CHECK(evaluating("time() + TARGET.a", {}, {"24", 5, Attributes{{"a", "1"}}}).integer == 6);
    const auto parsing = &parse;
    CHECK(parsing("a+1", "24").text == "a + 1");

    const Finding finding{Severity::Note, "rule", "message", "file", 1, 2, {"note"}, {"help"}};
    CHECK(Error(finding).what() == std::string("file:1:2: message"));
    CHECK(finding.helps.at(0) == "help");
    const Event event{"hold", 1, 2, "policy", 3, 4, "reason", true};
    CHECK((event.code == 3 && event.subcode == 4 && event.premature));
    CHECK(Run{"25", "job", "summary", "ending", {"loop"}, {event}, {finding}}.ending == "ending");
    CHECK(Value{Value::Type::Real, "1.5", std::nullopt, std::nullopt, 1.5, std::nullopt}.real == 1.5);
}

}  // namespace
}  // namespace holdcheck
