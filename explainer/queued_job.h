#pragma once

#include <optional>
#include <span>
#include <string>

#include "policy/decision.h"
#include "policy/policy.h"

namespace holdcheck::explainer {

/// The release in the ad's `CondorVersion`, if holdcheck knows it.
std::optional<htcondor::Release> releaseOfAd(const evaluator::Ad& record);
/// Such as `18.0`; empty if the ad does not say.
std::string jobIdOf(const evaluator::Ad& record);

/// An ad as `condor_q` or `condor_history` printed it, with its own policy and the pool's compiled against it.
class QueuedJob {
public:
    /// Without `now`, the clock is the ad's `ServerTime`, else its latest date. Throws InputError.
    QueuedJob(const evaluator::Ad& record, const readers::Config& config, const htcondor::Release& release,
              std::optional<std::int64_t> now = std::nullopt);

    const policy::Policy& policy() const { return policy_; }
    const policy::Pool& pool() const { return policy_.pool(); }
    const htcondor::Release& release() const { return policy_.release(); }
    /// The queue's copy: what the record has, and nothing else.
    const evaluator::Ad& ad() const { return ad_; }
    std::optional<std::int64_t> now() const { return now_; }
    evaluator::Context contextAt(std::int64_t date) const { return {release(), date}; }

    evaluator::Value value(policy::Attr attr) const;
    std::optional<std::int64_t> integer(policy::Attr attr) const { return policy::wholeNumber(value(attr)); }
    std::string text(policy::Attr attr) const;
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
    /// Whether the rule can depend on any of the attributes.
    bool reads(const policy::Rule& rule, std::span<const policy::Attr> attributes) const;

    /// Whether the job is of a kind that HTCondor may fail to measure, and has run without reporting any CPU time.
    bool looksUnmeasured() const;

private:
    void findQuotedRule();

    policy::Policy policy_;
    evaluator::Ad ad_;
    std::optional<std::int64_t> now_;
    policy::Rules scheddRules_;
    policy::Rules shadowRules_;
    policy::RulePtr quoted_;
};

/// What the starter measures.
std::span<const policy::Attr> usageAttributes();

}  // namespace holdcheck::explainer
