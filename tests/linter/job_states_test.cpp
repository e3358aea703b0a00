#include <fmt/core.h>

#include <random>

#include "evaluator/interpreter.h"
#include "linter/analysis/reach.h"
#include "readers/submit/submit.h"
#include "simulator/simulate.h"
#include "simulator/workloads.h"
#include "tests/support/catch.h"

namespace holdcheck::linter {
namespace {

using readers::TraceEvent;

class RandomLives {
public:
    explicit RandomLives(unsigned seed) : random_(seed) {}

    std::string submitFile() {
        std::string text =
            fmt::format("executable = job\nrequest_memory = {}\n", pick({"1000", "2GB", "1024 * (NumJobStarts + 1)"}));
        for (const char* command : {"periodic_hold", "periodic_release", "periodic_remove", "on_exit_hold",
                                    "on_exit_remove", "leave_in_queue"}) {
            if (below(3) > 0) text += fmt::format("{} = {} {} {}\n", command, clause(), pick({"&&", "||"}), clause());
        }
        return text + pick({"", "periodic_hold_subcode = 7\n", "on_exit_hold_subcode = ExitCode\n", "hold = true\n"}) +
               pick({"", "", "", "", "universe = local\n", "universe = scheduler\n", "checkpoint_exit_code = 85\n",
                     "universe = grid\ngrid_resource = batch slurm\n"}) +
               "queue\n";
    }

    readers::Trace trace(const policy::Policy& policy, bool checkpoints) {
        readers::Trace trace;
        for (int left = below(3); left >= 0; --left) {
            const auto workloads = simulator::allWorkloads();
            const std::string workload =
                fmt::format("{}:duration={},wait={},system=0.{}", workloads[below(std::ssize(workloads))].name,
                            1 + below(700), 2 + below(100), below(10));
            readers::Attempt attempt = simulator::makeWorkload(workload, policy).attempts.front();
            attempt.inputTransfer = below(100);
            attempt.outputTransfer = below(100);
            const int at = below(attempt.duration + 1);
            const std::vector<std::vector<TraceEvent>> events{
                {},
                {{TraceEvent::Kind::Evict, at}},
                {{TraceEvent::Kind::Suspend, at}, {TraceEvent::Kind::Resume, at + 70}},
                {{TraceEvent::Kind::Hold, at, 12, 2}, {TraceEvent::Kind::Release, at + 400}}};
            if (attempt.ending == readers::Attempt::Ending::Exit) attempt.events = events[below(std::ssize(events))];
            if (checkpoints && attempt.duration > 0 && below(2) == 0)
                attempt.events.insert(attempt.events.begin(), {TraceEvent::Kind::Checkpoint, 0});
            trace.attempts.push_back(std::move(attempt));
        }
        return trace;
    }

    simulator::Conditions conditions() {
        simulator::Conditions conditions{
            .until = base::kHour, .outcomeOnly = true, .stepping = simulator::Stepping::EveryInstant};
        conditions.stopDelay = below(2) == 0 ? 0 : below(700);
        if (below(2) == 0)
            conditions.faults.add(simulator::allFaults()[below(std::ssize(simulator::allFaults()))].fault);
        return conditions;
    }

private:
    int below(std::int64_t limit) { return static_cast<int>(random_() % static_cast<std::uint32_t>(limit)); }
    std::string pick(const std::vector<const char*>& choices) { return choices[below(std::ssize(choices))]; }

    std::string clause() {
        const std::string figure =
            pick({"JobStatus", "(time() - EnteredCurrentStatus) / 100", "(time() - JobCurrentStartDate) / 100",
                  "NumJobStarts", "JobRunCount", "NumHolds", "HoldReasonCode", "HoldReasonSubCode", "ExitCode",
                  "ExitSignal", "MemoryUsage / 500", "RequestMemory / 1000", "RemoteUserCpu / CommittedTime",
                  "RemoteSysCpu / RemoteWallClockTime * 9", "(CpusUsage ?: 2)", "NumJobCompletions"});
        return fmt::format("({} {} {}){}", figure, pick({"<", ">", "==", "=?=", "=!=", ">="}), below(8),
                           pick({"", " =?= true"}));
    }

    std::mt19937 random_;
};

/// Checks each ad that a policy is shown against the model, and each result against the bounds.
class SoundnessWatcher : public simulator::Watcher {
public:
    explicit SoundnessWatcher(PolicyGroup& group) : group_(group) {}

