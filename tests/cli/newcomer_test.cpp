// First steps, and first mistakes, that must go well.
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

TEST_CASE("init works on a faulty policy, and finds nothing blind in a sound one") {
    const Workspace workspace;
    workspace.write("low-cpu.sub", readFile(projectPath("policies/pitfalls/low-cpu.sub")));
    CHECK(workspace.run("holdcheck init low-cpu.sub && holdcheck test").status == 0);
    workspace.write("memory.sub",
                    "executable = x\nperiodic_hold = JobStatus == 2 && MemoryUsage > RequestMemory\nqueue\n");
    const Finished finished = workspace.run("holdcheck init memory.sub");
    CHECK(finished.status == 0);
    CHECK((finished.out + finished.err).find("blind") == std::string::npos);
}

TEST_CASE("lint reads any .d folder of configuration as one") {
    const Workspace workspace;
    workspace.write("new.d/10-base.conf", "SYSTEM_PERIODIC_HOLD = JobStatus == 1 && NumJobStarts > 20\n");
    workspace.write("new.d/20-more.conf",
                    "SYSTEM_PERIODIC_HOLD = $(SYSTEM_PERIODIC_HOLD) || (JobStatus == 1 && JobRunCount > 50)\n");
    CHECK(workspace.run("holdcheck lint new.d").status == 0);
    workspace.write("new.d/30-bad", "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 &&\n");
    CHECK_CONTAINS(workspace.run("holdcheck lint new.d").out, "30-bad:1");
}

TEST_CASE("explain takes an event log") {
    for (const std::string log : {"events-25.7.2.log", "events-25.7.2.json"})
        CHECK_CONTAINS(runShell(projectPath("tests/data/logs"), "holdcheck explain " + log).out,
                       "Job 1.0 is completed, and shows 0.09 cores in use");
}

TEST_CASE("simulate names the release that a recorded job ran on") {
    const Finished finished =
        runShell(projectPath("tests/data/logs"), "holdcheck simulate --trace history-file-8.5.8.txt");
    CHECK_CONTAINS(finished.out, "add `--htcondor 8.5.8`");
}

TEST_CASE("a long row of a witness's timeline wraps within its last column") {
    const Finished finished = runShell(projectPath("docs/examples/researcher"), "holdcheck lint job.sub");
    CHECK_CONTAINS(finished.out, "premature: the job was\n" + std::string(31, ' ') + "at 100% CPU");
}

TEST_CASE("the `--` that ends the flags is not taken for a misspelt one") {
    const Finished finished = Workspace().run("holdcheck lint --bogus -- job.sub");
    CHECK(finished.status == 2);
    CHECK(finished.err.find("did you mean") == std::string::npos);
}
