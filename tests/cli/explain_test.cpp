#include <fmt/core.h>

#include <algorithm>

#include "cli/render/json.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::cli {
namespace {

/// Started at 1000, executing from 1001, held by its shadow at 1129; the clock is at 2000.
const std::string kHeldJobAd =
    "ClusterId = 7\nProcId = 1\nJobStatus = 5\nLastJobStatus = 2\nQDate = 990\nJobCurrentStartDate = 1000\n"
    "JobCurrentStartExecutingDate = 1001\nEnteredCurrentStatus = 1129\nServerTime = 2000\nJobRunCount = 1\n"
    "NumJobStarts = 1\nRemoteWallClockTime = 129.0\nRemoteUserCpu = 128.0\nRemoteSysCpu = 0.0\nRequestCpus = 1\n"
    "HoldReasonCode = 3\nHoldReason = \"because\"\n";

/// Later lines of `ad` replace earlier ones.
Json explained(const std::string& ad, const std::string& flags = "", const std::string& config = "") {
    const tests::Workspace workspace;
    workspace.write("job.ad", ad);
    workspace.write("pool.conf", config);
    const tests::Finished run =
        workspace.run("holdcheck explain - --format json --config pool.conf " + flags + " <job.ad");
    INFO(run.err);
    REQUIRE(run.status == 0);
    return Json::parse(run.out)["jobs"][0];
}

Json figureNamed(const Json& job, const std::string& name) {
    const auto figure =
        std::find_if(job["figures"].begin(), job["figures"].end(), [&](const Json& f) { return f["name"] == name; });
    REQUIRE(figure != job["figures"].end());
    return *figure;
}

}  // namespace

TEST_CASE("explain judges a hold on what the shadow saw, not on the queue's ad") {
    const Json stale = explained(
        kHeldJobAd +
        "PeriodicHold = JobStatus == 2 && RemoteWallClockTime > 100 && RemoteUserCpu / RemoteWallClockTime < 0.1\n");
    CHECK(stale["stop"]["premature_kind"] == "misreported-usage");
    CHECK(stale["stop"]["premature_because"] == "the job was at 100% CPU, but its ad said 6%");

    const Json sound = explained(kHeldJobAd +
                                 "ResidentSetSize = 75000\nResidentSetSize_RAW = 60000\nPeriodicHold = JobStatus == 2 "
                                 "&& ResidentSetSize > 50000\n");
    CHECK(sound["stop"]["premature"] == false);
    CHECK_CONTAINS(sound["findings"][0].dump(), "true: 60000 > 50000");
    CHECK(sound["findings"][1]["rule"] == "held-again");

    const Json overwritten = explained(kHeldJobAd + "PeriodicHold = Gone > 3\n");
    CHECK(overwritten["stop"]["reproduced"] == false);
    CHECK(overwritten["stop"]["premature"].is_null());
}

TEST_CASE("explain takes the release from the ad, and the policy from the reason if need be") {
    const Json old = explained(
        kHeldJobAd +
        "CondorVersion = \"$CondorVersion: 8.6.13 Oct 30 2018 $\"\nHoldReasonCode = 5\n"
        "HoldReason = \"The job attribute PeriodicHold expression 'RemoteUserCpu / 0 > 1' evaluated to UNDEFINED\"\n");
    CHECK(old["htcondor"] == "8.6.13");
    CHECK(old["stop"]["premature_kind"] == "not-a-number");
    CHECK(old["findings"][0]["rule"] == "division-by-zero");

    const std::string system = kHeldJobAd + "HoldReasonCode = 26\n";
    const Json quoted = explained(system +
                                  "HoldReason = \"The system macro SYSTEM_PERIODIC_HOLD expression "
                                  "'RemoteWallClockTime > 120' evaluated to TRUE\"\n");
    CHECK(quoted["stop"]["policy"] == "SYSTEM_PERIODIC_HOLD");
    CHECK(quoted["stop"]["reproduced"] == true);
    CHECK(explained(system)["stop"]["policy"].is_null());
    CHECK(explained(system, "",
                    "SYSTEM_PERIODIC_HOLD_NAMES = a b\nSYSTEM_PERIODIC_HOLD_a = true\nSYSTEM_PERIODIC_HOLD_b = true\n"
                    "SYSTEM_PERIODIC_HOLD_b_REASON = \"because\"\n")["stop"]["policy"] == "SYSTEM_PERIODIC_HOLD_b");
}

