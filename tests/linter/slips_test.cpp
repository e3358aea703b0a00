// Slips that HTCondor takes in silence, or refuses far from the policy.

#include "tests/linter/behaviour_cases.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::linter {
namespace {

/// Of the errors and warnings under the workspace, as `rule:line`.
std::string slipsUnder(const tests::Workspace& workspace) {
    std::string slips;
    for (const Finding& finding : seriousFindingsOf(workspace.path().string(), {}))
        slips += finding.diagnostic.rule + ":" + std::to_string(finding.diagnostic.location().line()) + " ";
    return slips;
}

}  // namespace

TEST_CASE("a retry that DAGMan would refuse is an error, unless a program is to fill it in") {
    const auto [line, slips] = GENERATE(table<std::string, std::string>({{"RETRY A three", "invalid-statement:2 "},
                                                                         {"RETRY A", "invalid-statement:2 "},
                                                                         {"RETYR A 3", "invalid-statement:2 "},
                                                                         {"retry A 3 unless-exit -1", ""},
                                                                         {"ABORT_DAG_ON A 2", ""},
                                                                         {"# RETYR A 3", ""},
                                                                         {"RETRY A {retries}", ""},
                                                                         {"RETRY A MAX_RETRIES", ""}}));
    const tests::Workspace workspace;
    workspace.write("a.sub", "executable = a\nqueue\n");
    workspace.write("a.dag", "JOB A a.sub\n" + line + "\n");
    INFO(line);
    CHECK(slipsUnder(workspace) == slips);
}

TEST_CASE("the first line of a map that can match nobody is reported") {
    const auto [lines, slips] =
        GENERATE(table<std::string, std::string>({{"# groups\n\n* ana cs\n* /^b/ ops\n", ""},
                                                  {"* ana cs\nbo ops\nchen ops\n", "missing-user-map:2 "},
                                                  {"*,ana,cs\n", "missing-user-map:1 "},
                                                  {"* /(ana/ cs\n", "missing-user-map:1 "}}));
    const tests::Workspace workspace;
    workspace.write("groups.map", lines);
    workspace.write("pool.conf",
                    "CLASSAD_USER_MAPFILE_G = groups.map\nSCHEDD_CLASSAD_USER_MAP_NAMES = G\n"
                    "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && userMap(\"G\", Owner) =?= \"cs\"\n");
    INFO(lines);
    CHECK(slipsUnder(workspace) == slips);
}

TEST_CASE("a backup that undoes an edit is reported") {
    const tests::Workspace workspace;
    const std::string policy = "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && NumJobStarts > $(MOST)\n";
    workspace.write("config.d/20-policy.conf", "MOST = 5\n" + policy);
    workspace.write("config.d/20-policy.conf~", "MOST = 10\n" + policy);
    CHECK(slipsUnder(workspace).empty());
    workspace.write("config.d/20-policy.conf.bak", "MOST = 10\n" + policy);
    CHECK(slipsUnder(workspace) == "overridden-definition:1 ");
}

TEST_CASE("anchors and tags of YAML are no part of a value") {
    const auto lead = GENERATE(as<std::string>(), "&rule ", "!!str ", "!unsafe ");
    const auto job = [&](const std::string& rest) {
        return "job:\n  executable: a\n  periodic_remove: " + lead + "JobStatus == 5\n    && " + rest + "\n";
    };
    CHECK(seriousRulesIn("job.yaml", job("NumJobStarts > 3")).empty());
    CHECK(seriousRulesIn("job.yaml", job("NumJobStart > 3")) == "unknown-attribute:4");
}

}  // namespace holdcheck::linter
