#include "tests/simulator/scenario.h"

using namespace holdcheck;
using simulator::Ending;
using tests::finalValue;
using tests::firstHold;
using tests::Scenario;
using tests::storyOf;

namespace {

std::vector<base::Seconds> shadowCheckTimes(const std::string& release, const std::string& usage) {
    struct Clock : simulator::Watcher {
        std::vector<base::Seconds> times;
        void checking(base::Seconds time, const policy::Check& check) override {
            if (check.inShadow() && !check.atExit) times.push_back(time - simulator::kDefaultStartDelay);
        }
    } clock;
    Scenario{"", usage, release}.run(&clock);
    return clock.times;
}

}  // namespace

TEST_CASE("the shadow checks when its release does") {
    using Times = std::vector<base::Seconds>;
    const std::string job = "busy:duration=320";
    CHECK(shadowCheckTimes("8.5.8", job) == Times{8, 300, 308, 320});
    CHECK(shadowCheckTimes("8.6.13", job) == Times{8, 60, 120, 180, 240, 300, 308, 320});
    CHECK(shadowCheckTimes("8.8", job) == Times{0, 8, 60, 120, 180, 240, 300, 308, 320});
    CHECK(shadowCheckTimes("23.0", job) == Times{8, 68, 128, 188, 248, 308, 320});
    CHECK(shadowCheckTimes("25", job) == Times{0, 8, 68, 128, 188, 248, 308, 320});
}

TEST_CASE("only new releases check during input transfer") {
    const std::string slowInput = "time,RemoteUserCpu,event\n-200,,input-start\n0,0,\n100,100,\n";
    const std::string submit = "periodic_hold = TransferringInput =?= true && time() - TransferInStarted > 100";
    CHECK(storyOf(Scenario{submit, slowInput, "25"}.run()) == "hold:3@122");
    CHECK(storyOf(Scenario{submit, slowInput, "23.0"}.run()) == "execute@201 complete@301");
}

TEST_CASE("a result is cut to an integer before it decides") {
    const auto holds = [](const std::string& value) {
        return Scenario{"periodic_hold = " + value, "short"}.run().ending == Ending::Stranded;
    };
    CHECK_FALSE(holds("0.5"));
    CHECK(holds("0.5 || false"));
    CHECK(holds("-1"));
    CHECK(holds("0.0 / 0"));
    CHECK_FALSE(holds("\"true\""));
}

TEST_CASE("a job policy that is not a number acts by release") {
    const auto story = [](const std::string& release, const std::string& hold = "Missing > 1") {
        return storyOf(
            Scenario{"periodic_hold = " + hold, "busy:duration=20", release, "SYSTEM_PERIODIC_HOLD = JobStatus == 2"}
                .run());
    };
    CHECK(story("9.0") == "hold:5@2");
    CHECK(story("9.1.3") == "execute@2 complete@22");  // It hides the system hold.
    CHECK(story("9.7.0") == "execute@2 hold:26@10");
    CHECK(story("9.0", "undefined") == "hold:26@2");
}

TEST_CASE("an old schedd stops at a release that is undefined") {
    Scenario scenario{"hold = true\nperiodic_release = Missing > 1\nperiodic_remove = true", "short", "9.0"};
    CHECK(scenario.run().ending == Ending::Stranded);
    scenario.release = "9.1.3";
    CHECK(storyOf(scenario.run()) == "remove@30");
}

TEST_CASE("on_exit_remove of literal undefined requeues only on older releases") {
    CHECK(Scenario{"on_exit_remove = undefined", "short", "9.1.3"}.run().ending == Ending::Loop);
    CHECK(Scenario{"on_exit_remove = undefined", "short", "10.0"}.run().ending == Ending::Completed);
}

TEST_CASE("allowed durations hold with their own codes and text") {
    const simulator::Run job =
        Scenario{"allowed_job_duration = 3600\nperiodic_hold = RemoteWallClockTime > 3600"}.run();
    CHECK(storyOf(job) == "execute@2 hold:46@3603");
    CHECK(firstHold(job).reason.text == "The job exceeded allowed job duration of 1:00:00");
    const simulator::Run execute = Scenario{"allowed_execute_duration = 300"}.run();
    CHECK(storyOf(execute) == "execute@2 hold:47@310");
    CHECK(firstHold(execute).reason.text == "The job exceeded allowed execute duration of 05:00");
    CHECK(Scenario{"+AllowedJobDuration = 60", "busy", "9.0"}.run().ending == Ending::Completed);
}

TEST_CASE("TimerRemove is a date, and holds the job on every release if it is not a number") {
    CHECK(storyOf(Scenario{"+TimerRemove = QDate + 100"}.run()) == "execute@2 remove@130");
    CHECK(storyOf(Scenario{"+TimerRemove = \"soon\""}.run()) == "hold:5@2");
}

