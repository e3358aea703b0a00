#pragma once

#include <memory>
#include <span>
#include <vector>

#include "linter/analysis/quantities.h"
#include "linter/analysis/stand_ins.h"
#include "linter/context.h"

namespace holdcheck::linter {

class Reachability;
class Search;
struct Ladder;
struct Resource;

/// Policies that act on one job together: a submit file's, a configuration's own, or those that one transform or
/// route gives to a job. What is worked out about them is worked out on first use and shared by all rules.
class PolicyGroup {
public:
    /// `tag` is that of the transform or route, if `origin` is one of those.
    PolicyGroup(LintContext& context, Origin origin, const std::string& tag);
    ~PolicyGroup();
    PolicyGroup(const PolicyGroup&) = delete;
    PolicyGroup& operator=(const PolicyGroup&) = delete;

    LintContext& context() const { return context_; }
    const Subject& subject() const { return context_.subject(); }
    const std::vector<const PolicyExpression*>& policies() const { return policies_; }
    /// The policies that are conditions, of these roles.
    std::vector<const PolicyExpression*> conditions(std::initializer_list<Role> roles) const;
    /// The reason or subcode that goes with a condition; null if there is none.
    const PolicyExpression* companionOf(const PolicyExpression& condition, Part part) const;
    const PolicyExpression* find(std::string_view attribute) const;

    /// The subject's job, with what the transform or route sets.
    const readers::Job& job() const { return job_; }
    /// Whether the files describe the job in full. If not, the policies meet all kinds of job.
    bool knowsJob() const { return knowsJob_; }
    /// Whether the files as they stand can be read without a guess at anything.
    bool isReadable() const { return isReadable_; }
    bool jobHasTrue(std::string_view attribute) const;
    /// Whether the job saves its work, so that a restart loses little.
    bool jobCheckpoints() const;
    /// Whether the job is meant never to leave the queue, as a probe or a daemon is.
    bool jobIsService() const;
    /// Whether text of the node came from `$(Process)`, a queue item or the like, and so differs in other jobs.
    bool variesByJob(const grammar::Expression& expression, const grammar::Node& node) const;

    /// The attributes that the policies name, and those that they name in turn.
    std::vector<std::string_view> readBy(std::span<const PolicyExpression* const> policies) const;
    /// The same for one policy, kept for the next time.
    const std::vector<std::string_view>& reads(const PolicyExpression& policy);
    bool reads(const PolicyExpression& policy, AttributeTest test);
    /// Whether any condition, the pool's too, reads such an attribute.
    bool anyReads(AttributeTest test);

    Reachability& reach();
    Search& search();
    /// What a job that keeps running out of the resource asks for.
    const Ladder& ladder(const Resource& resource);
    const std::vector<StandIn>& standIns() const { return standIns_; }
    /// Null unless the name is a hole that stands for an amount.
    const StandIn* standInFor(std::string_view name) const;

private:
    LintContext& context_;
    std::vector<const PolicyExpression*> policies_;
    readers::Job job_;
    bool isReadable_;
    bool knowsJob_;
    std::map<const PolicyExpression*, std::vector<std::string_view>> reads_;
    std::unique_ptr<Reachability> reach_;
    std::unique_ptr<Search> search_;
    std::map<const Resource*, std::unique_ptr<Ladder>> ladders_;
    std::vector<StandIn> standIns_;
};

/// Calls `check` on each group of the subject.
void forEachGroup(LintContext& context, void (*check)(PolicyGroup&));

/// A rule's RuleCheck::run, from a check of one group.
template <void (*check)(PolicyGroup&)>
void inEachGroup(LintContext& context) {
    forEachGroup(context, check);
}

/// Reports a fault of `cause`, which another fault there would explain.
RuleReport& reportCause(PolicyGroup& group, const PolicyExpression& policy, const grammar::Node& cause,
                        base::Diagnostic diagnostic, base::Severity severity, std::optional<Witness> witness = {});

/// The node as its author wrote it, in backticks and cut short.
std::string quoted(const PolicyExpression& policy, const grammar::Node& node);

}  // namespace holdcheck::linter
