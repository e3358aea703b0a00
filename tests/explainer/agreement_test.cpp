// `explain`, given the ad of a simulated job, must predict what that run does next.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "explainer/explain.h"
#include "readers/submit/submit.h"
#include "simulator/workloads.h"
#include "tests/support/catch.h"

namespace holdcheck::explainer {
namespace {

using simulator::Event;

struct SimulatedJob {
    base::DiskFiles files;
    readers::ReadOptions options;
    readers::Config config;
    simulator::Simulator simulator;
    readers::Trace trace;

    SimulatedJob(const std::string& submit, const std::string& pool, const std::string& release)
        : options{&files, htcondor::Release::parse(release)},
          config(readers::Config::read({base::makeSource("pool.conf", pool)}, options)),
          simulator({jobOf(submit), config, options.release}),
          trace(simulator::makeWorkload("busy:duration=6h", simulator.policy())) {}

    readers::Job jobOf(const std::string& submit) const {
        readers::Job first;
        readers::readSubmitFile(
            base::makeSource("job.sub", "executable = x\nrequest_memory = 1024\n" + submit + "\nqueue\n"), config,
            options, [&](const readers::Job& job) {
                first = job;
                return false;
            });
        return first;
    }

    JobExplanation explainedAt(base::Seconds time, simulator::Conditions conditions = {}) {
        conditions.until = time;
        const evaluator::Ad ad = simulator.run(trace, conditions).final;
        KnownPool pool(config, options);
        return explainJob({ad, pool, {evaluator::kDefaultDate + time}});
    }
};

}  // namespace

TEST_CASE("explain predicts the next event of a simulated run", "[explain]") {
    std::mt19937 random(12);
    const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    int predicted = 0;
    for (int round = 0; round < 40; ++round) {
        // The limits are minutes apart, so that the phase of a timer cannot decide which acts first.
        const std::string hold =
            pick({"JobStatus == 2 && time() - JobCurrentStartDate > 1500",
                  "JobStatus == 2 && (time() - JobCurrentStartExecutingDate > 600) =?= true",
                  "RemoteWallClockTime > 4000", "JobStatus == 1 && time() - EnteredCurrentStatus > 900",
                  "JobStatus == 2 && MemoryUsage > RequestMemory", "false"});
        const std::string release =
            pick({"time() - EnteredCurrentStatus > 1200", "JobRunCount < 2", "Missing > 1", "false"});
        const std::string remove =
            pick({"JobStatus == 5 && time() - EnteredCurrentStatus > 3000", "time() - QDate > 30000", "false"});
        const bool isSystem = random() % 2 == 0;
        const std::string rules =
            fmt::format("{0}PERIODIC_HOLD = {1}\n{0}PERIODIC_RELEASE = {2}\n{0}PERIODIC_REMOVE = {3}\n",
                        isSystem ? "SYSTEM_" : "", hold, release, remove);
        const std::string version = pick({"8.6", "9.0", "23.0", "25"});
        SimulatedJob job(isSystem ? "" : rules, isSystem ? rules : "", version);
        const simulator::Conditions conditions{.startDelays = {2, round % 3 == 0 ? simulator::kNever : 2}};
        const simulator::Run run = job.simulator.run(job.trace, conditions);
        base::Seconds since = 0;
        for (std::size_t at = 0; at < std::min<std::size_t>(run.events.size(), 5); since = run.events[at++].time) {
            const Event& next = run.events[at];
            if (next.time - since < 4) continue;
            const base::Seconds time = since + 1 + static_cast<base::Seconds>(random() % (next.time - since - 3));
            INFO(rules << version << " at " << time);
            const JobExplanation explanation = job.explainedAt(time, conditions);
            REQUIRE(explanation.outlook);
            const Outlook& outlook = *explanation.outlook;
            INFO(outlook.summary);
            const base::Seconds from = outlook.date.value_or(simulator::kNever) - evaluator::kDefaultDate;
            if (!next.rule) {
                CHECK(from + 60 > next.time);
                continue;
            }
            ++predicted;
            CHECK(outlook.action == next.kind);
            CHECK(outlook.policy == next.rule->name);
            CHECK(from <= next.time);
            CHECK(next.time <= from + 61);
        }
        if (run.ending == simulator::Ending::Stranded)
            CHECK(!job.explainedAt(run.endTime + 1, conditions).outlook->action);
    }
    CHECK(predicted > 25);
}

TEST_CASE("explain warns of a hold at the next start only where the run has one", "[explain]") {
    int warnings = 0;
    for (const char* release : {"8.6", "9.0", "23.0", "24.0", "25"}) {
        INFO(release);
        SimulatedJob job(
            "periodic_hold = JobStatus == 2 && (time() - JobCurrentStartExecutingDate > 600) =?= true\n"
            "periodic_release = JobRunCount < 2 && time() - EnteredCurrentStatus > 120",
            "", release);
        const simulator::Run run = job.simulator.run(job.trace);
        const JobExplanation held = job.explainedAt(run.first(Event::Kind::Hold)->time + 5);
        const bool warns = std::ranges::count(held.findings, "held-again", &base::Diagnostic::rule) > 0;
        CHECK(warns == (run.count(Event::Kind::Execute) == 1));
        warnings += warns ? 1 : 0;
    }
    CHECK(warnings > 0);
    CHECK(warnings < 5);
}

TEST_CASE("explain waits for the first update of a job that has just started", "[explain]") {
    SimulatedJob job("periodic_remove = JobStatus == 2 && MemoryUsage > RequestMemory", "", "8.5.4");
    REQUIRE(job.simulator.run(job.trace).ending == simulator::Ending::Completed);
    // The queue has no figure for memory at either time.
    for (const base::Seconds time : {3, 100}) CHECK(!job.explainedAt(time).outlook->action);
}

}  // namespace holdcheck::explainer
