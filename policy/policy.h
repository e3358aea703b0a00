#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/assumption.h"
#include "policy/machine_history.h"
#include "policy/machine_policy.h"
#include "policy/policy_set.h"
#include "policy/pool.h"
#include "policy/retry.h"
#include "policy/rule.h"
#include "policy/submission.h"
#include "readers/config/daemon_maps.h"
#include "readers/submit/job.h"
#include "readers/traces/trace.h"

namespace holdcheck::policy {

/// What a Policy takes from a recorded job though no expression names it, so that a reader has to decode it.
inline constexpr std::array kSettingsOfRecord{"TransformOnEvict",
                                              "TransformBody_RequestMemory",
                                              "TransformBody_RequestDisk",
                                              "RetryRequestMemory",
                                              "RetryRequestDisk",
                                              "NextRequestMemory",
                                              "MaxRequestMemory",
                                              "NextRequestDisk",
                                              "MaxRequestDisk",
                                              "JobMachineAttrs",
                                              "JobMachineAttrsHistoryLength"};

/// What becomes of the policy that a trace recorded for its job.
enum class RecordedPolicy {
    Ignore,    ///< A submit file takes its place.
    Apply,     ///< It holds, and the job is submitted to this pool again.
    AsQueued,  ///< The job is in this pool's queue already, so the site does nothing more to its attributes.
};

/// A job and a pool on one release, compiled. Only one thread may use an object; give each its own.
class Policy {
public:
    /// Throws InputError.
    Policy(const readers::Job& job, const readers::Config& config, const htcondor::Release& release,
           RecordedPolicy recorded = RecordedPolicy::Ignore);
    /// The same, for a caller that has PolicySet::ofPool() already.
    Policy(const readers::Job& job, const readers::Config& config, const PolicySet& pool,
           const htcondor::Release& release, RecordedPolicy recorded = RecordedPolicy::Ignore,
           const std::string& route = {});

    /// What was compiled: the pool, and the job as it enters the queue. A trace's own expressions are not in it.
    const PolicySet& set() const { return *set_; }
    /// What the policy rests on that could not be read, or is not applied. Adopting a trace may add to them.
    const base::Assumptions& assumptions() const { return assumptions_; }
    void assume(base::Assumption assumption) { assumptions_.add(std::move(assumption)); }
    /// For Context::maps; never null.
    const evaluator::UserMaps* maps(readers::Daemon daemon) const { return &config_.maps(daemon).loaded; }

    const htcondor::Release& release() const { return release_; }
    const Pool& pool() const { return pool_; }
    const MachinePolicy& machine() const { return machine_; }
    const std::vector<MachineHistoryEntry>& machineHistory() const { return machineHistory_; }
    /// `SYSTEM_ON_VACATE_COOL_DOWN`; may be null.
    const evaluator::CompiledPtr& coolDown() const { return coolDown_; }
    /// `MemoryUsage` as the starter writes it.
    const evaluator::CompiledPtr& memoryUsage() const { return memoryUsage_; }
    /// Knobs that HTCondor would skip.
    const std::vector<base::Diagnostic>& warnings() const { return warnings_; }

    /// The job of the submit file as it enters the queue, whatever trace was adopted.
    const evaluator::Ad& original() const { return original_; }
    /// The same as a list, less the counters that every job has.
    const readers::Job& queuedJob() const { return queuedJob_; }
    const Submission& submission() const { return *submission_; }

    /// Makes what follows describe the job of `trace`: what the submit file leaves unsaid comes from the record, and
    /// then the job goes through the site's transforms and requirements.
    void adopt(const readers::Trace& trace, SubmissionListener* listener = nullptr);

    /// Why the job would not get into the queue. What follows describes it as far as it came.
    const std::optional<Refusal>& refusal() const { return refusal_; }
    /// The steps of transforms that set what the rule reads.
    std::vector<base::Label> stepsBehind(const Rule& rule) const;

