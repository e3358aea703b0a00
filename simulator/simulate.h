#pragma once

#include <memory>

#include "policy/policy.h"
#include "simulator/conditions.h"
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
};

/// Follows a run as it happens. While a watched job runs, no check is skipped unless skipsQuietChecks() allows it.
class Watcher {
public:
    virtual ~Watcher() = default;
    /// A daemon evaluated a rule. For `PREEMPT`, the check's ad is the slot's.
    virtual void evaluated(Seconds /*time*/, const policy::RulePtr& /*rule*/, const evaluator::Outcome& /*outcome*/,
                           const policy::Check& /*check*/) {}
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

private:
    std::unique_ptr<Lifecycle> lifecycle_;
};

}  // namespace holdcheck::simulator
