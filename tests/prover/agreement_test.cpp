// No pair of policies that is called the same may be told apart by the simulator.
#include <fmt/core.h>

#include <random>

#include "prover/runs.h"
#include "simulator/workloads.h"
#include "tests/prover/subjects.h"
#include "tests/support/catch.h"

namespace holdcheck::prover {
namespace {

/// Writes a policy and a rewriting of it. Some rewritings keep the meaning, some only nearly, and some not at all.
class PairGenerator {
public:
    explicit PairGenerator(std::uint64_t seed) : random_(seed) {}

    std::array<std::string, 2> next() {
        std::array<std::string, 2> texts;
        for (const char* command : {"periodic_hold", "periodic_release", "periodic_remove", "on_exit_hold"}) {
            if (random_() % 5 < 2) continue;
            const Forms& first = kClauses[random_() % kClauses.size()];
            const Forms& second = kClauses[random_() % kClauses.size()];
            const Forms& joint = kJoints[random_() % kJoints.size()];
            texts[0] += fmt::format("{} = {}\n", command, fmt::format(fmt::runtime(joint[0]), first[0], second[0]));
            const std::array picked{pick(joint), pick(first), pick(second)};
            texts[1] += fmt::format("{} = {}\n", command, fmt::format(fmt::runtime(picked[0]), picked[1], picked[2]));
        }
        for (std::string& text : texts) text.insert(0, "request_memory = 1024\nage = (time() - JobCurrentStartDate)\n");
        return texts;
    }

private:
    using Forms = std::vector<std::string>;

    std::string pick(const Forms& forms) {
        return forms[random_() % 3 == 0 ? random_() % forms.size() : random_() % 2];
    }

    const std::vector<Forms> kClauses{
        {"$(age) >= 600", "$(age) / 60 >= 10", "$(age) / 60 > 10", "time() - EnteredCurrentStatus >= 600"},
        {"MemoryUsage > RequestMemory", "!(MemoryUsage <= 1024)", "(MemoryUsage ?: 0) > RequestMemory"},
        {"NumJobStarts < 2", "NumJobStarts <= 1", "JobRunCount < 2"},
        {"ExitCode =!= 0", "!(ExitCode =?= 0)", "ExitCode != 0", "ExitBySignal || ExitCode != 0"},
        {"JobStatus == 2", "member(JobStatus, {2})", "JobStatus != 1", "!isUndefined(ShadowBday)"},
        {"HoldReasonCode =?= 3", "(HoldReasonCode ?: 0) == 3", "HoldReasonCode == 3"},
        {"RemoteUserCpu / $(age) < 0.5", "0.5 > RemoteUserCpu / $(age)", "2 * RemoteUserCpu < $(age)"},
        {"RemoteWallClockTime > 0", "0 < RemoteWallClockTime", "CommittedTime > 0", "JobRunCount > 1"}};
    const std::vector<Forms> kJoints{
        {"({0}) && ({1})", "!(!({0}) || !({1}))", "({1}) && ({0})", "({0}) ? ({1}) : false"},
        {"({0}) || ({1})", "({0}) || ({1}) || false", "({1}) || ({0})", "({0}) ? true : ({1})"}};
    std::mt19937_64 random_;
};

TEST_CASE("agreement: the simulator never tells apart a pair that is called the same") {
    PairGenerator generator(16);
    std::map<std::string, int> verdicts;
    for (std::size_t i = 0; i < casesWanted(14); ++i) {
        const auto [old, changed] = generator.next();
        const char* const release = std::array{"25", "9.0", "23.0"}[i % 3];
        const std::array subjects{jobSubject(old, release), jobSubject(changed, release)};
        const std::string verdict = verdictOf(compare(subjects[0], subjects[1], sharedSolver()));
        ++verdicts[verdict];
        if (verdict != "same") continue;
        std::array simulators{simulator::Simulator(subjects[0].policy()), simulator::Simulator(subjects[1].policy())};
        for (const char* workload :
             {"busy:duration=15m", "sleeping:duration=15m", "memory-leak:duration=15m", "short", "crashes", "killed"}) {
            const readers::Trace trace = simulator::makeWorkload(workload, subjects[0].policy());
            const simulator::Conditions conditions{.until = base::kHour, .outcomeOnly = true};
            INFO(fmt::format("{} on {}:\n{}against\n{}", workload, release, old, changed));
            CHECK_FALSE(divergenceOf(simulators[0].run(trace, conditions), simulators[1].run(trace, conditions)));
        }
    }
    CHECK(verdicts["same"] >= 4);
    CHECK(verdicts["different"] >= 2);
    CHECK(verdicts["unknown"] == 0);
}

}  // namespace
}  // namespace holdcheck::prover
