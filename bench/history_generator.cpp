#include "bench/history_generator.h"

#include <fmt/format.h>

#include <cmath>
#include <fstream>
#include <random>
#include <stdexcept>

namespace holdcheck::bench {
namespace {

/// What every job of a 25.7 pool has, and all alike.
constexpr std::string_view kCommonLines = R"(In = "/dev/null"
Rank = 0.0
MyType = "Job"
JobPrio = 0
MaxHosts = 1
MinHosts = 1
NumCkpts = 0
ExitStatus = 0
TargetType = "Machine"
TransferIn = false
JobUniverse = 5
MemoryUsage = ((ResidentSetSize + 1023) / 1024)
NumRestarts = 0
StreamErr = false
StreamOut = false
CurrentHosts = 0
NumCkpts_RAW = 0
OrigMaxHosts = 1
CondorVersion = "$CondorVersion: 25.7.2 2026-03-16 $"
CondorPlatform = "$CondorPlatform: X86_64-AlmaLinux_9.7 $"
NumSystemHolds = 0
JobNotification = 0
JobSubmitMethod = 0
LeaveJobInQueue = false
JobLeaseDuration = 2400
RecentBlockReads = 0
TotalSuspensions = 0
RecentBlockWrites = 0
LastSuspensionTime = 0
ShouldTransferFiles = "YES"
WhenToTransferOutput = "ON_EXIT"
RecentBlockReadKbytes = 0
ExecuteDirWasEncrypted = false
RecentBlockWriteKbytes = 0
CommittedSuspensionTime = 0
CumulativeSuspensionTime = 0
ActivationTeardownDuration = 0
JobCurrentReconnectAttempt = undefined
RecentStatsLifetimeStarter = 1200
TerminationPending = true
)";

/// The jobs of one submit file are alike.
struct Cluster {
    long id = 1000;
    long size = 0;
    long owner = 0;
    long cpus = 1;
    long memory = 0;
    double hours = 0;
    double efficiency = 0;
    double memoryShare = 0;
    std::string policy;
};

struct Life {
    long proc = 0;
    long submitted = 0;
    long firstStart = 0;
    long start = 0;
    long setup = 0;
    long run = 0;
    long starts = 0;
    long earlier = 0;  ///< Wall clock of the attempts before the last.
    bool removed = false;

    long end() const { return start + setup + run; }
};

class HistoryGenerator {
public:
    std::string_view nextRecord() {
        if (proc_ == cluster_.size) nextCluster();
        text_.clear();
        const Life life = nextLife();
        addSubmission(life);
        if (life.starts > 0) addAttempts(life);
        if (life.starts > 0) addUsage(life);
        addEnding(life);
        return text_;
    }

private:
    // The standard distributions differ between libraries; the engine does not.
    double uniform() { return (static_cast<double>(engine_() >> 11) + 0.5) / 0x1p53; }
    long between(long low, long high) {
        return low + static_cast<long>(uniform() * static_cast<double>(high - low + 1));
    }
    bool chance(double share) { return uniform() < share; }
    double exponential(double mean) { return -mean * std::log(uniform()); }

    template <class T>
    void add(std::string_view name, const T& value) {
        fmt::format_to(std::back_inserter(text_), "{} = {}\n", name, value);
    }
    void addReal(std::string_view name, long value) { add(name, fmt::format("{}.0", value)); }
    void addText(std::string_view name, std::string_view value) { add(name, fmt::format("\"{}\"", value)); }
    void addRounded(const std::string& name, long value) {
        const double step = 0.25 * std::pow(10, std::trunc(std::log10(static_cast<double>(value) / 5) + 1));
        add(name, static_cast<long>(std::ceil(static_cast<double>(value) / step) * step));
        add(name + "_RAW", value);
    }

    void nextCluster() {
        cluster_ = {.id = cluster_.id + 1,
                    .size = 1 + static_cast<long>(exponential(20)),
                    .owner = static_cast<long>(exponential(40))};
        cluster_.cpus = chance(0.75) ? 1 : 1L << between(1, 4);
        cluster_.memory = 1024 * between(1, 4) * cluster_.cpus;
        cluster_.hours = exponential(4);
        cluster_.efficiency = chance(0.1) ? 0.3 * uniform() : 1 - 0.3 * uniform() * uniform();
        cluster_.memoryShare = 0.1 + 0.85 * uniform();
        if (chance(0.1)) cluster_.policy += "PeriodicRelease = HoldReasonCode == 13 && NumJobStarts < 3\n";
        if (chance(0.1))
            cluster_.policy += fmt::format(
                "PeriodicRemove = JobStatus == 2 && time() - JobCurrentStartDate > {} * 3600\n", between(48, 96));
        proc_ = 0;
        now_ += between(1, 120);
    }

