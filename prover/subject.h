#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/policy.h"
#include "policy/policy_loader.h"

namespace holdcheck::prover {

/// A policy to prove things about: a pool on one release, with one job or with any.
class ProofSubject {
public:
    /// `options` are those that `config` was read with. Without `job`, it stands for every job that could be submitted
    /// with no policy of its own. Throws InputError.
    ProofSubject(readers::Config config, readers::ReadOptions options, std::optional<readers::Job> job = {});

    const readers::Config& config() const { return config_; }
    const readers::ReadOptions& readOptions() const { return options_; }
    const htcondor::Release& release() const { return options_.release; }
    const policy::PolicySet& pool() const { return pool_; }
    bool hasOneJob() const { return hasOneJob_; }
    /// Before any transform. For any job, the one that asks for nothing.
    const readers::Job& job() const { return job_; }
    const policy::Policy& policy() const { return policy_; }
    /// Whether a job that a trace or a workload brings keeps a policy of its own.
    policy::RecordedPolicy recordedPolicy() const {
        return hasOneJob_ ? policy::RecordedPolicy::Ignore : policy::RecordedPolicy::Apply;
    }
    /// What a proof about it rests on.
    base::Assumptions assumptions() const;
    void assume(base::Assumption assumption) { policy_.assume(std::move(assumption)); }

    /// The transforms that the schedd applies, in order.
    std::vector<const policy::Transform*> transforms() const;
    /// Equal only for subjects whose jobs enter the queue alike.
    const std::string& queueKey() const { return queueKey_; }
    /// Whether an expression or a transform of the pool has this word in it.
    bool poolMentions(std::string_view name) const { return poolWords_.contains(name); }
    /// The same for the job's own policy as well.
    bool mentions(std::string_view name) const { return poolMentions(name) || jobWords_.contains(name); }
    /// Whether this attribute of the job is a rule, steers the job or is read by a rule.
    bool isPartOfPolicy(std::string_view name) const;

private:
    readers::Config config_;
    readers::ReadOptions options_;
    bool hasOneJob_;
    readers::Job job_;
    policy::PolicySet pool_;
    policy::Policy policy_;
    std::string queueKey_;
    base::NameMap<bool> poolWords_;
    base::NameMap<bool> jobWords_;
};

struct LoadedSubjects {
    std::vector<ProofSubject> subjects;   ///< One for a configuration; for a submit file, one for each job.
    std::vector<base::Diagnostic> notes;  ///< What the readers doubted.
};

/// The way from files to subjects, which keeps what was skipped or made up among their assumptions. Of `files`, the
/// attributes and the route are not used. Throws InputError.
LoadedSubjects loadSubjects(policy::PolicyFiles files, const readers::ReadOptions& options, std::size_t mostJobs);

/// Beside the rules and requests, whether this attribute changes how a job is limited, stopped or retried.
bool steersJob(std::string_view name);

/// Adds each run of letters, digits and underscores.
void addWordsOf(std::string_view text, base::NameMap<bool>& words);

/// The submit requirement or transform that refuses the policy's job; empty if the job is queued.
std::string refusingKnobOf(const policy::Policy& policy);

/// The text of a transform, less its layout.
std::string keyOf(const policy::Transform& transform);

}  // namespace holdcheck::prover
