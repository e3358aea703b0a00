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

TEST_CASE("init tests both sides of a threshold", "[test]") {
    const Workspace workspace;
    const std::string rule =
        "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && Owner != \"ops\" && (MemoryUsage > {} * RequestMemory) =?= true\n";
    workspace.write("memory.conf", fmt::format(fmt::runtime(rule), "2.0"));
    REQUIRE(workspace.run("holdcheck init memory.conf").status == 0);
    CHECK_CONTAINS(workspace.read("memory.test.yaml"), "just under a threshold, a job that uses 2048 MiB of memory");
    CHECK_CONTAINS(workspace.read("memory.test.yaml"), "just over a threshold, a job that uses 2049 MiB of memory");
    CHECK(workspace.run("holdcheck test --min-killed 100").status == 0);
    for (const char* factor : {"1.99", "2.01"}) {
        workspace.write("memory.conf", fmt::format(fmt::runtime(rule), factor));
        CHECK(workspace.run("holdcheck test").status == 1);
    }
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

TEST_CASE("a test sees the site's transforms and requirements, and passes on no guess", "[test]") {
    const Workspace workspace;
    workspace.write("site.conf",
                    "JOB_TRANSFORM_NAMES = Big\nJOB_TRANSFORM_Big @=end\nREQUIREMENTS RequestCpus > 1\nSET "
                    "PeriodicHold JobStatus == 2\n@end\n"
                    "SUBMIT_REQUIREMENT_NAMES = Few\nSUBMIT_REQUIREMENT_Few = RequestCpus < 9\n");
    const auto run = [&](const std::string& tests, const std::string& flags = "") {
        workspace.write("a.test.yaml", "config: site.conf\nworkload: busy\ntests: [" + tests + "]\n");
        return workspace.run("holdcheck test " + flags);
    };
    const std::string small = "{name: a, expect: {held: never}}";
    CHECK_CONTAINS(run(small, "--coverage").out, "1 passed; 0 of 3 conditions covered");
    CHECK(run("{name: b, job: {RequestCpus: 2}, expect: {held: never}}").status == 1);
    CHECK_CONTAINS(run("{name: c, job: {RequestCpus: 9}, expect: {held: never}}").out, "expect `refused: true`");
    CHECK_CONTAINS(run(small + ", {name: b, job: {RequestCpus: 2}, start-delay: 2m, expect: {held: true}}, "
                               "{name: c, job: {RequestCpus: 9}, expect: {refused: SUBMIT_REQUIREMENT_Few}}",
                       "--coverage")
                       .out,
                   "3 passed; 3 of 3 conditions covered");

    workspace.write("site.conf", "SYSTEM_PERIODIC_HOLD = (BlockReads ?: 0) > 5\n");
    CHECK_CONTAINS(run(small).out, "assume: \"unmeasured-attribute:BlockReads\"");
    CHECK(run(small, "--assume unmeasured-attribute").status == 0);
    const Finished accepted =
        run("{name: a, assume: \"unmeasured-attribute:BlockReads\", expect: {held: never}}", "--format json");
    CHECK(accepted.status == 0);
    CHECK(nlohmann::json::parse(accepted.out)["assumptions"][0]["standing"] == "accepted");
}

TEST_CASE("a test takes a machine, a slow stop, a route and a DAG's node", "[test]") {
    const Workspace workspace;
    workspace.write("limit.conf", std::string(kLimitPolicy) +
                                      "JOB_ROUTER_ROUTE_NAMES = Near\nJOB_ROUTER_ROUTE_Near @=end\nUNIVERSE "
                                      "vanilla\nSET PeriodicRemove time() - QDate > 600\n@end\n");
    workspace.write(
        "fit.sub",
        "executable = x\nrequest_memory = $(base) * ($(try) + 1)\nperiodic_remove = JobStatus == 5\nqueue\n");
    workspace.write("work.dag",
                    "JOB other fit.sub\nJOB fit fit.sub\nVARS fit base=\"1024\" try=\"$(RETRY)\"\nRETRY fit 2\n");
    workspace.write("a.test.yaml", R"(config: limit.conf
workload: busy
tests:
  - {name: small, job: {RequestCpus: 8}, machine: cpus=4, expect: {started: never}}
  - {name: slow, stop-delay: 5m, expect: {held: {run-time: 1h5m..1h6m}}}
  - {name: routed, route: Near, expect: {removed: {at: 10m..11m}}}
  - name: node
    submit: work.dag
    node: fit
    cases:
      - {workload: "short:memory=2500", expect: {tries: 3, node-result: succeeds, held: {times: 2}, at: {end: {NumJobStarts: 1}}}}
      - {workload: "short:memory=4000", expect: {tries: 3, node-result: fails}}
)");
    const Finished run = workspace.run("holdcheck test");
    INFO(run.out << run.err);
    CHECK(run.status == 0);
    CHECK_CONTAINS(run.out, "5 passed\n");
}

TEST_CASE("a test's sweep knows the rules that its job gets from a transform") {
    const Workspace workspace;
    workspace.write("pool.conf",
                    "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T @=end\nREQUIREMENTS AcctGroup =?= \"cs\"\n"
                    "SET PeriodicHold time() - JobCurrentStartDate > 23 && TransferringInput =!= true\n@end\n");
    workspace.write("cs.csv", "time,RemoteUserCpu,event,AcctGroup\n-35,,input-start,\n0,0,,cs\n13,0,,\n");
    workspace.write("a.test.yaml",
                    "version: 1\nconfig: pool.conf\nhtcondor: 23.9.6\ntrace: cs.csv\nsweep: true\n"
                    "tests:\n  - name: a\n    expect: {started: never}\n");
    const Finished run = workspace.run("holdcheck test a.test.yaml");
    CHECK(run.status == 1);
    CHECK_CONTAINS(run.out, "--fault late-input-notice");
}

}  // namespace holdcheck::tests
