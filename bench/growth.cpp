// How time and memory grow when each kind of input is made ten times as large.
#include <fmt/chrono.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "bench/harness.h"
#include "bench/policy_generator.h"
#include "bench/process.h"

namespace holdcheck::bench {
namespace {

constexpr std::time_t kFirstDate = 1'767'225'600;

using Writer = std::function<void(const Scratch&, int count)>;

struct GrowingInput {
    std::string what;
    int count;  ///< At the larger size.
    Writer write;
    std::string arguments;
};

/// Writes the file `input`, a piece at a time.
Writer linesOf(std::string head, std::function<std::string(int)> piece, std::string tail = "") {
    return
        [head = std::move(head), piece = std::move(piece), tail = std::move(tail)](const Scratch& scratch, int count) {
            std::ofstream file(scratch.path("input"));
            file << head;
            for (int i = 1; i <= count; ++i) file << piece(i);
            file << tail;
        };
}

/// The same from a pattern in which {0} is the number of the piece and {1} a date as many seconds on.
Writer patternOf(std::string head, const std::string& pattern, std::string tail = "") {
    const auto piece = [=](int i) { return fmt::format(fmt::runtime(pattern), i, fmt::gmtime(kFirstDate + i)); };
    return linesOf(std::move(head), piece, std::move(tail));
}

std::vector<GrowingInput> growingTraces() {
    const std::string simulate = "simulate job.sub --trace input";
    const std::string xmlJob = R"(<c><a n="Cluster"><i>1</i></a><a n="Proc"><i>0</i></a><a n="EventTypeNumber">)";
    const auto snapshot = [](int i) {
        return fmt::format(
            "ClusterId = 1\nJobStatus = 2\nJobCurrentStartDate = {}\nServerTime = {}\nRemoteUserCpu = {}.0\n\n",
            kFirstDate, kFirstDate + i, i);
    };
    return {
        {"CSV rows", 1'000'000, patternOf("time,RemoteUserCpu,RemoteSysCpu,ResidentSetSize\n", "{0},{0},0,{0}\n"),
         simulate},
        {"events of a text log", 500'000,
         patternOf("001 (001.000.000) 2026-01-01 00:00:00 Job executing on host: <a>\n...\n",
                   "006 (001.000.000) {1:%F %T} Image size of job updated: {0}\n\t{0}  -  ResidentSetSize of job "
                   "(KB)\n...\n"),
         simulate},
        {"events of a JSON log", 200'000,
         patternOf(
             R"({"Cluster": 1, "Proc": 0, "EventTypeNumber": 1, "EventTime": "2026-01-01T00:00:00"})"
             "\n",
             R"({{"Cluster": 1, "Proc": 0, "EventTypeNumber": 6, "EventTime": "{1:%FT%T}", "ResidentSetSize": {0}}})"
             "\n"),
         simulate},
        {"events of an XML log", 200'000,
         patternOf(xmlJob + R"(<i>1</i></a><a n="EventTime"><s>2026-01-01T00:00:00</s></a></c>)"
                            "\n",
                   xmlJob +
                       R"(<i>6</i></a><a n="EventTime"><s>{1:%FT%T}</s></a><a n="ResidentSetSize"><i>{0}</i></a></c>)"
                       "\n"),
         simulate},
        {"snapshots of a job", 200'000, linesOf("", snapshot), simulate},
        {"Docker polls", 200'000,
         patternOf(
             "",
             "{1:%D %T} docker stats reports max_usage is {0}000 rx_bytes is 5 tx_bytes is 5 usage_in_usermode is "
             "{0}000000000 usage_in-sysmode is 0\n"),
         simulate},
        {"rows of a table of jobs", 200'000, patternOf("ClusterId JobStatus RemoteWallClockTime\n", "{0} 4 {0}.0\n"),
         "backtest input --submit job.sub --threads 1"},
        {"ads in new syntax", 200'000, patternOf("", "[ ClusterId = {0}; JobStatus = 4; Owner = \"u{0}\" ]\n"),
         "eval ClusterId --ad input"}};
}

std::vector<GrowingInput> growingPolicies() {
    const Writer pool = [](const Scratch& scratch, int count) { scratch.write("pool.conf", poolPolicyOf(count)); };
    const Writer tests = [](const Scratch& scratch, int count) {
        std::string text = "version: 1\nsubmit: job.sub\ntests:\n";
        for (int i = 0; i < count; ++i)
            text += fmt::format("  - {{name: t{0}, workload: 'busy:duration={0}1', expect: {{held: never}}}}\n", i);
        scratch.write("job.test.yaml", text);
    };
    return {
        {"lines of a submit file", 100'000, patternOf("executable = x\n", "m{0} = {0}\n", "queue\n"), "expand input"},
        {"jobs of a submit file", 10'000,
         patternOf("executable = x\nperiodic_hold = DiskUsage > $(Item)\nqueue from (\n", "{0}\n", ")\n"),
         "expand input --format json"},
        {"lines of a configuration", 100'000, patternOf("", "M{0} = $(LOCAL_DIR)/{0}\n"), "simulate --config input"},
        {"tests in a file", 5000, tests, "test job.test.yaml"},
        {"clauses to simulate", 500, pool, "simulate job.sub --config pool.conf"},
        {"clauses to lint", 500, pool, "lint pool.conf"},
        {"files to lint", 10'000, writeSubmitFiles, "lint jobs"}};
}

void measureGrowthOf(const GrowingInput& input, std::vector<Figure>& figures) {
    constexpr int kFactor = 10;
    std::vector<std::string> line{holdcheckProgram()};
    for (const std::string_view word : base::splitWords(input.arguments, " ")) line.emplace_back(word);
    const Scratch small;
    const Scratch large;
    double megabytes = 0;
    const auto trialIn = [&](const Scratch& scratch, int count) -> Trial {
        scratch.write("job.sub",
                      "executable = x\nrequest_memory = 4G\nperiodic_hold = JobStatus == 2 && "
                      "(MemoryUsage > 4000 || RemoteUserCpu > 2 * RemoteWallClockTime + 60)\nqueue\n");
        input.write(scratch, count);
        return [&] {
            const Usage usage = runProcess(line, {.folder = scratch.path(), .highestStatus = 1});
            megabytes = std::max(megabytes, usage.peakMegabytes);
            return usage.cpuSeconds;
        };
    };
    const std::vector<double> costs =
        interleaved({trialIn(large, input.count), trialIn(small, input.count / kFactor)}, 3);
    figures.push_back(
        {.what = fmt::format("{} {} ({:.0f} MB)", base::withThousands(input.count), input.what, megabytes),
         .unit = "CPU s",
         .ours = costs[0],
         .reference = kFactor * costs[1],
         .targetRatio = 0.67});
}

std::vector<Figure> measureGrowth() {
    std::vector<Figure> figures;
    for (const std::vector<GrowingInput>& inputs : {growingTraces(), growingPolicies()})
        for (const GrowingInput& input : inputs) measureGrowthOf(input, figures);
    return figures;
}

const Benchmark kGrowth("growth", "large inputs, beside ten runs on a tenth of each", measureGrowth);

}  // namespace
}  // namespace holdcheck::bench
