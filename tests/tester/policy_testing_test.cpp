#include <fmt/core.h>

#include "tester/files/test_file.h"
#include "tester/mutation.h"
#include "tester/policy_parts.h"
#include "tester/run_test.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::tester {
namespace {

constexpr const char* kTestedHourLimit = R"(limit = 3600
periodic_hold = JobStatus == 2 && time() - JobCurrentStartDate > $(limit)
periodic_hold_reason = "too long"
periodic_release = JobRunCount < 2 && time() - EnteredCurrentStatus > 600
)";

/// A submit file, and a test of it that has the settings.
class PolicyUnderTest {
public:
    PolicyUnderTest(const std::string& policy, const std::string& settings) {
        workspace_.write("p.sub", policy + "\nexecutable = x\nqueue\n");
        const std::string text = fmt::format("submit: p.sub\nworkload: busy\ntests: [{{name: t, {}}}]", settings);
        cases_ = readTestFile(files_.read(workspace_.write("p.test.yaml", text)), files_);
    }

    /// `passes`, or the first thing that is wrong.
    std::string outcome() {
        TestInputs inputs({&files_});
        try {
            for (const TestCase& test : cases_) {
                if (const std::optional<TestFailure> failure = runTest(test, inputs, &coverage_).failure)
                    return fmt::format("{}; got {}. {}", failure->mismatches[0].expected, failure->mismatches[0].actual,
                                       failure->timing);
                completeCoverage(test, inputs, coverage_);
            }
        } catch (const base::InputError& error) {
            return fmt::format("error: {}", error.what());
        }
        return "passes";
    }

    std::vector<std::string> conditions() const {
        std::vector<std::string> lines;
        for (const CoveredCondition& c : coverage_.conditions()) {
            lines.push_back(fmt::format("{} {}: {}{}{}{}", c.place.line(), oneLineAt(c.place), c.seenTrue ? "T" : "",
                                        c.seenFalse ? "F" : "", c.seenUndefined ? "U" : "", c.seenError ? "E" : ""));
        }
        return lines;
    }

    std::vector<std::string> survivors() const {
        std::vector<std::string> lines;
        for (const Mutant& mutant : mutate(cases_, {&files_}, [](std::size_t, std::size_t) {}).survivors)
            lines.push_back(fmt::format("{} {}", mutant.place.line(), mutant.describe()));
        return lines;
    }

private:
    tests::Workspace workspace_;
    base::DiskFiles files_;
    std::vector<TestCase> cases_;
    Coverage coverage_;
};

}  // namespace

TEST_CASE("each expectation passes when it is true and fails when it is not", "[testing]") {
    const auto [expect, outcome] = GENERATE(table<std::string, std::string>({
        {"held: {at: 1h..61m, run-time: 1h8s, code: 3, subcode: 0, reason: long, times: 2}", "passes"},
        {"released: [{held-for: 10m..11m}], completed: never, stranded: true, premature: never", "passes"},
        {"at: {30m: {status: running, NumJobStarts: 1.0, RemoteUserCpu: 1500..1800, Owner: user}}", "passes"},
        {"at: {end: {status: held, ExitCode: undefined}, 9d: {time() - QDate: 777600}}", "passes"},
        {"held: never", "never held; got held 2 times, first at 1:00:10"},
        {"held: {at: 2h..3h}", "held at 2h..3h; got held at 1h10s"},
        {"held: {code: 26}", "held with code 26; got held with code 3"},
        {"held: {reason: memory}", "got held with the reason `too long`"},
        {"held: [{code: 3}]", "held once; got held 2 times"},
        {"held: [{code: 3}, {subcode: 7}]", "held (number 2) with subcode 7"},
        {"removed: {times: ..3, at: 0..}", "removed 1 to 3 times; got never removed"},
        {"completed: true", "completed; got never completed"},
        {"hazard: true", "hazard: true; got hazard: never"},
        {"stranded: never", "stranded: never; got stranded: true"},
        {"at: {65m: {status: running}}", "running at 1:05:00; got held"},
        {"at: {30m: {NumJobStarts: true}}", "got `NumJobStarts` is 1"},
        {"at: {30m: {ExitCode: 0..}}", "got `ExitCode` is undefined"},
    }));
    CHECK_CONTAINS(PolicyUnderTest(kTestedHourLimit, "expect: {" + expect + "}").outcome(), outcome);
}

