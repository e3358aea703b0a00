#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

TEST_CASE("a site's transforms and maps decide how long a job may run") {
    const Workspace folder;
    const std::string simulate = "holdcheck simulate job.sub --workload busy:duration=10h --until 1d --config " +
                                 projectPath("tests/data/site").string();
    folder.write("job.sub", "executable = x\nrequest_memory = 2G\nqueue\n");
    const Finished plain = folder.run(simulate);
    CHECK_CONTAINS(plain.out, "held at 1:00:");
    CHECK_CONTAINS(plain.out, "`JOB_TRANSFORM_Defaults` sets `MaxRuntime` here");
    CHECK((plain.out + plain.err).find("template") == std::string::npos);

    folder.write("job.sub", "executable = x\nrequest_memory = 2G\naccounting_group = cs\n+MaxRuntime = 86400\nqueue\n");
    CHECK_CONTAINS(folder.run(simulate).out, "held at 4:00:");

    folder.write("job.sub", "executable = x\nrequest_memory = 300G\nqueue\n");
    const Finished refused = folder.run(simulate);
    CHECK(refused.status == 2);
    CHECK_CONTAINS(refused.err, "10-transforms.conf:17");
    CHECK_CONTAINS(refused.err, "At most 256 GB");
}

TEST_CASE("no gate passes on a site whose transform holds every job") {
    const Workspace folder;
    folder.write("site.conf", "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = SET PeriodicHold JobStatus == 2\n");
    folder.write("history",
                 "ClusterId = 1\nProcId = 0\nJobStatus = 4\nExitCode = 0\nNumJobStarts = 1\nQDate = "
                 "1720000000\nRequestMemory = 1024\n"
                 "JobStartDate = 1720000010\nRemoteWallClockTime = 36000.0\nPeriodicHold = false\n");
    folder.write("site.test.yaml",
                 "version: 1\nconfig: site.conf\ntests:\n  - {name: a, workload: busy, expect: {held: never}}\n");
    const Finished backtest = folder.run("holdcheck backtest history --config site.conf --fail-on held");
    CHECK(backtest.status == 1);
    CHECK_CONTAINS(backtest.out, "periodic_hold");
    const Finished test = folder.run("holdcheck test site.test.yaml");
    CHECK(test.status == 1);
    CHECK_CONTAINS(test.out, "`periodic_hold` holds the job");
}

}  // namespace
}  // namespace holdcheck::tests
