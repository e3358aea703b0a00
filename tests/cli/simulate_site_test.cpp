// The flags that put a job in its surroundings: machines, routes and DAGs.
#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

namespace {

nlohmann::json runsIn(const Workspace& workspace, const std::string& arguments) {
    const Finished finished = workspace.run("holdcheck simulate --format json " + arguments);
    INFO(finished.err);
    REQUIRE(finished.status == 0);
    return nlohmann::json::parse(finished.out)["runs"];
}

std::string nodeResultsIn(const Workspace& workspace, const std::string& arguments) {
    std::string results;
    for (const nlohmann::json& run : runsIn(workspace, "flow.dag " + arguments))
        results += run["node"]["result"].get<std::string>() + " ";
    return results;
}

}  // namespace

TEST_CASE("--machine takes a short form or the ads of slots") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nrequest_memory = 64G\nqueue\n");
    const std::string small = "Cpus = 8\nMemory = 16000\nDisk = 99999999\nPartitionableSlot = true\n\n";
    const std::string large = "Cpus = 8\nMemory = 99000\nDisk = 99999999\n";
    workspace.write("small.ad", small + large + "DynamicSlot = true\n");
    workspace.write("both.ad", small + large);
    workspace.write("job.ad", small + "JobStatus = 2\n");
    const std::string job = "job.sub --workload short --machine ";
    CHECK(runsIn(workspace, job + "memory=128G")[0]["ending"] == "completed");
    CHECK(runsIn(workspace, job + "both.ad")[0]["ending"] == "completed");
    CHECK(runsIn(workspace, job + "small.ad")[0]["ending"] == "never-starts");
    CHECK_CONTAINS(runsIn(workspace, job + "memory=32G")[0]["summary"].get<std::string>(), "no machine has more than");
    CHECK_CONTAINS(workspace.run("holdcheck simulate " + job + "job.ad").err, "job.ad:6");
    CHECK(workspace.run("holdcheck simulate " + job + "memroy=1G").status == 2);
}

TEST_CASE("--route simulates the job that the router makes") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nqueue\n");
    workspace.write("ce.conf",
                    "JOB_ROUTER_ROUTE_NAMES = Local\nJOB_ROUTER_ROUTE_Local @=end\nUNIVERSE vanilla\n"
                    "SET PeriodicRemove RemoteUserCpu > 600\n@end\n");
    CHECK(runsIn(workspace, "job.sub --config ce.conf --workload busy")[0]["ending"] == "completed");
    CHECK(runsIn(workspace, "job.sub --config ce.conf --workload busy --route Local")[0]["ending"] == "removed");
}

TEST_CASE("each retry of a DAG node is a new job") {
    const Workspace workspace;
    workspace.write(
        "job.sub",
        "executable = x\nperiodic_remove = RemoteUserCpu > $(limit) * ($(RETRY) + 1)\nmax_retries = 1\nqueue\n");
    workspace.write("held.sub", "executable = x\nperiodic_hold = RemoteUserCpu > 5\nqueue\n");
    workspace.write("flow.dag",
                    "JOB a job.sub\nVARS a limit=\"1400\"\nRETRY a 3 UNLESS-EXIT 7\nJOB b held.sub\nRETRY b 3\n");
    CHECK(nodeResultsIn(workspace, "--node a --workload busy:duration=1h") == "retried retried succeeds ");
    CHECK(nodeResultsIn(workspace, "--node b --workload busy") == "waits ");

    workspace.write("fails.csv", "time,ExitCode\n60,1\n");
    workspace.write("gives-up.csv", "time,ExitCode\n60,7\n");
    workspace.write("mends.csv", "attempt,time,ExitCode\n1,60,1\n2,60,1\n3,60,0\n");
    CHECK(nodeResultsIn(workspace, "--node a --trace gives-up.csv") == "fails ");
    CHECK(nodeResultsIn(workspace, "--node a --trace mends.csv") == "retried succeeds ");
    const nlohmann::json runs = runsIn(workspace, "flow.dag --node a --trace fails.csv");
    REQUIRE(runs.size() == 4);
    CHECK(runs[3]["node"]["result"] == "fails");
    CHECK(runs[3]["final"]["NumJobStarts"] == 2);
    const std::string text = workspace.run("holdcheck simulate flow.dag --node a --trace fails.csv").out;
    CHECK_CONTAINS(text, "retry 3");
    CHECK(text.find("retry 2") == std::string::npos);

    workspace.write("flow.dag", "JOB a held.sub\nRETRY a 3\nABORT-DAG-ON a 7 RETURN 1\nJOB b held.sub DIR . NOOP\n");
    workspace.write("held.sub", "executable = x\nqueue\n");
    CHECK(nodeResultsIn(workspace, "--node a --trace gives-up.csv") == "fails ");
    CHECK_CONTAINS(workspace.run("holdcheck simulate flow.dag --node b").err, "no job for a node marked `NOOP`");
    const std::string limited = " --workload short -D DAGMAN_MAX_JOB_HOLDS=1 --fail-on hold";
    CHECK_CONTAINS(workspace.run("holdcheck simulate flow.dag --node a" + limited).out, "unapplied-knob");
    CHECK(workspace.run("holdcheck simulate held.sub" + limited).status == 0);

    workspace.write("flow.dag", "JOB a held.sub\nRETRY a 3\nSCRIPT POST a check.sh\n");
    CHECK_CONTAINS(workspace.run("holdcheck simulate flow.dag --workload short").out, "the node's scripts are not run");
}

TEST_CASE("a retry of a DAG node is submitted as the try before it ends") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nperiodic_remove = QDate > 1767225600 + 300\nqueue\n");
    workspace.write("flow.dag", "JOB a job.sub\nRETRY a 1\n");
    const nlohmann::json runs = runsIn(workspace, "flow.dag --workload crashes:duration=10m");
    CHECK(runs.at(0)["ending"] == "completed");
    CHECK(runs.at(1)["ending"] == "removed");
}

TEST_CASE("a machine policy reads the same ad under each name of a scope") {
    const Workspace workspace;
    for (const std::string absent : {"MY.NumJobStarts", "self.NumJobStarts", "TARGET.Activity", "other.Activity"}) {
        INFO(absent);
        workspace.write("pool.conf",
                        "WANT_HOLD = true\nPREEMPT = isUndefined(" + absent + ") && time() - JobStart > 3600\n");
        CHECK(runsIn(workspace, "--config pool.conf --workload busy")[0]["ending"] == "stranded");
    }
}
