#include <nlohmann/json.hpp>

#include "evaluator/interpreter.h"
#include "tests/policy/site.h"
#include "tests/support/catch.h"

namespace holdcheck::policy {
namespace {

void checkQueuedJobs(PolicyLoader& loader, const nlohmann::json& wanted, const htcondor::Release& release) {
    if (!wanted["accepted"].get<bool>()) {
        CHECK_THROWS_AS(loader.policyOf(loader.job()), RefusedSubmission);
        return;
    }
    for (std::size_t proc = 0; proc < wanted["jobs"].size(); ++proc) {
        const readers::Job job = loader.policyOf(loader.job(proc)).queuedJob();
        nlohmann::json ours;
        for (const readers::JobAttribute& attribute : job.attributes) {
            const std::string& name = attribute.name;
            if (name.starts_with("Site") || name.starts_with("Periodic") || name == "RequestCpus" ||
                name == "RequestMemory")
                ours[name] = grammar::print(attribute.expression->root, release);
        }
        CHECK(ours == wanted["jobs"][proc]);
    }
}

TEST_CASE("jobs enter the queue as they did at real schedds") {
    const base::DiskFiles files;
    int checked = 0;
    for (const std::string& folder : files.list(tests::projectPath("tests/data/queue").string())) {
        for (const std::string version : {"23.9.6", "25.13.2"}) {
            INFO(folder << " on " << version);
            const htcondor::Release release = htcondor::Release::parse(version);
            PolicyLoader loader({{folder + "/site.conf"}, folder + "/job.sub"}, {&files, release});
            checkQueuedJobs(loader,
                            nlohmann::json::parse(tests::readFile(std::filesystem::path(folder) / (version + ".json"))),
                            release);
            ++checked;
        }
    }
    CHECK(checked == 32);
}

TEST_CASE("statements do what condor_transform_ads makes of them") {
    const auto z = [](const std::string& statements) {
        return attributeOf(Site("K = $(MY.A) + $(own)\n" + transform(statements), "+A = 1\n+S = \"a.b\"").policy(),
                           "Z");
    };
    CHECK(z("own = 3\nSET Z $(K)") == "1 + 3");
    CHECK(z("x = 1\nx = $(x)+1\nset Z = $(x)") == "1 + 1");
    CHECK(z("SET Z =3") == "absent");
    CHECK(z(R"(EVALSET Z size("a\\b"))") == "3");
    CHECK(z("REQUIREMENTS = false\nSET Z \"$(MY.S)\"") == "\"a.b\"");
    CHECK(z("if defined MY.A\nSET Z 1\nelse\nSETT Z 2\nendif") == "1");
    CHECK(z("x @=e\nSETT\n@e\nSET Z 1\nTRANSFORM\nSET Z 2") == "1");
    CHECK(z("COPY S, Z") == "absent");
    CHECK(z("COPY /^(s)$/ Z") == "\"a.b\"");
    CHECK(z("SET Z 1\nDELETE Z\nDEFAULT Z 2") == "2");
    for (const char* broken :
         {"SET Z", "SET Z=3", "EVALDEFAULT Z 1", "$(K)", "if true\nSET Z 1", "if false\nSET Z 1", "endif"}) {
        INFO(broken);
        CHECK_THROWS_AS(z(broken), RefusedSubmission);
    }
    CHECK(attributeOf(Site(transform("SET Z 1"), {}, "8.4").policy(), "Z") == "absent");
}

TEST_CASE("since 25.13.2 a pattern sees only what a job does not share with its cluster") {
    const Site site(transform("COPY /^Size$/ Z"), "+Size = 1\nqueue\n+Size = 2", "25.13.2");
    PolicyLoader loader = site.loader();
    CHECK(attributeOf(loader.policyOf(loader.job(0)), "Z") == "absent");
    CHECK(attributeOf(loader.policyOf(loader.job(1)), "Z") == "2");
}

TEST_CASE("a requirement sees the job under each of its names, and may only warn") {
    const auto refusal = [](const std::string& lines) {
        const Policy policy =
            Site("SUBMIT_REQUIREMENT_NAMES = R\nSUBMIT_REQUIREMENT_R_REASON = \"no\"\nSUBMIT_REQUIREMENT_R = " + lines)
                .policy();
        return policy.refusal() ? policy.refusal()->rule + ":" + policy.refusal()->reason : "";
    };
    CHECK(refusal("RequestCpus == 1 && TARGET.RequestCpus == 1 && JOB.RequestCpus == 1").empty());
    CHECK(refusal("MY.RequestCpus == 1") == "SUBMIT_REQUIREMENT_R:");
    CHECK(refusal("RequestCpus > 1") == "SUBMIT_REQUIREMENT_R:no");
    CHECK(refusal("RequestCpus > 1\nSUBMIT_REQUIREMENT_R_IS_WARNING = true").empty());
    CHECK(refusal("Missing > 1\nSUBMIT_REQUIREMENT_R_IS_WARNING = true") == "SUBMIT_REQUIREMENT_R:");
}

TEST_CASE("a transformed policy points at the lines that wrote it") {
    const Policy policy = Site(transform("DEFAULT Limit 5\nSET PeriodicHold ($(MY.PeriodicHold)) || NumHolds > Limit"),
                               "periodic_hold = A > 1")
                              .policy();
    const Rule& rule = *policy.scheddRules().at(0);
    const grammar::Expression& hold = *rule.expression();
    CHECK(hold.locate(hold.root.operands[0].bare()).text() == "A > 1");
    CHECK(hold.locate(hold.root.operands[1]).text() == "NumHolds > Limit");
    REQUIRE(policy.stepsBehind(rule).size() == 1);
    CHECK(policy.stepsBehind(rule).front().location.text() == "DEFAULT Limit");
}

TEST_CASE("a recorded job gets a transform that is new to it, and none twice") {
    Policy plain = Site(transform("DEFAULT Limit 5\nEVALSET Twice RequestMemory * 2\nSET PeriodicHold true")).policy();
    plain.adopt(recordOf({{"Limit", "9"}, {"RequestMemory", "100"}, {"PeriodicHold", "false"}}));
    CHECK(attributeOf(plain, "Limit") + " " + attributeOf(plain, "Twice") + " " + attributeOf(plain, "PeriodicHold") ==
          "9 200 true");
    plain.adopt(recordOf({{"RequestMemory", "1"}}));
    CHECK(attributeOf(plain, "Limit") + " " + attributeOf(plain, "Twice") == "5 2");
    CHECK(assumedBy(plain).empty());

    Policy appending = Site(transform("SET PeriodicHold ($(MY.PeriodicHold:false)) || DiskUsage > 9")).policy();
    for (const char* recorded : {"A", "(A) || DiskUsage > 9"}) {
        appending.adopt(recordOf({{"PeriodicHold", recorded}}));
        CHECK(attributeOf(appending, "PeriodicHold") == "(A) || DiskUsage > 9");
    }
    CHECK(assumedBy(appending).empty());

    Policy saving = Site(transform("COPY PeriodicHold Own\nSET PeriodicHold Own || B")).policy();
    saving.adopt(recordOf({{"PeriodicHold", "A"}}));
    CHECK(attributeOf(saving, "Own") == "A");
    saving.adopt(recordOf({{"PeriodicHold", "Own || B"}, {"Own", "A"}}));
    CHECK(attributeOf(saving, "Own") == "A");
    CHECK(assumedBy(saving).empty());

    Policy doubling = Site(transform("EVALSET RequestMemory RequestMemory * 2")).policy();
    CHECK(attributeOf(doubling, "RequestMemory") == "256");
    doubling.adopt(recordOf({{"RequestMemory", "100"}}));
    CHECK(attributeOf(doubling, "RequestMemory") == "100");
    CHECK(assumedBy(doubling) == "transform-already-applied:T");
}

TEST_CASE("a transform sees the date of submission") {
    Policy policy = Site(transform("EVALSET Deadline QDate + time() - EnteredCurrentStatus + 60")).policy();
    readers::Trace trace;
    trace.submitTime = 1000;
    policy.adopt(trace);
    CHECK(attributeOf(policy, "Deadline") == "1060");
}

TEST_CASE("a job that is in the queue already is left as it is") {
    const Site site(transform("SET PeriodicHold true") + "SUBMIT_ATTRS = +A B\nA = 1\nB = 2");
    PolicyLoader loader = site.loader();
    Policy policy(loader.job(), loader.config(), site.release, RecordedPolicy::AsQueued);
    policy.adopt(recordOf({{"A", "7"}}));
    CHECK(attributeOf(policy, "A") + attributeOf(policy, "B") + attributeOf(policy, "PeriodicHold") == "7absentabsent");
}

TEST_CASE("a route shares its macros with the router's transforms, and the schedd's follow") {
    Site site(transform("EVALSET Seen Limit") +
                  "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Pre\nJOB_ROUTER_TRANSFORM_Pre = hours = 1\n"
                  "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Post\nJOB_ROUTER_TRANSFORM_Post = SET Limit $(hours) * 60\n"
                  "JOB_ROUTER_ROUTE_NAMES = Long Big Grid\nJOB_ROUTER_ROUTE_Long @=end\nUNIVERSE vanilla\nhours = "
                  "$(hours)0\n@end\n"
                  "JOB_ROUTER_ROUTE_Big = REQUIREMENTS RequestCpus > 8\nJOB_ROUTER_ROUTE_Grid = GridResource = \"batch "
                  "slurm\"",
              "+TimerRemove = 5");
    CHECK(assumedBy(site.policy()) == "not-routed");
    site.named.route = "long";
    const Policy routed = site.policy();
    CHECK(attributeOf(routed, "Seen") + " " + attributeOf(routed, "JobUniverse") + " " +
              attributeOf(routed, "TimerRemove") ==
          "600 5 absent");
    site.named.route = "Grid";
    CHECK(attributeOf(site.policy(), "JobUniverse") == "9");
    site.named.route = "Big";
    CHECK_THROWS_AS(site.policy(), RefusedSubmission);
    site.named.route = "Other";
    CHECK_THROWS_AS(site.policy(), base::InputError);
}

TEST_CASE("routes in the ClassAd syntax add to the defaults, on releases that read them") {
    const std::string config =
        "JOB_ROUTER_DEFAULTS = [ set_A = 1; set_B = 1; eval_set_C = B + 1; ]\n"
        "JOB_ROUTER_ENTRIES = [ name = \"x\"; ] [ name = \"y\"; TargetUniverse = 5; Requirements = TARGET.RequestCpus "
        "== 1; set_B = 2; ]";
    Site old(config, {}, "23.0");
    old.named.route = "y";
    const Policy policy = old.policy();
    CHECK(attributeOf(policy, "A") + attributeOf(policy, "B") + attributeOf(policy, "C") == "123");
    Site current(config);
    current.named.route = "y";
    CHECK_THROWS_AS(current.policy(), base::InputError);
}

TEST_CASE("each daemon has the maps that it lists") {
    Site site(
        "SCHEDD_CLASSAD_USER_MAP_NAMES = File Start\nSHADOW_CLASSAD_USER_MAP_NAMES = Start\nCLASSAD_USER_MAPFILE_File "
        "= groups.map\n"
        "CLASSAD_USER_MAP_PREFIX_Start = true\nCLASSAD_USER_MAPDATA_Start @=end\n* /a one\n* /a/b two\n@end");
    site.folder.write("groups.map",
                      "# groups\r\n* ada cs,Bio\r\n* \"b c\" \"x y\"\r\n* /^U(\\d+)$/i lab\\1\r\n* u1 late\r\nssl ada "
                      "cert\r\n@include more.map\r\n");
    site.folder.write("more.map", "* eve art");
    const Policy policy = site.policy();
    const auto mapped = [&](const std::string& arguments, readers::Daemon daemon = readers::Daemon::Schedd) {
        evaluator::Ad ad;
        const auto call = grammar::parseOrThrow(base::MappedText::generated("userMap(" + arguments + ")"), {});
        return print(evaluator::Compiled::compile(call, ad, {})->run(ad, {.maps = policy.maps(daemon)}).value);
    };
    CHECK(mapped(R"("file", "ada")") == "\"cs,Bio\"");
    CHECK(mapped(R"("File", "ada", "bio")") == "\"Bio\"");
    CHECK(mapped(R"("File", "ada", "art", 0)") == "\"cs\"");
    CHECK(mapped(R"("File", "Ada", "art", 0)") == "0");
    CHECK(mapped(R"("File", "b c")") == "\"x y\"");
    CHECK(mapped(R"("File", "u1")") == "\"lab1\"");
    CHECK(mapped(R"("File.ssl", "ada")") == "\"cert\"");
    CHECK(mapped(R"("File", "eve")") == "\"art\"");
    CHECK(mapped(R"("File", "ada")", readers::Daemon::Shadow) == "undefined");
    CHECK(mapped(R"("Start", "/a/b/c")", readers::Daemon::Shadow) == "\"two\"");
}

TEST_CASE("a map that is not here is an assumption if something uses it, and refuses nobody") {
    const std::string unread = "SCHEDD_CLASSAD_USER_MAP_NAMES = M\nCLASSAD_USER_MAPFILE_M = /etc/condor/m.map\n";
    CHECK(assumedBy(Site(unread).policy()).empty());
    CHECK(assumedBy(Site(unread + "SYSTEM_PERIODIC_HOLD = userMap(\"M\", A) == 1").policy()) == "missing-map:M");
    CHECK(assumedBy(Site("", "periodic_hold = userMap(\"N\", A) == 1").policy()) == "missing-map:N");

    const Site site("use FEATURE : AssignAccountingGroup(groups.map)", "+Owner = \"ada\"");
    CHECK_CONTAINS(assumedBy(site.policy()), "missing-map:AssignAccountingGroup");
    site.folder.write("groups.map", "* ada cs\n");
    CHECK(attributeOf(site.policy(), "AccountingGroup") == "\"cs.ada\"");
}

}  // namespace
}  // namespace holdcheck::policy
