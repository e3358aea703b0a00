#include "backtester/backtest.h"

#include <fmt/core.h>

#include <deque>

#include "backtester/thresholds.h"
#include "grammar/parser.h"
#include "tests/support/catch.h"
#include "tests/support/workspace.h"

namespace holdcheck::backtester {
namespace {

/// A job of one core and 1000 MiB that ran for two hours and succeeded, but for what `lines` says.
std::string historyRecord(int cluster, std::string_view lines = "") {
    return fmt::format(
        "ClusterId = {}\nProcId = 0\nOwner = \"ana\"\nJobStatus = 4\nExitCode = 0\nQDate = 1700000000\nRequestCpus = "
        "1\nRequestMemory = 1000\n"
        "RemoteWallClockTime = 7200.0\nRemoteUserCpu = 7200.0\nResidentSetSize = 500000\n{}{}*** Offset = 0\n",
        cluster, lines, lines.empty() ? "" : "\n");
}

Scenario scenarioOfConfig(const std::string& text) {
    return {readers::Config::read(
        {base::makeSource("pool.conf",
                          "CGROUP_MEMORY_LIMIT_POLICY = none\nage = (time() - JobCurrentStartDate)\n" + text)},
        {})};
}

BacktestReport backtestOf(const std::string& history, const std::string& config,
                          const std::optional<std::string>& old = {}) {
    const tests::Workspace workspace;
    const base::DiskFiles files;
    ReplayPlan plan{
        .files = &files, .paths = {workspace.write("history", history)}, .proposed = {{scenarioOfConfig(config)}}};
    if (old) plan.old = scenarioOfConfig(*old);
    plan.groupings.push_back(grammar::parseOrThrow(base::MappedText::generated("Owner"), {}));
    return replayRecords(plan);
}

std::string measuresIn(const Tally& tally) {
    std::string text;
    for (std::size_t measure = indexOf(Measure::Held); measure < kMeasures.size(); ++measure)
        if (tally.counts[measure].jobs > 0)
            text += fmt::format("{}{}", text.empty() ? "" : " ", kMeasures[measure].name);
    return text;
}

constexpr const char* kHourLimit = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && $(age) > 3600\n";

}  // namespace

TEST_CASE("a backtest replays the job's whole life, in every shape that matters") {
    const std::string lowCpu =
        "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && $(age) > 1800 && RemoteUserCpu < 0.2 * $(age)\n";
    const std::string overMemory = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > RequestMemory";
    const std::string idleGpu = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && GPUsAverageUsage < 0.05 && $(age) > ";
    const std::string restarted = "NumJobStarts = 3\nLastRemoteWallClockTime = 600.0\nRemoteUserCpu = 600.0\n";
    const auto [config, lines, measures] = GENERATE_COPY(table<std::string, std::string, std::string>({
        {kHourLimit, "", "held stranded"},
        {kHourLimit, "RemoteWallClockTime = 3000.0", ""},
        {kHourLimit, "RemoteWallClockTime = 3000.0\nJobStatus = 3", "cut-short"},
        {kHourLimit, "PeriodicRelease = true", "held released looping"},
        {"SYSTEM_PERIODIC_REMOVE = Project == \"x\" && $(age) > 60", "Project = Alias\nAlias = \"x\"", "removed"},
        {lowCpu, "", ""},
        {lowCpu + "SYSTEM_PERIODIC_REMOVE = JobStatus == 2 && $(age) > 7000", "RemoteUserCpu = 3600.0", "uncertain"},
        {"SYSTEM_PERIODIC_HOLD = $(age) > 3000 && RemoteUserCpu < 60 && MemoryUsage < 100", "RemoteUserCpu = 3600.0",
         "maybe-affected uncertain"},
        {lowCpu, "RemoteUserCpu = 3600.0", "maybe-affected uncertain"},
        {lowCpu, "RemoteUserCpu = 10.0", "held stranded"},
        {overMemory, "ResidentSetSize = 2000000", "held stranded"},
        {overMemory + " && $(age) < 600", "ResidentSetSize = 2000000", "maybe-affected uncertain"},
        {"SYSTEM_PERIODIC_HOLD = JobStatus == 2 && $(age) > 100 && RemoteUserCpu < 0.5 * $(age)", "",
         "held stranded premature"},
        {"SYSTEM_PERIODIC_REMOVE = time() - QDate > 3600",
         "JobStatus = 3\nNumJobStarts = 0\nEnteredCurrentStatus = 1700000500\nRemoveReason = \"via condor_rm\"", ""},
        {"SYSTEM_PERIODIC_REMOVE = time() - QDate > 3600",
         "JobStatus = 3\nNumJobStarts = 0\nEnteredCurrentStatus = 1700005000", "removed"},
        {"", "JobStatus = 3\nLastJobStatus = 5\nLastHoldReasonCode = 1\nRemoveReason = \"via condor_rm\"", ""},
        {"SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 600",
         "JobStatus = 5\nHoldReasonCode = 12", "removed cleaned-up"},
        {"JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = SET PeriodicHold JobStatus == 2", "", "held stranded"},
        {"JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = DEFAULT Limit 60\nSYSTEM_PERIODIC_HOLD = $(age) > Limit",
         "Limit = 9000", ""},
        {"SUBMIT_REQUIREMENT_NAMES = M\nSUBMIT_REQUIREMENT_M = RequestMemory < 900", "", "refused"},
        // Attempts that the ad has only totals of.
        {kHourLimit, restarted + "RemoteWallClockTime = 3000.0", ""},
        {kHourLimit, restarted + "RemoteWallClockTime = 6000.0", "maybe-affected uncertain"},
        {kHourLimit, restarted + "RemoteWallClockTime = 9000.0", "held stranded"},
        {kHourLimit, restarted + "RemoteWallClockTime = 3000.0\nLastHoldReasonCode = 26", "maybe-affected uncertain"},
        {"", restarted + "NumJobCompletions = 3\nOnExitRemove = NumJobStarts > 2\nOnExitHold = ExitCode == 1",
         "maybe-affected uncertain"},
        {"SYSTEM_PERIODIC_HOLD = JobStatus == 2 && NumJobStarts == 3",
         restarted + "NumJobCompletions = 3\nOnExitRemove = ExitCode == 0", "held stranded"},
        // An average of a half leaves the GPU idle for an hour of the two at most.
        {idleGpu + "5400", "GPUsAverageUsage = 0.5", ""},
        {idleGpu + "1800", "GPUsAverageUsage = 0.5", "maybe-affected uncertain"},
        {"", "AllowedExecuteDuration = 3000\nSuccessCheckpointExitCode = 85\nCheckpointNumber = 9", ""},
        {"CGROUP_MEMORY_LIMIT_POLICY = hard", "ResidentSetSize = 2000000", "held stranded"},
    }));
    CAPTURE(config, lines);
    CHECK(measuresIn(backtestOf(historyRecord(1, lines), config).proposed.total) == measures);
}

TEST_CASE("a backtest counts successes, core-hours and changes") {
    const std::string history = historyRecord(1, "RequestCpus = 4") + historyRecord(2, "ExitCode = 1\nOwner = \"bo\"") +
                                historyRecord(3, "RemoteWallClockTime = 60.0");
    const BacktestReport report = backtestOf(history, kHourLimit, "SYSTEM_PERIODIC_REMOVE = Owner == \"bo\"");
    const Tally& total = report.proposed.total;
    CHECK(total[Measure::Held].jobs == 2);
    CHECK(total[Measure::Held].succeeded == 1);
    CHECK(total[Measure::NewlyAffected].jobs == 1);
    CHECK(total.coreSeconds == 5 * 7200 + 60);
    CHECK(total.leastLost / 3600 == 5);
    CHECK(report.changes.size() == 2);
    CHECK(report.changes.at({Fate::Removed, Fate::Held}).examples.at(0).id == "2.0");
    CHECK((*report.proposed.by.at(0).find("ana"))[Measure::Replayed].jobs == 2);
    CHECK(report.proposed.byRule.ranked().at(0).first == "SYSTEM_PERIODIC_HOLD");

    const auto isMet = [&](std::string_view text) { return Threshold::parse(text).isPassedBy(report); };
    for (const char* met : {"held", "held>1", "held > 66%", "succeeded", "core-hours-lost>5", "changed>1"})
        CHECK(isMet(met));
    for (const char* unmet : {"looping", "held>2", "held>67%", "succeeded>1", "core-hours-lost>6", "skipped"})
        CHECK_FALSE(isMet(unmet));
    for (const char* wrong : {"hold", "held>", "held>-1", "held<3"})
        CHECK_THROWS_AS(Threshold::parse(wrong), base::InputError);
}

TEST_CASE("a backtest can follow each job through a route") {
    const tests::Workspace workspace;
    const base::DiskFiles files;
    Scenario scenario = scenarioOfConfig(
        "JOB_ROUTER_ROUTE_NAMES = Local\nJOB_ROUTER_ROUTE_Local @=end\nUNIVERSE vanilla\nREQUIREMENTS Owner == "
        "\"ana\"\n"
        "SET PeriodicRemove JobStatus == 2 && time() - JobCurrentStartDate > 3600\n@end\n");
    const std::string history = workspace.write("history", historyRecord(1) + historyRecord(2, "Owner = \"bo\""));
    const auto measures = [&] {
        return measuresIn(
            replayRecords({.files = &files, .paths = {history}, .proposed = {{scenario}}}).proposed.total);
    };
    CHECK(measures().empty());
    scenario.route = "Local";
    CHECK(measures() == "removed refused");
}

TEST_CASE("a backtest skips, counts and locates damaged records") {
    const BacktestReport report =
        backtestOf(historyRecord(1) + historyRecord(2, "?") + historyRecord(3) + "ClusterId = 4\n", kHourLimit);
    CHECK(report.proposed.total[Measure::Replayed].jobs == 2);
    REQUIRE(report.skipped == 2);
    CHECK(report.firstSkipped[0].cause.location().line() == 24);
    CHECK(report.firstSkipped[1].cause.location().line() == 38);
    CHECK_THROWS_AS(backtestOf("", kHourLimit), base::InputError);
    CHECK_THROWS_AS(backtestOf(historyRecord(1) + historyRecord(2, "EpochWriteDate = 5"), kHourLimit),
                    base::InputError);
}

TEST_CASE("what the policy reads and the records lack is unknown") {
    const std::string overMemory = "SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > RequestMemory\n";
    const std::string ofGroup = "SYSTEM_PERIODIC_HOLD = AcctGroup =!= \"staff\"\n";
    const auto tableWith = [](const char* columns, const char* cells) {
        return fmt::format("ID JobStatus RemoteWallClockTime {}\n1.0 4 7200 {}\n", columns, cells);
    };
    const auto [history, config, measures, assumed] =
        GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
            {tableWith("MemoryUsage RequestMemory", "1000 2048"), overMemory, "", ""},
            {tableWith("MemoryUsage RequestMemory", "undefined 2048"), overMemory, "", ""},
            {tableWith("MemoryUsage", "1000"), overMemory, "maybe-affected uncertain", "RequestMemory"},
            {tableWith("RequestMemory", "2048"), overMemory, "maybe-affected uncertain", "MemoryUsage"},
            {tableWith("ExitCode", "0"), "SYSTEM_PERIODIC_HOLD = $(age) > 60 && RemoteUserCpu < 9",
             "maybe-affected uncertain", "RemoteUserCpu"},
            {tableWith("RequestMemory", "2048"), overMemory + "SYSTEM_PERIODIC_REMOVE = $(age) > 60", "uncertain",
             "MemoryUsage"},
            {tableWith("ExitCode", "0"), ofGroup, "maybe-affected uncertain", "AcctGroup"},
            {tableWith("AcctGroup", "undefined"), ofGroup, "held stranded", ""},
            {historyRecord(1), ofGroup, "held stranded", "AcctGroup"},
            {historyRecord(1) + historyRecord(2, "AcctGroup = \"staff\""), ofGroup, "held stranded", ""},
            {historyRecord(1, "MinHosts = 1"), ofGroup, "held stranded", ""},
            {historyRecord(1, "MinHosts = 1"), "SYSTEM_PERIODIC_HOLD = DiskUsage > 9000", "maybe-affected uncertain",
             "DiskUsage"},
        }));
    CAPTURE(history, config);
    const BacktestReport report = backtestOf(history, config);
    CHECK(measuresIn(report.proposed.total) == measures);
    std::string missing;
    for (const base::Assumption& assumption : report.findings.assumptions().blocking({})) missing += assumption.subject;
    CHECK(missing == assumed);
}

