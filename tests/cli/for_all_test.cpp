#include <string>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

/// Runs one test whose `for-all` is `property`, against a small pool.
Finished proveOfPool(const std::string& property, const std::string& more = "") {
    const Workspace workspace;
    workspace.write("pool.conf",
                    "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && RemoteUserCpu / (time() - JobCurrentStartDate) > 8\n"
                    "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && AcctGroup =!= \"ops\"\n" +
                        more);
    workspace.write("a.test.yaml",
                    "version: 1\nconfig: pool.conf\njob: {AcctGroup: ops}\nworkload: busy\nexpect: {held: never}\n"
                    "tests:\n  - name: t\n    for-all: " +
                        property + "\n");
    return workspace.run("holdcheck test 2>&1");
}

TEST_CASE("a for-all test is proved, or fails with the job that breaks it") {
    CHECK(proveOfPool("{where: 'AcctGroup =?= \"ops\"', never: removed}").status == 0);
    CHECK(proveOfPool("{where: 'JobStatus == 5 && HoldReasonCode != 16 && isUndefined(AcctGroup)', always: removed}")
              .status == 0);
    CHECK(proveOfPool("{rule: SYSTEM_PERIODIC_REMOVE, never: error}").status == 0);

    const Finished caseBlind = proveOfPool("{where: 'AcctGroup == \"ops\"', never: removed}");
    CHECK(caseBlind.status == 1);
    CHECK_CONTAINS(caseBlind.out, "\"Ops\" =!= \"ops\"");
    const Finished error = proveOfPool("{rule: SYSTEM_PERIODIC_HOLD, never: error}");
    CHECK(error.status == 1);
    CHECK_CONTAINS(error.out, "`SYSTEM_PERIODIC_HOLD` is error");
    CHECK_CONTAINS(proveOfPool("{never: removed}").out, "no AcctGroup");
}

TEST_CASE("a for-all test covers the machine's holds") {
    const std::string idleCpu = "{where: RemoteUserCpu == 0, never: held}";
    CHECK(proveOfPool(idleCpu).status == 0);
    CHECK_CONTAINS(proveOfPool(idleCpu, "PREEMPT = DiskUsage > Disk\nWANT_HOLD = true\n").out, "`WANT_HOLD` acts");
}

TEST_CASE("a for-all test covers the job that retries with more memory") {
    const std::string frozen =
        "JOB_TRANSFORM_NAMES = T\nJOB_TRANSFORM_T = EVALSET Limit 2 * RequestMemory\n"
        "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > Limit\n";
    CHECK_CONTAINS(proveOfPool("{where: MemoryUsage <= RequestMemory, never: held}", frozen).out, "submitted as");
}

TEST_CASE("a for-all test that cannot fail, or cannot be decided, is an error") {
    for (const auto& [property, complaint] : std::vector<std::pair<std::string, std::string>>{
             {"{where: JobStatus == 9, never: held}", "`where` is true of no job"},
             {"{rule: periodic_hld, never: held}", "no rule `periodic_hld`"},
             {"{where: 'regexp(\"^ops$\", AcctGroup) && size(AcctGroup) == 3', never: removed}",
              "neither proved nor broken"},
             {"{rule: SYSTEM_PERIODIC_REMOVE, never: held}", "no job is held by `SYSTEM_PERIODIC_REMOVE`"},
             {"{never: hold}", "held, released"},
             {"{where: true}", "one of `never` and `always`"},
             {"{never: held}\n    workload: busy", "takes no `workload`"}}) {
        const Finished finished = proveOfPool(property);
        CHECK(finished.status == 2);
        CHECK_CONTAINS(finished.out, complaint);
    }
}

}  // namespace
}  // namespace holdcheck::tests