    void checking(base::Seconds /*time*/, const policy::Check& check) override {
        const Phase phase = phaseOf(check.ad, check.status, check.atExit);
        // Most checks of a run are like the one before.
        if (std::exchange(lastPhase_, phase) == phase && ++repeats_ % 8 != 0) return;
        phasesSeen.set(static_cast<std::size_t>(phase));
        for (evaluator::Slot slot = 0; slot < slotOf(policy::Attr::Count); ++slot) {
            const htcondor::AttributeInfo& info = *htcondor::findAttribute(check.ad.name(slot));
            if (kindOfJobAttribute(info.name)) continue;
            const JobBreed breed{simulator::universeOf(check.ad), group_.jobCheckpoints()};
            const evaluator::Bounds bounds = PhaseModel::of(check.context.release, breed)
                                                 .boundsOf(info, phase, {check.context.now, check.context.now});
            expectWithin(bounds, policy::valueAt(slot, check.ad, check.context), info.name, phase);
        }
    }

    void evaluated(base::Seconds /*time*/, const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                   const policy::Check& check) override {
        const Phase phase = phaseOf(check.ad, check.status, check.atExit);
        expectWithin(group_.reach().of(rule->expression()->root).in(phase), outcome.value, rule->name, phase);
    }

    std::bitset<kPhases.size()> phasesSeen;
    std::map<std::string, std::string> misses;  ///< By attribute and phase.

private:
    void expectWithin(const evaluator::Bounds& bounds, const evaluator::Value& value, std::string_view what,
                      Phase phase) {
        if (bounds.contains(value)) return;
        misses.try_emplace(fmt::format("{} in phase {}", what, static_cast<int>(phase)),
                           fmt::format("{}, outside {}", print(value), print(bounds)));
    }

    PolicyGroup& group_;
    std::optional<Phase> lastPhase_;
    int repeats_ = 0;
};

}  // namespace

TEST_CASE("every ad that a policy sees lies within a state, and every result within its bounds") {
    std::bitset<kPhases.size()> phasesSeen;
    std::string misses;
    for (unsigned seed = 0; seed < 150; ++seed) {
        RandomLives lives(seed);
        const htcondor::Release release = htcondor::longLivedReleases()[seed % htcondor::longLivedReleases().size()];
        const std::string text = lives.submitFile();
        Subject subject{.isSubmitFile = true, .release = release, .config = readers::Config(release), .queuedAt = {0}};
        readers::readSubmitFile(base::makeSource("job.sub", text), subject.config, {.release = release},
                                [&](readers::Job job) {
                                    subject.job = std::move(job);
                                    return false;
                                });
        readers::Problems problems(true);
        readers::MacroExpander macros = subject.config.expander(readers::Daemon::None, problems);
        subject.macros = &macros;
        subject.policies = policy::PolicySet::ofJob(subject.job, release).expressions;
        const policy::PolicySet pool;
        subject.pool = &pool;
        LintContext context(subject);
        PolicyGroup group(context, Origin::Job, {});

        SoundnessWatcher watcher(group);
        simulator::Simulator simulator(policy::Policy(subject.job, subject.config, release));
        simulator.run(lives.trace(simulator.policy(), group.jobCheckpoints()), lives.conditions(), &watcher);
        for (const auto& [what, miss] : watcher.misses)
            misses += fmt::format("seed {} on {}: {} is {}\n", seed, release.text(), what, miss);
        phasesSeen |= watcher.phasesSeen;
    }
    INFO(misses);
    CHECK(misses.empty());
    CHECK(phasesSeen.all());
}

TEST_CASE("the model knows what a release has at each point") {
    const auto bounds = [](const char* release, const char* attribute, Phase phase) {
        return print(PhaseModel::of(htcondor::Release::parse(release))
                         .boundsOf(*htcondor::findAttribute(attribute), phase, {0, 0}));
    };
    CHECK(bounds("25", "MemoryUsage", Phase::Starting) == "undefined");
    CHECK(bounds("25", "CommittedTime", Phase::ExitedByCode) == "0");
    CHECK(bounds("25", "ExitBySignal", Phase::ExitedBySignal) == "true");
    CHECK(bounds("25", "ExitCode", Phase::ExitedByCode) == "0..255");
    CHECK(bounds("25", "ExitCode", Phase::Held) == "undefined or 0..255");
    CHECK(bounds("8.8", "ExitCode", Phase::Held) == "undefined");
    CHECK(bounds("25", "HoldReasonCode", Phase::Released) == "undefined");
}

}  // namespace holdcheck::linter
