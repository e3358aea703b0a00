#include <holdcheck/holdcheck.h>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck {
namespace {

std::string exampleFile(const std::string& name) { return tests::projectPath("docs/examples/" + name).string(); }

TEST_CASE("a finding has its range, its fix and its witness") {
    const tests::Workspace workspace;
    std::string text = "executable = work\nperiodic_hold = MemoryUsge > RequestMemory\nqueue\n";
    const Finding misspelt = lint({workspace.write("job.sub", text)}).at(0);
    CHECK(misspelt.labels.at(0).range.column == 17);
    CHECK(misspelt.labels.at(0).range.endColumn == 27);
    const SourceFix& fix = misspelt.fixes.at(0);
    CHECK_CONTAINS(text.replace(fix.range.begin, fix.range.end - fix.range.begin, fix.replacement), "= MemoryUsage >");

    const Finding divided = lint({tests::projectPath("policies/pitfalls/low-cpu.sub").string()}).at(0);
    CHECK_CONTAINS(divided.witness.value().command, "holdcheck simulate");
}

TEST_CASE("explain says what stopped a job") {
    const ExplainedJob job = explain(exampleFile("held.ad")).jobs.at(0);
    CHECK(job.status == "held");
    CHECK(job.stop.value().code == 3);
    CHECK(job.stop.value().premature == true);
    CHECK(job.next.has_value());
    CHECK_THROWS_AS(explain("absent.ad"), Error);
}

TEST_CASE("test gives each case, and why it failed") {
    const TestRun passing = test({exampleFile("testing")}, {}, {.coverage = true});
    CHECK(passing.passed);
    CHECK(passing.percentCovered.value() > 0);
    const TestRun failing = test({exampleFile("testing/failing.yaml")});
    CHECK_FALSE(failing.passed);
    CHECK(failing.cases.at(0).status == TestedCase::Status::Failed);
    CHECK_CONTAINS(failing.cases.at(0).findings.at(0).message, "never held");
    CHECK_THROWS_AS(test({exampleFile("testing")}, {.htcondor = "24"}), Error);
}

TEST_CASE("backtest counts jobs, and its gate waits for an open assumption to be accepted") {
    const std::vector<std::string> history{exampleFile("backtest/history.txt")};
    const Backtest held =
        backtest(history, {.macros = {{"SYSTEM_PERIODIC_HOLD", "JobStatus == 2"}}}, {.failOn = {"held"}});
    CHECK(held.total.jobs.at("held") > 0);
    CHECK(held.byRule.at("SYSTEM_PERIODIC_HOLD").jobs.at("affected") > 0);
    CHECK(held.failed);

    Pool broken{.macros = {{"SYSTEM_PERIODIC_HOLD", "(1"}}};
    const Backtest open = backtest(history, broken, {.failOn = {"held>100%"}});
    CHECK(open.failed);
    for (const Assumption& assumption : open.assumptions) broken.assume.push_back(assumption.name);
    CHECK_FALSE(backtest(history, broken, {.failOn = {"held>100%"}}).failed);
}

TEST_CASE("diff gives a job that the evaluator confirms") {
    const tests::Workspace workspace;
    const auto limit = [&](const std::string& name, const std::string& test) {
        return workspace.write(name, "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && " + test + "\n");
    };
    const std::string old = limit("old.conf", "NumJobStarts > 5");
    CHECK(diff(old, limit("same.conf", "NumJobStarts >= 6")).verdict == "same");
    const Diff changed = diff(old, limit("new.conf", "NumJobStarts >= 5"));
    CHECK(changed.verdict == "different");
    CHECK(changed.differences.at(0).direction == "stricter");
    CHECK(evaluate("NumJobStarts", changed.differences.at(0).ad).integer == 5);
}

}  // namespace
}  // namespace holdcheck
