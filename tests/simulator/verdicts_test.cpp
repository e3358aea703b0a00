#include "grammar/parser.h"
#include "policy/calendar.h"
#include "simulator/report/findings.h"
#include "simulator/report/summary.h"
#include "simulator/sweep.h"
#include "tests/simulator/scenario.h"

using namespace holdcheck;
using tests::Scenario;
using tests::storyOf;

namespace {

const std::string kZeroDivisorPolicy =
    "age = (time() - JobCurrentStartDate)\n"
    "measured = ifThenElse(JobStatus == 2 && $(age) > 300, $(age), 0)\n"
    "share = RemoteUserCpu / $(measured)\n"
    "periodic_hold = $(share) < 0.02\n"
    "periodic_release = HoldReasonCode == 3 && JobRunCount < 5\n";

std::string prematurityOf(const Scenario& scenario) {
    const simulator::Run run = scenario.run();
    REQUIRE(run.count(simulator::Event::Kind::Hold) + run.count(simulator::Event::Kind::Remove) > 0);
    const simulator::Event* event = run.firstPremature();
    return event == nullptr ? "no" : std::string(nameOf(event->premature->kind)) + ": " + event->premature->explanation;
}

}  // namespace

TEST_CASE("a zero divisor holds a busy job on an old release, for good") {
    const simulator::Run run = Scenario{kZeroDivisorPolicy, "busy", "8.5.8"}.run();
    CHECK(storyOf(run) == "execute@2 hold:5@10");
    CHECK(verdictsOf(run) == std::vector<std::string_view>{"premature", "blind", "stranded"});
    const std::vector<base::Diagnostic> findings = findingsOf(run);
    REQUIRE(findings.size() == 2);
    CHECK(findings[0].rule == "division-by-zero");
    CHECK(findings[0].location().line() == 3);
    CHECK(findings[0].location().text() == "$(measured)");
    CHECK(findings[0].helps ==
          std::vector<std::string>{"put the guard in front: `JobStatus == 2 && $(age) > 300 && ...`"});
    CHECK(findings[1].labels.at(0).text == "false: 5 == 3");
}

TEST_CASE("the same divisor gives NaN for a sleeping job, which is then held as intended") {
    const simulator::Run run = Scenario{kZeroDivisorPolicy, "sleeping", "8.6.13"}.run();
    CHECK(tests::firstHold(run).runTime == 300);
    CHECK(run.count(simulator::Event::Kind::Hold) == 5);
    CHECK(run.firstPremature() == nullptr);
    REQUIRE(run.hazards.size() == 1);
    CHECK(run.hazards[0].kind == simulator::Hazard::Kind::NaN);
    CHECK(run.hazards[0].stretchCount == 5);
    CHECK(std::lround(run.coreHoursLost * 3600) == 5L * 301);
}

TEST_CASE("a new release ignores the error, and the stretch is still a hazard") {
    const simulator::Run run = Scenario{kZeroDivisorPolicy}.run();
    CHECK(run.ending == simulator::Ending::Completed);
    REQUIRE(run.hazards.size() == 2);
    CHECK(run.hazards[1].kind == simulator::Hazard::Kind::Error);
    CHECK(run.hazards[1].stretches == std::vector<simulator::Stretch>{{10, 310}});
    CHECK(contrastingRelease(run)->text() == "9.0.20");
}

TEST_CASE("a hazard is blamed anew when its first cause goes away") {
    const simulator::Run run = Scenario{"periodic_hold = MemoryUsage > RequestMemroy"}.run();
    REQUIRE(run.hazards.size() == 2);
    CHECK(explainHazard(run.hazards[1], run).helps == std::vector<std::string>{"did you mean `RequestMemory`?"});
    CHECK(run.blind.size() == 1);
    CHECK(Scenario{"periodic_hold = MemoryUsage > RequestMemory"}.run().blind.empty());
}

