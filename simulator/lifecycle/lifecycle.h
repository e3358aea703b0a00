#pragma once

#include "simulator/lifecycle/loop_proof.h"
#include "simulator/lifecycle/outside_events.h"
#include "simulator/lifecycle/usage_proof.h"

namespace holdcheck::simulator {

/// The clock of one job's life: goes from each instant at which something can happen to the next, and hands it to the
/// daemon whose turn it is.
class Lifecycle {
public:
    explicit Lifecycle(policy::Policy policy) : world_(std::move(policy)) {}

    policy::Policy& policy() { return world_.policy; }
    Run run(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher);
    Run resume(JobState state, const readers::Trace& trace, const Conditions& conditions, Watcher* watcher);

private:
    void begin(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher);
    Run runToEnd();
    void step();
    void fire(Timer timer);
    void endProgram();

    World world_;
    JobState& job_ = world_.job;
    LoopProof loops_{world_};
    Journal journal_{world_, loops_};
    Schedd schedd_{world_, journal_};
    AttemptEnd end_{world_, journal_, schedd_};
    Shadow shadow_{world_, journal_, end_};
    OutsideEvents outside_{world_, journal_, schedd_, shadow_, end_};
    Skipper skipper_{world_, journal_, schedd_, shadow_, loops_};
    UsageProof usageProof_{world_, journal_, skipper_};
};

}  // namespace holdcheck::simulator
