#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "policy/policy.h"
#include "readers/config/config.h"
#include "readers/submit/dag_node.h"
#include "readers/traces/read_traces.h"

namespace holdcheck::policy {

/// What a user names to make a policy.
struct PolicyFiles {
    std::vector<std::string> config;
    std::string submit;                             ///< If empty, a recorded job keeps its own policy.
    std::vector<readers::JobAttribute> attributes;  ///< Given to the job, over what the submit file says.
    // Where the user should have named a file that is given as `submit` by mistake.
    std::string_view configOption = "--config";
    std::string_view traceOption = "--trace";
    std::string route;             ///< The job is taken as this route of the job router leaves it.
    std::string node;              ///< If `submit` is a DAG, which of its nodes; it may be empty if there is just one.
    bool keepsRefusedJob = false;  ///< Policy::refusal() tells of it, and nothing is thrown.
    bool isOfKnownKind = false;    ///< The caller has made sure that `submit` is no configuration.
};

/// The schedd would not accept the job of a submit file.
class RefusedSubmission : public base::InputError {
public:
    explicit RefusedSubmission(const Refusal& refusal) : InputError(refusal.detail), rule_(refusal.rule) {}

    const std::string& rule() const { return rule_; }

private:
    std::string rule_;
};

/// The one way from files to a Policy. Everything throws InputError.
class PolicyLoader {
public:
    /// Reads the configuration.
    PolicyLoader(PolicyFiles files, readers::ReadOptions options);

    const readers::Config& config() const { return config_; }
    /// Those of `procs` that the submit file queues. Without a file there is one job, which asks for nothing.
    std::map<std::size_t, readers::Job> jobs(const std::set<std::size_t>& procs, int retry = 0);
    readers::Job job(std::size_t proc = 0) { return jobOfTry(0, proc); }
    /// Calls `take` with each job until it returns false, and gives the notes of that reading.
    std::vector<base::Diagnostic> forEachJob(const std::function<bool(readers::Job)>& take, int retry = 0) const;

    /// Null unless the submit file is a DAG.
    const readers::DagNode* node() const { return node_ ? &*node_ : nullptr; }
    /// The node's job as DAGMan submits it after `retry` failures: in a cluster of its own, and with that `$(RETRY)`.
    readers::Job jobOfTry(int retry, std::size_t proc = 0);

    /// Throws RefusedSubmission, if there is a submit file.
    Policy policyOf(readers::Job job);
    /// What was doubted so far, each once. What was skipped is among the assumptions of each Policy.
    const std::vector<base::Diagnostic>& notes() const { return notes_; }

private:
    void note(const std::vector<base::Diagnostic>& diagnostics);

    PolicyFiles files_;
    readers::ReadOptions options_;
    base::SourcePtr submit_;
    std::optional<readers::DagNode> node_;
    readers::Config config_;
    std::optional<PolicySet> pool_;
    base::Assumptions assumptions_;  ///< Of the submit file.
    std::size_t jobsRead_ = 0;
    std::vector<base::Diagnostic> notes_;
    std::set<std::string> noted_;
};

/// The configuration's notes, and a warning for each folder among `paths` that gave it nothing.
std::vector<base::Diagnostic> notesOnConfig(const readers::Config& config, const std::vector<std::string>& paths,
                                            const base::Files& files);

/// Whether the file is plainly a submit file, where a configuration would do too.
bool isSubmitFile(const std::string& path, const base::Files& files);

/// The warnings about knobs that do not parse, and that HTCondor goes on without.
std::vector<base::Diagnostic> knobsLeftOut(const Policy& policy);

/// Those of a policy's assumptions that bear on the job's attributes as it enters the queue.
base::Assumptions assumptionsOfQueuedJob(const Policy& policy);

/// Whether there is no rule and no retry, not even in the trace that was last adopted.
bool isEmpty(const Policy& policy);

/// With these, a trace may have a column for any attribute that the policy knows.
readers::TraceOptions traceOptionsFor(const Policy& policy, std::string job = {});

}  // namespace holdcheck::policy
