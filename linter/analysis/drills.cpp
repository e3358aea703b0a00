#include "linter/analysis/drills.h"

#include <array>

#include "grammar/parser.h"
#include "htcondor/hold_codes.h"
#include "readers/submit/submit.h"
#include "simulator/workloads.h"

namespace holdcheck::linter {
namespace {

using readers::Attempt;
using readers::TraceEvent;

constexpr base::Seconds kDrillWait = 10;

/// A job that is held in the way that its attribute `HeldWhen` names, and is always released.
readers::Job drillJob(const readers::Config& config, const htcondor::Release& release, JobBreed breed) {
    constexpr std::array kUniverseNumbers{"5", "7", "12", "9"};
    readers::Job job = readers::defaultJob(config, release);
    for (const auto& [name, text] :
         {std::pair("PeriodicHold", "HeldWhen == JobStatus && isUndefined(LastHoldReasonCode)"),
          std::pair("OnExitHold", "HeldWhen == 4 && Ends < 3"), std::pair("PeriodicRelease", "true"),
          // Only a shadow counts completions.
          std::pair("Ends", "JobUniverse == 5 ? NumJobCompletions : NumJobStarts"),
          std::pair("OnExitRemove", "Ends >= Exits"), std::pair("LeaveJobInQueue", "true"),
          std::pair("JobUniverse", kUniverseNumbers.at(static_cast<std::size_t>(breed.universe)))})
        job.set({name, grammar::parseOrThrow(base::MappedText::generated(text), release)});
    return job;
}

class Drills {
public:
    Drills(const readers::Config& config, const htcondor::Release& release, JobBreed breed, simulator::Watcher& watcher)
        : simulator_(policy::Policy(drillJob(config, release, breed), config, release)), watcher_(watcher) {}

    Attempt attempt(std::string_view workload, std::vector<TraceEvent> events = {}) const {
        Attempt made = simulator::makeWorkload(workload, simulator_.policy()).attempts.front();
        if (!events.empty()) made.events = std::move(events);
        made.inputTransfer = made.outputTransfer = 2;
        return made;
    }

    /// `heldWhen` is the `JobStatus` at which the job is first held: 4 means at exit, 5 at submission and 0 never.
    void run(std::vector<Attempt> attempts, int heldWhen, int exits, simulator::Faults faults = {}) {
        readers::Trace trace{.attempts = std::move(attempts)};
        trace.attributes.set("HeldWhen", evaluator::Value::ofInteger(heldWhen));
        if (heldWhen == static_cast<int>(htcondor::JobStatus::Held)) {
            trace.attributes.set("JobStatus", evaluator::Value::ofInteger(heldWhen));
            trace.attributes.set("HoldReasonCode", evaluator::Value::ofInteger(htcondor::hold_code::kSubmittedOnHold));
        }
        trace.attributes.set("Exits", evaluator::Value::ofInteger(exits));
        simulator_.run(trace,
                       {.startDelays = {kDrillWait},
                        .scheddPhase = 0,
                        .faults = faults,
                        .horizon = base::kMinute * 6,
                        .outcomeOnly = true},
                       &watcher_);
    }

private:
    simulator::Simulator simulator_;
    simulator::Watcher& watcher_;
};

}  // namespace

void runDrills(const htcondor::Release& release, JobBreed breed, simulator::Watcher& watcher) {
    // A job that checkpoints also has attempts that end before the first one.
    if (breed.checkpoints) runDrills(release, {breed.universe}, watcher);
    using Kind = TraceEvent::Kind;
    Drills drills(readers::Config(release), release, breed, watcher);
    std::vector<TraceEvent> pauses{{Kind::Suspend, 20}, {Kind::Resume, 30}, {Kind::Suspend, 40}, {Kind::Resume, 50}};
    if (breed.checkpoints) pauses.insert(pauses.begin(), {Kind::Checkpoint, 5});
    const Attempt fails = drills.attempt("crashes:duration=320,system=0.5", pauses);
    const Attempt dies = drills.attempt("killed:duration=320,system=0.5", pauses);
    const Attempt evicted = drills.attempt("busy", {{Kind::Evict, 10}});
    const Attempt held = drills.attempt("busy", {{Kind::Hold, 10, htcondor::hold_code::kOutOfResources, 1}});
    drills.run({fails, dies, evicted, held, held, fails, dies, fails}, 4, 5);
    drills.run({dies, fails, dies}, 0, 3);
    drills.run({drills.attempt("short")}, 2, 1);
    // Long enough for a timer to find a job that has no shadow.
    const Attempt steady = drills.attempt("busy:duration=70");
    drills.run({steady, fails, dies, steady}, 2, 4);
    // A job that fails to start has been matched and has not run; one that loses its output has exited and not
    // completed.
    for (const std::string_view failure : {"missing-input", "cannot-execute", "missing-output:duration=20"})
        drills.run({drills.attempt(failure), drills.attempt(failure), drills.attempt("busy:duration=60", pauses)}, 0,
                   1);
    drills.run({drills.attempt("busy", {{Kind::Hold, 2}, {Kind::Release, 20}}), drills.attempt("killed:duration=2")}, 0,
               1);

    simulator::Faults unmeasured;
    unmeasured.add(simulator::Fault::UntrackedSession);
    for (const int heldWhen : {1, 5}) {
        for (const Attempt& only : {fails, dies, drills.attempt("short")}) drills.run({only}, heldWhen, 1, unmeasured);
    }
    for (const Attempt& first : {fails, dies, evicted, held, steady})
        drills.run({first, drills.attempt("short")}, 0, 1, unmeasured);
}

}  // namespace holdcheck::linter
