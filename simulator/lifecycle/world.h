#pragma once

#include "policy/policy.h"
#include "simulator/job_state.h"
#include "simulator/lifecycle/program.h"
#include "simulator/live_policy.h"

namespace holdcheck::simulator {

class Watcher;

/// What the parts of one run share: the inputs, and the job that they act on.
struct World {
    explicit World(policy::Policy compiled) : policy(std::move(compiled)), job(policy.release()) {}

    policy::Policy policy;
    const readers::Trace* trace = nullptr;
    const Conditions* conditions = nullptr;
    Watcher* watcher = nullptr;
    JobState job;
    JobProgram program;
    int statusChanges = 0;  ///< What was proved about the job in one status says nothing about the next.

    bool has(htcondor::Behaviour behaviour) const { return policy.release().has(behaviour); }
    const policy::Pool& pool() const { return policy.pool(); }
    // These three, and rules(), leave out what Conditions::live does.
    bool machineActs() const {
        return conditions->live != nullptr ? conditions->live->machineActs : policy.machine().acts;
    }
    const std::vector<char>& slotsRead() const {
        return conditions->live != nullptr ? conditions->live->isRead : policy.slotsRead();
    }
    bool reads(evaluator::Slot slot) const { return slot < slotsRead().size() && slotsRead()[slot] != 0; }
    /// Whether anybody will look at the text of a reason.
    bool wantsReasons() const { return conditions->live == nullptr || conditions->live->namesReasons; }
    bool readsAny(std::initializer_list<policy::Attr> attributes) const;

    /// The schedd's look at the queue.
    policy::Check scheddCheck();
    /// The look of whoever runs the job, at its own copy.
    policy::Check shadowCheck(bool atExit = false);
    /// The one of the two that applies in the job's status.
    policy::Check check() { return job.isActive() ? shadowCheck() : scheddCheck(); }
    const policy::Rules& rules() const;
};

}  // namespace holdcheck::simulator