TEST_CASE("an expectation does not pass by accident", "[testing]") {
    const std::string cut = "trace: [{time: 10m, event: unknown}], ";
    const std::string loops = "workload: short, job: {OnExitRemove: false}, ";
    const auto [settings, outcome] = GENERATE_REF(table<std::string, std::string>({
        {cut + "expect: {held: never}", "unknown, because the trace ends at 0:10:02"},
        {cut + "expect: {premature: never}", "unknown, because the trace ends"},
        {cut + "expect: {at: {20m: {status: running}}}", "unknown, because the trace ends"},
        {cut + "until: 9m, expect: {held: never}", "passes"},
        {"start-delay: never, expect: {held: never}", "the job never ran"},
        {"start-delay: never, expect: {held: never, started: never}", "passes"},
        {loops + "expect: {requeued: {times: ..5000}}", "still looping"},
        {"expect: {at: {1m: {ExitCdoe: undefined}}}", "error: the job can never have an attribute `ExitCdoe`"},
        {"job: {WantDokcer: true}, expect: {held: true}", "error: neither HTCondor nor the policy knows `WantDokcer`"},
        {"macros: {limitt: 5}, expect: {held: true}", "error: the policy uses no macro `limitt`"},
        {"macros: {SYSTEM_PERIODIC_REMOVE: 1 +}, expect: {removed: never}", "error: "},
        {"expect: {premature: leftover}", "error: `leftover` is not a kind of premature action"},
        {"faults: stale, expect: {held: true}", "error: `stale` is not a fault"},
    }));
    CHECK_CONTAINS(PolicyUnderTest(kTestedHourLimit, settings).outcome(), outcome);
}

TEST_CASE("macros, the submit time and the sweep reach the run", "[testing]") {
    CHECK(PolicyUnderTest(kTestedHourLimit, "macros: {limit: 60}, expect: {held: {run-time: 68}}").outcome() ==
          "passes");
    CHECK(PolicyUnderTest("", "submit-time: 2026-01-03 00:01:00, expect: {at: {0: {QDate: 1767398460}}}").outcome() ==
          "passes");
    CHECK_CONTAINS(PolicyUnderTest(kTestedHourLimit, "sweep: true, expect: {held: {at: ..61m}}").outcome(),
                   "--start-delay 1m30s");
}

TEST_CASE("coverage merges a condition across releases and uses of its macro", "[testing]") {
    PolicyUnderTest policy(R"(big = (MemoryUsage > 1000) =?= true
+Late = time() - QDate > 100
periodic_hold = 1 < 2 && $(big) && WantDocker
periodic_remove = Late =?= true && ($(big) || \
    ifThenElse(JobStatus == 5, 1 / NumRestarts, 0) > 0)
)",
                           "htcondor: [9.0, 25], expect: {completed: true}");
    REQUIRE(policy.outcome() == "passes");
    CHECK(policy.conditions() == std::vector<std::string>{"1 MemoryUsage > 1000: FU", "2 time() - QDate > 100: TF",
                                                          "3 WantDocker: ", "4 Late =?= true: TF",
                                                          "5 ifThenElse(JobStatus == 5, 1 / NumRestarts, 0) > 0: F",
                                                          "5 JobStatus == 5: F"});
}

TEST_CASE("coverage sees a condition that is true only during checks that could be skipped", "[testing]") {
    PolicyUnderTest policy("periodic_hold = time() - QDate == 7210 && JobStatus == 5", "expect: {held: never}");
    REQUIRE(policy.outcome() == "passes");
    CHECK(policy.conditions() == std::vector<std::string>{"1 time() - QDate == 7210: TF", "1 JobStatus == 5: F"});
}

TEST_CASE("the mutants that survive are those that the tests cannot tell from the policy", "[testing]") {
    const std::string policy =
        "limit = 3600\nperiodic_hold = JobStatus == 2 && time() - JobCurrentStartDate > $(limit)";
    CHECK(PolicyUnderTest(policy, "expect: {held: {run-time: 40m..3h}}").survivors() ==
          std::vector<std::string>{"1 `3600` becomes `7200`", "2 `JobStatus == 2` is dropped"});
}

}  // namespace holdcheck::tester
