#include "prover/diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "prover/describe.h"
#include "tests/prover/subjects.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::prover {
namespace {

Comparison comparePools(const std::string& old, const std::string& changed) {
    return compare(poolSubject(old), poolSubject(changed), sharedSolver());
}

Comparison compareJobs(const std::string& old, const std::string& changed) {
    return compare(jobSubject(old), jobSubject(changed), sharedSolver());
}

Comparison compareHolds(const std::string& old, const std::string& changed) {
    const auto holding = [](const std::string& condition) {
        return fmt::format("AGE = (time() - JobCurrentStartDate)\nSYSTEM_PERIODIC_HOLD = JobStatus == 2 && ({})\n",
                           condition);
    };
    return comparePools(holding(old), holding(changed));
}

/// Each difference as "policy: old -> new".
std::vector<std::string> kindsIn(const std::vector<Difference>& differences) {
    std::vector<std::string> kinds;
    kinds.reserve(differences.size());
    for (const Difference& each : differences)
        kinds.push_back(
            fmt::format("{}: {} -> {}", each.policy, each.treatments[0].describe(), each.treatments[1].describe()));
    std::ranges::sort(kinds);
    return kinds;
}

using Kinds = std::vector<std::string>;

TEST_CASE("diff: pairs of policies get their known verdicts") {
    std::istringstream lines(tests::readFile(tests::projectPath("tests/data/pairs.jsonl")));
    int count = 0;
    for (std::string line; std::getline(lines, line); ++count) {
        const auto pair = nlohmann::json::parse(line);
        INFO(pair["name"]);
        CHECK(verdictOf(comparePools(pair["old"], pair["new"])) == pair["verdict"].get<std::string>());
    }
    CHECK(count == 8);
}

TEST_CASE("diff: rewritings that keep the meaning are proved the same") {
    for (const auto& [old, changed] : std::vector<std::pair<std::string, std::string>>{
             {"MemoryUsage / RequestMemory >= 2", "MemoryUsage >= 2 * RequestMemory"},
             {"$(AGE) > 60 && RemoteUserCpu / RequestCpus / $(AGE) < 0.25",
              "$(AGE) > 60 && 4 * RemoteUserCpu < $(AGE) * RequestCpus"},
             {"toUpper(Owner) =?= \"BOB\"", "Owner == \"Bob\""},
             {"regexp(\"^a\", AcctGroup) || regexp(\"^b\", AcctGroup)",
              "regexp(\"^b\", AcctGroup) || regexp(\"^a\", AcctGroup)"},
             {"MemoryUsage > max({RequestMemory, 1024})", "MemoryUsage > RequestMemory && MemoryUsage > 1024"},
             {"stricmp(Owner, \"bob\") == 0", "Owner == \"Bob\""},
             {"strcmp(Owner, \"bob\") != 0", "Owner =!= \"bob\""},
             {"stringListMember(string(JobPrio), \"12,-3,07,x\")", "JobPrio == 12 || JobPrio == -3"},
             {"NumJobStarts > 3 && JobRunCount > 3", "NumJobStarts > 3"},
             {"NumHoldsByReason.JobPolicy < 3", "NumHoldsByReason.JobPolicy <= 2"}}) {
        INFO(old);
        CHECK(verdictOf(compareHolds(old, changed)) == "same");
    }
}

TEST_CASE("diff: a job's rule is cut to an integer, and the machine's is not") {
    CHECK(verdictOf(comparePools("SYSTEM_PERIODIC_HOLD = 0.5\n", "")) == "same");
    CHECK(verdictOf(comparePools("PREEMPT = 0.5\n", "")) == "different");
}

TEST_CASE("diff: jobs of other universes count") {
    CHECK_CONTAINS(describe(*compareHolds("isUndefined(NumShadowStarts)", "false").differences.at(0).example),
                   "JobUniverse = 7");
    CHECK(verdictOf(compareHolds("JobUniverse == 9 && isUndefined(RemoteHost)", "false")) == "different");
}

TEST_CASE("diff: each quirk of the language yields a job") {
    for (const auto& [old, changed, shown] : std::vector<std::array<std::string, 3>>{
             {"!(RemoteUserCpu / $(AGE) >= 0.25)", "RemoteUserCpu / $(AGE) < 0.25", "RemoteUserCpu = 0.0"},
             {"Owner == \"bob\"", "Owner =?= \"bob\"", "Owner = \"B"},
             {"regexp(\"^cms[0-9]+$\", Owner)", "regexp(\"^cms[0-9]*$\", Owner)", "Owner = \"cms\""},
             {"split(AccountingGroup, \".\")[0] == \"cms\"", "false", "AccountingGroup = "},
             {"int(formatTime(time(), \"%H\")) > 20", "int(formatTime(time(), \"%H\")) > 18", "running"},
             {"strcat(Owner, \"@x\") == \"bob@x\"", "false", "Owner = \"bob\""},
             {"InputBytes > 1099511627776", "InputBytes > 2199023255552", "InputBytes = 1"},
             {"ResidentSetSize_RAW > 2048 * MemoryUsage", "false", "possibly unreachable, since `ResidentSetSize_RAW`"},
             {"NumHoldsByReason.JobPolicy > 2", "false", "JobPolicy = 3"},
             {"AcctGroup =!= \"ops\"", "AcctGroup != \"ops\" && AcctGroup =!= \"OPS\"", "AcctGroup"}}) {
        INFO(old);
        const Comparison comparison = compareHolds(old, changed);
        REQUIRE(verdictOf(comparison) == "different");
        CHECK_CONTAINS(describe(*comparison.differences[0].example), shown);
    }
}

TEST_CASE("diff: what has no formula is unknown, unless it is the same text") {
    CHECK(verdictOf(compareHolds("regexp(\"^(a|b)$\", Owner)", "regexp(\"^(b|a)$\", Owner)")) == "unknown");
    CHECK(verdictOf(compareHolds("eval(\"RequestCpus\") > 2", "eval(\"RequestCpus\")>2")) == "same");
    CHECK(verdictOf(compareHolds("eval(\"RequestCpus\") > 2", "eval(\"RequestCpus\") >= 3")) == "unknown");
}

TEST_CASE("diff: a proof says what it takes for granted") {
    const Idealised ofReals =
        compareHolds("MemoryUsage > 1.1 * RequestMemory", "10 * MemoryUsage > 11 * RequestMemory").idealised;
    CHECK((ofReals.rounding && !ofReals.overflow));
    CHECK(compareHolds("RequestMemory * 9007199254740993 > 0", "RequestMemory > 0").idealised.overflow);
    CHECK(compareHolds("DiskUsage > 2000000000000", "DiskUsage > 3000000000000").idealised.overflow);
    CHECK(compareHolds("InputBytes > 9007199254740992", "false").idealised.overflow);
    CHECK_FALSE(
        compareHolds("MemoryUsage > 1.1 * RequestMemory", "(MemoryUsage > (1.1*RequestMemory))").idealised.rounding);
}

TEST_CASE("diff: an example is small and round, and a workload shows it") {
    const Comparison comparison =
        compareHolds("MemoryUsage > 2.0 * RequestMemory", "MemoryUsage > 1.2 * RequestMemory");
    REQUIRE(comparison.differences.size() == 1);
    CHECK(comparison.direction() == Direction::Stricter);
    CHECK(describe(*comparison.differences[0].example) ==
          "a job that is running, with MemoryUsage = 3072 (MiB) and RequestMemory = 2048 (MiB)");
    REQUIRE(comparison.differences[0].showing);
    CHECK_CONTAINS(comparison.differences[0].showing->workload, "memory=3072");
}

TEST_CASE("diff: of a long rule that stays quiet, only the clause that changed is shown") {
    const std::string rule = "SYSTEM_PERIODIC_HOLD = JobPrio > 90 || NumJobStarts > {} || JobPrio < -90\n";
    const Comparison comparison = comparePools(fmt::format(fmt::runtime(rule), 9), fmt::format(fmt::runtime(rule), 5));
    REQUIRE(comparison.differences.at(0).lines[0].size() == 1);
    CHECK(comparison.differences[0].lines[0][0].location.text() == "NumJobStarts > 9");
}

TEST_CASE("diff: the order of named rules decides the subcode, and a reason is only wording") {
    const std::string rules =
        "SYSTEM_PERIODIC_HOLD_A = NumJobStarts > 3\nSYSTEM_PERIODIC_HOLD_A_SUBCODE = 1\nSYSTEM_PERIODIC_HOLD_B = "
        "JobPrio > 5\n"
        "SYSTEM_PERIODIC_HOLD_B_SUBCODE = 2\nSYSTEM_PERIODIC_HOLD_A_REASON = \"often\"\nSYSTEM_PERIODIC_HOLD_NAMES = A "
        "B\n";
    const Comparison reordered = comparePools(rules, rules + "SYSTEM_PERIODIC_HOLD_NAMES = B A\n");
    CHECK(kindsIn(reordered.differences) ==
          Kinds{"SYSTEM_PERIODIC_HOLD_B: hold, code 26, subcode 1 -> hold, code 26, subcode 2"});
    CHECK(reordered.direction() == Direction::Neither);

    const std::string reworded = "SYSTEM_PERIODIC_HOLD_A_REASON = \"too often\"\n";
    const Comparison wording = comparePools(rules, rules + reworded);
    CHECK(verdictOf(wording) == "same");
    CHECK(wording.wordings.size() == 1);
    CHECK(wording.assumptions.empty());
    const std::string reader = rules + "SYSTEM_PERIODIC_RELEASE = HoldReason == \"often\"\n";
    CHECK(comparePools(reader, reader + reworded).assumptions.begin()->kind == "reason-read-by-rule");
}

TEST_CASE("diff: a submit file's requests, limits and exit rules count, and its arguments do not") {
    CHECK(verdictOf(compareJobs("arguments = a\nrequest_memory = 2G", "arguments = b\nrequest_memory = 2048")) ==
          "same");
    CHECK(kindsIn(compareJobs("request_memory = 2G", "request_memory = 4G").differences) ==
          Kinds{"RequestMemory: 2048 -> 4096"});
    CHECK(kindsIn(compareJobs("allowed_job_duration = 7200", "allowed_job_duration = 3600").differences) ==
          Kinds{"allowed_job_duration: no action -> hold, code 46"});
    CHECK(kindsIn(compareJobs("max_retries = 3", "max_retries = 2").differences) ==
          Kinds{"on_exit_remove: run again -> no action"});
    CHECK(verdictOf(compareJobs("+Limit = 5\nperiodic_hold = NumJobStarts > Limit",
                                "periodic_hold = NumJobStarts >= 6")) == "same");
}

TEST_CASE("diff: a completed job that is kept differs from one that leaves") {
    CHECK(kindsIn(compareJobs("", "leave_in_queue = true").differences) ==
          Kinds{"leave_in_queue: no action -> keep in the queue"});
    CHECK(kindsIn(compareJobs("leave_in_queue = JobRunCount > 1", "leave_in_queue = JobRunCount > 2").differences) ==
          Kinds{"leave_in_queue: keep in the queue -> no action"});
    CHECK(verdictOf(compareJobs("", "leave_in_queue = JobStatus != 4")) == "same");
}

TEST_CASE("diff: what decides the figures that a rule reads counts") {
    const std::string rule = "periodic_hold = ImageSize > 3000 || MachineAttrLimit0 < 2\n";
    CHECK(kindsIn(compareJobs(rule + "+ImageSize = 1000", rule + "+ImageSize = 5000").differences) ==
          Kinds{"ImageSize: 1000 -> 5000"});
    CHECK(verdictOf(compareJobs("+ImageSize = 1000", "+ImageSize = 5000")) == "same");
    CHECK(verdictOf(compareJobs(rule, rule + "should_transfer_files = NO")) == "different");
    CHECK(verdictOf(compareJobs(rule, rule + "job_machine_attrs = Limit")) == "different");

    const std::string site = "STARTD_ATTRS = Limit Other\nSYSTEM_PERIODIC_HOLD = NumJobStarts > MachineAttrLimit0\n";
    CHECK(kindsIn(comparePools(site + "Limit = 3\nOther = 1\n", site + "Limit = 4\nOther = 2\n").differences) ==
          Kinds{"Limit: 3 -> 4"});
}

TEST_CASE("diff: jobs of one file are told apart by what their requests read") {
    const std::string lines = "request_memory = Twice\n+Twice = 2 * Size\n";
    CHECK(policyKeyOf(jobSubject(lines + "+Size = 1")) != policyKeyOf(jobSubject(lines + "+Size = 2")));
    CHECK(policyKeyOf(jobSubject(lines + "+Other = 1")) == policyKeyOf(jobSubject(lines + "+Other = 2")));
}

TEST_CASE("diff: a setting is compared by what it comes to") {
    CHECK(verdictOf(comparePools("KILLING_TIMEOUT = 2 * 60\nSYSTEM_JOB_MACHINE_ATTRS = A, b\n",
                                 "KILLING_TIMEOUT = 120\nSYSTEM_JOB_MACHINE_ATTRS = B A\n")) == "same");
    CHECK(verdictOf(comparePools("SYSTEM_JOB_MACHINE_ATTRS = A\n", "SYSTEM_JOB_MACHINE_ATTRS = B\n")) == "different");
}

TEST_CASE("diff: an example says what the job lacks only if the rule that differs reads it") {
    const std::string rules = "SYSTEM_PERIODIC_REMOVE = Deadline < time()\nSYSTEM_PERIODIC_HOLD = ";
    CHECK(describe(*comparePools(rules + "Team =!= 1\n", rules + "Team != 1\n").differences.at(0).example) ==
          "a job that is running, with no Team");
}

TEST_CASE("diff: the machine, the timers and the cap on releases count") {
    const std::string machine = "PREEMPT = DiskUsage > Disk\nWANT_HOLD = DiskUsage > Disk\n";
    CHECK(verdictOf(comparePools(machine, machine + "PREEMPT = MY.Disk < TARGET.DiskUsage\n")) == "same");
    CHECK(kindsIn(comparePools(machine, machine + "WANT_HOLD = DiskUsage > 2 * Disk\n").differences) ==
          Kinds{"WANT_HOLD: hold if preempted -> no action"});
    CHECK(kindsIn(comparePools("", "PERIODIC_EXPR_INTERVAL = 300\n").differences) ==
          Kinds{"PERIODIC_EXPR_INTERVAL: 60 -> 300"});
    CHECK(kindsIn(comparePools("SYSTEM_PERIODIC_RELEASE = true\n",
                               "SYSTEM_PERIODIC_RELEASE = true\nSYSTEM_MAX_RELEASES = 3\n")
                      .differences) == Kinds{"SYSTEM_PERIODIC_RELEASE: release -> no action"});
}

TEST_CASE("diff: an upgrade shows only what changes this policy") {
    const auto upgrade = [](const std::string& lines) {
        return compare(jobSubject(lines, "8.8"), jobSubject(lines, "25"), sharedSolver());
    };
    CHECK(verdictOf(upgrade("request_memory = 2G\nperiodic_remove = NumJobStarts > 3")) == "same");
    CHECK(kindsIn(upgrade("periodic_hold = MemoryUsage > 99999").differences) ==
          Kinds{"periodic_hold: hold, code 3 -> no action", "periodic_hold: hold, code 5 -> no action"});
    CHECK(kindsIn(upgrade("periodic_remove = (NumHolds ?: 0) > 3").differences) ==
          Kinds{"periodic_remove: no action -> remove"});
}

TEST_CASE("diff: an upgrade of a pool runs the workloads that `simulate` does") {
    const std::string pool = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > 2 * RequestMemory\n";
    for (const Difference& each :
         compare(poolSubject(pool, "23.0"), poolSubject(pool, "25"), sharedSolver()).differences)
        CHECK((each.kind != Difference::Kind::Run || each.showing->workload != "busy"));
}

TEST_CASE("diff: a user map is compared by what it maps") {
    const auto pool = [](const std::string& limit) {
        return "SCHEDD_CLASSAD_USER_MAP_NAMES = Days\nCLASSAD_USER_MAPDATA_Days @=end\n* physics 7\n* bio " + limit +
               "\n@end\nSYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 86400 * "
               "int(userMap(\"Days\", AcctGroup, undefined, \"30\"))\n";
    };
    CHECK(verdictOf(comparePools(pool("3"), pool("3"))) == "same");
    const Comparison comparison = comparePools(pool("3"), pool("2"));
    REQUIRE(verdictOf(comparison) == "different");
    CHECK_CONTAINS(describe(*comparison.differences[0].example), "AcctGroup = \"bio\"");
}

TEST_CASE("diff: a reason that a rule reads is followed through a run") {
    const std::string rules =
        "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > 100\n"
        "SYSTEM_PERIODIC_RELEASE = regexp(\"memory\", HoldReason)\nSYSTEM_PERIODIC_HOLD_REASON = ";
    CHECK(kindsIn(comparePools(rules + "\"memory\"\n", rules + "\"RAM\"\n").differences) ==
          Kinds{"SYSTEM_PERIODIC_RELEASE: release -> no action"});
}

TEST_CASE("diff: an upgrade says what HTCondor itself does in a rule's place") {
    const std::string pool = "use POLICY : HOLD_IF_MEMORY_EXCEEDED\n";
    const Comparison upgrade = compare(poolSubject(pool, "9.0"), poolSubject(pool, "25"), sharedSolver());
    CHECK(kindsIn(upgrade.differences) == Kinds{"PREEMPT: hold, code 21, subcode 102 -> hold, code 34, subcode 102"});
}

TEST_CASE("diff: a knob that is not applied is passed over only if it means the same on both sides") {
    const std::string rank = "RANK = Liked\nSTARTD_ATTRS = Liked\nLiked = ";
    CHECK(comparePools(rank + "1\n", rank + "1\n").assumptions.empty());
    CHECK_FALSE(comparePools(rank + "1\n", rank + "Owner == \"bob\"\n").assumptions.empty());
    const std::string strict = "STRICT_CLASSAD_EVALUATION = true\n";
    CHECK_FALSE(comparePools(strict, strict).assumptions.empty());
}

}  // namespace
}  // namespace holdcheck::prover
