#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

constexpr const char* kLimitPolicy = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - JobCurrentStartDate > 3600\n";
constexpr const char* kLimitTests = R"(config: limit.conf
workload: busy
tests:
  - {name: holds, expect: {held: true}}
  - {name: wrong, expect: {held: never}}
)";

}  // namespace

TEST_CASE("test finds, filters and counts tests", "[test]") {
    const Workspace workspace;
    CHECK(workspace.run("holdcheck test").status == 2);
    workspace.write("a/b/limit.conf", kLimitPolicy);
    workspace.write("a/b/limit.test.yaml", kLimitTests);
    workspace.write(".hidden/other.test.yaml", "[");

    const Finished all = workspace.run("holdcheck test");
    CHECK(all.status == 1);
    CHECK_CONTAINS(all.out, "FAIL a/b/limit.test.yaml:5  wrong [25.7.2]");
    CHECK_CONTAINS(all.out, "true: 3609 > 3600");
    CHECK_CONTAINS(all.out, "1 passed, 1 failed\n");
    CHECK(workspace.run("holdcheck test --run HOLDS").out == "1 passed, 1 skipped\n");
    CHECK(workspace.run("holdcheck test --run absent").status == 2);

    workspace.write("broken.test.yaml", "tsets: []");
    const Finished broken = workspace.run("holdcheck test");
    CHECK(broken.status == 2);
    CHECK_CONTAINS(broken.out, "1 passed, 1 failed, 1 errored\n");
}

TEST_CASE("test reports to machines, and gates on its scores", "[test]") {
    const Workspace workspace;
    workspace.write("limit.conf", kLimitPolicy);
    workspace.write("limit.test.yaml", kLimitTests);

    const auto json = nlohmann::json::parse(workspace.run("holdcheck test --coverage --format json").out);
    CHECK(json["failed"] == 1);
    CHECK(json["tests"][1]["failures"][0]["expected"] == "never held");
    CHECK(json["coverage"]["percent"] == 50);
    CHECK_CONTAINS(workspace.run("holdcheck test --format junit").out, "<failure");
    CHECK_CONTAINS(workspace.run("holdcheck test --format line").out, "limit.test.yaml:5:28: error");

    CHECK(workspace.run("holdcheck test --min-coverage 0").status == 1);
    CHECK(workspace.run("holdcheck test --run holds --min-coverage 50").status == 0);
    const Finished gated = workspace.run("holdcheck test --run holds --min-coverage 51 --format github");
    CHECK(gated.status == 1);
    CHECK_CONTAINS(gated.out, "`JobStatus == 2` is never false");
    CHECK(workspace.run("holdcheck test --run holds --mutate").status == 0);
    CHECK(workspace.run("holdcheck test --run holds --min-killed 100").status == 1);
    CHECK(workspace.read("limit.conf") == kLimitPolicy);
}

TEST_CASE("init writes tests that pass, notice a change and are never overwritten", "[test]") {
    const Workspace workspace;
    workspace.write("it's: odd/old.conf",
                    "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 86400\n");
    const std::string init = "holdcheck init \"it's: odd/old.conf\" --htcondor 9.0,25 -D 'NOTE=a \"b\": c'";
    const Finished first = workspace.run(init);
    CHECK(first.status == 0);
    CHECK(first.err.empty());
    CHECK(workspace.run("holdcheck test --min-coverage 100").status == 0);

    workspace.write("it's: odd/old.conf",
                    "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 80000\n");
    const std::string written = workspace.read("it's: odd/old.test.yaml");
    CHECK(workspace.run("holdcheck test").status == 1);
    CHECK(workspace.run(init).status == 2);
    CHECK(workspace.read("it's: odd/old.test.yaml") == written);
}

TEST_CASE("init warns when it records a fault", "[test]") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nperiodic_hold = MemoryUsage > 1\nperiodic_release = true\nqueue\n");
    const Finished init = workspace.run("holdcheck init job.sub --htcondor 9.0");
    CHECK_CONTAINS(init.err, "warning[premature]");
    CHECK_CONTAINS(init.err, "warning[loop]");
    CHECK(workspace.run("holdcheck test").status == 0);
}

TEST_CASE("a test of no policy meets no threshold, and init writes none", "[test]") {
    const Workspace workspace;
    workspace.write("pool/config.d/limit.conf", kLimitPolicy);
    const std::string tests = "\ntests: [{name: x, workload: short, expect: {held: never}}]\n";
    workspace.write("high.test.yaml", "config: pool" + tests);
    const Finished high = workspace.run("holdcheck test --min-coverage 100");
    CHECK(high.status == 1);
    CHECK_CONTAINS(high.err, "there is no policy expression to test");
    CHECK_CONTAINS(high.err, "did you mean `pool/config.d`?");
    CHECK(workspace.run("holdcheck test --min-killed 100").status == 1);
    CHECK(workspace.run("holdcheck init pool").status == 2);
    CHECK(!std::filesystem::exists(workspace.path() / "pool.test.yaml"));

    workspace.write("high.test.yaml", "submit: pool/config.d/limit.conf" + tests);
    CHECK_CONTAINS(workspace.run("holdcheck test").out, "give it with `config:`");
}

