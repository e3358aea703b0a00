#pragma once

// Input past each limit. The tests check that it is refused by name, and bench/ measures what that costs.

#include <fmt/core.h>

#include <functional>
#include <string>
#include <vector>

#include "base/limits.h"

namespace holdcheck::tests {

struct HostileInput {
    const base::Limit* limit;
    std::string file;
    std::function<std::string()> text;
    std::vector<std::string> commands;  ///< Shell lines, run beside `file` and the files of hostileCompanions().
    bool isCostly = false;              ///< Too slow for a test under sanitizers.
};

inline std::string copiesOf(std::string_view text, std::size_t count) {
    std::string all;
    for (std::size_t i = 0; i < count; ++i) all += text;
    return all;
}

/// `line` once for each level, with {0} as the level and {1} as the one before.
inline std::string levelsOf(std::string_view line, std::size_t count) {
    std::string all;
    for (std::size_t level = 1; level <= count; ++level) all += fmt::format(fmt::runtime(line), level, level - 1);
    return all;
}

inline std::string jobWith(const std::string& lines) { return "executable = x\n" + lines + "\nqueue\n"; }

/// Harmless files, by name.
inline std::vector<std::pair<std::string, std::string>> hostileCompanions() {
    return {
        {"history",
         "ClusterId = 1\nJobStatus = 4\nQDate = 1700000000\nNumJobStarts = 1\nRemoteWallClockTime = 2592000.0\n"},
        {"empty.inc", "\n"},
        {"of-job.test.yaml",
         "version: 1\nsubmit: job.sub\ntests:\n  - {name: a, workload: 'busy:duration=30d', expect: {held: never}}\n"},
        {"pool.test.yaml",
         "version: 1\nconfig: pool.conf\ntests:\n  - {name: a, workload: busy, expect: {held: never}}\n"}};
}

inline std::vector<HostileInput> hostilePolicies() {
    using namespace base;
    const std::vector<std::string> running{"holdcheck simulate job.sub --workload busy:duration=30d",
                                           "holdcheck backtest history --submit job.sub",
                                           "holdcheck test of-job.test.yaml"};
    std::vector<std::string> reading = running;
    reading.insert(reading.end(), {"holdcheck expand job.sub", "holdcheck lint job.sub", "holdcheck init job.sub"});
    const std::vector<std::string> configured{"holdcheck lint pool.conf", "holdcheck simulate --config pool.conf",
                                              "holdcheck backtest history --config pool.conf",
                                              "holdcheck explain history --config pool.conf",
                                              "holdcheck test pool.test.yaml"};
    std::vector<HostileInput> inputs;
    // In a submit file and in a configuration; `policy` follows the name of the hold policy.
    const auto add = [&](const Limit& limit, const std::function<std::string()>& lines,
                         const std::function<std::string()>& policy, bool isCostly = false) {
        inputs.push_back(
            {&limit, "job.sub", [=] { return jobWith(lines() + "\nperiodic_hold = " + policy()); }, reading, isCostly});
        inputs.push_back({&limit, "pool.conf", [=] { return lines() + "\nSYSTEM_PERIODIC_HOLD = " + policy() + "\n"; },
                          configured, isCostly});
    };
    const auto just = [](std::string text) { return [text = std::move(text)] { return text; }; };
    add(
        kFileSize, [] { return std::string(kFileSize.value, '\n'); }, just("x"));
    add(
        kLineSize, [] { return "a = " + std::string(kLineSize.value, 'x'); }, just("x"));
    add(kNesting, just(""), [] { return std::string(100'000, '!') + "x"; });
    add(
        kTreeDepth, just(""), [] { return "1" + copiesOf("+1", 100'000); }, true);
    add(kTreeDepth, just(""), [] { return "1" + copiesOf("+1", kTreeDepth.value); });
    add(kExpressionSize, just(""), [] { return "x" + copiesOf(" + x", 100'000); });
    add(kMacroDepth, just(levelsOf("m{0} = $(m{1})\n", 200)), just("$(m200)"));
    add(kMacroSize, just("m0 = " + std::string(10'000, '1') + "\n" + levelsOf("m{0} = $(m{1})$(m{1})\n", 40)),
        just("$(m40)"));
    add(kMacroWork, just("m0 =\n" + levelsOf("m{0} = $(m{1})$(m{1})\n", 40)), just("1$(m40)"), true);
    add(kIncludeCount, just(copiesOf("include : empty.inc\n", kIncludeCount.value + 1)), just("x"));
    add(
        kDefinitions, [] { return levelsOf("a{0} = 1\n", kDefinitions.value + 1); }, just("x"), true);
    add(kProblemsPerFile, just(copiesOf("include command : true\n", kProblemsPerFile.value + 1)), just("x"));

    const auto addJob = [&](const Limit& limit, const std::string& text, const std::vector<std::string>& commands,
                            bool isCostly = false) {
        inputs.push_back({&limit, "job.sub", just(text), commands, isCostly});
    };
    addJob(kIncludeDepth, jobWith("include : job.sub"), reading);
    addJob(kJobsPerFile, "executable = x\nqueue 1000000000\n", {"holdcheck expand job.sub --format json >/dev/null"},
           true);
    addJob(kEvaluationSteps,
           jobWith("+a0 = time()\n" + levelsOf("+a{0} = a{1} + a{1}\n", 60) + "periodic_hold = a60 < 0"), running);
    addJob(kSimulationWork,
           jobWith("+a0 = time() % 7\n" + levelsOf("+a{0} = a{1} - a{1}\n", 14) + "periodic_hold = a14 < 0"), running,
           true);
    addJob(kAnalysisEffort,
           jobWith("+a0 = time() % 7\n" + levelsOf("+a{0} = a{1} - a{1}\n", 30) +
                   "periodic_hold = NumJobStarts > 90000 && a30 < 0"),
           {"holdcheck lint job.sub"}, true);
    addJob(kMatchingWork, "executable = x\nqueue matching */../*/../*/../*/*\n",
           {"mkdir {1..40} && holdcheck expand job.sub"}, true);
    addJob(kSearchWork,
           jobWith("+a0 = RemoteUserCpu\n" + levelsOf("+a{0} = a{1} + a{1}\n", 16) +
                   "periodic_hold = JobStatus == 2 && a16 / RemoteSysCpu < 1"),
           {"holdcheck lint job.sub"}, true);
    inputs.push_back({&kPolicySets,
                      "pool.conf",
                      [] {
                          return levelsOf(
                              "JOB_TRANSFORM_t{0} @=end\nSET PeriodicHold JobStatus == 1 && NumJobStarts > {0}\n@end\n",
                              kPolicySets.value + 1);
                      },
                      {"holdcheck lint pool.conf"},
                      true});
    // What cannot be put together is only a note to `lint`.
    const std::vector<std::string> embedding{"holdcheck lint make.py --fail-on note",
                                             "holdcheck simulate make.py --workload short"};
    inputs.push_back({&kHostFileSize, "make.py",
                      [] { return "periodic_hold = 1" + std::string(kHostFileSize.value, ' '); }, embedding});
    inputs.push_back({&kEmbeddedWork, "make.py", [] { return "a = 'periodic_hold'\n" + copiesOf("a += a\n", 40); },
                      embedding, true});
    inputs.push_back(
        {&kDraftBranches, "make.py",
         [] { return "if a: pass\n" + levelsOf("elif b: job['periodic_hold'] = 'NumJobStarts > {0}'\n", 20); },
         embedding, true});
    inputs.push_back({&kDraftsPerFile, "make.py",
                      [] { return levelsOf("job = {{'periodic_hold': 'NumJobStarts > {0}'}}\n", 210); }, embedding,
                      true});
    inputs.push_back({&kDagSize,
                      "a.dag",
                      [] { return std::string(kDagSize.value + 1, '\n'); },
                      {"holdcheck lint a.dag", "holdcheck expand a.dag"},
                      true});
    inputs.push_back({&kMapPatterns, "pool.conf",
                      just("SCHEDD_CLASSAD_USER_MAP_NAMES = m\nCLASSAD_USER_MAPDATA_m @=end\n" +
                           copiesOf("* /a/ b\n", kMapPatterns.value + 1) + "@end\n"),
                      configured, true});
    inputs.push_back(
        {&kTransformWork,
         "pool.conf",
         just("JOB_TRANSFORM_NAMES = t\nJOB_TRANSFORM_t @=end\n" + levelsOf("COPY /.+/ \\0_{0}\n", 40) + "@end\n"),
         {"holdcheck simulate --config pool.conf", "holdcheck backtest history --config pool.conf"},
         true});
    addJob(kSimulatedEvents, jobWith("on_exit_remove = false"),
           {"holdcheck simulate job.sub --workload short --until 300d"});
    inputs.push_back({&kQueueItems, "job.sub",
                      [] { return "executable = x\nqueue from (\n" + copiesOf("a\n", kQueueItems.value + 1) + ")\n"; },
                      reading, true});
    return inputs;
}

inline std::vector<HostileInput> hostileData() {
    using namespace base;
    const std::vector<std::string> evaluating{"holdcheck eval x --ad job.ad", "holdcheck eval x --ad job.ad --explain"};
    const std::vector<std::string> tracing{"holdcheck trace usage.csv", "holdcheck simulate --trace usage.csv"};
    const std::string unpacked = "gzip -1 <job.ad | holdcheck ";
    return {
        {&kEvaluationSteps, "job.ad", [] { return "x = a60\na0 = 1\n" + levelsOf("a{0} = a{1} + a{1}\n", 60); },
         evaluating},
        {&kEvaluationDepth, "job.ad",
         [] { return "x = d100\nd0 = 1\n" + levelsOf("d{0} = d{1}" + copiesOf(" + 1", 100) + "\n", 100); }, evaluating},
        {&kStringSize, "job.ad",
         [] {
             return "x = s30\ns0 = \"" + std::string(100'000, 'x') + "\"\n" +
                    levelsOf("s{0} = strcat(s{1}, s{1})\n", 30);
         },
         evaluating},
        {&kListSize, "job.ad", [] { return "x = split(s)\ns = \"" + copiesOf("a,", kListSize.value + 1) + "\"\n"; },
         evaluating},
        {&kRegexWork, "job.ad", [] { return "x = regexp(\"^(a+)+$\", \"" + std::string(60, 'a') + "b\")\n"; },
         evaluating},
        {&kRecordSize,
         "job.ad",
         [] { return "ClusterId = 1\nx = \"" + std::string(4 * kRecordSize.value, 'x'); },
         {unpacked + "trace -", unpacked + "eval x --ad -", unpacked + "explain -", unpacked + "simulate --trace -",
          unpacked + "backtest -"}},
        {&kNesting,
         "questions",
         [] { return "{\"a\":" + std::string(300'000, '[') + std::string(300'000, ']') + ",\"expr\":\"1\"}"; },
         {"holdcheck eval --batch questions"}},
        {&kJobsPerReport,
         "job.ad",
         [] { return levelsOf("ClusterId = {0}\n\n", kJobsPerReport.value + 1); },
         {"holdcheck explain job.ad --show jobs", "holdcheck simulate --trace job.ad"}},
        {&kVariants,
         "job.ad",
         [] { return "ClusterId = 1\n"; },
         {"holdcheck backtest job.ad --vary A=1..1000000000",
          "holdcheck backtest job.ad --vary A=1..20 --vary B=1..20"}},
        {&kCauseGroups,
         "job.ad",
         [] {
             return levelsOf("JobStatus = 5\nHoldReasonCode = 1\nHoldReasonSubCode = {0}\n\n", kCauseGroups.value + 1);
         },
         {"holdcheck explain job.ad"},
         true},
        {&kTraceColumns,
         "jobs.csv",
         [] { return "ClusterId" + copiesOf(",JobStatus", kTraceColumns.value) + "\n1\n"; },
         {"holdcheck eval x --ad jobs.csv", "holdcheck backtest jobs.csv"}},
        {&kTraceColumns,
         "job.ad",
         [] {
             return "JobStatus = 4\nRemoteWallClockTime = 9\n" + levelsOf("Chirp{0} = 1\n", kTraceColumns.value + 1);
         },
         {"holdcheck trace job.ad"}},
        {&kTraceColumns, "usage.csv", [] { return "time" + levelsOf(",A{0}", kTraceColumns.value) + "\n0\n"; },
         tracing},
        {&kTraceSize, "usage.csv",
         [] {
             return "time,RemoteUserCpu,RemoteSysCpu,DiskUsage\n" +
                    levelsOf("{0},{0},{1},{0}\n", kTraceSize.value / 3 + 1);
         },
         tracing, true}};
}

inline std::vector<HostileInput> hostileTestFiles() {
    using namespace base;
    const auto file = [](const Limit& limit, const std::function<std::string()>& lines, bool isCostly = false) {
        return HostileInput{
            &limit, "a.test.yaml", [=] { return "version: 1\n" + lines(); }, {"holdcheck test a.test.yaml"}, isCostly};
    };
    const auto multiplied = [](const std::string& settings) {
        const std::string cases = "cases: [" + levelsOf("{{name: c{0}}}, ", 101) + "]\n";
        return "config: empty.inc\nworkload: short\nexpect: {held: never}\n" + settings + cases +
               "tests:\n  - name: t\n    " + cases;
    };
    return {file(kYamlFileSize, [] { return std::string(kYamlFileSize.value, '\n'); }),
            file(kYamlNodes, [] { return "a0: &a0 [1, 1]\n" + levelsOf("a{0}: &a{0} [*a{1}, *a{1}]\n", 25); }),
            file(kYamlNesting, [] { return "a: " + std::string(100, '[') + std::string(100, ']'); }),
            file(kYamlKeys, [] { return levelsOf("a{0}: 1\n", kYamlKeys.value); }),
            file(
                kTestCases, [=] { return multiplied(""); }, true),
            file(kTestCaseBytes, [=] { return multiplied("job: {Note: '\"" + std::string(100'000, 'x') + "\"'}\n"); })};
}

inline std::vector<HostileInput> hostileInputs() {
    std::vector<HostileInput> all = hostilePolicies();
    all.push_back({&base::kFormulaSize,
                   "pool.conf",
                   [] { return "SYSTEM_PERIODIC_HOLD = 0" + levelsOf(" + a{0}/b{0}", 1900) + "\n"; },
                   {"holdcheck diff pool.conf pool.conf"},
                   true});
    for (const std::vector<HostileInput>& more : {hostileData(), hostileTestFiles()})
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

inline bool namesLimit(std::string_view output, const base::Limit& limit) {
    return output.find(fmt::format("limit on {}:", limit.name)) != std::string_view::npos;
}

}  // namespace holdcheck::tests
