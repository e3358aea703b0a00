// `eval --ad` and `backtest` on a history file, beside condor_history on the same file.
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "base/text.h"
#include "bench/harness.h"
#include "bench/history_generator.h"
#include "bench/policy_generator.h"
#include "bench/process.h"

namespace holdcheck::bench {
namespace {

constexpr std::size_t kAdsBesideReference = 30'000;

constexpr std::string_view kConstraint =
    "JobStatus == 4 && (MemoryUsage > RequestMemory || (RemoteUserCpu + RemoteSysCpu) < 0.2 * RequestCpus * "
    "RemoteWallClockTime)";

constexpr std::string_view kJobId = R"(strcat(ClusterId, ".", ProcId))";

constexpr std::string_view kThreeRules = R"(age = (time() - JobCurrentStartDate)
SYSTEM_PERIODIC_HOLD_NAMES = Memory Cpu
SYSTEM_PERIODIC_HOLD_Memory = JobStatus == 2 && MemoryUsage =!= undefined && MemoryUsage > RequestMemory
SYSTEM_PERIODIC_HOLD_Cpu = JobStatus == 2 && $(age) > 3600 && (RemoteUserCpu + RemoteSysCpu) / $(age) < 0.1 * RequestCpus
SYSTEM_PERIODIC_REMOVE = JobStatus == 2 && $(age) > 24 * 3600
)";

std::vector<std::string> backtestLine(const Scratch& scratch, const std::string& history, int threads) {
    return {holdcheckProgram(),
            "backtest",
            history,
            "--config",
            scratch.write("policy.conf", kThreeRules),
            "--by",
            "Owner",
            "--threads",
            std::to_string(threads)};
}

/// `eval` prints a line for each ad, and condor_history the matching ones, last first.
void checkSameMatches(const Scratch& scratch, const std::string& history) {
    runProcess(
        {holdcheckProgram(), "eval", fmt::format(R"(({}) =?= true ? {} : "-")", kConstraint, kJobId), "--ad", history},
        {.output = scratch.path("ours")});
    const std::string ours = scratch.read("ours");
    const std::string theirs = scratch.read("theirs");
    std::vector<std::string_view> ourMatches = base::splitWords(ours, "\"-\n");
    std::ranges::reverse(ourMatches);
    if (ourMatches.empty() || ourMatches != base::splitWords(theirs, "\n"))
        throw std::runtime_error("eval and condor_history match different ads");
}

std::vector<Figure> measureHistory() {
    const Scratch scratch;
    const std::string history = scratch.path("history");
    writeHistory(history, kAdsBesideReference);
    const auto microsecondsPerAd = [](std::vector<std::string> line, std::string output = "/dev/null") -> Trial {
        return [line = std::move(line), output = std::move(output)] {
            return runProcess(line, {.output = output}).cpuSeconds * 1e6 / kAdsBesideReference;
        };
    };
    const std::vector<double> costs =
        interleaved({microsecondsPerAd({referenceProgram("condor_history"), "-file", history, "-constraint",
                                        std::string(kConstraint), "-af", std::string(kJobId)},
                                       scratch.path("theirs")),
                     microsecondsPerAd({holdcheckProgram(), "eval", std::string(kConstraint), "--ad", history}),
                     microsecondsPerAd(backtestLine(scratch, history, 1))},
                    3);
    checkSameMatches(scratch, history);
    return {{.what = "eval --ad, per ad", .unit = "CPU us", .ours = costs[1], .reference = costs[0], .targetRatio = 10},
            {.what = "backtest of three rules, per ad",
             .unit = "CPU us",
             .ours = costs[2],
             .reference = costs[0],
             .targetRatio = 2}};
}

/// CPU microseconds for each ad of a history of so many.
Trial costPerAd(std::vector<std::string> line, std::size_t ads) {
    return [line = std::move(line), ads] { return runProcess(line).cpuSeconds * 1e6 / static_cast<double>(ads); };
}

Trial scanOf(const std::string& history, std::size_t ads) {
    return costPerAd({referenceProgram("condor_history"), "-file", history, "-constraint", std::string(kConstraint),
                      "-af", std::string(kJobId)},
                     ads);
}

Trial backtestOf(const std::string& history, std::size_t ads, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {holdcheckProgram(), "backtest", history, "--threads", "1"});
    return costPerAd(std::move(flags), ads);
}

