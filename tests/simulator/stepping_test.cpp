// Stepping every second, stepping from instant to instant and skipping by bounds must give the same run.
#include <fmt/core.h>

#include <random>

#include "backtester/shapes.h"
#include "grammar/printer.h"
#include "simulator/pruning/policy_pruner.h"
#include "tests/simulator/scenario.h"

using namespace holdcheck;

namespace {

class ScenarioMaker {
public:
    explicit ScenarioMaker(unsigned seed) : random_(seed) {}

    tests::Scenario make() {
        tests::Scenario scenario{.usage = trace(),
                                 .release = pick({"8.5.8", "8.6.13", "9.0", "9.5.0", "23.0", "25.7.2"})};
        for (const char* command :
             {"periodic_hold", "periodic_remove", "periodic_vacate", "periodic_release", "on_exit_hold"}) {
            if (below(3) == 0) scenario.submit += fmt::format("{} = {}\n", command, condition(2));
        }
        scenario.submit +=
            pick({"", "", "", "allowed_execute_duration = 2500\n", "leave_in_queue = time() - QDate < 9000\n",
                  "max_retries = 1\n", "universe = scheduler\n", "universe = local\n", "checkpoint_exit_code = 1\n"});
        scenario.config =
            pick({"", "PERIODIC_EXPR_INTERVAL = 20\nSTARTER_UPDATE_INTERVAL = 45\n", "PERIODIC_EXPR_INTERVAL = 7\n"});
        if (below(2) == 0) scenario.config += fmt::format("SYSTEM_PERIODIC_HOLD = {}\n", condition(2));
        if (below(3) == 0) scenario.config += machinePolicy();
        scenario.conditions = {.startDelays = {pick<base::Seconds>({2, 70, 1500})},
                               .scheddPhase = below(60),
                               .sampleAge = below(15),
                               .mostRestarts = 5,
                               .horizon = 3 * base::kHour};
        if (below(4) == 0) scenario.conditions.faults.add(static_cast<simulator::Fault>(below(6)));
        if (below(4) == 0) scenario.conditions.stopDelay = pick<base::Seconds>({15, 200, simulator::kNever});
        if (below(3) == 0) scenario.conditions.until = below(8000);
        return scenario;
    }

    /// Limits on peaks, beside other rules, for a job that may or may not reach them.
    tests::Scenario makeWithLimits() {
        tests::Scenario scenario = make();
        scenario.conditions.faults = {};
        scenario.conditions.stopDelay = 0;
        scenario.submit += pick({"request_memory = 128\n", "request_memory = 100.5\n", "request_memory = 64 * 3\n",
                                 "request_memory = 40 * (NumJobStarts + 1)\n", "+Allowed = RequestMemory * 2\n",
                                 "request_memory = 64\nretry_request_memory = 200\n", ""});
        if (below(4) > 0) scenario.submit += "request_disk = 10M\n";  // Or the slot's size is not known beforehand.
        const char* knob = pick({"SYSTEM_PERIODIC_HOLD", "SYSTEM_PERIODIC_HOLD", "SYSTEM_PERIODIC_REMOVE"});
        const std::string first = limit();
        const std::string second = below(2) == 0 ? limit() : condition(1);
        scenario.config += fmt::format("{} = {} || ({} || false)\n", knob, first, second);
        scenario.config += pick(
            {"", "", "SYSTEM_PERIODIC_HOLD_SUBCODE = MemoryUsage\nSYSTEM_PERIODIC_RELEASE = HoldReasonSubCode < 70\n",
             "SYSTEM_PERIODIC_HOLD_REASON = strcat(DiskUsage)\nSYSTEM_PERIODIC_RELEASE = size(HoldReason) < 5\n",
             "SYSTEM_PERIODIC_RELEASE = NumJobStarts < 3\n"});
        scenario.config += pick({"", "", "use POLICY : HOLD_IF_MEMORY_EXCEEDED\n", "PREEMPT = DiskUsage > 3 * Disk\n",
                                 "PREEMPT = TARGET.ResidentSetSize > 100000 && Activity == \"Busy\"\n"});
        return scenario;
    }

private:
    std::string limit() {
        const char* clause =
            pick({"MemoryUsage > {}", "JobStatus == 2 && MemoryUsage > RequestMemory + {} / 9",
                  "(ResidentSetSize > {} * 1000) =?= true", "JobStatus != 2 && ImageSize > {} * 1000",
                  "DiskUsage_RAW > {} * 40", "MemoryUsage > (Allowed ?: {})", "MemoryUsage / {}.5",
                  "1000 / (DiskUsage - 15) > {} + 1000", "ResidentSetSize > {} * 1000 && ExitCode == 1"});
        return fmt::format(fmt::runtime(clause), below(300));
    }