TEST_CASE("a hold on a value from an earlier attempt is premature") {
    Scenario dated{"periodic_hold = time() - JobCurrentStartDate > 3600\nperiodic_release = NumHolds < 5"};
    CHECK(prematurityOf(dated) == "no");
    dated.conditions.startDelays = {2, 300};
    CHECK(prematurityOf(dated) == "leftover-value: `JobCurrentStartDate` was left over from an earlier attempt");

    const std::string smallerRerun = "attempt,time,ResidentSetSize\n1,0,100000\n1,100,\n2,0,1000\n2,100,\n";
    CHECK(prematurityOf({"periodic_hold = JobStatus == 2 && MemoryUsage > 64\nperiodic_release = JobRunCount < 2",
                         smallerRerun}) == "leftover-value: `MemoryUsage` was left over from an earlier attempt");

    const std::string codeThenSignal = "attempt,time,ExitCode,ExitSignal\n1,10,1,\n2,10,,9\n";
    CHECK(prematurityOf({"on_exit_remove = false\non_exit_hold = NumJobStarts > 1 && ExitCode == 1", codeThenSignal}) ==
          "leftover-value: `ExitCode` was left over from an earlier attempt");
}

TEST_CASE("counters and lifetime totals are meant to carry over") {
    CHECK(prematurityOf({"on_exit_remove = false\nperiodic_hold = NumJobStarts > 2", "crashes"}) == "no");
    CHECK(prematurityOf({"on_exit_remove = false\nperiodic_hold = RemoteWallClockTime > 1000", "crashes"}) == "no");
    CHECK(prematurityOf({"on_exit_hold = true\nperiodic_remove = JobStatus == 5 && ExitCode == 1", "crashes"}) == "no");
}

TEST_CASE("a hold on reported usage that the true usage would not cause is premature") {
    const std::string ratio =
        "periodic_hold = JobStatus == 2 && RemoteWallClockTime > 100 && RemoteUserCpu / RemoteWallClockTime < 0.5";
    CHECK(prematurityOf({ratio}) == "misreported-usage: the job was at 100% CPU, but its ad said 6%");
    CHECK(prematurityOf({ratio, "sleeping"}) == "no");
}

TEST_CASE("a hold on a fault that was turned into true is premature") {
    CHECK_CONTAINS(prematurityOf({"periodic_hold = !(0.0 / NumRestarts >= 1)"}), "turned-true");
    CHECK_CONTAINS(prematurityOf({"periodic_hold = TARGET.Universe =!= 5"}), "turned-true");
    CHECK_CONTAINS(prematurityOf({"periodic_hold = (Budget > 5) =!= false"}), "turned-true");
}

TEST_CASE("a missing value that the author provided for is no fault") {
    CHECK(prematurityOf({"on_exit_hold = ExitCode =!= 0", "killed"}) == "no");
    CHECK(prematurityOf({"periodic_hold = isUndefined(ProjectName)"}) == "no");
    CHECK(prematurityOf({"periodic_hold = Exempt =!= true && RemoteWallClockTime > (Limit ?: 100)"}) == "no");
    CHECK(prematurityOf({"periodic_hold = 0.0 / 0 < 1 || RemoteWallClockTime > 100"}) == "no");
}

TEST_CASE("an endless loop is recognised, and a long bounded one is not taken for it") {
    const std::string hold = "periodic_hold = JobStatus == 2 && time() - EnteredCurrentStatus > 600\n";
    const simulator::Run endless = Scenario{hold + "periodic_release = true"}.run();
    CHECK(endless.ending == simulator::Ending::Loop);
    CHECK(endless.loopIsProved);
    CHECK(findingsOf(endless).at(0).rule == "loop");

    const simulator::Run bounded = Scenario{hold + "periodic_release = JobRunCount < 50"}.run();
    CHECK(bounded.ending == simulator::Ending::Stranded);
    CHECK(bounded.count(simulator::Event::Kind::Hold) == 50);
    CHECK(timelineOf(bounded).size() < 10);

    const simulator::Run dated = Scenario{hold + "periodic_release = time() < 1767225600 + 20000"}.run();
    CHECK(dated.ending == simulator::Ending::Stranded);

    Scenario growing{
        "periodic_hold = JobStatus == 2 && RemoteWallClockTime > 100\nperiodic_release = NumJobStarts < 3"};
    growing.conditions.mostRestarts = 20;
    CHECK(growing.run().ending == simulator::Ending::Loop);
    CHECK_CONTAINS(findingsOf(growing.run()).at(0).notes.at(0), "`NumJobStarts` does not grow");
}

