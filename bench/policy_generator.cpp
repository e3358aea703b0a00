#include "bench/policy_generator.h"

#include <fmt/core.h>

#include <random>

namespace holdcheck::bench {
namespace {

/// Submit files as people write them: some limits, a retry or two, and a fault in about one in four.
class PolicyWriter {
public:
    std::string next(int number) {
        std::string text = fmt::format(
            "executable = /bin/sleep\narguments = {0}\nlog = job{0}.log\noutput = job.$(Process).out\nerror = "
            "job.$(Process).err\n"
            "request_cpus = {1}\nrequest_disk = {2}GB\nage = (time() - EnteredCurrentStatus)\n",
            number, between(1, 8), between(1, 40));
        const bool growsMemory = between(0, 3) == 0;
        text +=
            fmt::format("request_memory = {}{}\n", 512 * between(1, 32), growsMemory ? " * (NumJobStarts + 1)" : "");
        text += fmt::format("periodic_hold = {}\nperiodic_hold_subcode = {}\n", holdClause(), number + 1);
        text += "periodic_hold_reason = strcat(\"stopped in attempt \", NumJobStarts, \" after \", $(age), \" s\")\n";
        if (between(0, 1) == 0)
            text += oneOf({"on_exit_hold = ExitCode =!= 0\n", "max_retries = 3\n",
                           "on_exit_hold = ExitBySignal || ExitCode != 0\n", "on_exit_hold = ExitCode != 0\n"});
        if (growsMemory || between(0, 1) == 0) {
            const std::string cause =
                growsMemory ? "HoldReasonCode == 34"
                            : oneOf({"HoldReasonCode == 12",
                                     fmt::format("HoldReasonCode == 3 && HoldReasonSubCode == {}", number + 1)});
            text += fmt::format("periodic_release = {} && $(age) > {}{}\n", cause, 60 * between(1, 30),
                                between(0, 9) == 0 ? "" : fmt::format(" && JobRunCount < {}", between(2, 10)));
        }
        if (between(0, 1) == 0)
            text += fmt::format("periodic_remove = JobStatus == 5 && $(age) > {} * 86400\n", between(1, 14));
        return text + "queue\n";
    }

private:
    int between(int low, int high) { return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1)); }
    std::string oneOf(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

    std::string holdClause() {
        const std::string overTime = fmt::format("JobStatus == 2 && $(age) > {} * 3600", between(1, 72));
        return oneOf(
            {overTime, overTime,
             fmt::format("({}) || (JobStatus == 1 && NumJobStarts > {})", overTime, between(10, 30)),
             "JobStatus == 2 && (MemoryUsage > RequestMemory || DiskUsage > RequestDisk)",
             fmt::format("time() - JobCurrentStartDate > {} * 3600", between(1, 72)), overTime,
             fmt::format(
                 "JobStatus == 2 && $(age) > {} && (RemoteUserCpu + RemoteSysCpu) / (RequestCpus * $(age)) < 0.{}",
                 1200 * between(1, 8), between(1, 5))});
    }

    std::mt19937 random_{6};
};

}  // namespace

void writeSubmitFiles(const Scratch& scratch, int count) {
    PolicyWriter writer;
    for (int i = 0; i < count; ++i) scratch.write(fmt::format("jobs/{}.sub", i), writer.next(i));
}

std::string sitePolicyOf(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t count) { return random() % count; };
    const auto limit = [&]() -> std::string {
        switch (below(7)) {
        case 0: return fmt::format("MemoryUsage > {:.1f} * RequestMemory", 1 + 0.1 * static_cast<double>(below(11)));
        case 1: return fmt::format("$(age) > {} * 3600", 12 + below(60));
        case 2:
            return fmt::format("$(age) > 3600 && RemoteUserCpu + RemoteSysCpu < 0.{} * RequestCpus * $(age)",
                               1 + below(2));
        case 3: return fmt::format("DiskUsage > {} * RequestDisk", 2 + below(9));
        case 4: return fmt::format("NumJobStarts > {}", 3 + below(8));
        case 5:
            return fmt::format("AcctGroup == \"group{}\" && RemoteWallClockTime > {} * 3600", below(12), 4 + below(20));
        default: return fmt::format("$(age) > 900 && CpusUsage > RequestCpus + 0.{}", 2 + below(7));
        }
    };
    std::string text = "age = (time() - JobCurrentStartDate)\n";
    const std::size_t limits = 1 + below(4);
    for (std::size_t at = 0; at < limits; ++at)
        text += fmt::format(
            "SYSTEM_PERIODIC_HOLD_NAMES = $(SYSTEM_PERIODIC_HOLD_NAMES) L{0}\nSYSTEM_PERIODIC_HOLD_L{0} = JobStatus == "
            "2 && {1}\n",
            at, limit());
    if (below(4) == 0)
        text += fmt::format(
            "SYSTEM_PERIODIC_RELEASE = HoldReasonCode == 26 && JobRunCount < {} && time() - EnteredCurrentStatus > "
            "600\n",
            2 + below(3));
    if (below(2) == 0)
        text += fmt::format("SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > {} * 86400\n",
                            1 + below(14));
    if (below(5) == 0) text += "use POLICY : HOLD_IF_MEMORY_EXCEEDED\n";
    return text;
}

std::string poolPolicyOf(int clauses) {
    std::string text = "SYSTEM_PERIODIC_HOLD = false";
    for (int i = 0; i < clauses; ++i)
        text += fmt::format(
            " \\\n || (AcctGroup =?= \"group{}\" && JobStatus == 2 && (time() - EnteredCurrentStatus > {} || "
            "MemoryUsage > {}))",
            i, 3600 + 600 * i, 4096 + i);
    return text + "\nSYSTEM_PERIODIC_RELEASE = HoldReasonCode == 26 && JobRunCount < 3\n";
}

}  // namespace holdcheck::bench
