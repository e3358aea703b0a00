// The linter reads the same policy set as the simulator, and decides as it does.

#include "tests/linter/behaviour_cases.h"
#include "tests/support/catch.h"

namespace holdcheck::linter {

TEST_CASE("a fraction is false for the schedd, and true for the startd") {
    CHECK(seriousRulesIn("job.sub", "executable = x\nperiodic_hold = 0.5\nqueue\n") == "fraction-is-false:2");
    CHECK(seriousRulesIn("job.sub", "executable = x\nperiodic_hold = 1.5\nqueue\n") == "always-true:2");
    CHECK(seriousRulesIn("pool.conf", "PREEMPT = 0.5\nWANT_HOLD = TARGET.DiskUsage > MY.Disk\n").empty());
}

TEST_CASE("a transform may hold every job that its requirements choose") {
    const auto transform = [](const std::string& body) {
        return seriousRulesIn("pool.conf", "JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A @=end\n" + body + "@end\n");
    };
    CHECK(transform("REQUIREMENTS Owner == \"mallory\"\nSET PeriodicHold true\n").empty());
    CHECK(transform("SET PeriodicHold true\n") == "always-true:3");
    CHECK(transform("REQUIREMENTS Onwer == \"mallory\"\nSET PeriodicHold true\n") == "unknown-attribute:3");
    CHECK(transform("SETT PeriodicRemove JobStatus == 5\n") == "invalid-statement:3");
    CHECK(transform("EVALDEFAULT AllowedJobDuration 3600\n") == "invalid-statement:3");
    CHECK(transform("REQUIREMENTS Owner ==\n") == "syntax-error:3");
}

TEST_CASE("a knob's value in one daemon does not pre-empt its value in the other") {
    CHECK(seriousRulesIn("pool.conf", "MOST = 10\nSHADOW.MOST = 20\nSYSTEM_PERIODIC_HOLD = NumJobStarts > $(MOST)\n")
              .empty());
}

TEST_CASE("the cool-down is checked like any policy") {
    CHECK(seriousRulesIn("pool.conf", "SYSTEM_ON_VACATE_COOL_DOWN = (NumVacates * 60\n") == "syntax-error:1");
    CHECK(seriousRulesIn("pool.conf", "SYSTEM_ON_VACATE_COOL_DOWN = NumVacatse * 60\n") == "unknown-attribute:1");
    CHECK(seriousRulesIn("pool.conf", "SYSTEM_ON_VACATE_COOL_DOWN = NumVacates * 60\n").empty());
}

TEST_CASE("a knob for one daemon sees only that daemon's jobs") {
    const auto hold = [](const std::string& prefix, const std::string& status) {
        return seriousRulesIn("pool.conf", prefix + "SYSTEM_PERIODIC_HOLD = JobStatus == " + status +
                                               " && time() - EnteredCurrentStatus > 86400\n");
    };
    CHECK(hold("SCHEDD.", "2") == "never-true:1");
    CHECK(hold("SHADOW.", "1") == "never-true:1");
    CHECK(hold("SCHEDD.", "1").empty());
    CHECK(hold("SHADOW.", "2").empty());
    CHECK(seriousRulesIn("pool.conf",
                         "LONG = JobStatus == 2 && time() - EnteredCurrentStatus > 86400\n"
                         "SYSTEM_PERIODIC_HOLD = ($(LONG))\n"
                         "SHADOW.SYSTEM_PERIODIC_HOLD = ($(LONG)) || DiskUsage > 9000000\n")
              .empty());
}

}  // namespace holdcheck::linter
