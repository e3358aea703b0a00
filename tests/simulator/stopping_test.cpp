// How attempts end: stops that take time, failures, checkpoints, other universes, and loops of them all.
#include "tests/simulator/scenario.h"

using namespace holdcheck;

namespace {

using simulator::Ending;
using tests::assumedIn;
using tests::finalValue;
using tests::Scenario;
using tests::storyOf;

simulator::Run stoppedSlowly(const std::string& submit, base::Seconds delay, const std::string& usage = "busy") {
    Scenario scenario{submit, usage};
    scenario.conditions.stopDelay = delay;
    return scenario.run();
}

}  // namespace

TEST_CASE("a stop takes as long as the program does, up to its vacate time") {
    const std::string hold = "periodic_hold = JobStatus == 2 && time() - JobCurrentStartDate > 5\n";
    const simulator::Run slow = stoppedSlowly(hold + "kill_sig = SIGINT", 130);
    CHECK(storyOf(slow) == "execute@2 hold:3@140");
    CHECK(finalValue(slow, "NumHolds") == "5");
    CHECK(finalValue(slow, "ExitSignal") == "2");

    const simulator::Run deaf = stoppedSlowly(hold, simulator::kNever);
    CHECK(storyOf(deaf) == "execute@2 hold:3@610");
    CHECK(finalValue(deaf, "ExitSignal") == "9");
    CHECK(storyOf(stoppedSlowly(hold + "job_max_vacate_time = 30", simulator::kNever)) == "execute@2 hold:3@40");
    CHECK(storyOf(stoppedSlowly(hold + "want_graceful_removal = false", simulator::kNever)) == "execute@2 hold:3@10");
    CHECK(stoppedSlowly(hold, simulator::kNever, "busy:duration=100").heldAtExit() != nullptr);
    CHECK(assumedIn(Scenario{hold + "periodic_release = NumHolds < 2"}.run()) == "stop-delay");
}

TEST_CASE("a shadow that has evicted its job does not wait long for it") {
    const simulator::Run run = stoppedSlowly("periodic_vacate = NumJobStarts == 1 && JobRunCount == 1",
                                             simulator::kNever, "busy:duration=100");
    CHECK(storyOf(run) == "execute@2 vacate:1000@10 execute@32 complete@132");
}

TEST_CASE("a rule that fires while the job is being stopped can change how it ends") {
    const std::string hold = "periodic_hold = NumJobStarts == 1 && !ExitBySignal\n";
    CHECK(storyOf(Scenario{hold + "periodic_remove = ExitBySignal"}.run()) == "execute@2 remove@10");
    CHECK(
        storyOf(Scenario{hold + "periodic_vacate = HoldReasonCode == 3 && JobRunCount == 1", "busy:duration=20"}.run())
            .starts_with("execute@2 vacate:1000@10"));
    const simulator::Run stalled = Scenario{"periodic_hold = ExitBySignal", "evicted:at=100"}.run();
    CHECK(storyOf(stalled) == "execute@2 hold:3@2512");
    CHECK(tests::firstHold(stalled).stalled);
}

TEST_CASE("a failure on the machine repeats, and one of the input is not a start") {
    const std::string release = "periodic_release = NumJobStarts < 3";
    const simulator::Run input = Scenario{release, "missing-input"}.run();
    CHECK(input.loopIsProved);
    CHECK(finalValue(input, "NumJobStarts") == "0");
    const simulator::Run output = Scenario{release + "\non_exit_hold = true", "missing-output:duration=10"}.run();
    CHECK(storyOf(output) == "execute@2 hold:12@12 release@30 execute@32 hold:12@42 release@90 execute@92 hold:12@102");
    CHECK(finalValue(output, "ExitCode") == "0");
    CHECK(Scenario{release, "cannot-execute"}.run().count(simulator::Event::Kind::Hold) == 3);
}

TEST_CASE("a retry step skips the cool-down, and a low subcode asks for no hold") {
    CHECK(storyOf(Scenario{"request_memory = 1G\nretry_request_memory = 4G", "busy:memory=2000,duration=10", "25.7.2",
                           "SYSTEM_ON_VACATE_COOL_DOWN = 3600"}
                      .run()) == "execute@2 vacate:34@2 execute@4 complete@14");
    const std::string plugIn = "attempt,time,event,HoldReasonCode,HoldReasonSubCode\n1,0,hold,13,-1001\n2,10,,,\n";
    CHECK(storyOf(Scenario{"", plugIn}.run()) == "vacate:13@2 execute@4 complete@14");
    CHECK(storyOf(Scenario{"", plugIn, "24.0"}.run()) == "hold:13@2");
}

TEST_CASE("a job that checkpoints keeps its work, and restarts the limit on execution") {
    const simulator::Run limited = Scenario{"allowed_execute_duration = 4000", "checkpoints"}.run();
    CHECK(storyOf(limited) == "execute@2 complete@14402");
    CHECK(finalValue(limited, "CheckpointNumber") == "2");
    CHECK(finalValue(limited, "CommittedTime") == "14401");

    const simulator::Run resumed =
        Scenario{"allowed_job_duration = 5400\nperiodic_release = true", "checkpoints"}.run();
    CHECK(resumed.ending == Ending::Completed);
    CHECK(resumed.count(simulator::Event::Kind::Hold) == 3);
    CHECK(resumed.coreHoursLost < 1.6);
    CHECK(Scenario{"allowed_job_duration = 3000\nperiodic_release = true", "checkpoints"}.run().loopIsProved);
    CHECK(Scenario{"checkpoint_exit_code = 85", "busy:duration=1h,exit-code=85"}.run().ending == Ending::Unknown);
}