TEST_CASE("a log's later attempt stands in for one that a policy stopped") {
    const auto logEndingAt = [](const char* time) {
        return fmt::format(
            "000 (1.0.0) 2024-07-11 10:00:00 Job submitted\n...\n001 (1.0.0) 2024-07-11 10:00:00 Job executing\n...\n"
            "012 (1.0.0) 2024-07-11 10:10:00 Job was held.\n\tlate\n\tCode 26 Subcode 0\n...\n"
            "001 (1.0.0) 2024-07-11 11:00:00 Job executing\n...\n005 (1.0.0) 2024-07-11 {} Job terminated.\n...\n",
            time);
    };
    CHECK(measuresIn(backtestOf(logEndingAt("11:30:00"), kHourLimit).proposed.total) == "cut-short");
    CHECK(measuresIn(backtestOf(logEndingAt("12:30:00"), kHourLimit).proposed.total) == "held stranded");
}

TEST_CASE("a job counts once, however many records it has") {
    const BacktestReport report = backtestOf(
        historyRecord(1) + historyRecord(2) + historyRecord(1) + historyRecord(2, "QDate = 1700000001"), kHourLimit);
    CHECK(report.proposed.total[Measure::Replayed].jobs == 3);
    CHECK(report.duplicates == 1);
}