TEST_CASE("explain finds the second at which a held job is released or removed") {
    const std::string ad = kHeldJobAd +
                           "NumHolds = 3\nPeriodicRelease = time() - EnteredCurrentStatus > 3600\n"
                           "PeriodicRemove = time() - QDate >= 30 * 86400\n";
    const auto next = [](const Json& job) {
        return fmt::format("{} {}", job["next"]["event"].dump(), job["next"]["date"].dump());
    };
    CHECK(next(explained(ad)) == "\"release\" 4730");
    CHECK(next(explained(ad, "--now 9000")) == "\"release\" 9000");
    CHECK(next(explained(ad, "", "SYSTEM_MAX_RELEASES = 3\n")) == "\"remove\" 2592990");
    CHECK(next(explained(ad + "HoldReasonCode = 1\n")) == "\"remove\" 2592990");
    CHECK(next(explained(ad + "HoldReasonCode = 1\n", "--htcondor 9.0")) == "\"release\" 4730");
    CHECK(next(explained(ad + "PeriodicRelease = time() % 86400 < 77\n")) == "\"release\" 86400");
    // An old schedd stops at a rule that is not a number, and no policy ever sees ServerTime.
    CHECK(next(explained(ad + "PeriodicRelease = ServerTime > 0\n", "--htcondor 9.0")) == "null null");
    CHECK(next(explained(ad + "PeriodicRelease = ServerTime > 0\n")) == "\"remove\" 2592990");
    CHECK_CONTAINS(explained(kHeldJobAd + "HoldReasonCode = 1\n")["next"].dump(),
                   "does not release what `condor_hold` held");
}

TEST_CASE("explain follows the clock of a running job, and does not guess its usage") {
    const std::string ad = kHeldJobAd + "JobStatus = 2\nRemoteWallClockTime = 500.0\n";
    CHECK(explained(ad + "PeriodicHold = RemoteWallClockTime > 7200\n")["next"]["date"] == 7701);
    CHECK_CONTAINS(explained(ad + "PeriodicHold = RemoteUserCpu / RemoteWallClockTime < 0.01\n")["next"].dump(),
                   "depends on what the job uses");
}

TEST_CASE("explain says what an ad's figures mean") {
    const Json job = explained(
        "RequestCpus = 2\nRemoteSysCpu = 100.0\nRemoteUserCpu = 200.0\nCommittedTime = 40\n"
        "MemoryUsage = ((ResidentSetSize + 1023) / 1024)\nResidentSetSize = 750000\nRequestMemory = 512\n");
    CHECK(figureNamed(job, "(RemoteSysCpu + RemoteUserCpu) / CommittedTime")["value"] == 7.5);
    CHECK(figureNamed(job, "CpusUsage")["value"].is_null());
    CHECK(figureNamed(job, "MemoryUsage")["value"].dump() == "733");
    CHECK_CONTAINS(figureNamed(job, "ResidentSetSize").dump(), "from 489 to 733 MiB");
    CHECK_CONTAINS(figureNamed(job, "RequestMemory").dump(), "not a cap");

    const std::string session = "InteractiveJob = true\nJobStatus = 2\nRemoteUserCpu = 0.0\n";
    CHECK_CONTAINS(figureNamed(explained(session), "MemoryUsage").dump(), "blind");
    CHECK(explained(session + "PeriodicHold = RemoteUserCpu < 10\n")["findings"][0]["rule"] == "misreported-usage");
}

TEST_CASE("explain reproduces every policy hold that real pools recorded") {
    int holds = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(tests::projectPath("tests/data/recordings"))) {
        if (entry.path().filename() != "history.ad") continue;
        if (tests::readFile(entry.path()).find("\nJobStatus = 5") == std::string::npos) continue;
        INFO(entry.path());
        const tests::Finished run = tests::runShell(entry.path().parent_path(),
                                                    "holdcheck explain history.ad --config pool.conf --format json");
        CHECK(Json::parse(run.out)["jobs"][0]["stop"]["reproduced"] == true);
        ++holds;
    }
    CHECK(holds > 40);
}

