// `explain` on a large queue of held jobs, beside condor_q on the same file.
#include <fmt/core.h>

#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <stdexcept>

#include "base/text.h"
#include "bench/harness.h"
#include "bench/process.h"

namespace holdcheck::bench {
namespace {

constexpr std::string_view kTriagePool = R"(SYSTEM_PERIODIC_HOLD_NAMES = Memory Time
SYSTEM_PERIODIC_HOLD_Memory = JobStatus == 2 && (MemoryUsage ?: 0) > 2 * RequestMemory
SYSTEM_PERIODIC_HOLD_Memory_REASON = strcat("Memory ", MemoryUsage, " MB over request ", RequestMemory)
SYSTEM_PERIODIC_HOLD_Memory_SUBCODE = 102
SYSTEM_PERIODIC_HOLD_Time = JobStatus == 2 && time() - JobCurrentStartDate > MaxRuntime
SYSTEM_PERIODIC_HOLD_Time_REASON = "Over MaxRuntime"
SYSTEM_PERIODIC_HOLD_Time_SUBCODE = 103
SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 13 && JobRunCount < 3 && time() - EnteredCurrentStatus > 7200
SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 14 * 86400
)";

/// Six causes and 200 owners, in ads of about the usual size.
void writeHeldQueue(const std::string& path, std::size_t jobs) {
    constexpr std::int64_t kNow = 1767225600;
    std::string padding;
    for (int at = 0; at < 70; ++at)
        padding += fmt::format("SiteAttribute{0} = \"a value that no policy reads {0}\"\n", at);
    std::mt19937 random(15);
    std::ofstream file(path);
    for (std::size_t job = 0; job < jobs; ++job) {
        const std::size_t cluster = job / 50;
        const std::string owner = fmt::format("user{}", cluster % 200);
        const auto ran = static_cast<std::int64_t>(3610 + random() % 50);
        const auto held = kNow - static_cast<std::int64_t>(random() % 400'000);
        const std::size_t mebibytes = cluster % 6 == 0 ? 5000 + random() % 900 : 500;
        const std::array<std::tuple<int, int, std::string>, 6> causes{{
            {26, 102, fmt::format("Memory {} MB over request 2048", mebibytes)},
            {26, 103, "Over MaxRuntime"},
            {13, 2,
             fmt::format("Transfer input files failure at access point ap1 while sending files to execution point "
                         "slot1_{}@node{}.example.org. Details: reading from file /home/{}/in{}.dat: (errno 2) No such "
                         "file or directory",
                         job % 64, job % 900, owner, job)},
            {34, 102,
             fmt::format(
                 "Error from slot1_{}@node{}.example.org: Job has gone over cgroup memory limit of 2048 megabytes.",
                 job % 64, job % 900)},
            {3, 0, "Low CPU"},
            {1, 0, fmt::format("via condor_hold (by user {})", owner)},
        }};
        const auto& [code, subcode, reason] = causes.at(cluster % causes.size());
        file << fmt::format(
            "ClusterId = {}\nProcId = {}\nOwner = \"{}\"\nCmd = \"/home/job\"\nIwd = \"/home\"\nJobUniverse = "
            "5\nJobStatus = 5\n"
            "LastJobStatus = 2\nServerTime = {}\nQDate = {}\nJobCurrentStartDate = {}\nJobCurrentStartExecutingDate = "
            "{}\n"
            "EnteredCurrentStatus = {}\nRemoteWallClockTime = {}.0\nRemoteUserCpu = {}.0\nRemoteSysCpu = "
            "0.0\nJobRunCount = 1\n"
            "NumJobStarts = 1\nNumHolds = 1\nRequestCpus = 1\nRequestMemory = 2048\nMemoryProvisioned = "
            "2048\nRequestDisk = 1000000\n"
            "DiskUsage = 1000\nResidentSetSize_RAW = {}\nResidentSetSize = {}\nMemoryUsage = ((ResidentSetSize + 1023) "
            "/ 1024)\n"
            "MaxRuntime = {}\nCondorVersion = \"$CondorVersion: 25.7.2 2026-03-11 $\"\nHoldReasonCode = "
            "{}\nHoldReasonSubCode = {}\n"
            "HoldReason = \"{}\"\n{}{}\n",
            cluster + 1, job % 50, owner, kNow, held - ran - 100, held - ran, held - ran + 1, held, ran,
            code == 3 ? 20 : ran - 5, mebibytes * 1024, mebibytes > 500 ? 7'500'000 : 750'000,
            subcode == 103 ? 3600 : 86400, code, subcode, reason,
            code == 3 ? "PeriodicHold = JobStatus == 2 && RemoteWallClockTime > 3600 && RemoteUserCpu < 0.1 * "
                        "RemoteWallClockTime\nPeriodicHoldReason = \"Low CPU\"\n"
                      : "",
            padding);
    }
}

void checkConstraints(const Scratch& scratch) {
    const std::string queue = scratch.path("small");
    writeHeldQueue(queue, 900);
    runProcess({holdcheckProgram(), "explain", queue, "--format", "json"}, {.output = scratch.path("report")});
    const nlohmann::json report = nlohmann::json::parse(scratch.read("report"));
    for (const nlohmann::json& group : report.at("groups")) {
        runProcess(
            {referenceProgram("condor_q"), "-jobads", queue, "-constraint", group.at("constraint"), "-af", "ProcId"},
            {.output = scratch.path("selected")});
        if (base::splitWords(scratch.read("selected")).size() != group.at("jobs"))
            throw std::runtime_error("condor_q selects other jobs for " + group.at("constraint").dump());
    }
}

std::vector<Figure> measureTriage() {
    const Scratch scratch;
    checkConstraints(scratch);
    const std::string queue = scratch.path("queue");
    writeHeldQueue(queue, 100'000);
    const std::string pool = scratch.write("pool.conf", kTriagePool);
    const Usage reference = runProcess(
        {referenceProgram("condor_q"), "-jobads", queue, "-constraint", "HoldReasonCode == 1", "-af", "ProcId"});
    std::vector<Figure> figures;
    for (const char* format : {"text", "json"}) {
        const Usage usage = runProcess({holdcheckProgram(), "explain", queue, "--config", pool, "--format", format});
        const std::string what = fmt::format("explain of 100,000 held jobs as {}", format);
        figures.push_back({.what = what,
                           .unit = "CPU s",
                           .ours = usage.cpuSeconds,
                           .reference = reference.cpuSeconds,
                           .ceiling = 10});
        figures.push_back({.what = what + ", peak memory", .unit = "MB", .ours = usage.peakMegabytes, .ceiling = 200});
    }
    return figures;
}

const Benchmark kTriage("triage", "explain of a queue of held jobs, beside one condor_q constraint on it",
                        measureTriage);

}  // namespace
}  // namespace holdcheck::bench
