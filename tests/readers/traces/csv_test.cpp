#include "base/limits.h"
#include "tests/readers/traces/reading.h"

namespace holdcheck::tests {

TEST_CASE("a CSV trace has attempts that end with their last row") {
    const readers::Trace trace = onlyTraceIn(
        "attempt,time,RemoteUserCpu,ResidentSetSize,ExitCode,ExitSignal\n"
        "1,0,0,8000,,\n1,14,1.4,undefined,,\n1,90,9,,1,\n"
        "2,0,0,100,,\n2,20,3,,,9\n");
    CHECK(courseOf(trace) == "exit(1)@90 | signal(9)@20");
    CHECK(samplesOf(trace.attempts[0], "RemoteUserCpu") == "0=0.0 14=1.4 90=9.0");
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=8000 14=undefined");
    CHECK(samplesOf(trace.attempts[0], "ExitCode") == "none");
    CHECK_FALSE(trace.sparse);
}

TEST_CASE("a CSV trace has events, transfers and what the job was submitted with") {
    const readers::Trace trace = onlyTraceIn(
        "attempt,time,event,HoldReasonCode,RequestMemory,detail\n"
        ",,submit,,,Limit = 2 * RequestMemory\n"
        "1,-1m,idle,,,\n1,-10,input-start,,,\n1,0,,,2048,\n1,5,suspend,,,\n1,8,resume,,,\n1,30,hold,13,,no such "
        "file\n1,50,release,,,\n"
        "2,40,exit,,,\n2,47,output-end,,,\n3,9,unknown,,,\n");
    CHECK(courseOf(trace) == "suspend@5 resume@8 hold(13)@30 release@50 | exit(0)@40 | unknown@9");
    CHECK(trace.attempts[0].wait == 50);
    CHECK(trace.attempts[0].inputTransfer == 10);
    CHECK(trace.attempts[0].duration == 30);
    CHECK(trace.attempts[0].events[2].reason == "no such file");
    CHECK(trace.attempts[0].series.empty());
    CHECK(trace.attempts[1].outputTransfer == 7);
    CHECK(readers::numberIn(trace.attributes, "Limit") == 4096);
}

TEST_CASE("jobs of a CSV trace may be interleaved, and one picked") {
    const std::string text = "job,time\n7.0,0\n7.1,0\n70.0,3\n7.0,10\n7.1,20\n,25\n";
    CHECK(tracesIn(text).traces.size() == 3);
    CHECK(tracesIn(text, {.job = "7"}).traces.size() == 2);
    CHECK(courseOf(onlyTraceIn(text, "7.1")) == "exit(0)@25");
    CHECK_THROWS_AS(tracesIn(text, {.job = "8"}), base::InputError);
}

TEST_CASE("CSV as people save it reads like the clean file") {
    const std::string clean = "time,RemoteUserCpu,ResidentSetSize\n0,0,800\n90,1234.5,1200000\n";
    std::string utf16 = "\xff\xfe";
    for (const char c : clean) utf16.append({c, '\0'});
    const std::string text = GENERATE_COPY(
        as<std::string>(), std::string(utf16), "\xef\xbb\xbf" + clean, "Usage, over time\n\n" + clean + ",,\n\n",
        "sep=,\n" + clean, std::string("time;RemoteUserCpu;ResidentSetSize\r\n0;0;800\r\n90;1.234,5;1.200.000\r\n"),
        std::string("TIME\tremoteusercpu\tRESIDENTSETSIZE\r0\t0\t800\r1m30s\t1234,5\t1.2E+06"),
        std::string("\"Time (s)\", Remote User Cpu ,resident_set_size [KiB],\n0:00:00,0,800.0,\n0:01:30,\"1,234.5\",1 "
                    "200 000,\n"),
        std::string("time  RemoteUserCpu  ResidentSetSize\n0     0       800\n90    1234.5  1200000\n"),
        std::string(
            ",time,RemoteUserCpu,ResidentSetSize\n0,2024-12-31 23:59:00,0,800\n1,2025-01-01T00:00:30,1234.5,1200000\n"),
        std::string(
            "time,RemoteUserCpu,ResidentSetSize\n01/02/2024 11:59 AM,0,800\n01/02/2024 12:00:30 PM,1234.5,1200000\n"),
        std::string("time,RemoteUserCpu,ResidentSetSize\n1720000000,0,800\n1720000090,1234.5,1200000\n"));
    CAPTURE(text);
    CHECK(csvOf({onlyTraceIn(text)}) == csvOf({onlyTraceIn(clean)}));
}

TEST_CASE("a faulty CSV trace is refused with line and cause") {
    const auto [text, refusal] = GENERATE(table<std::string, std::string>({
        {"time,RemoteUserCpu\n0,5\n9,4\n", "3: `RemoteUserCpu` falls from 5 to 4"},
        {"time\n60\n30\n", "3: `time` goes back from 1m to 30s"},
        {"time,DiskUsage\n0\n", "2: this row has 1 cell, but the heading has 2"},
        {"time,DiskUsage\n0,1,5\n", "2: this row has 3 cells, but the heading has 2"},
        {"time,DiskUsage\n0,2 GB\n", "2: `DiskUsage` must be a number of KiB, not `2 GB`"},
        {"time,DiskUsage\n0,-1\n", "2: `DiskUsage` cannot be negative"},
        {"time;DiskUsage\n0;8.000\n", "2: `8.000` could mean 8 or 8000"},
        {"time,RemoteUserCpu\n0,\"1,234\"\n", "2: `1,234` could mean 1.234 or 1234"},
        {"time\n01/02/2024 23:00\n02/02/2024 01:00\n", "3: `02/02/2024 01:00` could have the day or the month first"},
        {"time\n0\n2024-01-02 23:00\n", "3: one attempt cannot have both timestamps and durations in `time`"},
        {"time,DiskUsage (MB)\n0,1\n", "1: `DiskUsage` must be in KiB, not MB"},
        {"time\n45355\n45355.0208\n", "3: `45355.0208` looks like a spreadsheet's number for a date"},
        {"time,Owner,owner\n0,a,b\n", "1: there are two columns named `Owner`"},
        {"attempt,time\n1,5\n3,5\n", "3: attempt 3 follows attempt 1"},
        {"time,event\n5,release\n", "2: `release` needs an earlier `hold` in the same attempt"},
        {"time,event\n5,evict\n6,exit\n", "3: `exit` comes after the `evict` that ended the attempt"},
        {"time,event,DiskUsage\n5,exit,\n6,,1\n",
         "3: `DiskUsage` has a sample after the `exit` that ended the attempt"},
        {"time,Owner\n0,\"ana\n5,bo\n", "2: a quote in this row is never closed"},
        {"secs,RemoteUserCpu,DiskUsage\n0,0,0\n", "2: this record does not say when or for how long the job ran"},
        {"time\n", "`trace` has no job"},
        {"", "`trace` is empty"},
        {"Dear list,\n", "cannot tell what kind of trace `trace` is"},
    }));
    CHECK(refusalOfTrace(text) == refusal);
}

TEST_CASE("an endless line of a trace is refused") {
    CHECK_CONTAINS(refusalOfTrace("time\n" + std::string(base::kLineSize.value + 1, '1')),
                   "2: past holdcheck's limit on line size");
}

TEST_CASE("a column that looks misspelt gets a warning, unless the policy uses it") {
    const std::string text = "time,RemoteUsrCpu,Progress\n0,0,0\n";
    const TracesRead read = tracesIn(text);
    REQUIRE(read.warnings.size() == 1);
    CHECK(read.warnings[0].helps.at(0) == "did you mean `RemoteUserCpu`?");
    CHECK(tracesIn(text, {.knownAttributes = {"remoteusrcpu"}}).warnings.empty());
}

TEST_CASE("any text is written so that it reads back and is no formula") {
    const std::string text = GENERATE("=1+1", "+x", "@sum", "-a", " a ", "12", "true", "\"q\"", "a,b;c",
                                      "line\nbreak\x1b[0m", "C:\\dir\\", "#", "\xff");
    CAPTURE(text);
    const evaluator::Value value = evaluator::Value::ofString(text);
    readers::Trace trace{.job = text, .notes = {text}};
    trace.attempts.push_back({.series = {{"Stage", {{0, value}}}},
                              .events = {{readers::TraceEvent::Kind::Hold, 5, 1, 0, text}},
                              .duration = 5,
                              .ending = readers::Attempt::Ending::Unknown});
    trace.attributes.set("Owner", value);

    const std::string csv = csvOf({trace});
    const readers::Trace back = onlyTraceIn(csv);
    CHECK(back.job == text);
    CHECK(back.notes == trace.notes);
    CHECK(back.attempts.at(0).series.at(0).samples.at(0).value.string() == text);
    CHECK(back.attempts.at(0).events.at(0).reason == text);
    CHECK(readers::textIn(back.attributes, "Owner") == text);
    for (const char* start : {",=", ",\"=", "\n=", ",+", "\n+", ",@", "\n@", ",-", "\n-", "\x1b"})
        CHECK(csv.find(start) == std::string::npos);
}

TEST_CASE("every sample log is written as CSV that reads back the same") {
    for (const auto& file : std::filesystem::directory_iterator(projectPath("tests/data/logs"))) {
        CAPTURE(file.path().filename());
        const TracesRead read = tracesIn(readFile(file.path()));
        const std::string csv = csvOf(read.traces);
        const TracesRead back = tracesIn(csv);
        CHECK(read.warnings.size() + back.warnings.size() == 0);
        CHECK(csvOf(back.traces) == csv);
    }
}

}  // namespace holdcheck::tests