TEST_CASE("explain sees a peak that an earlier attempt left") {
    const std::string ad =
        tests::readFile(tests::projectPath("tests/data/recordings/stale-memory-rehold-idle/25.7.2/history.ad"));
    CHECK(explained(ad)["stop"]["premature_kind"] == "leftover-value");
}

TEST_CASE("explain gives each ad a section, and says what it cannot read") {
    const tests::Workspace workspace;
    workspace.write("two.ad", kHeldJobAd + "HoldReason = \"\x1b[2J\"\n\nClusterId = 8\nJobStatus = 1\n");
    const std::string text = workspace.run("holdcheck explain two.ad").out;
    CHECK_CONTAINS(text, "Job 7.1 on HTCondor");
    CHECK_CONTAINS(text, "reason   \\x1b[2J");
    CHECK_CONTAINS(text, "no policy acts on it while it is idle");
    CHECK(workspace.run("holdcheck explain two.ad --job 8").out.starts_with("Job 8.0 is idle"));
    CHECK(workspace.run("holdcheck explain two.ad --job 9").status == 2);
    CHECK(workspace.run("holdcheck explain two.ad --now soon").status == 2);
    CHECK_CONTAINS(workspace.run("holdcheck explain -").err, "there is no job ad to explain");
}

TEST_CASE("explain sorts a queue by cause in every format, and a reason stays text") {
    const tests::Workspace workspace;
    std::string queue;
    for (int job = 0; job < 1005; ++job)
        queue += fmt::format(
            "ClusterId = {0}\nJobStatus = 5\nHoldReasonCode = 13\nHoldReason = \"=cmd <b>it's\x1b {1} {0}\"\n\n", job,
            job < 1000 ? "one" : "two");
    workspace.write("queue.ad", queue);
    const std::string text = workspace.run("holdcheck explain queue.ad").out;
    CHECK(text.starts_with("1,005 held jobs in 2 groups"));
    CHECK_CONTAINS(text, R"(regexp("^=cmd <b>it\x27s\x1b two [^ ]*$", HoldReason)')");
    CHECK(text.find('\x1b') == std::string::npos);
    CHECK_CONTAINS(workspace.run("holdcheck explain queue.ad --job 7 --format csv").out, "\n1,held,13,0,,'=cmd <b>");
    CHECK_CONTAINS(workspace.run("holdcheck explain queue.ad --job 7 --format html").out, "=cmd &lt;b&gt;");
    const Json report = Json::parse(workspace.run("holdcheck explain queue.ad --format json").out);
    CHECK(report["jobs"].size() == 1005);
    CHECK(report["groups"][1]["jobs"] == 5);
}

TEST_CASE("explain takes a hold's code from its reason, or says that it is not known") {
    const Json failed = explained(
        "HoldReason\u00a0=\u00a0\"The\u00a0job attribute PeriodicHold expression 'Used / Time < 1' evaluated to "
        "UNDEFINED\"\n");
    CHECK(failed["stop"]["code"] == 5);
    CHECK(failed["stop"]["cause"] == "`periodic_hold`; it reads `Used` and `Time`, which this partial ad leaves out");
    CHECK(explained("HoldReason = \"Too long\"\n")["stop"]["code"].is_null());
}

TEST_CASE("explain reads the table of condor_q -hold, and selects its jobs by what the table gives") {
    const tests::Workspace workspace;
    workspace.write("table",
                    "> $ condor_q -hold\n>  ID   OWNER  HELD_SINCE  HOLD_REASON\n"
                    "> 11.0  ana    3/2  09:43 Error from slot1@a: Job has gone over memory limit of 64 megabytes.\n"
                    "> 11.1  ana    3/2  09:44 Error from slot2@b: Job has gone over memory limit of 64 megabytes.\n"
                    "> 12.0  bo     3/2  10:00 Too long\n");
    const Json groups = Json::parse(workspace.run("holdcheck explain table --format json").out)["groups"];
    REQUIRE(groups.size() == 2);
    CHECK(groups[0]["jobs"] == 2);
    CHECK(groups[0]["code"] == 34);
    CHECK(groups[1]["example"] == "12.0");
    CHECK(groups[1]["constraint"] == R"(JobStatus == 5 && regexp("^Too long$", HoldReason))");
}