    int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
    template <class T = const char*>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[below(static_cast<int>(choices.size()))];
    }

    std::string condition(int depth) {
        if (depth > 0 && below(2) == 0) {
            const std::string left = condition(depth - 1);
            const char* op = pick({"&&", "&&", "||"});
            return fmt::format("({} {} {})", left, op, condition(depth - 1));
        }
        const char* clause =
            pick({"time() - JobCurrentStartDate > {}", "time() - EnteredCurrentStatus > {}", "RemoteWallClockTime > {}",
                  "RemoteUserCpu + RemoteSysCpu > {}", "CumulativeRemoteUserCpu > {}", "MemoryUsage * 50 > {}",
                  "DiskUsage > {}", "DiskUsage == {} / 1000 * 1000", "CpusUsage * 9000 < {}",
                  "ChirpProgress * 100 > {}", "RemoteUserCpu / (time() - JobCurrentStartDate) * 20000 < {}",
                  "time() % 5000 == {}", "RemoteSysCpu / (RemoteWallClockTime > {} ? 1 : 0) > 9000",
                  "JobStatus == 2 && {} > 0", "NumJobStarts * 2000 < {}", "ImageSize > {} * 20"});
        return fmt::format(fmt::runtime(clause), below(6000));
    }

    std::string machinePolicy() {
        const auto clause = [&] {
            const char* text =
                pick({"TotalJobRunTime > {}", "time() - EnteredCurrentActivity > {}", "MemoryUsage * 50 > {}",
                      "TARGET.DiskUsage > {} && MY.Disk > 0", "CpusUsage * 9000 > {} + 3000",
                      "RemoteUserCpu / (time() - JobStart) * 20000 < {} / 10", "ChirpProgress * 100 > {}"});
            return fmt::format(fmt::runtime(text), below(6000));
        };
        std::string knobs = "POLLING_INTERVAL = 13\nPREEMPT = " + clause();
        knobs += pick({"\n", "\nWANT_HOLD = true\n", "\nMAXJOBRETIREMENTTIME = 3000\n"});
        if (below(3) > 0) return knobs;
        return knobs + "WANT_SUSPEND = true\nCONTINUE = time() - EnteredCurrentActivity > 900\nSUSPEND = " + clause() +
               "\n";
    }

    std::string trace() {
        std::string csv =
            "attempt,time,RemoteUserCpu,RemoteSysCpu,ResidentSetSize,DiskUsage,ChirpProgress,event,ExitCode\n";
        for (int attempt = 1, attempts = 1 + below(2); attempt <= attempts; ++attempt) {
            int time = below(2) * below(600);
            int cpu = 0;
            const bool suspends = below(4) == 0;
            const auto sometimes = [&](int limit, int unit) {
                return below(3) == 0 ? "" : std::to_string(below(limit) * unit);
            };
            for (int row = 0, rows = 1 + below(5); row < rows; ++row) {
                const std::string memory = sometimes(140, 1000);
                const std::string disk = sometimes(6, 1000);
                const std::string progress = sometimes(70, 1);
                csv += fmt::format("{},{},{},{},{},{},{},{},\n", attempt, time, cpu, cpu / 10, memory, disk, progress,
                                   row == 1 && suspends   ? "suspend"
                                   : row == 2 && suspends ? "resume"
                                                          : "");
                const int length = 1 + below(2000);
                time += length;
                cpu += below(length + 1);
            }
            const char* ending = attempt < attempts && below(2) == 0 ? "evict," : pick({",0", ",1"});
            csv += fmt::format("{},{},{},{},,,,{}\n", attempt, time, cpu, cpu / 10, ending);
        }
        return csv;
    }

