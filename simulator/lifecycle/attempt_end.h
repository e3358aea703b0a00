#pragma once

#include "simulator/lifecycle/schedd.h"

namespace holdcheck::simulator {

/// The checks of a running job, and the ways in which its attempt ends: exit, policy, eviction, failure and a person.
/// Checks go on while the job is being stopped, and can change how it ends.
class AttemptEnd {
public:
    AttemptEnd(World& world, Journal& journal, Schedd& schedd)
        : world_(world), job_(world.job), journal_(journal), schedd_(schedd) {}

    /// The starter's figures reach the shadow.
    void report(Update update);
    /// True if nothing fired, and the job is not being stopped.
    bool check();
    bool checkAfterUpdate();
    /// A rule fired on the running job.
    void act(const policy::Firing& firing, const policy::Check& check);

    /// The program ends by itself.
    void exit();
    /// A program that was told to stop ends.
    void kill();
    void finishOutput();
    /// The attempt is over, as its PendingStop says.
    void conclude();

    /// The machine takes the slot back. With a hold code in the reason, it reports a failure instead.
    void preempt(Event event, Seconds vacateTime, bool losesWork);
    /// The execute side reports an error, and the shadow leaves without a last update.
    void failOnMachine(policy::Reason reason);
    void failAsTraced(const readers::TraceEvent& failure);
    /// `condor_hold` or `condor_rm`.
    void stopByHand(Event event);

private:
    void fail(Event event, bool losesWork);
    void begin(PendingStop stop, Seconds vacateTime);
    void overrule(const policy::Firing& firing, const policy::Check& check);
    void writeHold(const policy::Reason& reason);
    void stall(Event event);
    void reap();
    bool lastUpdate(std::initializer_list<policy::Attr> changed);
    void checkAtExit();
    void complete();
    Seconds gracePeriod();
    bool isOver() const { return !job_.isActive() || job_.timer(Timer::AttemptOver) != kNever; }

    World& world_;
    JobState& job_;
    Journal& journal_;
    Schedd& schedd_;
};

}  // namespace holdcheck::simulator