TEST_CASE("init keeps the tests of a repository's top folder inside it", "[test]") {
    const Workspace workspace;
    workspace.write("pool/.git/HEAD", "");
    workspace.write("pool/limit.conf", kLimitPolicy);
    CHECK(workspace.run("cd pool && holdcheck init . && holdcheck test --run short").status == 0);
    CHECK_CONTAINS(workspace.read("pool/tests/pool.test.yaml"), "config: ..\n");
}

TEST_CASE("a recorded job keeps its own policy in a test, outside the coverage", "[test]") {
    const Workspace workspace;
    workspace.write("limit.conf", "SYSTEM_PERIODIC_REMOVE = SiteFlag > 1\n");
    workspace.write("job.ad",
                    "ClusterId = 1\nJobStatus = 4\nRemoteWallClockTime = 99\nPeriodicHold = JobStatus == 2\n");
    workspace.write("own.test.yaml", "config: limit.conf\ntests: [{name: x, trace: job.ad, expect: {held: never}}]\n");
    const Finished own = workspace.run("holdcheck test --coverage");
    CHECK_CONTAINS(own.out, "0 passed, 1 failed; 0 of 1 condition covered");
    CHECK_CONTAINS(own.out, "SiteFlag: VALUE}`");
}

TEST_CASE("coverage and mutants take in the machine's policy", "[test]") {
    const Workspace workspace;
    workspace.write("ep.conf", "PREEMPT = DiskUsage > 5000000\nWANT_HOLD = Owner == \"ana\"\n");
    workspace.write("ep.test.yaml", "config: ep.conf\ntests: [{name: x, workload: short, expect: {held: never}}]\n");
    const Finished run = workspace.run("holdcheck test --min-coverage 100 --mutate");
    CHECK(run.status == 1);
    CHECK_CONTAINS(run.out, "0 of 2 conditions covered");
    CHECK_CONTAINS(run.out, "no test notices if `==` becomes `!=`");
}

TEST_CASE("test --update rewrites what no longer holds, and nothing else", "[test]") {
    const Workspace workspace;
    workspace.write("limit.conf", "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - JobCurrentStartDate > 7200\n");
    const auto file = [](const char* range, const char* shorter, const char* status, const char* completed) {
        return fmt::format(
            "\xef\xbb\xbf# The limit.\r\nconfig: limit.conf\r\nhtcondor: [9.0, 25]\r\ntests:\r\n"
            "  - name: long  # four hours\r\n    workload: busy\r\n"
            "    expect: {{held: {{run-time: {}, code: 26}}}}  # agreed\r\n"
            "  - name: shorter\r\n    workload: busy:duration=90m\r\n    expect:\r\n"
            "      held:{}  # ours\r\n      at: {{80m: {{status: {}}}}}\r\n      completed: {}\r\n",
            range, shorter, status, completed);
    };
    workspace.write("a.test.yaml", file("1h..1h1m", "\r\n        # Why?\r\n        code: 26", "held", "never"));
    const Finished updated = workspace.run("holdcheck test --update");
    CHECK(updated.status == 0);
    CHECK_CONTAINS(updated.out, "UPDATED a.test.yaml:7  long");
    CHECK(workspace.read("a.test.yaml") == file("2h..2h1m", " never\r\n        # Why?\r\n        ", "running", "true"));
    CHECK(workspace.run("holdcheck test --update").out == "4 passed\n");
}

TEST_CASE("test --update leaves a value that another test needs, or that the run cannot show", "[test]") {
    const Workspace workspace;
    workspace.write("limit.conf", kLimitPolicy);
    const std::string tests =
        "config: limit.conf\ntests:\n"
        "  - {name: shared, workload: [busy, short], expect: {held: never}}\n"
        "  - {name: anchor, workload: short, expect: {held: &same never}}\n"
        "  - {name: alias, workload: busy, expect: {held: *same}}\n"
        "  - {name: unseen, workload: busy, start-delay: never, expect: {held: true}}\n";
    workspace.write("a.test.yaml", tests);
    CHECK(workspace.run("holdcheck test --update").status == 1);
    CHECK(workspace.read("a.test.yaml") == tests);
}

}  // namespace holdcheck::tests