    std::mt19937 random_;
};

std::string eventsAndEnding(const simulator::Run& run) {
    std::string text =
        fmt::format("{} {} at {}, lost {}\n", tests::storyOf(run), nameOf(run.ending), run.endTime, run.coreHoursLost);
    for (const simulator::Event& event : run.events)
        text += event.premature ? std::string(nameOf(event.premature->kind)) + "\n" : "";
    return text;
}

std::string wholeRun(const simulator::Run& run) {
    std::string text = eventsAndEnding(run) + fmt::format("{} blind\n", run.blind.size());
    for (const simulator::Hazard& hazard : run.hazards) {
        text += fmt::format("{} {}", hazard.rule->name, nameOf(hazard.kind));
        for (const simulator::Stretch& stretch : hazard.stretches)
            text += fmt::format(" {}-{}", stretch.from, stretch.to.value_or(-1));
        text += "\n";
    }
    for (const evaluator::Ad* ad : {&run.final, &run.last->ad}) {
        for (evaluator::Slot slot = 0; slot < ad->slotCount(); ++slot) {
            if (ad->at(slot).present) text += fmt::format("{}={} ", ad->name(slot), print(ad->at(slot).value));
        }
    }
    return text;
}

unsigned steppingCases() {
    const char* wanted = std::getenv("HOLDCHECK_CASES");
    return static_cast<unsigned>(base::toInteger(wanted != nullptr ? wanted : "").value_or(200));
}

struct CheckCounter : simulator::Watcher {
    long checks = 0;
    void checking(base::Seconds /*time*/, const policy::Check& /*check*/) override { ++checks; }
    bool skipsQuietChecks() const override { return true; }
};

}  // namespace

TEST_CASE("every way of stepping gives the same run") {
    CheckCounter skipping;
    CheckCounter stepping;
    for (unsigned seed = 0; seed < steppingCases(); ++seed) {
        const tests::Scenario scenario = ScenarioMaker(seed).make();
        INFO("seed " << seed << " on " << scenario.release << "\n"
                     << scenario.submit << scenario.config << scenario.usage);
        simulator::Simulator simulator(scenario.policy());
        const readers::Trace trace = scenario.trace(simulator.policy());
        simulator::Conditions conditions = scenario.conditions;
        const simulator::Run skipped = simulator.run(trace, conditions, &skipping);

        conditions.outcomeOnly = true;
        REQUIRE(eventsAndEnding(simulator.run(trace, conditions)) == eventsAndEnding(skipped));
        conditions.outcomeOnly = false;
        conditions.stepping = simulator::Stepping::EveryInstant;
        REQUIRE(wholeRun(simulator.run(trace, conditions, &stepping)) == wholeRun(skipped));
        conditions.stepping = simulator::Stepping::EverySecond;
        if (seed % 4 == 0) REQUIRE(wholeRun(simulator.run(trace, conditions)) == wholeRun(skipped));
    }
    CHECK(skipping.checks * 2 < stepping.checks);
}

TEST_CASE("a run that is resumed from any of its states goes on as it did") {
    struct Copier : simulator::Watcher {
        std::vector<simulator::JobState> states;
        void advanced(const simulator::Snapshot& snapshot) override {
            if (states.size() < 40) states.push_back(snapshot.state);
        }
        bool skipsQuietChecks() const override { return true; }
    };
    for (unsigned seed = 0; seed < steppingCases() / 2; ++seed) {
        const tests::Scenario scenario = ScenarioMaker(seed).make();
        INFO("seed " << seed);
        simulator::Simulator simulator(scenario.policy());
        const readers::Trace trace = scenario.trace(simulator.policy());
        Copier copier;
        const simulator::Run whole = simulator.run(trace, scenario.conditions, &copier);
        if (whole.loops || copier.states.size() < 2) continue;
        const simulator::Run rest =
            simulator.resume(copier.states[seed % (copier.states.size() - 1)], trace, scenario.conditions);
        REQUIRE(tests::storyOf(whole).ends_with(tests::storyOf(rest)));
        REQUIRE(std::pair(rest.ending, rest.endTime) == std::pair(whole.ending, whole.endTime));
        REQUIRE(tests::finalValue(rest, "RemoteWallClockTime") == tests::finalValue(whole, "RemoteWallClockTime"));
    }
}

