#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tests {
namespace {

std::string runTimeLimitOf(int seconds) {
    return fmt::format("SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - JobCurrentStartDate > {}\n", seconds);
}

struct DiffWorkspace : Workspace {
    DiffWorkspace() {
        write("old.conf", runTimeLimitOf(7200));
        write("new.conf", runTimeLimitOf(3000));
    }
};

TEST_CASE("diff gives its verdict as JSON, with commands that show the difference") {
    const DiffWorkspace workspace;
    const Finished finished = workspace.run("holdcheck diff old.conf new.conf --format json");
    CHECK(finished.status == 1);
    const auto json = nlohmann::json::parse(finished.out);
    CHECK(json["verdict"] == "different");
    CHECK(json["direction"] == "stricter");
    const auto& difference = json["differences"].at(0);
    CHECK(difference["old"]["action"] == "none");
    CHECK(difference["new"]["code"] == 26);
    CHECK(difference["now"].get<long>() - std::stol(difference["ad"]["JobCurrentStartDate"].get<std::string>()) ==
          3600);
    CHECK_CONTAINS(workspace.run(difference["new"]["command"].get<std::string>()).out, "0:50:");
    CHECK(workspace.run("holdcheck diff old.conf old.conf").status == 0);
}

TEST_CASE("diff counts the real jobs that a difference touches") {
    const DiffWorkspace workspace;
    std::string history;
    for (const int seconds : {600, 5000, 6000})
        history += fmt::format(
            "ClusterId = {0}\nProcId = 0\nJobStatus = 4\nQDate = 1700000000\nNumJobStarts = 1\nRemoteWallClockTime = "
            "{0}.0\n\n",
            seconds);
    workspace.write("history", history);
    const auto json =
        nlohmann::json::parse(workspace.run("holdcheck diff old.conf new.conf --history history --format json").out);
    CHECK(json["differences"].at(0)["jobs"] == 2);
    CHECK(json["history"] == nlohmann::json{{"jobs", 3}, {"changed", 2}, {"uncertain", 0}});
}

TEST_CASE("diff replays a history without the memory limit, and says what its records lack") {
    const Workspace workspace;
    for (const char* factor : {"2.0", "1.2"})
        workspace.write(
            fmt::format("{}.conf", factor),
            fmt::format("SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > {} * RequestMemory\n", factor));
    const std::string job =
        "ProcId = 0\nJobStatus = 4\nQDate = 1700000000\nNumJobStarts = 1\nRemoteWallClockTime = 36000.0\n"
        "ResidentSetSize = 1800000\n";
    workspace.write("history", "ClusterId = 1\nRequestMemory = 1000\n" + job + "\nClusterId = 2\n" + job);
    const auto json =
        nlohmann::json::parse(workspace.run("holdcheck diff 2.0.conf 1.2.conf --history history --format json").out);
    CHECK(json["history"] == nlohmann::json{{"jobs", 2}, {"changed", 1}, {"uncertain", 1}});
    CHECK(json["assumptions"].at(0)["name"] == "missing-attribute:RequestMemory");
}

TEST_CASE("diff and for-all prove nothing of a submit file that was not read as HTCondor would") {
    const Workspace workspace;
    workspace.write("a.test.yaml", "version: 1\nsubmit: a.sub\ntests:\n  - {name: t, for-all: {never: removed}}\n");
    for (const auto& [line, kind] : {std::pair("include command : ./policy.sh", "skipped-input"),
                                     {"request_memory = $RANDOM_CHOICE(100,200)", "skipped-input"},
                                     {"periodic_remove = $(Cluster) > 100", "cluster-number"}}) {
        workspace.write("a.sub", fmt::format("executable = x\n{}\nqueue\n", line));
        const Finished compared = workspace.run("holdcheck diff a.sub a.sub");
        CHECK(compared.status == 2);
        CHECK_CONTAINS(compared.out, kind);
        CHECK(workspace.run("holdcheck test").status == 1);
    }
}

TEST_CASE("diff lists what changed and was not compared") {
    const DiffWorkspace workspace;
    workspace.write("new.conf",
                    "MAX_SHADOW_EXCEPTIONS = 1\nLIMIT = 7200\n"
                    "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && time() - JobCurrentStartDate > $(LIMIT)\n");
    CHECK(workspace.run("holdcheck diff old.conf new.conf").out ==
          "same: every job is treated alike by what is compared\n\n"
          "note: changed, and not compared: `MAX_SHADOW_EXCEPTIONS`\n");
    workspace.write("a.sub", "executable = x\noutput = $(Cluster).out\nrequest_memory = 2G\nqueue\n");
    workspace.write(
        "b.sub", "executable = x\noutput = $(Cluster).out\nm = 2048\nrequest_memory = $(m)\nkill_sig = 9\nqueue 2\n");
    const auto json = nlohmann::json::parse(workspace.run("holdcheck diff a.sub b.sub --format json").out);
    CHECK(json["verdict"] == "same");
    CHECK(json["uncompared"] == nlohmann::json::array({"kill_sig", "queue"}));
}

TEST_CASE("diff keeps users' text out of Markdown's syntax") {
    const DiffWorkspace workspace;
    workspace.write("new.conf", runTimeLimitOf(7200) + "SYSTEM_PERIODIC_HOLD_REASON = \"a | b ``` @all <img>\"\n");
    const Finished finished = workspace.run("holdcheck diff old.conf new.conf --format markdown");
    CHECK(finished.status == 0);
    CHECK_CONTAINS(finished.out, "| ```` \"a \\| b ``` @all <img>\" ```` |\n");
    CHECK_CONTAINS(finished.out, "\n````text\n");
}

TEST_CASE("diff is undecided, never the same, when the solver is missing, fails or has no time") {
    const DiffWorkspace workspace;
    const Finished missing = workspace.run("h=$(command -v holdcheck); PATH=/nonexistent $h diff old.conf new.conf");
    CHECK(missing.status == 2);
    CHECK_CONTAINS(missing.err, "apt install z3");
    for (const std::string script :
         {"exit 1", "while read -r line; do echo '(error \"no\")'; echo end-of-reply; done", "exec sleep 60"}) {
        workspace.write("bin/z3", fmt::format("#!/bin/sh\n{}\n", script));
        const Finished broken =
            workspace.run("chmod +x bin/z3; PATH=$PWD/bin:$PATH holdcheck diff old.conf new.conf --timeout 1");
        CHECK(broken.status == 2);
        CHECK(broken.out.starts_with("unknown: "));
    }
}

TEST_CASE("diff refuses what cannot be compared, and finds the job of a file that differs") {
    const DiffWorkspace workspace;
    workspace.write("jobs/a.sub", "executable = x\nrequest_memory = $(m)\nqueue m in (1, 2, 3)\n");
    workspace.write("jobs/b.sub", "executable = x\nrequest_memory = $(m)\nqueue m in (1, 2, 4)\n");
    CHECK_CONTAINS(workspace.run("holdcheck diff old.conf jobs/a.sub").err, "is a submit file and `old.conf` is not");
    CHECK_CONTAINS(workspace.run("holdcheck diff old.conf").err, "--htcondor 23.0,25");
    CHECK_CONTAINS(workspace.run("mkdir none && holdcheck diff none none").err, "there is nothing to compare");
    CHECK_CONTAINS(workspace.run("touch a.dag && holdcheck diff a.dag a.dag").err, "is a DAG");
    CHECK_CONTAINS(workspace.run("holdcheck diff jobs jobs").err, "holds the submit file `a.sub`");
    CHECK_CONTAINS(workspace.run("holdcheck diff jobs/a.sub jobs/b.sub").out,
                   "RequestMemory: changed, for job 2 of the file");
}

TEST_CASE("the GitHub action compares with the base commit and writes the summary") {
    const DiffWorkspace workspace;
    const std::string commit = "git add -A . && git -c user.name=a -c user.email=a@example.org commit -qm a";
    REQUIRE(workspace
                .run("mkdir -p repo/config.d temp/holdcheck && ln -s \"$(command -v holdcheck)\" temp/holdcheck/ && cd "
                     "repo && git init -q && "
                     "cp ../old.conf config.d/10.conf && " +
                     commit + " && cp ../new.conf config.d/10.conf && cp ../old.conf added.conf")
                .status == 0);
    const auto action = [&](const std::string& failOn) {
        return workspace.run(
            fmt::format("export RUNNER_TEMP=$PWD/temp GITHUB_STEP_SUMMARY=$PWD/summary GITHUB_OUTPUT=$PWD/outputs "
                        "GITHUB_ACTION_PATH='{0}' INPUT_COMMAND=diff "
                        "INPUT_PATHS='config.d\nadded.conf' INPUT_ARGS= INPUT_BASE=HEAD INPUT_FAIL_ON={1}; cd repo && "
                        "'{0}/packaging/action.sh' run",
                        projectPath("").string(), failOn));
    };
    CHECK(action("unknown").status == 0);
    CHECK_CONTAINS(workspace.read("summary"), "### `config.d`: different");
    CHECK_CONTAINS(workspace.read("summary"), "--> base/config.d/10.conf:1");
    CHECK_CONTAINS(workspace.read("summary"), "### `added.conf`: different");
    CHECK_CONTAINS(workspace.read("outputs"), "verdict=different\n");
    CHECK(action("different").status == 1);
}

}  // namespace
}  // namespace holdcheck::tests
