#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

namespace {

Finished simulateLowCpu(const std::string& flags) {
    return runShell(projectPath("policies"), "holdcheck simulate pitfalls/low-cpu.sub " + flags);
}

nlohmann::json simulatedRuns(const std::string& flags) {
    return nlohmann::json::parse(simulateLowCpu(flags + " --format json").out)["runs"];
}

}  // namespace

TEST_CASE("simulate gives events, hazards and the final ad as JSON") {
    const nlohmann::json runs = simulatedRuns("--trace traces/busy.csv --htcondor 8.6,25.7.2");
    REQUIRE(runs.size() == 2);
    const nlohmann::json& hold = runs[0]["events"][1];
    CHECK(hold["event"] == "hold");
    CHECK(hold["run_time"] == 8);
    CHECK(hold["code"] == 5);
    CHECK(hold["premature"] == true);
    CHECK(runs[0]["hazards"][0]["cause"] == "division-by-zero");
    CHECK(runs[0]["hazards"][0]["line"] == 7);
    CHECK(runs[0]["final"]["JobStatus"] == 5);
    CHECK(runs[1]["htcondor"] == "25.7.2");
    CHECK(runs[1]["ending"] == "completed");
}

TEST_CASE("simulate says what another release would do with a hazard") {
    CHECK_CONTAINS(simulateLowCpu("--workload busy").out, "releases before 9.1.3 hold the job");
    CHECK_CONTAINS(simulateLowCpu("--workload busy --htcondor 9.0").out, "since 9.1.3 such a result is ignored");
}

TEST_CASE("simulate fails only on the conditions asked for") {
    CHECK(simulateLowCpu("--workload busy --htcondor 9.0").status == 0);
    CHECK(simulateLowCpu("--workload busy --htcondor 9.0 --fail-on premature").status == 1);
    CHECK(simulateLowCpu("--workload busy --fail-on premature,loop,hold").status == 0);
    CHECK(simulateLowCpu("--workload busy --fail-on hazard").status == 1);
    CHECK(simulateLowCpu("--workload busy --fail-on hazzard").status == 2);
}

TEST_CASE("simulate --at shows the shadow's ad and each policy") {
    const nlohmann::json at = simulatedRuns("--workload busy --at 2m")[0]["at"];
    CHECK(at["status"] == "running");
    CHECK(at["ad"]["RemoteUserCpu"] == 8.0);
    CHECK(at["policies"][0]["type"] == "error");
}

TEST_CASE("simulate needs no submit file, and runs every workload by default") {
    const Workspace workspace;
    workspace.write("pool.conf", "SYSTEM_PERIODIC_REMOVE = RemoteWallClockTime > $(HOUR)\n");
    const nlohmann::json runs =
        nlohmann::json::parse(workspace.run("holdcheck simulate --config pool.conf --format json").out)["runs"];
    REQUIRE(runs.size() == 10);
    CHECK(runs[0]["ending"] == "removed");
    CHECK(runs[5]["job"] == "short");
    CHECK(runs[5]["ending"] == "completed");
}

TEST_CASE("simulate refuses bad input with file, line and cause") {
    const Workspace workspace;
    workspace.write("good.sub", "executable = x\nqueue\n");
    workspace.write("bad.sub", "executable = x\nlimit = (3 +\nperiodic_hold = NumJobStarts > $(limit))\nqueue\n");
    workspace.write("bad.csv", "time,RemoteUserCpu\n0,0\nsoon,5\n");
    const auto refusal = [&](const std::string& arguments) {
        const Finished finished = workspace.run("holdcheck simulate " + arguments);
        CHECK(finished.status == 2);
        CHECK(finished.out.empty());
        return finished.err;
    };
    CHECK_CONTAINS(refusal("absent.sub"), "absent.sub");
    CHECK_CONTAINS(refusal("bad.sub"), "bad.sub:2:");
    CHECK_CONTAINS(refusal("good.sub --trace bad.csv"), "bad.csv:3:");
    CHECK_CONTAINS(refusal("good.sub --workload bussy"), "did you mean `busy`?");
    CHECK_CONTAINS(refusal("good.sub --untill 5"), "did you mean `--until`?");
}