TEST_CASE("a loop that is proved endless goes on") {
    int proved = 0;
    for (unsigned seed = 0; seed < steppingCases(); ++seed) {
        tests::Scenario scenario = ScenarioMaker(seed).make();
        if (scenario.submit.find("periodic_release") == std::string::npos)
            scenario.submit += "periodic_release = true\n";
        scenario.conditions.until.reset();
        scenario.conditions.mostRestarts = 12;
        scenario.conditions.outcomeOnly = true;
        const simulator::Run run = scenario.run();
        if (!run.loopIsProved) continue;
        INFO("seed " << seed << " on " << scenario.release << "\n"
                     << scenario.submit << scenario.config << scenario.usage);
        ++proved;
        scenario.conditions.until = 6 * run.endTime;
        const simulator::Run longer = scenario.run();
        REQUIRE(longer.ending == simulator::Ending::Stopped);
        REQUIRE(longer.events.back().time > 4 * run.endTime);
    }
    CHECK(proved > 20);
}

TEST_CASE("a machine that leaves the job alone for a month is polled only a few times") {
    struct PollCounter : CheckCounter {
        long polls = 0;
        void evaluated(base::Seconds /*time*/, const policy::RulePtr& /*rule*/, const evaluator::Outcome& /*outcome*/,
                       const policy::Check& /*check*/) override {
            ++polls;
        }
    } counter;
    const tests::Scenario scenario{"request_memory = 1G", "busy:duration=30d", "25.7.2",
                                   "use POLICY : HOLD_IF_MEMORY_EXCEEDED\nuse POLICY : HOLD_IF_CPUS_EXCEEDED"};
    CHECK(scenario.run(&counter).ending == simulator::Ending::Completed);
    CHECK(counter.polls < 100);
}

TEST_CASE("a quiet month takes only a few checks") {
    CheckCounter counter;
    const std::string policy =
        "periodic_hold = JobStatus == 2 && RemoteWallClockTime > 3600 && RemoteUserCpu / RemoteWallClockTime < 0.2";
    CHECK(tests::Scenario{policy, "busy:duration=30d"}.run(&counter).ending == simulator::Ending::Completed);
    CHECK(counter.checks < 100);
}

TEST_CASE("a run that bounds show to be independent of usage is the same for every shape of it") {
    using backtester::UsageShape;
    int proved = 0;
    int unproved = 0;
    for (unsigned seed = 0; seed < steppingCases(); ++seed) {
        tests::Scenario scenario = ScenarioMaker(seed).make();
        scenario.usage = fmt::format("time,RemoteUserCpu,ResidentSetSize,DiskUsage\n0,0,{},{}\n{},{},,\n",
                                     20'000 + seed * 7919 % 120'000, seed * 613 % 6000, 1 + seed * 977 % 9000,
                                     seed * 977 % 9000 * (seed % 10) / 9);
        INFO("seed " << seed << " on " << scenario.release << "\n"
                     << scenario.submit << scenario.config << scenario.usage);
        simulator::Simulator simulator(scenario.policy());
        const auto shaped = [&](UsageShape shape) {
            readers::Trace trace = scenario.trace(simulator.policy());
            trace.sparse = true;
            backtester::TraceShaper(trace).apply(shape);
            return trace;
        };
        const readers::Trace most = shaped({UsageShape::Cpu::Early, false});
        const simulator::Run bounded =
            simulator.run(shaped({UsageShape::Cpu::Late, true}),
                          {.mostRestarts = 5, .outcomeOnly = true, .mostUsage = &most.attempts});
        ++(bounded.dependsOnUsage ? unproved : proved);
        const readers::Trace even = shaped({});
        const simulator::Run resumed =
            simulator.run(even, {.mostRestarts = 5, .outcomeOnly = true, .withinLastBounds = true});
        REQUIRE(eventsAndEnding(resumed) == eventsAndEnding(simulator.run(even, {.mostRestarts = 5})));
        REQUIRE(eventsAndEnding(bounded) ==
                eventsAndEnding(simulator.run(shaped({UsageShape::Cpu::Late, true}), {.mostRestarts = 5})));
        if (bounded.dependsOnUsage) continue;
        for (const UsageShape shape : {UsageShape{},
                                       {UsageShape::Cpu::Early, true},
                                       {UsageShape::Cpu::Early, false},
                                       {UsageShape::Cpu::Late, false}})
            REQUIRE(eventsAndEnding(simulator.run(shaped(shape), {.mostRestarts = 5, .outcomeOnly = true})) ==
                    eventsAndEnding(bounded));
    }
    CHECK(proved > 20);
    CHECK(unproved > 20);
}

