// Input that must not pass for clean because part of it went unchecked.

#include <fmt/core.h>

#include "base/limits.h"
#include "linter/fixes.h"
#include "linter/lint.h"
#include "tests/support/catch.h"

namespace holdcheck::linter {
namespace {

/// `rule:line` for each finding, notes too.
std::string everyFindingIn(const std::string& name, const std::string& text) {
    std::string found;
    for (const Finding& finding : lintSource(base::makeSource(name, text)).findings)
        found += fmt::format("{}{}:{}", found.empty() ? "" : " ", finding.diagnostic.rule,
                             finding.diagnostic.location().line());
    return found;
}

}  // namespace

TEST_CASE("jobs that differ in a constant that a policy reads are each judged, or a note says that they are not") {
    const std::string policy = "executable = x\nperiodic_hold = JobStatus == 2 && RemoteUserCpu / N > 100000\n";
    CHECK(everyFindingIn("a.sub", policy + "+N = 4\nqueue\n+N = 0\nqueue\n") == "division-by-zero:2");
    CHECK(everyFindingIn("a.sub", policy + "+N = $(n)\nqueue n in (1 2 3 4 4 1)\n").empty());
    CHECK(everyFindingIn("a.sub", policy + "+N = $(n)\nqueue n in (1 2 3 4 0)\n") == "analysis-incomplete:3");
}

TEST_CASE("transforms are read through macros, and an ad that is not closed is reported") {
    const std::string body =
        "JOB_TRANSFORM_a @=e\nn = 3\nSET PeriodicHold NumHolds == undefined || NumHolds > $(n)\n@e\n";
    CHECK(everyFindingIn("a.conf", body + "JOB_TRANSFORM_NAMES = a\n") == "undefined-comparison:3");
    CHECK(everyFindingIn("a.conf", "JOB_TRANSFORM_NAMES = a\nJOB_TRANSFORM_a = [ set_PeriodicHold = false;\n") ==
          "syntax-error:2");
}

TEST_CASE("too many sets of policies are refused") {
    std::string text;
    for (std::size_t i = 0; i <= base::kPolicySets.value; ++i)
        text += fmt::format("JOB_ROUTER_ROUTE_r{} = SET PeriodicRemove false\n", i);
    CHECK(everyFindingIn("a.conf", text) == fmt::format("limit-exceeded:{}", base::kPolicySets.value + 1));
}

TEST_CASE("an ignore comment works as people spell it, or draws one note") {
    const auto under = [](const std::string& comment) {
        return everyFindingIn("a.sub", comment + "\nperiodic_remove = \"true\"\n");
    };
    for (const char* comment :
         {"# holdcheck: ignore quoted-policy", "# holdcheck disable: quoted-policy", "#holdcheck ignore quoted-policy",
          "# holdcheck ignore: quoted-policy - set by site", "# holdcheck: disable-file=quoted-policy"}) {
        INFO(comment);
        CHECK(under(comment).empty());
    }
    CHECK(under("# holdcheck ignore: quoted-policy set by site") == "unused-suppression:1");
    CHECK(under("# holdcheck disable-next-line quoted-policy") == "unused-suppression:1 quoted-policy:2");
    CHECK(under("# holdcheck ignores nothing here") == "quoted-policy:2");
    CHECK(everyFindingIn("a.sub", "# holdcheck ignore-file: limit-exceeded\nperiodic_hold = " +
                                      std::string(base::kNesting.value + 1, '(') + "\n") ==
          "unused-suppression:1 limit-exceeded:2");
}

TEST_CASE("taking the quotes off part of a policy keeps that part together") {
    const auto fixed = [](const std::string& text) {
        const LintReport result = lintSource(base::makeSource("a.sub", text));
        return collectFixes(result.findings, base::FixSafety::ChangesBehaviour).at(0).fixedText();
    };
    CHECK(fixed("periodic_remove = NumHolds > 1 && \"ProcId == 1 || ProcId == 2\"") ==
          "periodic_remove = NumHolds > 1 && (ProcId == 1 || ProcId == 2)");
    CHECK(fixed("periodic_remove = \"NumHolds > 1\"") == "periodic_remove = NumHolds > 1");
}

}  // namespace holdcheck::linter
