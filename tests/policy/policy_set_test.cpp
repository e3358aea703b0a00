#include <fmt/core.h>

#include <cmath>

#include "policy/decision.h"
#include "tests/policy/site.h"
#include "tests/support/catch.h"

namespace holdcheck::policy {
namespace {

using evaluator::Value;
using readers::Daemon;

std::string namesOf(const Rules& rules) {
    std::string names;
    for (const RulePtr& rule : rules) names += (names.empty() ? "" : " ") + rule->name;
    return names;
}

TEST_CASE("the set lists each expression once, with the daemon that reads it") {
    const Policy policy =
        Site(
            "SYSTEM_PERIODIC_HOLD = A\nSCHEDD.SYSTEM_PERIODIC_REMOVE = B\nSYSTEM_ON_VACATE_COOL_DOWN = 5\n"
            "STARTD_ATTRS = Cap Rack\nCap = 3\nRack = 7\nWANT_HOLD = Cap < 2\nMEMORY_USAGE_METRIC = ImageSize\n"
            "SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = true\n" +
                transform("REQUIREMENTS true\nSET PeriodicRelease Own"),
            "periodic_hold = false\n+Own = 1 + 1\n+Unread = 2 + 2")
            .policy();
    std::string listed;
    for (const PolicyExpression& each : policy.set())
        listed += fmt::format("{}/{}/{} ", each.name, nameOf(each.daemon), each.tag);
    CHECK(listed ==
          "periodic_hold// PeriodicRelease//T SYSTEM_PERIODIC_HOLD// SCHEDD.SYSTEM_PERIODIC_REMOVE/SCHEDD/ "
          "SYSTEM_ON_VACATE_COOL_DOWN/SCHEDD/ SUBMIT_REQUIREMENT_R/SCHEDD/R WANT_HOLD/STARTD/ Cap/STARTD/ "
          "MEMORY_USAGE_METRIC/STARTER/ REQUIREMENTS/SCHEDD/T +Own// ");
    CHECK(policy.set().findKnob("SYSTEM_PERIODIC_HOLD", Daemon::Shadow)->expression ==
          policy.shadowRules().at(0)->expression());
    CHECK(policy.machine().slotAd.find("Rack") != nullptr);
    CHECK(policy.memoryUsage()->expression()->text.text() == "ImageSize");
}

TEST_CASE("each daemon tries the rules in the order of its own list") {
    const Policy policy = Site(
                              "SYSTEM_PERIODIC_HOLD_NAMES = A B C\nSHADOW.SYSTEM_PERIODIC_HOLD_NAMES = C A\n"
                              "SYSTEM_PERIODIC_HOLD_A = a\nSYSTEM_PERIODIC_HOLD_B = b\nSYSTEM_PERIODIC_HOLD_C = c\n"
                              "SYSTEM_PERIODIC_VACATE = true")
                              .policy();
    CHECK(namesOf(policy.scheddRules()) == "SYSTEM_PERIODIC_HOLD_A SYSTEM_PERIODIC_HOLD_B SYSTEM_PERIODIC_HOLD_C");
    CHECK(namesOf(policy.shadowRules()) == "SYSTEM_PERIODIC_HOLD_C SYSTEM_PERIODIC_HOLD_A");
}

TEST_CASE("a fraction is false for the schedd, and true for the startd and a transform") {
    CHECK(readCondition(Role::Hold, Value::ofReal(0.5)) == Reading::Quiet);
    CHECK(readCondition(Role::ExitRemove, Value::ofReal(0.5)) == Reading::Fires);
    CHECK(readCondition(Role::Preempt, Value::ofReal(0.5)) == Reading::Fires);
    CHECK(readCondition(Role::TransformRequirement, Value::ofReal(0.5)) == Reading::Fires);
    CHECK(readCondition(Role::Hold, Value()) == Reading::NotANumber);
    CHECK(readCondition(Role::SubmitRequirement, Value()) == Reading::Fires);
}

TEST_CASE("the readings of a set of values take in the reading of each") {
    const std::vector<Value> values{Value(),
                                    Value::error(),
                                    Value::ofString("a"),
                                    Value::ofBoolean(false),
                                    Value::ofBoolean(true),
                                    Value::ofInteger(0),
                                    Value::ofInteger(-3),
                                    Value::ofReal(0),
                                    Value::ofReal(-0.0),
                                    Value::ofReal(0.5),
                                    Value::ofReal(-1),
                                    Value::ofReal(7),
                                    Value::ofReal(std::nan(""))};
    for (const Role role : {Role::Hold, Role::ExitRemove, Role::LeaveInQueue, Role::Preempt, Role::SubmitRequirement}) {
        for (const Value& one : values) {
            const Readings alone = readCondition(role, evaluator::Bounds::of(one));
            CHECK(int{alone.quiet} + int{alone.fires} + int{alone.notANumber} == 1);
            for (const Value& other : values) {
                const Readings both =
                    readCondition(role, join(evaluator::Bounds::of(one), evaluator::Bounds::of(other)));
                const Reading reading = readCondition(role, one);
                INFO(print(one) << " and " << print(other));
                CHECK((reading == Reading::Quiet   ? both.quiet
                       : reading == Reading::Fires ? both.fires
                                                   : both.notANumber));
            }
        }
    }
}

TEST_CASE("what is left out is an assumption, unless it cannot change a policy") {
    const auto assumed = [](const std::string& config, const std::string& commands = {}) {
        return assumedBy(Site(config, commands).policy());
    };
    CHECK(
        assumed("use ROLE : Submit\nuse SECURITY : recommended\nuse FEATURE : GPUs\nuse EXPERIMENTAL : HAD\n"
                "CONDOR_HOST = $ENV(CM) {{ cm }}\nRANK = 0\nSTARTD_ATTRS = Odd\nOdd = 1 +\nSYSTEM_PERIODIC_VACATE = (")
            .empty());
    CHECK(assumed("use FEATURE : PelicanRetryPolicy") == "skipped-input:site.conf:1");
    CHECK(assumed("A = 1\ninclude command : ./more") == "skipped-input:site.conf:2");
    CHECK(assumed("SYSTEM_PERIODIC_HOLD = NumHolds > $ENV(N)") == "skipped-input:site.conf:1");
    CHECK(assumed("", "include command : ./more") == "skipped-input:job.sub:2");
    CHECK(assumed("SYSTEM_ON_VACATE_COOL_DOWN = 1 +") == "unparsed-knob:SYSTEM_ON_VACATE_COOL_DOWN");
    CHECK(assumed("SLOT_TYPE_1_PREEMPT = true\nSLOT_TYPE_1 = 100%\nMAX_TRANSFER_INPUT_MB = 10") ==
          "unapplied-knob:SLOT_TYPE_1_PREEMPT unapplied-knob:MAX_TRANSFER_INPUT_MB");
    CHECK(assumed("", "cron_minute = 5\nnoop_job = false") == "unapplied-command:CronMinute");
    CHECK(assumed(transform("REQUIREMENTS Owner ==")) == "ignored-transform:T");
    CHECK(assumed("", "log = a.log\nmax_idle = 5").empty());
    CHECK(assumed("SYSTEM_PERIODIC_HOLD = TransferInputSizeMB > 9", "transfer_input_files = a") ==
          "unread-command:TransferInputSizeMB");
    CHECK(assumed("SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = UserLog =!= undefined", "log = a.log") ==
          "unread-command:UserLog refused-job:SUBMIT_REQUIREMENT_R");
    CHECK(assumed(transform("EVALSET A A + 1"), "max_idle = 5") == "unread-command:JobMaterializeMaxIdle");
    CHECK(assumed(transform("SET A 1 +")) == "ignored-transform:T");
    CHECK(assumed(transform("if RequestCpus > 1\nSET A 1\nendif")) == "unsure-transform:T");
    CHECK(assumed(transform("EVALSET A Owner")) == "made-up-attribute:Owner");
    CHECK(assumed(transform("EVALSET A Owner"), "+Owner = \"ada\"").empty());
    CHECK(assumed("SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R = SCHEDD.TotalIdleJobs < 9") ==
          "unchecked-requirement:SUBMIT_REQUIREMENT_R");
}

}  // namespace
}  // namespace holdcheck::policy
