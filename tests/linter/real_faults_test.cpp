// Faults that people really made, and policies on which the linter once said nothing or gave up.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/linter/behaviour_cases.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {

TEST_CASE("every real fault is found on its own lines, and its twin passes") {
    int cases = 0;
    for (const auto& folder : std::filesystem::directory_iterator(tests::projectPath("tests/data/faults"))) {
        INFO(folder.path().string());
        const auto about = nlohmann::json::parse(tests::readFile(folder.path() / "case.json"));
        const auto release = htcondor::Release::parse(about["htcondor"].get<std::string>());
        const std::string extension = std::filesystem::exists(folder.path() / "bad.sub") ? ".sub" : ".conf";
        const auto lines = about["lines"].get<std::vector<std::size_t>>();
        const auto isOnItsLines = [&](const Finding& finding) {
            return std::ranges::count(lines, finding.diagnostic.location().line()) > 0;
        };
        CHECK(std::ranges::any_of(seriousFindingsOf((folder.path() / "bad").string() + extension, release),
                                  isOnItsLines));
        CHECK(seriousFindingsOf((folder.path() / "good").string() + extension, release).empty());
        ++cases;
    }
    CHECK(cases >= 32);
}

TEST_CASE("a memory retry must answer the code that the site holds with") {
    const tests::Workspace workspace;
    workspace.write("site.conf", "CGROUP_MEMORY_LIMIT_POLICY = none\nuse POLICY : HOLD_IF_MEMORY_EXCEEDED\n");
    const auto lintWithCodes = [&](const std::string& codes) {
        workspace.write("job.sub", "executable = job\nrequest_memory = member(LastHoldReasonCode ?: 0, " + codes +
                                       ") ? 2500 * (NumHolds + 1) : 2500\nperiodic_release = member(HoldReasonCode, " +
                                       codes + ") && JobRunCount < 4\nqueue\n");
        return workspace.run("holdcheck lint job.sub --config site.conf");
    };
    CHECK_CONTAINS(lintWithCodes("{26, 34}").out,
                   "warning[memory-hold-not-retried]: a job that runs out of memory is held with code 21");
    CHECK(lintWithCodes("{21, 26, 34}").status == 0);
}

TEST_CASE("the peak that a spike leaves behind is found") {
    CHECK_CONTAINS(seriousRulesIn("pool.conf",
                                  "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && ResidentSetSize > 1000*RequestMemory\n"
                                  "SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 34 && NumShadowStarts <= 2\n"),
                   "retry-without-more-memory:2");
}

TEST_CASE("short policies are analysed to the end, however slow they are to simulate") {
    for (const char* text :
         {"SYSTEM_PERIODIC_HOLD = ((JobStatus == 2 && (CurrentTime - JobStartDate) - (RemoteUserCpu + RemoteSysCpu) > "
          "300) =?= true) "
          "|| (JobStatus != 5 && (time() - JobCurrentStartExecutingDate) > 3*24*3600 && (RemoteUserCpu + RemoteSysCpu) "
          "/ "
          "(time() - JobCurrentStartExecutingDate) < 0.9)\n",
          "SYSTEM_PERIODIC_HOLD = (JobStatus == 2 && ResidentSetSize > 2000*RequestMemory) || (JobStatus == 2 && "
          "floor(real(RemoteUserCpu)/60) - max({1, (RemoteWallClockTime - CumulativeSuspensionTime)/60}) > 5)\n"
          "SYSTEM_PERIODIC_REMOVE = NumJobStarts > 4\nSHADOW_QUEUE_UPDATE_INTERVAL = 60\n"}) {
        const std::string rules = seriousRulesIn("pool.conf", text);
        INFO(rules);
        CHECK(!rules.empty());
        CHECK(rules.find("analysis-incomplete") == std::string::npos);
    }
}

TEST_CASE("a job that is not followed to its end is an assumption") {
    const tests::Workspace workspace;
    workspace.write("pool.conf",
                    "SYSTEM_PERIODIC_REMOVE = JobStatus == 2 && RemoteUserCpu - RemoteWallClockTime > 600 + 1000000 * "
                    "(RequestCpus - 1) + RemoteWallClockTime * (RequestCpus - 1)\n");
    CHECK_CONTAINS(workspace.run("holdcheck lint pool.conf --format json").out, "short-witness");
}

TEST_CASE("a macro that only START lacks is a note") {
    CHECK(seriousRulesIn("pool.conf", "START = true && ($(Custom_Start))\n").empty());
    CHECK(seriousRulesIn("pool.conf", "START = true && ($(Custom_Start))\nPREEMPT = !($(Custom_Start))\n")
              .starts_with("unknown-macro"));
}

TEST_CASE("a hold blocks the retries only of the nodes that have them") {
    const tests::Workspace workspace;
    for (const char* name : {"a.sub", "b.sub"})
        workspace.write(name, "executable = job\non_exit_hold = ExitCode =!= 0\nqueue\n");
    const std::vector<Finding> findings =
        seriousFindingsOf(workspace.write("w.dag", "JOB A a.sub\nJOB B b.sub\nRETRY B 3\n"), {});
    REQUIRE(findings.size() == 1);
    CHECK(findings.front().diagnostic.rule == "hold-blocks-dag-retry");
    CHECK(findings.front().diagnostic.location().source->name().ends_with("b.sub"));
}

}  // namespace holdcheck::linter
