#include "tests/policy/site.h"
#include "tests/support/catch.h"

namespace holdcheck::policy {
namespace {

std::string submitted(std::string_view name, const std::string& config, const std::string& commands,
                      std::string_view version = "25.7.2") {
    return attributeOf(Site(config, commands, version).policy(), name);
}

std::string complaintOf(const Site& site) {
    try {
        site.policy();
    } catch (const base::InputError& error) {
        return error.what();
    }
    return "none";
}

TEST_CASE("a forced site attribute beats a command, and not the user's own attribute") {
    const std::string own = "periodic_remove = A";
    CHECK(submitted("PeriodicRemove", "SUBMIT_ATTRS = PeriodicRemove\nPeriodicRemove = B", own) == "A");
    CHECK(submitted("PeriodicRemove", "SUBMIT_ATTRS = +PeriodicRemove\nPeriodicRemove = B", own) == "B");
    CHECK(submitted("PeriodicRemove", "SYSTEM_SUBMIT_ATTRS = my.PeriodicRemove\nPeriodicRemove = B", own) == "B");
    CHECK(submitted("PeriodicRemove", "SUBMIT_ATTRS = +PeriodicRemove\nPeriodicRemove = B", "+PeriodicRemove = C") ==
          "C");
}

TEST_CASE("the pool's knobs change what condor_submit writes") {
    CHECK(submitted("PeriodicHold", "SUBMIT_INSERT_DEFAULT_POLICY_EXPRS = true\n" + transform("DEFAULT PeriodicHold A"),
                    "#") == "false");
    CHECK_CONTAINS(
        submitted("TransformBody_RequestMemory", "ON_EVICT_CHECK_RequestMemory_REQUIREMENTS = VacateReasonCode == 34",
                  "request_memory = 1G, 2G"),
        "REQUIREMENTS VacateReasonCode == 34\x1E");
    const std::string strict = "SUBMIT_REQUEST_MISSING_UNITS = error";
    CHECK(complaintOf(Site(strict, "request_memory = 1024")) ==
          "`request_memory = 1024` has no unit, which this pool refuses");
    CHECK(complaintOf(Site(strict, "request_memory = 1G")) == "none");
    CHECK(complaintOf(Site(strict, "request_memory = 1024", "23.0")) == "none");
    CHECK(submitted("JobLeaseDuration", "JOB_DEFAULT_LEASE_DURATION = 600", "#") == "600");
}

TEST_CASE("commands on starting and stopping set what condor_submit sets") {
    CHECK(submitted("KillSig", "", "kill_sig = 10") == "\"SIGUSR1\"");
    CHECK(submitted("RemoveKillSig", "", "remove_kill_sig = sigint") == "\"SIGINT\"");
    CHECK(submitted("KillSig", "", "universe = local") == "\"SIGTERM\"");
    CHECK(submitted("KillSig", "", "#") == "absent");
    CHECK_CONTAINS(complaintOf(Site("", "kill_sig = TERM")), "must be a signal");
    CHECK(submitted("DeferralWindow", "", "deferral_time = 5") == "0");
    CHECK(submitted("DeferralWindow", "", "deferral_time = 5\ndeferral_window = 60") == "60");
    CHECK(submitted("DeferralWindow", "", "deferral_window = 60") == "absent");
    CHECK(submitted("JobLeaseDuration", "", "job_lease_duration = 5") == "20");
    CHECK(submitted("MaxJobRetirementTime", "", "nice_user = true") == "0");
    CHECK(submitted("WantFTOnCheckpoint", "", "checkpoint_exit_code = 85") == "true");
    CHECK(submitted("TransformOnEvict", "", "request_disk = 1G\nretry_request_disk_max = 4G", "25.13.2") == "absent");
    CHECK(submitted("A", "", "+A = $(JobListId:0)", "25.13.2") + submitted("A", "", "+A = $(JobListId:0)") == "10");
}

TEST_CASE("`+=` appends since 25.11.0") {
    const auto knob = [](const std::string& lines, std::string_view version = "25.13.2") {
        return Site(lines, {}, version).loader().config().lookup("X")->text();
    };
    CHECK(knob("X = a\nX += b\nX +,= c\nX +||= d") == "a b,c || d");
    CHECK(knob("X =\nX +&&= b") == "b");
    CHECK(knob("X = a\nX += b", "25.7.2") == "b");
    CHECK(submitted("PeriodicRemove", "", "periodic_remove = A\nperiodic_remove +||= B", "25.13.2") == "A || B");
    CHECK(submitted("Z", "", "+Z = A\n+Z +&&= B", "25.13.2") == "A && B");
}

TEST_CASE("a saved dump keeps its own values") {
    const std::string lines = "X = saved\nLOCAL_CONFIG_DIR = live\n";
    for (const std::string header : {"# Configuration from machine: ap\n", "# A pool\n"}) {
        const Site site(header + lines);
        site.folder.write("live/10.conf", "X = live\n");
        CHECK(site.loader().config().lookup("X")->text() == (header == "# A pool\n" ? "live" : "saved"));
    }
}

TEST_CASE("a template's blank in a policy is asked for") {
    const std::string wanted = "` has a value that a template has yet to fill in";
    CHECK(complaintOf(Site("LIMIT = {{ hours }}\nSYSTEM_PERIODIC_HOLD = A > $(LIMIT)")) == "`LIMIT" + wanted);
    CHECK(complaintOf(Site("SYSTEM_PERIODIC_HOLD_NAMES = <%= names %>")) == "`SYSTEM_PERIODIC_HOLD_NAMES" + wanted);
    CHECK(complaintOf(Site(transform("SET A {{ a }}"))) == "`JOB_TRANSFORM_T" + wanted);
    CHECK(complaintOf(Site("SYSTEM_PERIODIC_HOLD = member(A, {B}) && size({{1}}) > 0")) == "none");
}

TEST_CASE("a DAG's node gets its variables, and each try its number") {
    Site site("");
    site.folder.write("in/node.sub",
                      "executable = x\na = file\nb = file\n+Z = \"$(JOB) $(a) $(b) $(c) $(RETRY)\"\nqueue\n");
    site.folder.write("more.dag", "VARS A c=\"x\\\\y\" +Own = \"\\\"q\\\"\"\n");
    site.named.submit = site.folder.write(
        "a.dag",
        "JOB A node.sub DIR in\nJOB B {\nexecutable = y\n}\nRETRY ALL_NODES 1\nretry A 3 unless-exit 2\n"
        "VARS A a=\"dag\"\nVARS ALL_NODES APPEND b=\"dag\"\nINCLUDE more.dag\nSCRIPT POST A check\n");
    CHECK(complaintOf(site) == "this DAG has several nodes");
    site.named.node = "C";
    CHECK(complaintOf(site) == "this DAG has no node `C`");
    site.named.node = "B";
    CHECK(attributeOf(site.policy(), "Cmd") == "\"y\"");
    CHECK(site.loader().node()->retries == 1);

    site.named.node = "A";
    PolicyLoader loader = site.loader();
    CHECK(loader.node()->retries == 3);
    CHECK(loader.node()->unlessExit == 2);
    CHECK(loader.node()->scripts.size() == 1);
    const Policy third = loader.policyOf(loader.jobOfTry(2));
    CHECK(third.submitted().find("Z")->value.string() == "A file dag x\\y 2");
    CHECK(attributeOf(third, "Own") + attributeOf(third, "ClusterId") == "\"q\"3");
    site.release = htcondor::Release::parse("9.0");
    CHECK(site.policy().submitted().find("Z")->value.string() == "A dag dag x\\y 0");

    site.folder.write("a.dag", "JOB A node.sub DIR in\nRETRY A often\n");
    CHECK_CONTAINS(complaintOf(site), "this is not `RETRY NODE COUNT`");
    site.folder.write("a.dag", "JOB A node.sub DIR in\rRETRY A 1\r");
    CHECK_CONTAINS(complaintOf(site), "bare carriage returns");
    site.folder.write("a.dag", "JOB A node.sub DIR in\nVARS A a=1\n");
    CHECK_CONTAINS(complaintOf(site), "`VARS` takes pairs");
    site.release = htcondor::Release::parse("$CondorVersion: 25.6.1 2026-01-29 $");
    site.folder.write("a.dag", "JOB A node.sub DIR in\nVARS A APPEND a=1 b = 'x y' c=z\n");
    CHECK(site.policy().submitted().find("Z")->value.string() == "A 1 x y z 0");
    site.folder.write("a.dag", "JOB A node.sub DIR in\nRETYR A 3\n");
    CHECK(complaintOf(site) == "DAGMan has no command `RETYR`");
}

}  // namespace
}  // namespace holdcheck::policy
