#pragma once

#include <optional>
#include <span>
#include <string>

#include "explainer/known_pool.h"
#include "htcondor/attributes.h"
#include "policy/decision.h"

namespace holdcheck::explainer {

/// The release in the ad's `CondorVersion`, if holdcheck knows it.
std::optional<htcondor::Release> releaseOfAd(const evaluator::Ad& record);
/// Whether the job was held because a policy was not a number, which only releases before a certain one do.
bool showsNonNumberHold(const evaluator::Ad& record);
/// The newest release that holds such a job.
htcondor::Release lastToHoldNonNumber();

/// An ad as `condor_q` or `condor_history` printed it, with its own policy and the pool's compiled against it.
/// It can be used until another is made from the same pool.
class QueuedJob {
public:
    struct Options {
        std::optional<std::int64_t> now;  ///< Without it, the clock is the ad's `ServerTime`, else its latest date.
        bool inFull = true;               ///< Else it gets the same verdicts, but no findings and no figures.
        bool isPartial = false;           ///< Even if it looks whole.
    };

    /// Throws InputError.
    QueuedJob(const evaluator::Ad& record, KnownPool& pool, const Options& options);

    bool inFull() const { return inFull_; }
    /// Whether the ad has only some of the job's attributes, so that one which it lacks may exist.
    bool isPartial() const { return isPartial_; }
    /// Whether the ad is partial and lacks the attribute.
    bool leavesOut(std::string_view name) const { return isPartial_ && ad_.find(name) == nullptr; }
    /// The attributes that decide the rule in `seen`, and that are missing or made up there only because the ad is
    /// partial. With `sparesUsage`, what the starter measures is not among them.
    std::vector<std::string> unknownsBehind(const policy::Rule& rule, const policy::Check& seen,
                                            bool sparesUsage = false) const;

    simulator::Simulator& simulator() const { return *simulator_; }
    const policy::Policy& policy() const { return simulator_->policy(); }
    const policy::Pool& pool() const { return policy().pool(); }
    const htcondor::Release& release() const { return policy().release(); }
    /// The queue's copy: what the record has, and nothing else.
    const evaluator::Ad& ad() const { return ad_; }
    std::optional<std::int64_t> now() const { return now_; }
    /// The same, or an arbitrary date if the ad has none.
    std::int64_t clock() const { return now_.value_or(evaluator::kDefaultDate); }
    /// As the daemon that looks at a job in that state has it.
    evaluator::Context contextAt(std::int64_t date, htcondor::JobStatus status = htcondor::JobStatus::Idle) const;
    /// Between the checks that the job gets in its present state; 0 if it gets none.
    base::Seconds checkInterval() const;
    /// How long the latest attempt of a job that is not running had executed, if the ad tells.
    std::optional<base::Seconds> lastRunTime() const;

    evaluator::Value value(policy::Attr attr) const;
    std::optional<std::int64_t> integer(policy::Attr attr) const { return policy::wholeNumber(value(attr)); }
    std::string text(policy::Attr attr) const;
    std::string text(std::string_view name) const;
    /// Nothing unless it is a plausible date.
    std::optional<std::int64_t> date(policy::Attr attr) const;
    std::optional<htcondor::JobStatus> status() const { return statusIn(policy::Attr::JobStatus); }
    std::optional<htcondor::JobStatus> statusIn(policy::Attr attr) const;
    /// `HoldReason`, or `RemoveReason` for a removed job.
    std::string stopReason() const {
        return text(status() == htcondor::JobStatus::Removed ? policy::Attr::RemoveReason : policy::Attr::HoldReason);
    }

    /// Those of the daemon that looks at a job in that state.
    const policy::Rules& rulesFor(htcondor::JobStatus status) const;
    /// The rule that stopReason() quotes, even if neither the ad nor the configuration has it; else null.
    const policy::RulePtr& quotedRule() const { return quoted_; }
    /// Whether it is a rule of the pool that only stopReason() tells of.
    bool isOnlyQuoted(const policy::Rule& rule) const { return &rule == quoted_.get() && extendsPool_; }
    /// Whether the rule can depend on any of the attributes.
    bool reads(const policy::Rule& rule, std::span<const policy::Attr> attributes) const;
    /// The same for all that the starter measures.
    bool readsUsage(const policy::Rule& rule) const;

    /// Whether the job is of a kind that HTCondor may fail to measure, and has run without reporting any CPU time.
    bool looksUnmeasured() const;

private:
    void findQuotedRule(const QuotedPolicy& quoted);
    /// Whether the value that the lifecycle gives an attribute which the ad leaves out rests on a default.
    bool isMadeUp(const htcondor::AttributeInfo& info) const;

    simulator::Simulator* simulator_ = nullptr;
    bool extendsPool_ = false;
    bool inFull_;
    bool isPartial_;
    evaluator::Ad ad_;
    std::optional<std::int64_t> now_;
    policy::RulePtr quoted_;
};

}  // namespace holdcheck::explainer
