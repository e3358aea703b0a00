// Input that is legal or nearly so, and that a reader could misread in silence.
#include <fmt/core.h>

#include "cli/command.h"
#include "tests/support/catch.h"
#include "tests/support/hostile_inputs.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

namespace {

/// All that `holdcheck trace` says of a file.
std::string tracedFrom(const std::string& text) {
    const Workspace workspace;
    workspace.write("input", text);
    const Finished finished = workspace.run("holdcheck trace input");
    CHECK((finished.status == 0 || finished.status == 2));
    return finished.out + finished.err;
}

}  // namespace

TEST_CASE("a piped configuration serves every release") {
    const std::string report = Workspace()
                                   .run(
                                       "echo 'SYSTEM_PERIODIC_HOLD = JobStatus == 2' | "
                                       "holdcheck simulate --config - --workload busy --htcondor 24,25")
                                   .out;
    CHECK_CONTAINS(report, "code 26");
    CHECK(report.find("completes") == std::string::npos);
}

TEST_CASE("local files and includes are found beside the main file, for every daemon") {
    const Workspace workspace;
    workspace.write("first.conf", "A = 1\n");
    workspace.write("pool/condor_config", "LOCAL_CONFIG_DIR = config.d\nLOCAL_CONFIG_FILE = gone also-gone\n");
    workspace.write("pool/config.d/10.conf", "include ifexist : common.inc\nSCHEDD.B = 1\n");
    workspace.write("pool/common.inc", "LIMIT = 5\n");
    const Finished finished =
        workspace.run("holdcheck expand pool/condor_config --config first.conf --knob LIMIT,SCHEDD.LIMIT");
    CHECK(finished.out == "LIMIT = 5\nSCHEDD.LIMIT = 5\n");
    CHECK_CONTAINS(finished.err, "`also-gone` is not here");
}

TEST_CASE("a policy that rests on a stand-in value says so") {
    CHECK_CONTAINS(
        Workspace()
            .run("holdcheck simulate --workload short -D 'SYSTEM_PERIODIC_HOLD=RequestMemory > $(DETECTED_MEMORY)'")
            .out,
        "depends on the machine");
}

TEST_CASE("neither .git nor the target of a linked test file is read") {
    const Workspace workspace;
    workspace.write("repository/.git/config", "token = hunter2\n");
    workspace.write("repository/job.sub", jobWith("include : .git/config\n+Leak = \"$(token)\""));
    workspace.write("outside.txt", "token: hunter2\n");
    workspace.run("ln -s ../outside.txt repository/a.test.yaml");
    for (const char* command : {"holdcheck expand repository/job.sub", "holdcheck test repository"}) {
        const Finished finished = workspace.run(command);
        CHECK_CONTAINS(finished.err, "outside-root");
        CHECK((finished.out + finished.err).find("hunter2") == std::string::npos);
    }
}

TEST_CASE("a file cannot pass a syntax error off as an unknown value") {
    const Workspace workspace;
    workspace.write("job.sub", jobWith("periodic_hold = JobStatus == 2 ))) __unknown_"));
    CHECK(workspace.run("holdcheck lint job.sub").status == 1);
    CHECK(workspace.run("holdcheck simulate job.sub").status == 2);
}

TEST_CASE("a DAG node may be named noop") {
    const Workspace workspace;
    workspace.write("bad.sub", jobWith("periodic_hold = ("));
    workspace.write("a.dag", "JOB noop bad.sub\n");
    CHECK(workspace.run("holdcheck lint a.dag").status == 1);
}

