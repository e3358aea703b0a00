#include "commands/job_simulators.h"

#include <algorithm>
#include <set>

#include "base/limits.h"

namespace holdcheck::commands {
namespace {

policy::PolicyFiles simulatedFilesOf(const SimulateRequest& request, const htcondor::Release& release) {
    policy::PolicyFiles files = request.job;
    files.config = request.pool.configPaths;
    files.attributes = attributesOf(request.attributes, release);
    return files;
}

/// The `ProcId` in a recorded job's id, if a submit file could queue so many.
std::optional<std::size_t> recordedProc(const readers::Trace& trace) {
    const std::vector<std::string_view> parts = base::splitWords(trace.job, ".");
    const auto proc = parts.size() == 2 && base::toInteger(parts[0]) ? base::toInteger(parts[1]) : std::nullopt;
    if (!proc || *proc < 0 || std::cmp_greater_equal(*proc, base::kJobsPerFile.value)) return std::nullopt;
    return static_cast<std::size_t>(*proc);
}

}  // namespace

JobSimulators::JobSimulators(const SimulateRequest& request, const PoolInputs& inputs, const htcondor::Release& release)
    : loader_(simulatedFilesOf(request, release), inputs.options(release)),
      given_(request.proc),
      usual_(std::make_shared<simulator::Simulator>(loader_.policyOf(loader_.job(given_.value_or(0))))) {}

void JobSimulators::prepareFor(const SharedTraces& traces) {
    if (given_) return;
    std::set<std::size_t> procs{1};
    for (const auto& trace : traces) procs.insert(recordedProc(*trace).value_or(0));
    procs.erase(0);
    jobs_ = loader_.jobs(procs);
    const auto picksItsOwn = [&](const auto& trace) {
        const std::optional<std::size_t> proc = recordedProc(*trace);
        return proc && (*proc == 0 || jobs_.contains(*proc));
    };
    tookFirstOfSeveral_ = !jobs_.empty() && !std::ranges::all_of(traces, picksItsOwn);
}

std::shared_ptr<simulator::Simulator> JobSimulators::simulatorFor(const readers::Trace& trace, int retry) {
    const auto job = jobs_.find(recordedProc(trace).value_or(0));
    if (job == jobs_.end() && retry == 0) return usual_;
    const std::size_t proc = job == jobs_.end() ? given_.value_or(0) : job->first;
    std::shared_ptr<simulator::Simulator>& made = simulators_[{proc, retry}];
    if (!made)
        made = std::make_shared<simulator::Simulator>(
            loader_.policyOf(retry == 0 ? job->second : loader_.jobOfTry(retry, proc)));
    return made;
}

std::vector<base::Diagnostic> JobSimulators::notes() const {
    std::vector<base::Diagnostic> notes = loader_.notes();
    if (tookFirstOfSeveral_) {
        notes.push_back(base::Diagnostic("the file queues several jobs; this is the first")
                            .hint("to pick another", "proc")
                            .as(base::Severity::Note));
    }
    return notes;
}

}  // namespace holdcheck::commands