    /// The job as submitted, before the schedd adds its dates. It has a slot for all that the rules and the trace name.
    const evaluator::Ad& submitted() const { return submitted_; }
    const Rules& scheddRules() const { return scheddRules_; }
    const Rules& shadowRules() const { return shadowRules_; }
    /// Each rule once.
    Rules allRules() const;
    const std::vector<RetryTransform>& retries() const { return retries_; }
    bool hasSubmitFile() const { return recordedPolicy_ == RecordedPolicy::Ignore; }
    /// A real job's record does not say what it asked for, and no submit file does.
    bool guessesMemoryRequest() const { return guessesMemoryRequest_; }
    /// Whether any rule's condition, or the machine's policy, can depend on the attribute.
    bool reads(evaluator::Slot slot) const { return slot < isRead_.size() && isRead_[slot] != 0; }

    /// The same for all slots.
    const std::vector<char>& slotsRead() const { return isRead_; }
    /// What slotsRead() would be with other rules, and perhaps without the machine's policy.
    void markRead(const Rules& ofSchedd, const Rules& ofShadow, bool withMachine, std::vector<char>& isRead) const;
    /// Whether the user or a transform set it, so that no record overrides it.
    bool isStated(evaluator::Slot slot) const;

private:
    void setAttribute(evaluator::Slot slot, const grammar::ExpressionPtr& expression);
    void take(const readers::Trace& trace, base::Assumptions& assumptions, SubmissionListener* listener);
    void admit(std::int64_t date, base::Assumptions& assumptions, SubmissionListener* listener);
    readers::Job withEdits(readers::Job job) const;
    void takeRecordedAttributes(const evaluator::Ad& recorded);
    const grammar::ExpressionPtr& recordedLiteral(const evaluator::Value& value);
    const evaluator::CompiledPtr& compileRecorded(const grammar::ExpressionPtr& expression);
    void gatherRules();

    htcondor::Release release_;
    RecordedPolicy recordedPolicy_;
    readers::Config config_;
    std::shared_ptr<const PolicySet> set_;
    base::Assumptions assumptions_;
    Pool pool_;
    MachinePolicy machine_;
    std::vector<MachineHistoryEntry> machineHistory_;
    evaluator::CompiledPtr coolDown_;
    evaluator::CompiledPtr memoryUsage_;
    std::vector<base::Diagnostic> warnings_;
    Rules systemScheddRules_;
    Rules systemShadowRules_;
    std::vector<RetryTransform> ownRetries_;
    std::optional<Submission> submission_;  ///< Never empty once constructed.
    bool lacksScheddMap_ = false;
    base::NameMap<bool> unread_;  ///< The attributes of commands that are not worked out.
    readers::Job queuedJob_;
    evaluator::Ad original_;
    evaluator::Ad firstPrototype_;  ///< Before any trace added slots.
    evaluator::Ad prototype_;       ///< The job before any transform, with the slots that traces have needed so far.
    std::vector<evaluator::Slot> ownSlots_;  ///< What the job does not share with its cluster.
    std::vector<char> isStated_;             ///< By slot: set by the user, so no record overrides it.

    // Jobs in a history share most expressions, so each is compiled once.
    std::unordered_map<const grammar::Expression*, evaluator::CompiledPtr> compiledRecorded_;
    std::unordered_map<std::string, grammar::ExpressionPtr> recordedLiterals_;
    std::map<std::pair<const evaluator::Compiled*, Role>, RulePtr> jobRules_;
    // They share their names too.
    evaluator::Ad recordedLayout_;
    std::vector<std::optional<evaluator::Slot>> slotsOfRecorded_;

    evaluator::Ad submitted_;
    // Where `submitted_` differs from `prototype_`.
    std::vector<evaluator::Slot> recordedSlots_;
    std::vector<Arrival::Edit> edits_;
    std::optional<Refusal> refusal_;
    Rules scheddRules_;
    Rules shadowRules_;
    std::vector<RetryTransform> retries_;
    std::vector<char> isRead_;
    bool guessesMemoryRequest_ = false;
};

}  // namespace holdcheck::policy