    Life nextLife() {
        Life life{.proc = proc_++, .submitted = now_, .setup = between(1, 40), .removed = chance(0.06)};
        life.firstStart = now_ + 5 + static_cast<long>(exponential(1800));
        life.run = 1 + static_cast<long>(cluster_.hours * 3600 * (0.5 + uniform()));
        life.starts = life.removed && chance(0.5) ? 0 : chance(0.92) ? 1 : between(2, 4);
        if (life.starts > 1) life.earlier = (life.starts - 1) * between(life.setup + 1, life.setup + life.run);
        life.start = life.firstStart + life.earlier + (life.starts > 1 ? 60 : 0);
        return life;
    }

    void addSubmission(const Life& life) {
        const std::string owner = fmt::format("user{}", cluster_.owner);
        const std::string folder = fmt::format("/home/{}/analysis/run{}", owner, cluster_.id);
        text_.append(kCommonLines).append(cluster_.policy);
        addText("Owner", owner);
        addText("User", owner + "@example.org");
        addText("AcctGroup", fmt::format("group{}", cluster_.owner % 12));
        addText("Iwd", folder);
        addText("Cmd", folder + "/process.sh");
        addText("UserLog", folder + "/job.log");
        addText("Out", fmt::format("out/{}.{}.out", cluster_.id, life.proc));
        addText("Err", fmt::format("out/{}.{}.err", cluster_.id, life.proc));
        addText("Args", fmt::format("--seed {} --input part{}.dat", between(0, 999999), life.proc));
        addText("Environment", fmt::format("OMP_NUM_THREADS={} DATASET=/data/set{}", cluster_.cpus, cluster_.id));
        addText("TransferInput", fmt::format("settings.json,part{}.dat", life.proc));
        addText("GlobalJobId", fmt::format("ap.example.org#{}.{}#{}", cluster_.id, life.proc, life.submitted));
        addText("JobSubmitFile", "job.sub");
        add("ClusterId", cluster_.id);
        add("ProcId", life.proc);
        add("TotalSubmitProcs", cluster_.size);
        add("QDate", life.submitted);
        add("RequestCpus", cluster_.cpus);
        add("RequestMemory", cluster_.memory);
        add("RequestDisk", cluster_.id % 3 == 0 ? "MAX({ 1024,(TransferInputSizeMB + 1) * 1.25 }) * 1024" : "4194304");
        add("TransferInputSizeMB", between(0, 900));
        add("Requirements",
            "(TARGET.Arch == \"X86_64\") && (TARGET.OpSys == \"LINUX\") && (TARGET.Disk >= RequestDisk) && "
            "(TARGET.Memory >= RequestMemory) && (TARGET.HasFileTransfer)");
        addRounded("ExecutableSize", 5 + cluster_.id % 900);
    }

