#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "commands/simulate.h"

namespace holdcheck::commands {

using SharedTraces = std::vector<std::shared_ptr<const readers::Trace>>;

/// A simulator for each job of the submit file that is needed, on one release.
class JobSimulators {
public:
    /// Throws InputError.
    JobSimulators(const SimulateRequest& request, const PoolInputs& inputs, const htcondor::Release& release);

    /// That of the job which is used unless a trace names another.
    const policy::Policy& policy() const { return usual_->policy(); }
    /// Null unless the job is a DAG's.
    const readers::DagNode* node() const { return loader_.node(); }

    /// Reads the jobs that the traces were recorded from, unless the request has chosen one.
    void prepareFor(const SharedTraces& traces);
    /// `retry` counts the failures of the DAG node so far.
    std::shared_ptr<simulator::Simulator> simulatorFor(const readers::Trace& trace, int retry = 0);

    std::vector<base::Diagnostic> notes() const;

private:
    policy::PolicyLoader loader_;
    std::optional<std::size_t> given_;
    std::shared_ptr<simulator::Simulator> usual_;
    std::map<std::size_t, readers::Job> jobs_;
    std::map<std::pair<std::size_t, int>, std::shared_ptr<simulator::Simulator>> simulators_;  ///< By proc and retry.
    bool tookFirstOfSeveral_ = false;
};

}  // namespace holdcheck::commands