TEST_CASE("a long default is expanded, and a flood of unclosed references refused") {
    const Workspace workspace;
    workspace.write("long.conf", "A = $(B:" + std::string(10'000, 'x') + ")\n");
    CHECK(workspace.run("holdcheck expand long.conf").out == "A = " + std::string(10'000, 'x') + "\n");
    workspace.write("flood.conf", "A = " + copiesOf("$INT(", 50'000) + "\n");
    CHECK(namesLimit(workspace.run("holdcheck expand flood.conf").err, holdcheck::base::kMacroWork));
}

TEST_CASE("a result sent to /dev/stdout adds to a log") {
    CHECK(Workspace().run("echo old >log; holdcheck eval 1 --output /dev/stdout >>log; cat log").out == "old\n1\n");
}

TEST_CASE("a date needs no time of day") {
    CHECK(Workspace().run("holdcheck eval 'time()' --now 2026-01-01").out == "1767225600\n");
}

TEST_CASE("odd headings and names stay harmless") {
    CHECK_CONTAINS(tracedFrom("```,time\n"), "error");
    CHECK_CONTAINS(tracedFrom("time (s);ResidentSetSize (KiB)\n0;7\n"), "1,0,exit,7");
    CHECK(tracedFrom(R"({"JobStatus": 4, "RemoteWallClockTime": 9, "Chirpx,=1+1": 5})").find("=1+1") ==
          std::string::npos);
}

TEST_CASE("an ad whose figures have been rewritten is not misread") {
    CHECK_CONTAINS(tracedFrom(R"({"JobStatus": 4, "RemoteWallClockTime": "9"})"), "must be a number, not text");
    CHECK_CONTAINS(tracedFrom(R"({"JobStatus": 4, "QDate": 1700000000000})"), "must be in seconds since 1970");
}

TEST_CASE("a running job of unknown length is not taken for one that never starts") {
    CHECK_CONTAINS(tracedFrom("JobStatus = 2\n"), "unknown");
}

TEST_CASE("jobs of two schedds stay apart") {
    const auto snapshot = [](const char* schedd, int start) {
        return fmt::format(
            "ClusterId = 18\nJobStatus = 2\nGlobalJobId = \"{}#18.0\"\nJobCurrentStartDate = {}\nServerTime = {}\n\n",
            schedd, start, start + 100);
    };
    CHECK(tracedFrom(snapshot("a", 1'700'000'000) + snapshot("b", 1'700'001'000)).find("evict") == std::string::npos);
}

TEST_CASE("a log in UTC has no summer time") {
    CHECK_CONTAINS(tracedFrom("001 (001.000.000) 2026-01-01T00:02:00Z Job executing on host: <a>\n...\n"
                              "006 (001.000.000) 2026-01-01T00:00:50Z Image size of job updated: 5\n...\n"
                              "005 (001.000.000) 2026-01-01T00:12:00Z Job terminated.\n"
                              "\t(1) Normal termination (return value 0)\n...\n"),
                   ",600,exit");
}

TEST_CASE("a logged memory hold comes again until the request has grown") {
    const Workspace workspace;
    workspace.write("job.log",
                    "001 (001.000.000) 2026-01-01 00:00:00 Job executing on host: <a>\n...\n"
                    "012 (001.000.000) 2026-01-01 00:10:00 Job was held.\n"
                    "\tJob has gone over cgroup memory limit of 2048 megabytes.\n\tCode 34 Subcode 102\n...\n");
    workspace.write("job.sub", jobWith("request_memory = $(memory)\nperiodic_release = HoldReasonCode == 34"));
    CHECK(workspace.run("holdcheck simulate job.sub --trace job.log -D memory=2G --fail-on loop").status == 1);
    CHECK(workspace.run("holdcheck simulate job.sub --trace job.log -D memory=8G").out.find("HELD") ==
          std::string::npos);
}

TEST_CASE("a log says what it cannot tell of a policy's hold") {
    const Workspace workspace;
    workspace.write("job.log",
                    "001 (001.000.000) 2026-01-01 00:00:00 Job executing on host: <a>\n...\n"
                    "012 (001.000.000) 2026-01-01 00:10:00 Job was held.\n"
                    "\tThe job attribute OnExitHold expression 'true' evaluated to TRUE\n\tCode 3 Subcode 0\n...\n");
    workspace.write("job.sub",
                    jobWith("periodic_hold = JobStatus == 2 && RemoteWallClockTime > 60 && RemoteUserCpu < 5"));
    const std::string report = workspace.run("holdcheck simulate job.sub --trace job.log").out;
    CHECK_CONTAINS(report, "held as it exited");
    CHECK_CONTAINS(report, "perhaps premature");
}

TEST_CASE("no command crashes on a wrong value of any flag") {
    // Names too long to be stored inside a string, so that one that is freed twice stops the program.
    const Workspace workspace;
    const std::string job = "a-long-name-for-a-job.sub";
    workspace.write(job, "executable = x\nperiodic_hold = NumJobStarts > 5\nqueue\n");
    for (const holdcheck::cli::Command& command : holdcheck::cli::allCommands()) {
        const auto& options = command.options;
        const auto positionals = std::ranges::count_if(options, &holdcheck::cli::Option::isPositional);
        std::string start = "holdcheck " + command.name;
        for (int i = 0; i < positionals; ++i) start += " " + job;
        for (const holdcheck::cli::Option& option : options) {
            if (option.isPositional() || option.value.empty()) continue;
            const std::string line = start + " " + option.name + " 'a value that nothing takes' </dev/null";
            INFO(line);
            CHECK(workspace.run(line).status <= 2);
        }
    }
}