    void addAttempts(const Life& life) {
        const long executed = life.start + life.setup;
        const long bytes = between(10'000, 900'000'000);
        for (const char* name : {"JobRunCount", "NumShadowStarts", "NumJobMatches", "NumInputTransferStarts"})
            add(name, life.starts);
        for (const char* name : {"JobStartDate", "FirstJobMatchDate"}) add(name, life.firstStart);
        for (const char* name :
             {"JobCurrentStartDate", "LastMatchTime", "TransferInStarted", "JobCurrentStartTransferInputDate"})
            add(name, life.start);
        for (const char* name :
             {"JobCurrentStartExecutingDate", "TransferInFinished", "JobCurrentFinishTransferInputDate"})
            add(name, executed);
        for (const char* name : {"CpusProvisioned", "MachineAttrCpus0", "MachineAttrSlotWeight0"})
            add(name, cluster_.cpus);
        for (const char* name : {"ActivationExecutionDuration", "StatsLifetimeStarter"}) add(name, life.run);
        add("MemoryProvisioned", cluster_.memory);
        add("DiskProvisioned", 4194304);
        add("InitialWaitDuration", life.firstStart - life.submitted);
        add("ActivationSetupDuration", life.setup);
        add("ActivationDuration", life.setup + life.run);
        add("LastJobLeaseRenewal", life.end());
        addReal("LastRemoteWallClockTime", life.setup + life.run);
        addReal("CumulativeSlotTime", (life.earlier + life.setup + life.run) * cluster_.cpus);
        addReal("BytesRecvd", bytes * life.starts);
        addReal("BytesSent", between(0, 50'000'000));
        const long node = between(1, 400);
        addText("LastRemoteHost", fmt::format("slot1_{}@node{}.example.org", between(1, 64), node));
        addText("LastPublicClaimId",
                fmt::format("<192.0.2.{0}:9618?addrs=192.0.2.{0}-9618&alias=node{1}.example.org>#{2}#{3}#...",
                            node % 250, node, life.submitted, between(1, 9999)));
        addText("StartdPrincipal", fmt::format("execute-side@matchsession/192.0.2.{}", node % 250));
        add("TransferInputStats", fmt::format("[ CedarSizeBytesTotal = {}; CedarFilesCountTotal = {}; "
                                              "CedarSizeBytesLastRun = {}; CedarFilesCountLastRun = 3 ]",
                                              bytes * life.starts, 3 * life.starts, bytes));
        add("TransferInputFileCounts", "[ CEDAR = 3 ]");
        if (life.starts == 1) return;
        add("LastVacateTime", life.start - 60);
        add("NumVacates", life.starts - 1);
        add("NumVacatesByReason", fmt::format("[ StartdPreemptExpression = {} ]", life.starts - 1));
    }

    void addUsage(const Life& life) {
        const double cores = static_cast<double>(cluster_.cpus) * cluster_.efficiency * (0.95 + 0.05 * uniform());
        const auto cpu = [&](long seconds, double share) {
            return static_cast<long>(cores * share * static_cast<double>(seconds));
        };
        addReal("RemoteUserCpu", cpu(life.run, 0.96));
        addReal("RemoteSysCpu", cpu(life.run, 0.04));
        addReal("CumulativeRemoteUserCpu", cpu(life.run + life.earlier, 0.96));
        addReal("CumulativeRemoteSysCpu", cpu(life.run + life.earlier, 0.04));
        if (life.run > 300) add("CpusUsage", cores);
        const long resident = 100 + static_cast<long>(static_cast<double>(cluster_.memory * 1024) *
                                                      cluster_.memoryShare * (0.7 + 0.6 * uniform()));
        addRounded("ResidentSetSize", resident);
        addRounded("ImageSize", resident);
        addRounded("DiskUsage", between(1000, 3'000'000));
        for (const char* name : {"BlockReads", "BlockWrites", "BlockReadKbytes", "BlockWriteKbytes"})
            add(name, between(0, 500'000));
        add("ScratchDirFileCount", between(5, 200));
    }

    void addEnding(const Life& life) {
        const long end = life.starts > 0 ? life.end() : life.firstStart;
        const long committed = life.removed ? 0 : life.setup + life.run;
        add("JobStatus", life.removed ? 3 : 4);
        add("LastJobStatus", life.starts > 0 ? 2 : 1);
        add("NumJobStarts", life.starts);
        add("NumJobCompletions", life.removed ? 0 : 1);
        add("EnteredCurrentStatus", end);
        add("JobFinishedHookDone", end);
        addReal("RemoteWallClockTime", life.starts > 0 ? life.earlier + life.setup + life.run : 0);
        add("CommittedTime", committed);
        addReal("CommittedSlotTime", committed * cluster_.cpus);
        add("ExitBySignal", false);
        if (life.removed) {
            addText("RemoveReason", fmt::format("via condor_rm (by user user{})", cluster_.owner));
        } else {
            add("ExitCode", chance(0.9) ? 0 : between(1, 3));
            for (const char* name : {"CompletionDate", "TransferOutStarted", "TransferOutFinished",
                                     "JobCurrentStartTransferOutputDate", "JobCurrentFinishTransferOutputDate"})
                add(name, end);
        }
        text_ += fmt::format("*** Offset = 0 ClusterId = {} ProcId = {} Owner = \"user{}\" CompletionDate = {}\n",
                             cluster_.id, life.proc, cluster_.owner, life.removed ? -1 : end);
    }

    std::mt19937_64 engine_{2024};
    Cluster cluster_;
    long proc_ = 0;
    long now_ = 1'720'000'000;
    std::string text_;
};

}  // namespace

void writeHistory(const std::string& path, std::size_t jobs, bool hasOwnPolicyTexts) {
    std::ofstream file(path, std::ios::binary);
    HistoryGenerator generator;
    for (std::size_t job = 0; job < jobs; ++job) {
        if (hasOwnPolicyTexts)
            file << fmt::format(
                "PeriodicHold = JobStatus == 2 && (time() - JobCurrentStartDate > {} || MemoryUsage > {})\n",
                40'000 + job, 9000 + job % 9973);
        file << generator.nextRecord();
    }
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace holdcheck::bench
