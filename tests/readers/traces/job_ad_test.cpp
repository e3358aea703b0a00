#include "tests/readers/traces/reading.h"

namespace holdcheck::tests {

TEST_CASE("a history ad gives its last attempt exactly") {
    const readers::Trace trace = onlyTraceIn(sampleLog("history-file-25.7.2.txt"), "4.5");
    CHECK(courseOf(trace) == "unknown@25");
    CHECK(trace.submitTime == 1798201026);
    CHECK(trace.attempts[0].wait == 3);
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=29956");
    CHECK(readers::textIn(trace.attributes, "Owner") == "user");
    CHECK(trace.attributes.find("PeriodicRemove") != nullptr);
    for (const char* later :
         {"JobStatus", "JobStartDate", "MemoryUsage", "ExitSignal", "LastPublicClaimId", "NumJobStarts"})
        CHECK(trace.attributes.find(later) == nullptr);
}

TEST_CASE("every form of history gives the same traces") {
    const std::string name =
        GENERATE("condor_history-25.7.2.ad", "condor_history-25.7.2.json", "condor_history-25.7.2.xml");
    CHECK(csvOf({onlyTraceIn(sampleLog(name), "1.0")}) ==
          csvOf({onlyTraceIn(sampleLog("history-file-25.7.2.txt"), "1.0")}));
}

TEST_CASE("a history ad's attempts end as the real ones did") {
    const auto [lines, course] = GENERATE(table<std::string, std::string>({
        {"JobStatus = 4\nExitCode = 2", "exit(2)@90"},
        {"JobStatus = 4\nExitCode = 0\nExitBySignal = true\nExitSignal = 11", "signal(11)@90"},
        {"JobStatus = 4\nJobCurrentStartTransferOutputDate = 2080", "exit(0)@70"},
        {"JobStatus = 3\nRemoveReason = \"via condor_rm (by user ana)\"", "remove@90"},
        {"JobStatus = 3\nRemoveReason = \"ran too long\"", "unknown@90"},
        {"JobStatus = 3\nLastJobStatus = 5\nLastHoldReasonCode = 34\nEnteredCurrentStatus = 2500\nRemoveReason = \"via "
         "condor_rm\"",
         "hold(34)@90 remove@490"},
        {"JobStatus = 5\nHoldReasonCode = 26", "unknown@90"},
        {"JobStatus = 2\nServerTime = 2050", "unknown@40"},
        {"JobStatus = 3\nNumJobStarts = 0", "unknown-idle@0"},
        {"JobStatus = 3\nNumJobStarts = 0\nQDate = 1000\nEnteredCurrentStatus = 1300\nRemoveReason = \"via condor_rm\"",
         "removed-idle@300"},
        {"JobStatus = 5\nNumJobStarts = 0\nNumShadowStarts = 2\nHoldReasonCode = 13", "hold(13)@0"},
        {"JobStatus = 1\nVacateReasonCode = 21", "hold(21)@90"},
        {"JobStatus = 4\nCheckpointNumber = 1", "checkpoint@31 checkpoint@62 exit(0)@90"},
        {"JobStatus = 3\nNumJobStarts = 1\nNumJobCompletions = 1\nJobCurrentStartDate = "
         "2900\nJobCurrentStartTransferOutputDate = 2055",
         "exit(0)@45"},
        {"JobStatus = 4\nNumJobStarts = 2\nNumJobCompletions = 2\nRemoteWallClockTime = 200.0\nOnExitRemove = "
         "NumJobStarts > 1",
         "exit(0)@90 | exit(0)@90"},
        {"JobStatus = 4\nNumJobStarts = 3\nRemoteWallClockTime = 200.0", "evict@40 | evict@40 | exit(0)@90"},
        {"JobStatus = 4\nNumJobStarts = 2\nNumJobCompletions = 2\nRemoteWallClockTime = 200.0",
         "exit(1)@90 | exit(0)@90"},
        {"JobStatus = 4\nNumJobStarts = 2\nLastHoldReasonCode = 3\nRemoteWallClockTime = 200.0", "exit(0)@90"},
    }));
    CAPTURE(lines);
    CHECK(courseOf(onlyTraceIn(
              "JobCurrentStartDate = 2000\nJobCurrentStartExecutingDate = 2010\nLastRemoteWallClockTime = 100.0\n" +
              lines + '\n')) == course);
}

TEST_CASE("epoch history gives each attempt its own figures") {
    const readers::Trace trace = onlyTraceIn(sampleLog("epoch-history-file-25.7.2.txt"), "1.0");
    CHECK(courseOf(trace) == "unknown@25 | exit(1)@20 | exit(0)@46");
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=99972");
    CHECK(samplesOf(trace.attempts[1], "ResidentSetSize") == "none");
    CHECK(samplesOf(trace.attempts[1], "RemoteUserCpu") == "0=0.0 20=2.0");
    CHECK(samplesOf(trace.attempts[2], "DiskUsage") == "0=2005");
}

TEST_CASE("snapshots of the queue are joined by job, and stale figures left out") {
    const readers::Trace trace = onlyTraceIn(
        "ID  ServerTime JobStatus JobCurrentStartDate RemoteUserCpu ResidentSetSize\n"
        "8.0 900        1         undefined           0.0           undefined\n"
        "8.0 1500       2         1000                0.0           undefined\n"
        "ID  ServerTime JobStatus JobCurrentStartDate RemoteUserCpu ResidentSetSize\n"
        "8.0 2000       2         1000                880.0         5000\n"
        "8.0 2500       2         1000                880.0         7500\n"
        "8.0 3100       2         3000                880.0         7500\n"
        "8.0 4000       2         3000                700.0         7500\n");
    CHECK(courseOf(trace) == "evict@1500 | unknown@1000");
    CHECK(samplesOf(trace.attempts[0], "RemoteUserCpu") == "0=0.0 500=0.0 1000=880.0");
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=5000 1500=7500");
    CHECK(samplesOf(trace.attempts[1], "RemoteUserCpu") == "0=0.0 1000=700.0");
}

TEST_CASE("records are read as people and HTCondor really write them") {
    CHECK(courseOf(onlyTraceIn("ClusterId = 1\rJobStatus = 4\rRemoteWallClockTime = 72.0\r")) == "exit(0)@72");
    CHECK(courseOf(onlyTraceIn("time,RemoteUserCpu,\"Note a=b\"\n0,0,1\n900,2,1\n")) == "exit(0)@900");
    const readers::Trace latin = onlyTraceIn("{\"ClusterId\":1,\"JobStatus\":4,\"Args\":\"caf\351 \303\251\"}\n");
    CHECK(readers::textIn(latin.attributes, "Args") == "caf\351 \303\251");
    CHECK_CONTAINS(tracesIn("ClusterId = 1\nRequestMemory = 20").warnings.at(0).message, "ends in mid-line");
    CHECK_CONTAINS(refusalOfTrace("\3757zXZ"), "compressed with xz");
    CHECK_CONTAINS(refusalOfTrace("ClusterId = 1\nProcId = -1000\nJobStatus = 2\nEpochWriteDate = 5\n"), "has no job");
}

TEST_CASE("a table without ids has a numbered job on each row") {
    const readers::Trace trace =
        onlyTraceIn("sep=;\nOwner;remote wall clock time;memory_usage;ExitCode\nana;60;1;0\nbo;90;2,0;1\n", "2");
    CHECK(courseOf(trace) == "exit(1)@90");
    CHECK(samplesOf(trace.attempts[0], "ResidentSetSize") == "0=2048");
}

}  // namespace holdcheck::tests
