#include <string>
#include <vector>

#include "base/text.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

using namespace holdcheck::tests;

TEST_CASE("docs/assumptions.md has a row for every kind of assumption") {
    const Finished found = runShell(projectPath("."),
                                    "grep -rhoE --include='*.cpp' --exclude-dir=build --exclude-dir=tests "
                                    "'(\\.kind = |job\\.assume\\()\"[a-z-]+\"' . | cut -d'\"' -f2 | sort -u");
    CHECK_CONTAINS(found.out, "unparsed-knob\n");
    const std::string page = readFile(projectPath("docs/assumptions.md"));
    for (const std::string_view kind : holdcheck::base::splitWords(found.out, "\n")) {
        INFO(kind);
        CHECK(page.find("\n| `" + std::string(kind) + "` |") != std::string::npos);
    }
}

TEST_CASE("every command says what it assumes in every format, and a gate waits for it to be accepted") {
    const Workspace workspace;
    workspace.write("job.sub", "executable = x\nperiodic_hold = JobStatus == 1 && NumJobStarts > 5\nqueue\n");
    workspace.write("pool.conf", "SYSTEM_PERIODIC_HOLD = JobStatus == 1 && NumJobStarts > 5\n");
    workspace.write("job.ad",
                    "ClusterId = 1\nProcId = 0\nJobStatus = 4\nQDate = 1700000000\nNumJobStarts = 1\nExitCode = 0\n"
                    "RemoteWallClockTime = 60.0\n");
    workspace.write("a.test.yaml",
                    "submit: job.sub\nhtcondor: 99.0.0\ntests: [{name: a, workload: short, expect: {held: never}}]\n");
    struct Case {
        std::string command;
        std::vector<std::string> formats;
        int blockedStatus;
    };
    const std::vector<Case> cases{
        {"simulate job.sub --workload short --fail-on hold --htcondor 99.0.0", {"text", "json", "html"}, 1},
        {"test a.test.yaml", {"text", "json", "sarif", "junit", "github", "gitlab", "line"}, 1},
        {"backtest job.ad --config pool.conf --fail-on held --htcondor 99.0.0", {"text", "json", "csv", "html"}, 1},
        {"diff pool.conf pool.conf --htcondor 99.0.0", {"text", "json"}, 2},
        {"lint job.sub --htcondor 99.0.0", {"text", "json", "sarif", "junit", "github", "gitlab", "line"}, 0},
        {"explain job.ad --htcondor 99.0.0", {"text", "json"}, 0},
        {"expand job.sub --htcondor 99.0.0", {"text", "json"}, 0},
        {"expand pool.conf --htcondor 99.0.0", {"text", "json"}, 0},
        {"eval 1 --htcondor 99.0.0", {"text", "json"}, 0}};
    for (const Case& each : cases) {
        for (const std::string& format : each.formats) {
            INFO(each.command << " --format " << format);
            const Finished finished = workspace.run("holdcheck " + each.command + " --format " + format);
            CHECK_CONTAINS(finished.out + finished.err, "is newer than holdcheck knows");
            CHECK(finished.status == each.blockedStatus);
        }
        INFO(each.command);
        if (each.blockedStatus != 0)
            CHECK(workspace.run("holdcheck " + each.command + " --assume unknown-release").status == 0);
    }
}