TEST_CASE("a remove that turns true at exit removes the finished job") {
    CHECK(Scenario{"periodic_remove = ExitCode =?= 0", "short"}.run().ending == Ending::Removed);
    CHECK(Scenario{"periodic_remove = NumJobCompletions > 0\non_exit_hold = true", "short"}.run().ending ==
          Ending::Removed);
}

TEST_CASE("SYSTEM_MAX_RELEASES compares with the over-counted NumHolds") {
    const simulator::Run run = Scenario{"periodic_hold = RemoteUserCpu > 5 && JobStatus == 2\nperiodic_release = true",
                                        "busy", "25", "SYSTEM_MAX_RELEASES = 4"}
                                   .run();
    CHECK(run.count(simulator::Event::Kind::Hold) == 2);
    CHECK(finalValue(run, "NumHolds") == "6");
    CHECK(finalValue(run, "NumHoldsByReason") == "[ JobPolicy = 6 ]");
}

TEST_CASE("a daemon prefix gives the schedd and the shadow different rules") {
    Scenario scenario{"", "busy:duration=60", "25", "SCHEDD.SYSTEM_PERIODIC_HOLD = true"};
    CHECK(scenario.run().ending == Ending::Completed);
    scenario.conditions.startDelays = {100};
    CHECK(storyOf(scenario.run()) == "hold:26@30");
}

TEST_CASE("the schedd rounds sizes up") {
    const auto rounded = [](const std::string& kib, const std::string& config = "") {
        const std::string trace = "time,ResidentSetSize\n0," + kib + "\n20,\n";
        return finalValue(Scenario{"request_memory = 16G", trace, "25", config}.run(), "ResidentSetSize");
    };
    CHECK(rounded("43") == "45");
    CHECK(rounded("3008") == "3250");
    CHECK(rounded("130000") == "150000");
    CHECK(rounded("5000001") == "7500000");
    CHECK(rounded("3008", "SCHEDD_ROUND_ATTR_ResidentSetSize = 2") == "3100");
    CHECK(rounded("3008", "SCHEDD_ROUND_ATTR_ResidentSetSize = 0") == "3008");
}

TEST_CASE("the cgroup limit is the slot's size, and is on by default where the release has it so") {
    const std::string spike = "memory-spike:at=100,peak=1100";
    const simulator::Run run = Scenario{"request_memory = 1000", spike}.run();
    CHECK(storyOf(run) == "execute@2 hold:34@102");
    CHECK(firstHold(run).reason.subcode == 102);
    CHECK_CONTAINS(firstHold(run).reason.text, "cgroup memory limit of 1024 megabytes");
    CHECK(tests::assumedIn(run) == "memory-limit");
    CHECK(Scenario{"request_memory = 1000", "memory-spike:peak=1020"}.run().ending == Ending::Completed);
    CHECK(Scenario{"request_memory = 1000", spike, "10.0"}.run().ending == Ending::Completed);
    const simulator::Run stated =
        Scenario{"request_memory = 1000", spike, "10.0", "CGROUP_MEMORY_LIMIT_POLICY = hard"}.run();
    CHECK(firstHold(stated).reason.subcode == 0);
    CHECK(stated.assumptions.empty());
}

TEST_CASE("retry_request_memory steps up until a step changes nothing") {
    const std::string submit = "request_memory = 1G\nretry_request_memory = 2G, 4G";
    const simulator::Run enough = Scenario{submit, "memory-spike:at=100,peak=3G,duration=200"}.run();
    CHECK(storyOf(enough) == "execute@2 vacate:34@102 execute@104 vacate:34@204 execute@206 complete@406");
    CHECK(finalValue(enough, "RequestMemory") == "4096");
    const simulator::Run tooLittle = Scenario{submit, "memory-spike:at=100,peak=5G"}.run();
    CHECK(firstHold(tooLittle).attempt == 3);
}

TEST_CASE("the startd's templates hold with code 21, or evict") {
    const auto run = [](const std::string& name, const std::string& usage) {
        return Scenario{"request_memory = 1G", usage, "23.0", "CGROUP_MEMORY_LIMIT_POLICY = none\nuse POLICY : " + name}
            .run();
    };
    const simulator::Run memory = run("HOLD_IF_MEMORY_EXCEEDED", "memory-spike:at=300");
    CHECK(storyOf(memory) == "execute@2 hold:21@311");
    CHECK(firstHold(memory).reason.subcode == 102);
    CHECK_CONTAINS(firstHold(memory).reason.text, ": memory usage exceeded request_memory");
    CHECK(firstHold(run("HOLD_IF_CPUS_EXCEEDED", "multi-core")).reason.subcode == 101);
    CHECK(storyOf(run("HOLD_IF_RUNTIME_EXCEEDS(100)", "busy")) == "execute@2 hold:21@106");
    CHECK(run("HOLD_IF_CPUS_EXCEEDED", "busy:duration=10m").ending == Ending::Completed);
    const simulator::Run evicted = run("PREEMPT_IF_RUNTIME_EXCEEDS(100)", "busy");
    CHECK(evicted.count(simulator::Event::Kind::Hold) == 0);
    CHECK(evicted.ending == Ending::Loop);
}

