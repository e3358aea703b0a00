#pragma once

#include <memory>

#include "policy/policy.h"
#include "simulator/conditions.h"
#include "simulator/job_state.h"
#include "simulator/run.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

/// The job just after something happened to it. The references last only as long as the call.
struct Snapshot {
    Seconds time;
    htcondor::JobStatus status;
    int attempt;                     ///< Executions so far.
    std::optional<Seconds> runTime;  ///< While the program runs.
    const evaluator::Ad& queue;
    const evaluator::Ad* shadow;  ///< Null unless the job is running or suspended.
    const TrueUsage* usage;       ///< Null unless `runTime` is set.
    const JobState& state;
};

/// Follows a run as it happens. While a watched job runs, no check is skipped unless skipsQuietChecks() allows it.
class Watcher {
public:
    virtual ~Watcher() = default;
    /// A daemon evaluated a rule. For `PREEMPT`, the check's ad is the slot's.
    virtual void evaluated(Seconds /*time*/, const policy::RulePtr& /*rule*/, const evaluator::Outcome& /*outcome*/,
                           const policy::Check& /*check*/) {}
    /// The same for an expression of the machine that is no rule, and for the cool-down.
    virtual void evaluatedKnob(const grammar::ExpressionPtr& /*knob*/, const evaluator::Ad& /*ad*/,
                               const evaluator::Context& /*context*/) {}
    /// A daemon is about to try its rules, if it has any.
    virtual void checking(Seconds /*time*/, const policy::Check& /*check*/) {}
    virtual void advanced(const Snapshot& /*snapshot*/) {}
    virtual bool skipsQuietChecks() const { return false; }
};

class Lifecycle;

/// Replays traces against one policy. Only one thread may use an object; reusing it is much cheaper than making one.
class Simulator {
public:
    explicit Simulator(policy::Policy policy);
    Simulator(Simulator&&) noexcept;
    Simulator& operator=(Simulator&&) noexcept;
    ~Simulator();

    const policy::Policy& policy() const;
    /// Throws LimitError.
    Run run(const readers::Trace& trace, const Conditions& conditions = {}, Watcher* watcher = nullptr);

    /// Makes policy() describe the job of `trace`, as run() does.
    void adopt(const readers::Trace& trace);
    /// The job that `queue` shows at `date`. The ad has the slots of `policy().submitted()`. A running job is in the
    /// first attempt of the trace that it is resumed with, whose times count from its own execute. The schedd's next
    /// pass is at once, unless the conditions give it a phase.
    JobState stateOf(const evaluator::Ad& queue, std::int64_t date) const;
    /// Goes on from `state`, under the policy as last adopted. The run has only the events still to come; its times,
    /// like `Conditions::until`, count from submission. Throws LimitError.
    Run resume(JobState state, const readers::Trace& trace, const Conditions& conditions = {},
               Watcher* watcher = nullptr);

private:
    std::unique_ptr<Lifecycle> lifecycle_;
};

}  // namespace holdcheck::simulator