TEST_CASE("a job without a shadow is seen as its own daemon sees it") {
    const std::string limit = "periodic_remove = RemoteWallClockTime > 7200\n";
    CHECK(Scenario{limit + "universe = scheduler"}.run().ending == Ending::Completed);
    CHECK(storyOf(Scenario{limit + "universe = local"}.run()) == "execute@2 remove@7202");

    const std::string grid = "universe = grid\ngrid_resource = batch slurm\nrequest_memory = 100\n";
    CHECK(storyOf(Scenario{grid + limit}.run()) == "execute@2 remove@7202");
    CHECK(Scenario{grid + "periodic_vacate = JobStatus == 2", "memory-leak"}.run().ending == Ending::Completed);
    CHECK(assumedIn(Scenario{grid + "periodic_hold = MemoryUsage > 10000"}.run()) == "universe:grid");
    CHECK(assumedIn(Scenario{"universe = parallel\nmachine_count = 2\n" + limit}.run()) == "universe:11");

    const std::string retries = "universe = scheduler\nmax_retries = 1";
    CHECK(Scenario{retries, "crashes"}.run().loopIsProved);
    CHECK(Scenario{retries, "crashes", "25.7.2"}.run().events.at(2).time == 604);
    CHECK(Scenario{retries, "crashes", "25.13.2"}.run().events.at(2).time == 903);
}

TEST_CASE("a loop is proved although totals grow, unless some rule would come to notice") {
    const std::string loop =
        "periodic_hold = JobStatus == 2 && RemoteWallClockTime > 7200\n"
        "periodic_release = NumJobStarts < 3 && time() - EnteredCurrentStatus > 600";
    const simulator::Run endless = Scenario{loop}.run();
    CHECK(endless.loopIsProved);
    CHECK(endless.events.size() < 20);
    CHECK(Scenario{loop + " && JobRunCount < 50"}.run().ending == Ending::Stranded);
    CHECK(Scenario{loop + "\nperiodic_remove = time() - QDate > 86400"}.run().ending == Ending::Removed);
    CHECK(Scenario{loop + "\n+TimerRemove = QDate + 86400"}.run().ending == Ending::Removed);
    CHECK(Scenario{loop + "\n+Quota = 2000000000\nperiodic_remove = DiskUsage > Quota"}.run().loopIsProved);
}

TEST_CASE("a long loop that ends before --until is no loop") {
    Scenario scenario{"on_exit_hold = true\nperiodic_release = JobRunCount < 20", "short"};
    scenario.conditions.mostRestarts = 10;
    scenario.conditions.until = base::kDay;
    CHECK(scenario.run().ending == Ending::Stranded);
    CHECK(!scenario.run().loops);
}

TEST_CASE("a pass of the schedd misses a job that is still leaving its slot") {
    Scenario scenario{"periodic_hold = RemoteUserCpu > 1 && NumJobStarts < 2\nperiodic_release = true",
                      "busy:duration=20"};
    scenario.conditions.scheddPhase = 12;
    CHECK(storyOf(scenario.run()).starts_with("execute@2 hold:3@10 release@72"));
    scenario.conditions.scheddPhase = 13;
    CHECK(storyOf(scenario.run()).starts_with("execute@2 hold:3@10 release@13"));
}

TEST_CASE("a pass of the schedd finds a job between two slots") {
    Scenario scenario{"periodic_vacate = true\nperiodic_hold = JobStatus == 1 && JobRunCount > 0", "short"};
    scenario.conditions.startDelays = {1};
    CHECK(scenario.run().ending == simulator::Ending::Stranded);
}

TEST_CASE("what a trace has after an exit for a checkpoint happens in the same attempt") {
    CHECK(
        storyOf(Scenario{"checkpoint_exit_code = 85", "attempt,time,ExitCode,event\n1,100,85,\n2,50,,evict\n3,30,0,\n"}
                    .run()) == "execute@2 vacate:1011@152 execute@154 complete@184");
}

TEST_CASE("a running job's ad is taken up where it stands") {
    static constexpr std::int64_t kStart = 1'767'225'600;
    const auto resumed = [](const Scenario& scenario, const char* attribute, std::int64_t value) {
        simulator::Simulator simulator(scenario.policy());
        const readers::Trace trace = scenario.trace(simulator.policy());
        evaluator::Ad ad = simulator.policy().submitted();
        for (const auto& [name, number] : {std::pair<const char*, std::int64_t>("JobStatus", 2),
                                           {"QDate", kStart},
                                           {"EnteredCurrentStatus", kStart},
                                           {"JobCurrentStartDate", kStart},
                                           {attribute, value}})
            ad.set(name, evaluator::Value::ofInteger(number));
        return storyOf(simulator.resume(simulator.stateOf(ad, kStart + 100), trace));
    };
    CHECK(resumed({"", "busy", "25.7.2", "PREEMPT = TotalJobRunTime > 600\nWANT_HOLD = true"}, "NumJobStarts", 1) ==
          "hold:21@605");
    CHECK(resumed({"periodic_hold = NumJobStarts > 0"}, "TransferringInput", 1) == "execute@101 hold:3@109");
    CHECK(resumed({"universe = local", "busy:duration=1000"}, "NumJobStarts", 1) == "complete@1000");
}
