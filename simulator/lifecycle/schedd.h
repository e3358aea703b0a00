#pragma once

#include "simulator/lifecycle/journal.h"

namespace holdcheck::simulator {

/// Owns the queue's copy of the job: changes its status, finds it a slot, and decides what follows an attempt.
class Schedd {
public:
    Schedd(World& world, Journal& journal) : world_(world), job_(world.job), journal_(journal) {}

    void submit();
    /// Starts the timers of a job that waits in the queue, as it is now.
    void takeUp();
    /// True if the job now has a slot, and is running.
    bool match();
    /// The schedd's look at the job. Gives what fired only if the job is running, and so has to be stopped.
    std::optional<policy::Firing> pass();
    /// Passes up to `time` are over.
    void skipPassesTo(Seconds time);

    /// For a job that is not running.
    void holdInQueue(Event event);
    void release(Event event);
    void remove(Event event);

    /// The attempt is over; what it left is written to the queue. One of the following must come next.
    void endAttempt(bool losesWork, bool completed = false);
    /// `writes` is how often the reason was written.
    void hold(Event event, int writes);
    /// Back to idle, or held if the reason has a hold code and no retry or cool-down applies.
    void evicted(Event event);
    void requeue(Event event);
    void complete();

private:
    void enter(htcondor::JobStatus status);
    void becomeIdle(Seconds coolDown = 0);
    void awaitMatch(Seconds coolDown);
    void waitForGood();
    Seconds nextPass() const;
    Seconds coolDown();

    World& world_;
    JobState& job_;
    Journal& journal_;
};

}  // namespace holdcheck::simulator
