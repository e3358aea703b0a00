#include <algorithm>

#include "tests/readers/traces/reading.h"

namespace holdcheck::tests {
namespace {

std::vector<readers::Trace> tracesOfFiles(const std::vector<std::string>& texts, const std::string& job = "") {
    const Workspace workspace;
    std::vector<std::string> paths;
    paths.reserve(texts.size());
    for (const std::string& text : texts) paths.push_back(workspace.write(std::to_string(paths.size()), text));
    std::vector<readers::Trace> traces;
    const auto take = [&](readers::Trace trace) { traces.push_back(std::move(trace)); };
    CHECK(readers::readTraces(base::DiskFiles(), paths, {.job = job}, take).empty());
    std::ranges::stable_sort(traces, {}, &readers::Trace::job);
    return traces;
}

}  // namespace

TEST_CASE("a log gives the same jobs wherever it was rotated, in either order, and with a copy beside it") {
    const std::string log = sampleLog("events-many-jobs-25.7.2.log");
    const std::string whole = csvOf(tracesOfFiles({log}));
    std::size_t cuts = 0;
    for (std::size_t cut = log.find("...\n") + 4; cut < log.size(); cut = log.find("...\n", cut) + 4) {
        if (++cuts % 7 != 0) continue;
        CAPTURE(cut);
        CHECK(csvOf(tracesOfFiles({log.substr(cut), log.substr(0, cut)})) == whole);
        CHECK(csvOf(tracesOfFiles({log.substr(0, cut), log, log.substr(cut)})) == whole);
    }
    CHECK(cuts > 20);
}

TEST_CASE("a history ad takes its attempts from a log or from epoch history") {
    const std::string history = sampleLog("history-file-25.7.2.txt");
    CHECK(onlyTraceIn(history, "1.0").gaps.hidesAttempts());
    const std::string name = GENERATE("events-25.7.2.log", "epoch-history-file-25.7.2.txt");
    const std::vector<readers::Trace> traces = tracesOfFiles({history, sampleLog(name)}, "1.0");
    REQUIRE(traces.size() == 1);
    CHECK(courseOf(traces[0]) == "unknown@25 | exit(1)@20 | exit(0)@46");
    CHECK(traces[0].attributes.find("PeriodicHold") != nullptr);
    CHECK_FALSE(traces[0].gaps.hidesAttempts());
}

TEST_CASE("logs longer than memory should hold keep each job's events, and a reused id is another job") {
    constexpr int kJobs = 600;
    std::string starts;
    std::string ends;
    for (int job = 0; job < kJobs; ++job) {
        starts += fmt::format(
            "000 ({0}.0.0) 2024-07-11 10:00:00 Job submitted\n\t{1:x<2000}\n...\n"
            "001 ({0}.0.0) 2024-07-11 10:00:00 Job executing\n...\n",
            job, "");
        ends += fmt::format("005 ({}.0.0) 2024-07-11 10:{:02}:{:02} Job terminated.\n...\n", job, job / 60, job % 60);
    }
    const std::vector<readers::Trace> traces =
        tracesOfFiles({ends + "000 (7.0.0) 2024-07-19 10:00:00 Job submitted\n...\n", starts});
    CHECK(traces.size() == kJobs + 1);
    CHECK(std::ranges::count_if(traces, [](const readers::Trace& trace) {
              return trace.attempts.size() == 1 && fmt::format("{}.0", trace.attempts[0].duration) == trace.job;
          }) == kJobs);
}

}  // namespace holdcheck::tests
