#include "tests/readers/traces/reading.h"

namespace holdcheck::tests {
namespace {

/// An event of job 5.0, so many seconds past ten o'clock.
std::string loggedEvent(int number, int second, std::string_view text = "") {
    return fmt::format("{:03} (005.000.000) 2024-07-11 10:{:02}:{:02} {}\n...\n", number, second / 60, second % 60,
                       text);
}

std::string loggedHold(int second, int code) {
    return loggedEvent(12, second, fmt::format("Job was held.\n\tCode 9 is no code\n\tCode {} Subcode 2", code));
}

std::string loggedExit(int second) {
    return loggedEvent(5, second, "Job terminated.\n\t(1) Normal termination (return value 0)");
}

}  // namespace

TEST_CASE("an event log gives attempts, peaks, CPU time and requests") {
    const readers::Trace trace = onlyTraceIn(sampleLog("events-25.7.2.log"));
    CHECK(trace.job == "1.0");
    CHECK(trace.sparse);
    CHECK(courseOf(trace) == "unknown@25 | exit(1)@20 | exit(0)@46");
    CHECK(trace.attempts[0].wait == 4);
    CHECK(trace.attempts[0].inputTransfer == 1);
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=19972 20=99972");
    CHECK(samplesOf(trace.attempts[0], "RemoteUserCpu") == "0=0.0 25=1.0");
    CHECK(samplesOf(trace.attempts[2], "RemoteUserCpu") == "0=0.0 46=4.0");
    CHECK(samplesOf(trace.attempts[2], "DiskUsage") == "0=2005");
    CHECK(readers::numberIn(trace.attributes, "RequestMemory") == 64);
    CHECK_CONTAINS(notesOf(trace), "attempt 1 is unknown after 25s: a policy held the real job (code 3)");
}

TEST_CASE("every form of event log tells the same story") {
    const std::string name =
        GENERATE("events-25.7.2.json", "events-25.7.2.xml", "events-8.5.8.log", "events-8.5.8.xml",
                 "events-info-attrs-25.7.2.log", "events-info-attrs-8.5.8.log", "events-utc-subsecond-25.7.2.log");
    CAPTURE(name);
    const readers::Trace trace = onlyTraceIn(sampleLog(name));
    REQUIRE(trace.attempts.size() == 3);
    CHECK(trace.attempts[0].ending == readers::Attempt::Ending::Unknown);
    CHECK(trace.attempts[0].events.empty());
    CHECK(readers::findSeries(trace.attempts[0], "ResidentSetSize")->samples.back().value.integer() > 64 * 1024L);
    CHECK(trace.attempts[1].exitCode == 1);
    CHECK(std::abs(trace.attempts[2].duration - 45) <= 1);
    CHECK(trace.attempts[0].wait.value_or(99) < 15);
}

TEST_CASE("interleaved jobs of a log are told apart") {
    const std::string log = sampleLog("events-many-jobs-25.7.2.log");
    CHECK(tracesIn(log).traces.size() == 6);
    CHECK_CONTAINS(notesOf(onlyTraceIn(log, "4.5")), "a policy removed the real job");
}

TEST_CASE("what people and machines did is an event, and what a policy did is where the record ends") {
    const std::string evicted = loggedEvent(4, 40, "Job was evicted.");
    const auto [events, course] = GENERATE_COPY(table<std::string, std::string>({
        {loggedHold(40, 3) + loggedEvent(13, 50, "Job was released.\n\tvia condor_release (by user ana)"),
         "release@40 unknown@30"},
        {loggedEvent(4, 40, "Job was evicted.\n\t(0) CPU times\n\tThe job attribute PeriodicVacate expression"),
         "unknown@30"},
        {loggedEvent(4, 40, "Job was evicted. Code 34 Subcode 102"), "hold(34)@30"},
        {loggedEvent(21, 40, "Error from starter\n\tmemory\n\tCode 21 Subcode 102") + evicted, "hold(21)@30"},
        {evicted + loggedEvent(4, 90, "Job was evicted. Code 13 Subcode 2") + loggedHold(91, 13),
         "evict@30 | hold(13)@0"},
        {evicted + loggedHold(40, 26), "unknown@30"},
        {loggedEvent(4, 40, "Job was evicted. Code 1000 Subcode 0"), "unknown@30"},
        {loggedEvent(9, 40,
                     "Job was aborted by the user.\n\tThe system macro SYSTEM_PERIODIC_REMOVE expression 'x' evaluated "
                     "to TRUE"),
         "unknown@30"},
        {evicted + loggedHold(41, 1) + loggedEvent(13, 70, "Job was released.\n\tvia condor_release (by user ana)"),
         "hold(1)@31 release@60"},
        {loggedEvent(7, 40) + loggedHold(40, 34) +
             loggedEvent(13, 70, "Job was released.\n\tThe job attribute PeriodicRelease"),
         "hold(34)@30"},
        {evicted + loggedEvent(9, 40, "Job was aborted.\n\tvia condor_rm (by user ana)"), "remove@30"},
        {evicted + loggedHold(90, 3), "evict@30"},
        {evicted + loggedHold(90, 13), "evict@30 | hold(13)@0"},
        {loggedEvent(24, 40) + loggedEvent(1, 60) + loggedExit(65), "evict@30 | exit(0)@5"},
        {loggedEvent(10, 20) + loggedEvent(11, 25) +
             loggedEvent(5, 40, "Job terminated.\n\t(0) Abnormal termination (signal 11)\n\t(0) No core file"),
         "suspend@10 resume@15 signal(11)@30"},
        {loggedEvent(40, 30, "Started transferring output files") +
             loggedEvent(40, 40, "Finished transferring output files") + loggedExit(40),
         "exit(0)@20"},
        {loggedEvent(40, 20, "Started transferring output files") +
             loggedEvent(40, 21, "Finished transferring output files") + loggedExit(40),
         "checkpoint@11 exit(0)@30"},
    }));
    const readers::Trace trace = onlyTraceIn(loggedEvent(0, 0) + loggedEvent(1, 10) + events);
    CHECK(courseOf(trace) == course);
    CHECK(courseOf(onlyTraceIn(csvOf({trace}))) == course);
}

TEST_CASE("the record of a job that never executes ends where the log does, or where the job was stopped") {
    const std::string otherJob = "000 (006.000.000) 2024-07-11 10:20:00 Job submitted\n...\n";
    const auto [events, course] = GENERATE_COPY(table<std::string, std::string>({
        {"", "unknown-idle@0"},
        {otherJob, "unknown-idle@1200"},
        {loggedEvent(9, 300, "Job was aborted.\n\tvia condor_rm (by user ana)") + otherJob, "removed-idle@300"},
        {loggedHold(90, 26) + otherJob, "unknown-idle@90"},
        {loggedEvent(40, 5, "Started transferring input files") + loggedHold(35, 3), "unknown@0"},
    }));
    const readers::Trace trace = onlyTraceIn(loggedEvent(0, 0) + events, "5.0");
    CHECK(courseOf(trace) == course);
    CHECK(courseOf(onlyTraceIn(csvOf({trace}))) == course);
}

TEST_CASE("a log's times are those of the local zone") {
    const Workspace workspace;
    const auto [start, end] = GENERATE(table<std::string, std::string>(
        {{"2026-03-08 01:50:00", "2026-03-08 03:10:00"}, {"2026-11-01 01:50:00", "2026-11-01 01:10:00"}}));
    workspace.write(
        "log", fmt::format("001 (1.0.0) {} Job executing\n...\n005 (1.0.0) {} Job terminated.\n...\n", start, end));
    CHECK_CONTAINS(workspace.run("TZ=CST6CDT,M3.2.0,M11.1.0 holdcheck trace log").out, "1,1200,exit");
}

TEST_CASE("a log's GPU figures get the names that policies test") {
    const readers::Trace trace = onlyTraceIn(
        loggedEvent(1, 0) +
        loggedEvent(5, 9,
                    "Job terminated.\nPartitionable Resources : Usage Request Allocated\nGpus (Average) : 0.02 1 1"));
    CHECK(samplesOf(trace.attempts.at(0), "GPUsAverageUsage") == "0=0.02");
    CHECK(samplesOf(trace.attempts.at(0), "GPUsProvisioned") == "0=1");
}

TEST_CASE("a log is read up to its last whole event") {
    const std::string name = GENERATE("events-25.7.2.log", "events-25.7.2.json", "events-25.7.2.xml");
    const std::string log = sampleLog(name);
    const TracesRead read = tracesIn(log.substr(0, log.size() - 20));
    CHECK(read.traces.at(0).attempts.at(2).ending == readers::Attempt::Ending::Unknown);
    REQUIRE(read.warnings.size() == 1);
    CHECK_CONTAINS(read.warnings[0].message, "ends before this");
}

TEST_CASE("a log's clock may pass New Year, a leap day or the end of summer time") {
    const auto [start, end, length] = GENERATE(table<std::string, std::string, int>({
        {"12/31 23:59:00", "01/01 00:01:00", 120},
        {"02/29 23:59:00", "03/01 00:01:00", 120},
        {"02/28 23:59:00", "03/01 00:01:00", 120},
        {"2024-10-27 02:50:00", "2024-10-27 02:10:00", 1200},
    }));
    const std::string log =
        fmt::format("001 (1.0.0) {} Job executing\n...\n005 (1.0.0) {} Job terminated.\n...\n", start, end);
    CHECK(onlyTraceIn(log).attempts.at(0).duration == length);
}

TEST_CASE("a rerun's rounded old peak is not taken for usage") {
    const auto peak = [](int second, int size, int resident) {
        return loggedEvent(
            6, second,
            fmt::format("Image size of job updated: {}\n\t{}  -  ResidentSetSize of job (KB)", size, resident));
    };
    const readers::Trace trace = onlyTraceIn(loggedEvent(1, 0) + peak(8, 9000, 7960) + loggedEvent(4, 20) +
                                             loggedEvent(1, 30) + peak(338, 12345, 10000));
    CHECK(samplesOf(trace.attempts.at(1), "ResidentSetSize") == "none");
    CHECK(samplesOf(trace.attempts.at(1), "ImageSize") == "303=12345");
}

TEST_CASE("a blank cell of the resource table is not read as its neighbour") {
    const std::string table = GENERATE(
        "\tPartitionable Resources :    Usage  Request Allocated\n\t   Cpus                 :                 2        "
        " 4",
        "Partitionable Resources : Usage Request Allocated\n\xc2\xa0 Cpus : 2 4");
    const readers::Trace trace = onlyTraceIn(loggedEvent(1, 0) + loggedEvent(5, 9, "Job terminated.\n" + table));
    CHECK(readers::numberIn(trace.attributes, "RequestCpus") == 2);
    CHECK(samplesOf(trace.attempts.at(0), "CpusProvisioned") == "0=4");
}

TEST_CASE("zero CPU time is said to be doubtful, and a job that never ran has no attempt") {
    const std::string ended =
        loggedEvent(5, 9, "Job terminated.\n\t\tUsr 0 00:00:00, Sys 0 00:00:00  -  Run Remote Usage");
    CHECK_CONTAINS(notesOf(onlyTraceIn(loggedEvent(1, 0) + ended)), "0 CPU seconds may mean that none were measured");
    CHECK(onlyTraceIn(loggedEvent(0, 0)).attempts.empty());
}

TEST_CASE("Docker's polls give a job for each container") {
    const auto poll = [](std::string_view time, int userSeconds) {
        return fmt::format(
            "03/05/17 {} (pid:7) docker stats reports max_usage is 2048000 rx_bytes is 5000000 tx_bytes is 0 "
            "usage_in_usermode is {}500000000 usage_in-sysmode is 0\n",
            time, userSeconds);
    };
    const TracesRead read =
        tracesIn("03/05/17 12:59:58 Starting\n" + poll("13:00:00", 1) + poll("13:00:20", 21) + poll("14:00:00", 1));
    REQUIRE(read.traces.size() == 2);
    CHECK(courseOf(read.traces[0]) == "unknown@22");
    CHECK(samplesOf(read.traces[0].attempts[0], "RemoteUserCpu") == "0=0.0 2=1.5 22=21.5");
    CHECK(samplesOf(read.traces[0].attempts[0], "ResidentSetSize") == "2=2000 22=2000");
    CHECK(readers::codeIn(read.traces[0].attributes, "WantDocker") == 1);
    CHECK_CONTAINS(refusalOfTrace("03/05/17 12:59:58 Starting\n"), "no `docker stats` lines");
}

}  // namespace holdcheck::tests