std::vector<Figure> measureBacktestPolicies() {
    constexpr std::size_t kAds = kAdsBesideReference;
    const Scratch scratch;
    const std::string history = scratch.path("history");
    const std::string ownTexts = scratch.path("own-texts");
    writeHistory(history, kAds);
    writeHistory(ownTexts, kAds, true);
    const std::string site = projectFile("bench/site/config.d");
    const std::vector<double> costs = interleaved(
        {scanOf(history, kAds),
         backtestOf(history, kAds,
                    {"--config", projectFile("policies/low-cpu.conf"), "--config",
                     projectFile("policies/memory-over-request.conf"), "--config",
                     projectFile("policies/run-time-limit.conf")}),
         backtestOf(history, kAds, {"--config", site}),
         backtestOf(history, kAds, {"--config", scratch.write("stock.conf", "use POLICY : HOLD_IF_MEMORY_EXCEEDED\n")}),
         backtestOf(history, kAds, {"--config", projectFile("bench/site/loop.conf")}), scanOf(ownTexts, kAds),
         backtestOf(ownTexts, kAds, {}),
         backtestOf(history, kAds, {"--config", site, "--vary", "MEM_FACTOR=1.1..2.0:0.1"})},
        3);
    const auto figure = [](std::string what, double ours, double reference, double target) {
        return Figure{
            .what = std::move(what), .unit = "CPU us", .ours = ours, .reference = reference, .targetRatio = target};
    };
    return {figure("three policies of the library, per ad", costs[1], costs[0], 3),
            figure("a site's configuration, per ad", costs[2], costs[0], 2),
            figure("HOLD_IF_MEMORY_EXCEEDED, per ad", costs[3], costs[0], 2),
            figure("a policy text for each job, per ad", costs[6], costs[5], 2),
            figure("a loop on a moving total, per ad", costs[4], costs[0], 1),
            figure("ten values of the site's MEM_FACTOR beside one", costs[7], costs[2], 0.25)};
}

std::vector<Figure> measureGeneratedPolicies() {
    constexpr std::size_t kAds = 10'000;
    constexpr unsigned kPolicies = 100;
    const Scratch scratch;
    const std::string history = scratch.path("history");
    writeHistory(history, kAds);
    std::vector<double> scans;
    std::vector<double> costs;
    costs.reserve(kPolicies);
    for (unsigned seed = 0; seed < kPolicies; ++seed) {
        if (seed % 20 == 0) scans.push_back(scanOf(history, kAds)());
        costs.push_back(backtestOf(history, kAds, {"--config", scratch.write("site.conf", sitePolicyOf(seed))})());
    }
    std::ranges::sort(scans);
    std::ranges::sort(costs);
    const double scan = scans[scans.size() / 2];
    return {{.what = "the median of 100 policies, per ad",
             .unit = "CPU us",
             .ours = costs[kPolicies / 2],
             .reference = scan},
            {.what = "the worst of them, per ad", .unit = "CPU us", .ours = costs.back(), .reference = scan}};
}

std::vector<Figure> measureBacktestThreads() {
    const Scratch scratch;
    const std::string history = scratch.path("history");
    writeHistory(history, 100'000);
    sync();  // Or the kernel takes one of the two cores to write the file out.
    const auto wallSeconds = [&](int threads) -> Trial {
        return [&, threads] {
            return runProcess(backtestLine(scratch, history, threads),
                              {.output = scratch.path(std::to_string(threads))})
                .wallSeconds;
        };
    };
    const std::vector<double> costs = interleaved({wallSeconds(1), wallSeconds(2)});
    if (scratch.read("1") != scratch.read("2")) throw std::runtime_error("one thread and two give different reports");
    return {{.what = "backtest of 100,000 ads, two threads beside one",
             .unit = "s",
             .ours = costs[1],
             .reference = costs[0],
             .targetRatio = 1.7}};
}

std::vector<Figure> measureHistoryGrowth() {
    constexpr double kMostMegabytes = 200;
    const Scratch scratch;
    const std::string history = scratch.path("history");
    const auto measure = [&](std::size_t ads) {
        writeHistory(history, ads);
        sync();
        std::array usages{runProcess({holdcheckProgram(), "eval", std::string(kConstraint), "--ad", history}),
                          runProcess(backtestLine(scratch, history, 2))};
        for (Usage& usage : usages) usage.cpuSeconds /= static_cast<double>(ads);
        return usages;
    };
    const std::array small = measure(100'000);
    const std::array large = measure(1'000'000);
    std::vector<Figure> figures;
    for (std::size_t at = 0; at < large.size(); ++at) {
        const std::string command = at == 0 ? "eval --ad" : "backtest";
        figures.push_back({.what = command + ", per ad of 1,000,000 beside 100,000",
                           .unit = "CPU us",
                           .ours = large[at].cpuSeconds * 1e6,
                           .reference = small[at].cpuSeconds * 1e6,
                           .targetRatio = 0.8});
        figures.push_back({.what = command + " of 1,000,000 ads, peak memory",
                           .unit = "MB",
                           .ours = large[at].peakMegabytes,
                           .ceiling = kMostMegabytes});
    }
    return figures;
}

const Benchmark kHistory("history", "eval --ad and backtest beside condor_history", measureHistory);
const Benchmark kBacktestPolicies("backtest", "backtest of real policies beside condor_history",
                                  measureBacktestPolicies);
const Benchmark kGeneratedPolicies("backtest-generated", "the same for 100 generated policies",
                                   measureGeneratedPolicies);
const Benchmark kBacktestThreads("backtest-threads", "backtest on two cores beside one", measureBacktestThreads);
const Benchmark kHistoryGrowth("history-growth", "time and memory from 100,000 to 1,000,000 ads; needs 5 GB of disk",
                               measureHistoryGrowth);

}  // namespace
}  // namespace holdcheck::bench
