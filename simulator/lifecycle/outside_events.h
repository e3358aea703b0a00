#pragma once

#include "simulator/lifecycle/shadow.h"

namespace holdcheck::simulator {

/// Plays the events of a trace: what the machine, a person or the program does, whatever the policy.
class OutsideEvents {
public:
    OutsideEvents(World& world, Journal& journal, Schedd& schedd, Shadow& shadow, AttemptEnd& end)
        : world_(world), job_(world.job), journal_(journal), schedd_(schedd), shadow_(shadow), end_(end) {}

    /// Sets the timer for the attempt's next event.
    void schedule();
    /// The same for the end of a record of a job that never ran.
    void scheduleEndOfWait();
    void fire();

private:
    void hold(const readers::TraceEvent& traced);
    /// Nothing unless the real job was held for its size, and the record tells what it had.
    std::optional<bool> outgrowsSlotAgain(const readers::TraceEvent& traced) const;

    World& world_;
    JobState& job_;
    Journal& journal_;
    Schedd& schedd_;
    Shadow& shadow_;
    AttemptEnd& end_;
};

}  // namespace holdcheck::simulator