TEST_CASE("explain shows the part of a long reason that tells the groups apart") {
    const tests::Workspace workspace;
    workspace.write("queue.ad",
                    "JobStatus = 5\nHoldReasonCode = 13\nHoldReason = \"Transfer input files failure at access point "
                    "ap while sending files to execution point slot1. Details: reading from file in.dat: (errno 2) No "
                    "such file or directory\"\n");
    CHECK_CONTAINS(workspace.run("holdcheck explain queue.ad --show groups").out,
                   "reason   Transfer input files failure at ... in.dat: (errno 2) No such file or directory\n");
}

TEST_CASE("explain does not call a queue sound that it could not judge") {
    const tests::Workspace workspace;
    workspace.write("queue.ad", kHeldJobAd + "HoldReasonCode = 26\n\n" + kHeldJobAd + "HoldReasonCode = 26\n");
    const std::string text = workspace.run("holdcheck explain queue.ad --show groups").out;
    CHECK(text.starts_with("2 held jobs in 1 group: none can be judged,"));
    CHECK_CONTAINS(text, "none can be judged from its ad\n");
    CHECK_CONTAINS(text, "next     not known\n");
    CHECK_CONTAINS(workspace.run("holdcheck explain queue.ad").out, "CpusUsage is not in this partial ad");
}

TEST_CASE("explain promises no more about a held job than it knows") {
    const auto next = [](const std::string& more) {
        return explained(kHeldJobAd + more)["next"]["summary"].get<std::string>();
    };
    CHECK_CONTAINS(next("HoldReasonCode = 26\n"), "the pool's rules are not known");
    const std::string overMemory = "HoldReasonCode = 34\nMemoryProvisioned = 2048\nPeriodicRelease = true\n";
    CHECK_CONTAINS(next(overMemory + "RequestMemory = 2048\n"), "`RequestMemory` does not grow");
    CHECK(next(overMemory + "RequestMemory = 2 * MemoryProvisioned\n").find("grow") == std::string::npos);
}

TEST_CASE("explain gives advice that works") {
    const std::string findings =
        explained(kHeldJobAd +
                  "MemoryUsage = 147\nRequestMemory = 64\nPeriodicHold = MemoryUsage > RequestMemory\n"
                  "PeriodicRelease = SiteTries < 3\n")["findings"]
            .dump();
    CHECK_CONTAINS(findings, "only if the limit grows past it");
    CHECK(findings.find("--set") == std::string::npos);

    const tests::Workspace workspace;
    workspace.write("job.sub", "executable = x\n");
    workspace.write("table", "OWNER BATCH_NAME SUBMITTED DONE RUN IDLE\nana ID: 7 3/13 20:01 _ _ 1\n");
    workspace.write("queued.sub", "executable = x\nqueue\n");
    workspace.write("found", "12:JobStatus = 5\n");
    CHECK_CONTAINS(workspace.run("holdcheck simulate queued.sub --workload busy --machine table").err,
                   "`condor_status -long`");
    for (const std::string input : {"job.sub", "4711.0", "table", "found"}) {
        const tests::Finished refused = workspace.run("holdcheck explain " + input);
        CHECK(refused.status == 2);
        CHECK_CONTAINS(refused.err, "`condor_q -long ");
    }
}

TEST_CASE("explain follows what a job records of its machines") {
    const std::string job = kHeldJobAd +
                            "Cmd = \"x\"\nIwd = \"/\"\nRequestMemory = 64\nMachineAttrMemory0 = 1\n"
                            "PeriodicHold = MachineAttrMemory0 > 1\nPeriodicRelease = true\n";
    CHECK_CONTAINS(explained(job + "JobMachineAttrs = \"Memory\"\n").dump(), "holds it again as it starts");
    CHECK(explained(job).dump().find("holds it again") == std::string::npos);
}

}  // namespace holdcheck::cli