TEST_CASE("values of a threshold give together what each gives alone") {
    const auto [config, isThreshold] = GENERATE(table<std::string, bool>({
        {"SYSTEM_PERIODIC_HOLD = JobStatus == 2 && MemoryUsage > $(X) * RequestMemory / 4.0", false},
        {"SYSTEM_PERIODIC_HOLD = JobStatus == 2 && 4 * MemoryUsage > $(X) * RequestMemory\nSYSTEM_PERIODIC_HOLD_REASON "
         "= \"$(X)\"",
         true},
        {"SYSTEM_PERIODIC_REMOVE = $(age) > 900 && RemoteUserCpu < (MinShare ?: $(X)) * 0.1 * $(age)", true},
        {"SYSTEM_PERIODIC_HOLD = $(age) > $(X) * 900 && $(age) < $(X) * 900 + 70 && ClusterId < 9", false},
        {"SYSTEM_PERIODIC_HOLD = ClusterId == $(X)", false},
        {"SYSTEM_PERIODIC_HOLD = $(age) > 900\nPERIODIC_EXPR_INTERVAL = $(X) * 100", false},
    }));
    CAPTURE(config);
    std::string history;
    for (int job = 1; job <= 12; ++job)
        history += historyRecord(job, fmt::format("RemoteWallClockTime = {}\nRemoteUserCpu = {}\nResidentSetSize = {}",
                                                  700 * job, job * 997 % (700 * job), job * 7 % 12 * 150'000));
    const tests::Workspace workspace;
    const base::DiskFiles files;
    ReplayPlan plan{.files = &files, .paths = {workspace.write("history", history)}};
    for (const char* value : {"1", "2", "2.5", "3", "4", "5", "6"})
        plan.proposed.push_back({scenarioOfConfig(fmt::format("X = {}\n{}", value, config)), 0, base::toReal(value)});

    const BacktestReport together = replayRecords(plan);
    std::deque<Replayer> replayers;
    std::vector<const Scenario*> scenarios;
    std::vector<const policy::Policy*> policies;
    for (std::size_t at = 0; at < plan.proposed.size(); ++at) {
        const Tally alone =
            replayRecords({.files = &files, .paths = plan.paths, .proposed = {plan.proposed[at]}}).proposed.total;
        for (std::size_t measure = 0; measure < kMeasures.size(); ++measure)
            CHECK(together.variants.at(at).counts[measure].jobs == alone.counts[measure].jobs);
        CHECK(together.variants[at].leastLost == alone.leastLost);
        CHECK(together.variants[at].mostLost == alone.mostLost);
        scenarios.push_back(&plan.proposed[at].scenario);
        policies.push_back(&replayers.emplace_back(*scenarios.back()).policy());
    }
    CHECK(differOnlyInThreshold(scenarios, policies) == isThreshold);
}

TEST_CASE("groups are bounded, and the same however they were shared out") {
    constexpr std::size_t kNames = Groups::kMostGroups + 50;
    Groups whole;
    std::array<Groups, 2> parts;
    JobOutcome outcome;
    outcome.set(Measure::Replayed);
    for (std::size_t job = 0; job < kNames + 100; ++job) {
        const std::string name = std::to_string(job * 7919 % kNames);
        whole.add(name, {}, outcome);
        parts.at(job % 1000 == 0 ? 0 : 1).add(name, {}, outcome);
    }
    parts[0].merge(parts[1]);
    const auto jobsOf = [](const Groups& groups) {
        std::vector<std::pair<std::string, std::int64_t>> jobs{{"", groups.others()[Measure::Replayed].jobs}};
        for (const auto& [name, tally] : groups.ranked()) jobs.emplace_back(name, (*tally)[Measure::Replayed].jobs);
        return jobs;
    };
    CHECK(whole.ranked().size() == Groups::kMostGroups);
    CHECK((jobsOf(parts[0]) == jobsOf(whole)));
}

}  // namespace holdcheck::backtester