TEST_CASE("what is left of a policy for a job does to it what the whole does") {
    int smallerRules = 0;
    int idleMachines = 0;
    for (unsigned seed = 0; seed < steppingCases(); ++seed) {
        const tests::Scenario scenario = ScenarioMaker(seed).makeWithLimits();
        INFO("seed " << seed << " on " << scenario.release << "\n"
                     << scenario.submit << scenario.config << scenario.usage);
        simulator::Simulator simulator(scenario.policy());
        const policy::Policy& policy = simulator.policy();
        simulator::PolicyPruner pruner(policy);
        // The second job meets what the pruner remembers of the first.
        for (const unsigned job : {seed, seed + 1}) {
            tests::Scenario other = scenario;
            other.usage = ScenarioMaker(job).make().usage;
            readers::Trace trace = other.trace(policy);
            trace.sparse = job % 2 == 0;
            simulator::Conditions conditions = scenario.conditions;
            conditions.outcomeOnly = true;
            const simulator::Run whole = simulator.run(trace, conditions);
            conditions.live = &pruner.prune(policy, trace);
            smallerRules += conditions.live->shadowRules != policy.shadowRules() ? 1 : 0;
            idleMachines += conditions.live->machineActs != policy.machine().acts ? 1 : 0;
            REQUIRE(eventsAndEnding(simulator.run(trace, conditions)) == eventsAndEnding(whole));
        }
    }
    CHECK(smallerRules > 100);
    CHECK(idleMachines > 10);
}

TEST_CASE("a limit on time is reached in one jump") {
    const auto limit = GENERATE("time() - JobCurrentStartDate > 500000", "JobCurrentStartDate + 500000 - time() <= 0",
                                "RemoteWallClockTime >= 500000");
    CheckCounter counter;
    const tests::Scenario scenario{fmt::format("periodic_hold = JobStatus == 2 && {}", limit), "busy:duration=30d"};
    CHECK(scenario.run(&counter).ending == simulator::Ending::Stranded);
    CHECK(counter.checks < 12);
}

TEST_CASE("a true system rule that the job's own hides is not followed pass by pass") {
    CheckCounter counter;
    const tests::Scenario scenario{"periodic_remove = Missing", "busy", "9.0",
                                   "SYSTEM_PERIODIC_REMOVE = JobStatus == 5"};
    CHECK(scenario.run(&counter).ending == simulator::Ending::Stranded);
    CHECK(counter.checks < 10);
}

TEST_CASE("an idle job whose policy rests on NaN is not followed pass by pass") {
    CheckCounter counter;
    tests::Scenario scenario{
        "periodic_hold = RemoteUserCpu / (JobStatus == 2 ? time() - JobCurrentStartDate : 0) < 0.2"};
    scenario.conditions.startDelays = {simulator::kNever};
    CHECK(scenario.run(&counter).hazards.size() == 1);
    CHECK(counter.checks < 10);
}
