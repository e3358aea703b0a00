#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

TEST_CASE("--output never replaces an input, however that is named") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\ninclude : policy.inc\nqueue\n");
    workspace.write("policy.inc", "periodic_hold = RemoteUserCpu > 100\n");
    workspace.write("job.csv", "time,RemoteUserCpu\n0,0\n60,60\n");
    workspace.write("job.ad", "ClusterId = 1\nProcId = 0\nJobStatus = 4\nRemoteWallClockTime = 60\n");
    workspace.write("job.test.yaml", "submit: job.sub\ntests:\n  - {name: a, trace: job.csv, expect: {held: never}}\n");
    workspace.run("ln -s job.sub link");
    const std::string before = workspace.run("ls; cat *").out;
    for (const std::string command :
         {"lint job.sub --output job.sub", "lint . --output job.sub", "expand job.sub --output link",
          "expand job.sub --output policy.inc", "simulate job.sub --trace job.csv --output ./job.csv",
          "trace - --output job.csv < job.csv", "eval 1 --ad job.ad --output job.ad", "explain job.ad --output job.ad",
          "backtest job.ad -D SYSTEM_PERIODIC_HOLD=false --output job.ad", "test --output job.test.yaml"}) {
        INFO(command);
        const Finished refused = workspace.run("holdcheck " + command);
        CHECK(refused.status == 2);
        CHECK_CONTAINS(refused.err, "is an input");
    }
    CHECK(workspace.run("ls; cat *").out == before);
}

TEST_CASE("--output replaces an earlier report in the folder that is checked") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nqueue\n");
    for (const std::string name : {"report.json", "report.sarif", "report.xml", "report.txt", "report"}) {
        workspace.write(name, "old\n");
        CHECK(workspace.run("holdcheck lint . --format json --output " + name).status == 0);
        CHECK_CONTAINS(workspace.read(name), "findings");
    }
}
