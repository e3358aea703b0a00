#pragma once

#include "simulator/lifecycle/attempt_end.h"

namespace holdcheck::simulator {

/// Takes an attempt from its match to the end of its program. Without a shadow, the schedd, a local starter or the
/// gridmanager does the same with fewer steps.
class Shadow {
public:
    Shadow(World& world, Journal& journal, AttemptEnd& end)
        : world_(world), job_(world.job), journal_(journal), end_(end) {}

    /// The job has just been matched.
    void start();
    /// Makes the program that of the attempt in the state.
    void loadPlan();
    /// Starts the timers of a job that is already running.
    void takeUp();
    void slotUpdate();
    void execute();
    void starterUpdate();
    void checkpoint();
    void setSuspended(bool suspended);
    void pollStartd();
    void enforceLimits();
    void writeToQueue();

private:
    void startMeasuring();
    void startTimers();
    void setLimits();
    bool checkBeforeExecute();
    /// False if the job is stopped meanwhile.
    bool finishInput();

    World& world_;
    JobState& job_;
    Journal& journal_;
    AttemptEnd& end_;
};

}  // namespace holdcheck::simulator