TEST_CASE("a hold reason cannot control the terminal") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nperiodic_hold = true\nperiodic_hold_reason = \"\x1b[2J\xff\"\nqueue\n");
    const std::string text = workspace.run("holdcheck simulate job.sub --workload short").out;
    CHECK_CONTAINS(text, "reason: \\x1b[2J\\xff");
    CHECK(nlohmann::json::accept(workspace.run("holdcheck simulate job.sub --workload short --format json").out));
}

TEST_CASE("a result that cannot be written is an error, and leaves the old file alone") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nqueue\n");
    workspace.write("report.json", "old");
    CHECK(workspace.run("holdcheck simulate job.sub > /dev/full").status == 2);
    CHECK(workspace.run("ulimit -f 1; holdcheck simulate job.sub --format json --output report.json").status == 2);
    CHECK(workspace.run("holdcheck simulate absent.sub --output report.json").status == 2);
    CHECK(workspace.run("cat report.json; ls").out == "oldjob.sub\nreport.json\n");
}

TEST_CASE("simulate names the right flag for what is not a submit file") {
    const Workspace workspace;
    workspace.write("pool/config.d/50-hold", "SYSTEM_PERIODIC_HOLD = JobStatus == 2\n");
    workspace.write("job.log", "000 (018.000.000) 2026-01-01 00:00:00 Job submitted from host: <x>\n...\n");
    workspace.write("job.conf", "periodic_hold = JobStatus == 2\nqueue\n");
    for (const auto& [arguments, flag] :
         {std::pair("pool/config.d/50-hold", "`--config`"), std::pair("pool", "`--config`"),
          std::pair("job.log", "`--trace`"), std::pair("job.conf job.log", "`--trace`")}) {
        const Finished refused = workspace.run(std::string("holdcheck simulate ") + arguments);
        CHECK(refused.status == 2);
        CHECK_CONTAINS(refused.err, flag);
    }
    const Finished tooHigh = workspace.run("holdcheck simulate job.conf --config pool --workload short");
    CHECK(tooHigh.status == 0);
    CHECK_CONTAINS(tooHigh.err, "did you mean `pool/config.d`?");
}

TEST_CASE("simulate lets no slip in its flags or rules pass unseen") {
    const Workspace workspace;
    const std::string simulate = "holdcheck simulate --workload short ";
    CHECK(workspace.run(simulate + "-D 'SYSTEM_PERIODIC_HOLD=(1'").status == 0);
    CHECK(workspace.run(simulate + "-D 'SYSTEM_PERIODIC_HOLD=(1' --fail-on hold").status == 1);
    CHECK(workspace.run(simulate + "--set +Foo=1").status == 2);
    CHECK_CONTAINS(workspace.run(simulate + "--set request_memory=8192").err, "did you mean `RequestMemory`?");
}

TEST_CASE("a recorded job is replayed with the submit file's job of its ProcId") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nrequest_memory = $(mem)\nqueue mem in (100, 200)\n");
    workspace.write("jobs.csv", "job,time\n7.0,9\n7.1,9\n7.2,9\n");
    const auto requests = [&](const std::string& flags) {
        const auto report =
            nlohmann::json::parse(workspace.run("holdcheck simulate job.sub --format json " + flags).out);
        std::vector<int> sizes;
        for (const auto& run : report["runs"]) sizes.push_back(run["final"]["RequestMemory"].get<int>());
        return sizes;
    };
    CHECK(requests("--trace jobs.csv") == std::vector{100, 200, 100});
    CHECK(requests("--trace jobs.csv --job 7.1 --proc 0") == std::vector{100});
    CHECK(requests("--workload short:cores=0.1") == std::vector{100});
}

TEST_CASE("simulate says which rule a stranded job's UNDEFINED policy hides") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nperiodic_remove = time() - QDate > SiteLimit\nqueue\n");
    const std::string simulate =
        "holdcheck simulate job.sub --workload short --htcondor 9.0 -D 'SYSTEM_PERIODIC_REMOVE=time() - QDate > 9999'";
    CHECK_CONTAINS(workspace.run(simulate).out,
                   "`SYSTEM_PERIODIC_REMOVE` would remove the job, but `periodic_remove` hides it");
    CHECK_CONTAINS(workspace.run(simulate + " --at 1m --format html").out, "<code>HoldReasonCode = 5</code>");
}