TEST_CASE("a cool-down delays the next match") {
    const std::string evictedOnce = "attempt,time,event\n1,50,evict\n2,100,\n";
    const simulator::Run run = Scenario{"", evictedOnce, "25", "SYSTEM_ON_VACATE_COOL_DOWN = 600"}.run();
    CHECK(storyOf(run) == "execute@2 vacate:1011@52 execute@653 complete@753");
    CHECK(finalValue(run, "NumJobCoolDowns") == "1");
}

TEST_CASE("suspension counts as wall clock, and changes the status") {
    const std::string trace = "time,RemoteUserCpu,event\n0,0,\n100,100,suspend\n400,100,resume\n500,200,\n";
    const simulator::Run run = Scenario{"", trace}.run();
    CHECK(storyOf(run) == "execute@2 suspend@102 resume@402 complete@502");
    CHECK(finalValue(run, "CumulativeSuspensionTime") == "300");
    CHECK(finalValue(run, "RemoteWallClockTime") == "501.0");
    CHECK(storyOf(Scenario{"periodic_hold = JobStatus == 7", trace}.run()) == "execute@2 suspend@102 hold:3@102");
}

TEST_CASE("a user's hold is released by policy only on older releases, and by the user on any") {
    const std::string held = "attempt,time,event\n1,50,hold\n2,100,\n";
    CHECK(Scenario{"periodic_release = true", held, "9.0"}.run().ending == Ending::Completed);
    CHECK(storyOf(Scenario{"periodic_release = true", held, "10.0"}.run()) == "execute@2 hold:1@52");
    const std::string released = "attempt,time,event\n1,50,hold\n1,80,release\n2,100,\n";
    CHECK(storyOf(Scenario{"", released}.run()) == "execute@2 hold:1@52 release@82 execute@84 complete@184");
}

TEST_CASE("a completed job that stays in the queue can be removed, and on old releases held") {
    const std::string kept = "leave_in_queue = time() - QDate < 7200\n";
    const std::string old = " = time() - QDate > 3600";
    CHECK(storyOf(Scenario{kept + "periodic_remove" + old, "short"}.run()) == "execute@2 complete@7 remove@3630");
    CHECK(Scenario{kept + "periodic_hold" + old, "short"}.run().ending == Ending::Completed);
    CHECK(storyOf(Scenario{kept + "periodic_hold" + old, "short", "8.8"}.run()) == "execute@2 complete@7 hold:3@3630");
}

TEST_CASE("a held job is followed until a slow release or remove comes") {
    const simulator::Run run =
        Scenario{"hold = true\nperiodic_remove = time() - EnteredCurrentStatus > 90 * 86400"}.run();
    CHECK(storyOf(run) == "remove@7776030");
}

TEST_CASE("a record that stops does not get an invented ending") {
    const simulator::Run run = Scenario{"", "time,RemoteUserCpu,event\n0,0,\n100,100,unknown\n"}.run();
    CHECK(run.ending == Ending::Unknown);
    CHECK(run.endTime == 102);
}

TEST_CASE("each fault hides what it says") {
    const auto reported = [](simulator::Fault fault, std::string_view name,
                             const std::string& usage = "busy:duration=400,system=0.5") {
        Scenario scenario{"", usage};
        scenario.conditions.faults.add(fault);
        return finalValue(scenario.run(), name);
    };
    using simulator::Fault;
    CHECK(reported(Fault::DockerNoUsage, "RemoteUserCpu") == "0.0");
    CHECK(reported(Fault::DockerNoUsage, "NetworkInputMb") == "undefined");
    CHECK(reported(Fault::DockerNoSystemCpu, "RemoteUserCpu") == "200.0");
    CHECK(reported(Fault::DockerNoSystemCpu, "RemoteSysCpu") == "0.0");
    CHECK(reported(Fault::DockerNoSystemCpu, "NetworkInputMb") == "0.0");
    CHECK(reported(Fault::UntrackedSession, "MemoryUsage") == "undefined");
    CHECK(reported(Fault::UntrackedSession, "InteractiveJob") == "true");
    CHECK(reported(Fault::ShortJobZero, "RemoteUserCpu", "short") == "0.0");
    CHECK(reported(Fault::NoCpusUsage, "CpusUsage") == "undefined");
    CHECK(reported(Fault::StaleFirstSample, "CpusUsage") == "1.0");
}

TEST_CASE("a mistaken workload is refused with a suggestion") {
    const policy::Policy policy = Scenario{}.policy();
    for (const char* text :
         {"bussy", "busy:duration=soon", "busy:core=2", "busy:memory=-1", "busy:signal=300", "busy:"})
        CHECK_THROWS_AS(simulator::makeWorkload(text, policy), base::InputError);
}