TEST_CASE("a loop that something other than a condition ends is not taken for endless") {
    const Scenario scenario = GENERATE(
        Scenario{"request_memory = NumJobStarts < 8 ? 1000 : 8000\nperiodic_release = HoldReasonCode == 34",
                 "memory-leak:peak=3000"},
        Scenario{"periodic_hold = JobStatus == 2 && time() - EnteredCurrentStatus > 600\n"
                 "periodic_hold_subcode = JobRunCount < 8 ? 1 : 2\nperiodic_release = HoldReasonSubCode == 1"},
        Scenario{"", "busy:duration=100", "25", "PREEMPT = TARGET.NumJobStarts < 70 && time() - JobStart > 20"},
        Scenario{"on_exit_remove = time() / 86400 > 20455", "busy:duration=3598"});
    INFO(scenario.submit << scenario.config);
    CHECK_FALSE(scenario.run().loops);
}

TEST_CASE("a job that ends before `until` is in no loop") {
    Scenario scenario{"on_exit_remove = NumJobCompletions > 15", "short"};
    scenario.conditions = {.until = base::kDay, .mostRestarts = 10};
    CHECK_FALSE(scenario.run().loops);
}

TEST_CASE("only a number that is set against a date is one") {
    const auto parsed = [](const char* text) { return grammar::parseOrThrow(base::MappedText::generated(text), {}); };
    evaluator::Ad job;
    job.set("Quota", parsed("2000000000"));
    job.set("Deadline", parsed("QDate + 60"));
    job.set("Cycle", parsed("Cycle + Cycle"));
    policy::Calendar calendar(job);
    for (const char* text :
         {"time() > 1767225600", "Deadline < 1.8e9", "time() > Quota", "time() > 20 * 100000000",
          "(QDate + 5) / 86400 > 9", "quantize(time(), 60) == time()", "random(2)", "JobStart > 1.8e9"})
        CHECK(calendar.tellsTimesApart(parsed(text)->root));
    for (const char* text : {"DiskUsage > 1000000000", "(time() - MY.QDate) / 3600 > 2", "JobStartDate > 0",
                             "time() - Deadline > Quota", "Cycle > Quota"})
        CHECK_FALSE(calendar.tellsTimesApart(parsed(text)->root));
    CHECK(calendar.isDate(job.slot("Deadline")));
    CHECK_FALSE(calendar.isDate(job.slot("Quota")));
}

TEST_CASE("the size of a constant does not decide whether a loop is proved") {
    const auto eventsWith = [](const std::string& quota) {
        const std::string submit = "+Quota = " + quota + "\non_exit_remove = DiskUsage > Quota";
        const simulator::Run run = Scenario{submit, "short"}.run();
        CHECK(run.loops);
        return run.events.size();
    };
    CHECK(eventsWith("2000000000") == eventsWith("999999999"));
}

TEST_CASE("a periodic hold that first turns true at exit holds a finished job") {
    const simulator::Run run = Scenario{"periodic_hold = RemoteWallClockTime > 20", "busy:duration=40"}.run();
    CHECK(verdictsOf(run) == std::vector<std::string_view>{"held-at-exit", "stranded"});
    CHECK(Scenario{"on_exit_hold = true", "crashes"}.run().heldAtExit() == nullptr);
}

TEST_CASE("a sweep finds both outcomes of the zero divisor") {
    const Scenario scenario{kZeroDivisorPolicy, "busy:duration=360", "8.5.8"};
    simulator::Simulator simulator(scenario.policy());
    const std::vector<simulator::SweepOutcome> outcomes = sweep(simulator, scenario.trace(simulator.policy()), {});
    REQUIRE(outcomes.size() >= 2);
    CHECK(tests::firstHold(outcomes[0].example).reason.code == 5);
    CHECK(tests::firstHold(outcomes[1].example).reason.code == 3);
    CHECK(outcomes[1].conditions.front().sampleAge == 14);
}

TEST_CASE("a sweep finds a hold on either side of execute when it waits for the end of input") {
    const auto sweepOf = [](const std::string& guard) {
        const Scenario scenario{"periodic_hold = time() - JobCurrentStartDate > 23" + guard,
                                "time,RemoteUserCpu,event\n-35,,input-start\n0,0,\n13,0,\n", "23.9.6"};
        simulator::Simulator simulator(scenario.policy());
        return sweep(simulator, scenario.trace(simulator.policy()), {});
    };
    const std::vector<simulator::SweepOutcome> outcomes = sweepOf(" && TransferringInput =!= true");
    REQUIRE(outcomes.size() == 2);
    CHECK(tests::firstHold(outcomes[0].example).beforeExecute);
    CHECK_FALSE(tests::firstHold(outcomes[1].example).beforeExecute);
    CHECK(flagsFor(outcomes[1].conditions.front()) == "--fault late-input-notice");
    CHECK(sweepOf("").size() == 1);
}
