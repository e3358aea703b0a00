#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "readers/ads/ad_reader.h"
#include "readers/config/config.h"
#include "simulator/simulate.h"

namespace holdcheck::explainer {

/// No ad has such an attribute. It gets a quoted rule compiled with those of the job.
inline constexpr std::string_view kQuotedAttribute = "(quoted)";

/// What one of HTCondor's default reasons says.
struct QuotedPolicy {
    policy::Role role = policy::Role::Hold;
    bool system = false;
    std::string name;
    std::string description;  ///< As in Rule.
    std::string text;
    grammar::ExpressionPtr expression;
    std::string printed;                    ///< The same for two that differ only in layout.
    std::vector<std::string> unusualNames;  ///< What it reads that KnownPool::adOptions() do not ask for.
};

/// One pool on one release, with what the ads of its queue can share. Only one thread may use an object.
class KnownPool {
public:
    /// What `options` points to must outlive the object. Throws InputError.
    KnownPool(readers::Config config, readers::ReadOptions options);

    const htcondor::Release& release() const { return options_.release; }
    const policy::Policy& policy() const { return simulator_.policy(); }

    /// Decodes all that the lifecycle, the pool's rules and a job's own can read.
    const readers::AdOptions& adOptions() const { return adOptions_; }
    /// Whether that is too little for this ad, as its reason or a retry names more.
    bool needsWholeAd(const evaluator::Ad& record);

    /// Null unless the reason quotes an expression. `place` names it in labels. Valid until the next call.
    const QuotedPolicy* policyQuotedIn(const std::string& reason, const std::string& place);
    /// A system rule that a reason quotes is taken to be still in force, if the pool is known to have none of its kind.
    simulator::Simulator& simulatorWith(const QuotedPolicy* quoted);
    /// An attribute's expression as a source of its own, for labels to point into, and as this release reads it.
    const grammar::ExpressionPtr& reread(const std::string& name, const grammar::ExpressionPtr& expression);

private:
    readers::Config config_;
    readers::ReadOptions options_;
    simulator::Simulator simulator_;
    readers::AdOptions adOptions_;
    std::map<std::string, simulator::Simulator> withQuoted_;
    std::unordered_map<std::string, std::optional<QuotedPolicy>> quoted_;
    std::unordered_map<grammar::ExpressionPtr, grammar::ExpressionPtr> reread_;
};

}  // namespace holdcheck::explainer
