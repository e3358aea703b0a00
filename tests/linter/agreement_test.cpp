// What `lint` says of random policies is compared with what the simulator does with them.

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "linter/lint.h"
#include "readers/submit/submit.h"
#include "simulator/simulate.h"
#include "simulator/workloads.h"
#include "tests/support/catch.h"

namespace holdcheck::linter {
namespace {

class RandomPolicies {
public:
    explicit RandomPolicies(unsigned seed) : random_(seed) {}

    std::string pick(const std::vector<const char*>& choices) { return choices[random_() % choices.size()]; }
    bool oneIn(unsigned count) { return random_() % count == 0; }

    /// Small numbers and few attributes, so that tests often settle or contradict each other.
    std::string nearlyConstant() {
        const auto test = [&] {
            return fmt::format("{} {} {}", pick({"JobStatus", "JobStatus", "NumJobStarts", "RemoteUserCpu", "QDate"}),
                               pick({"<", ">=", "==", "!=", ">"}), pick({"0", "1", "2", "5", "9"}));
        };
        const std::string both = fmt::format("{} {} {}", test(), pick({"&&", "||"}), test());
        return oneIn(4) ? fmt::format("({}) ? {} : {}", both, pick({"0.5", "1.5"}), pick({"0.9", "2"})) : both;
    }

    /// As people write them: limits, retries and bounds on the retries, each of them right or wrong.
    std::string realistic() {
        std::string text = "request_memory = " + pick({"2GB", "2GB", "2048 * (NumJobStarts + 1)"}) + "\n";
        if (!oneIn(3))
            text += fmt::format("{} = {}\n", pick({"periodic_hold", "periodic_hold", "periodic_remove"}), limit());
        if (oneIn(3)) text += "on_exit_hold = " + pick({"ExitCode =!= 0", "ExitBySignal", "ExitCode != 0"}) + "\n";
        if (oneIn(4))
            text += "on_exit_remove = ExitCode =?= 0" + pick({"", " || NumJobStarts > 2", " || NumHolds > 2"}) + "\n";
        if (!oneIn(3)) {
            text += fmt::format(
                "periodic_release = {}{}\n",
                pick({"HoldReasonCode == 3", "HoldReasonCode == 34", "HoldReasonCode == 12",
                      "member(HoldReasonCode, {3, 13})", "HoldReasonCode != 1"}),
                pick({"", " && NumJobStarts < 3", " && JobRunCount < 4", " && NumHolds < 12",
                      " && NumJobCompletions < 3", " && JobRunCount < 3 && time() - EnteredCurrentStatus > 600"}));
        }
        return text;
    }

private:
    std::string limit() {
        const std::string age = fmt::format(
            "(time() - {})", pick({"EnteredCurrentStatus", "JobCurrentStartDate", "JobCurrentStartExecutingDate"}));
        const std::string guard = pick({"JobStatus == 2 && ", "JobStatus == 2 && ", ""});
        switch (random_() % 5) {
        case 0: return fmt::format("{}{} > {}", guard, age, pick({"3600", "10000", "86400"}));
        case 1:
            return fmt::format("{}{} > {}", guard, pick({"MemoryUsage", "ResidentSetSize / 1024"}),
                               pick({"RequestMemory", "3000"}));
        case 2:
            return fmt::format("{0}{1} > {2} && RemoteUserCpu / {1} < {3}", guard, age, pick({"60", "3600"}),
                               pick({"0.1", "0.5"}));
        case 3: return fmt::format("{}{}", guard, pick({"CpusUsage > RequestCpus + 1", "DiskUsage > 5000000"}));
        default: return fmt::format("{}RemoteWallClockTime > {}", guard, pick({"3600", "86400"}));
        }
    }

    std::mt19937 random_;
};

struct LintedJob {
    LintedJob(const std::string& settings, const htcondor::Release& release)
        : text("executable = job\n" + settings + "queue\n"),
          findings(lintSource(base::makeSource("job.sub", text), {.releases = {release}}).findings) {
        const readers::Config config(release);
        readers::readSubmitFile(base::makeSource("job.sub", text), config, {.release = release},
                                [&](const readers::Job& job) {
                                    simulator.emplace(policy::Policy(job, config, release));
                                    return false;
                                });
    }

    bool has(std::string_view rule) const {
        return std::ranges::any_of(findings, [&](const Finding& finding) { return finding.diagnostic.rule == rule; });
    }
    simulator::Run run(std::string_view workload) {
        return simulator->run(simulator::makeWorkload(workload, simulator->policy()), {.outcomeOnly = true});
    }

    std::string text;
    std::vector<Finding> findings;
    std::optional<simulator::Simulator> simulator;
};

}  // namespace

TEST_CASE("always-true and never-true match a run") {
    int always = 0;
    int never = 0;
    for (unsigned seed = 0; seed < 120; ++seed) {
        RandomPolicies random(seed);
        const htcondor::Release release = htcondor::longLivedReleases()[seed % htcondor::longLivedReleases().size()];
        LintedJob job(
            fmt::format("{} = {}\n", random.pick({"periodic_hold", "periodic_remove"}), random.nearlyConstant()),
            release);
        if (!job.has("always-true") && !job.has("never-true")) continue;
        ++(job.has("always-true") ? always : never);
        for (const char* workload : {"busy", "long-wait", "crashes", "evicted"}) {
            INFO(release.text() << " " << workload << "\n" << job.text);
            const simulator::Run run = job.run(workload);
            const auto byPolicy = std::ranges::find_if(
                run.events, [](const simulator::Event& event) { return event.rule && event.stopsJob(); });
            CHECK((byPolicy != run.events.end()) == job.has("always-true"));
            if (byPolicy != run.events.end()) CHECK(byPolicy->time <= 6 * base::kMinute);
        }
    }
    CHECK(always >= 10);
    CHECK(never >= 10);
}

TEST_CASE("when lint is silent, no workload shows a premature action or an endless loop") {
    // More are tried on request: HOLDCHECK_SEEDS=2000.
    const char* wanted = std::getenv("HOLDCHECK_SEEDS");
    const auto seeds = static_cast<unsigned>(base::toInteger(wanted != nullptr ? wanted : "").value_or(100));
    int silent = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        const htcondor::Release release =
            htcondor::Release::parse(RandomPolicies(seed).pick({"8.8", "23.0", "25.7.2", "25.7.2"}));
        LintedJob job(RandomPolicies(seed + 1).realistic(), release);
        if (!job.findings.empty()) continue;
        ++silent;
        for (const simulator::WorkloadInfo& workload : simulator::allWorkloads()) {
            const simulator::Run run = job.run(workload.name);
            const simulator::Event* premature = run.firstPremature();
            INFO(release.text() << " " << workload.name << (run.loops ? " loops" : "")
                                << (premature != nullptr ? ": " + premature->premature->explanation : "") << "\n"
                                << job.text);
            CHECK((premature == nullptr && !run.loops));
        }
    }
    CHECK(silent >= 10);
}

}  // namespace holdcheck::linter
