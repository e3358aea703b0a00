#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

void checkAlwaysTrue(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.policies()) {
        const Node& root = policy->root();
        if (policy->part != Part::Condition || !isAlwaysTrue(*policy, group.reach().overall(root))) continue;
        if (group.variesByJob(*policy->expression, root)) continue;
        const bool stopsJobs = !policy->isForSomeJobs && (policy->role == Role::Hold || policy->role == Role::Remove ||
                                                          policy->role == Role::Vacate);
        // For the rest, and behind `REQUIREMENTS`, a plain `true` is a way to say "always".
        // A release is judged by what it releases.
        if (policy->role == Role::Release || (!stopsJobs && group.reads(*policy).empty())) continue;
        // With no retries, every exit is meant to be the last.
        const readers::JobAttribute* retries = group.job().find("JobMaxRetries");
        if (policy->role == Role::ExitRemove && retries != nullptr && constantNumber(retries->expression->root) == 0)
            continue;
        // `JobStatus == 3 || JobStatus == 4` is another way to keep every job.
        const auto isOther = [](const htcondor::AttributeInfo& info) { return info.name != "JobStatus"; };
        if (policy->role == Role::LeaveInQueue && !group.reads(*policy, isOther)) continue;
        Diagnostic diagnostic(fmt::format("`{}` is always true", policy->name));
        const std::vector<const Node*> alternatives = chainOperands(root, Op::Or);
        const auto settler = std::ranges::find_if(
            alternatives, [&](const Node* node) { return isSurelyTrue(group.reach().overall(*node)); });
        const bool hasSettler = settler != alternatives.end();
        diagnostic.label(policy->locate(hasSettler ? **settler : root),
                         hasSettler && settler != alternatives.begin() ? "true whenever the tests before it are not"
                                                                       : "true in every state of a job");
        if (policy->role == Role::LeaveInQueue) diagnostic.note("so no job ever leaves the queue");
        if (stopsJobs) diagnostic.note("it stops every job at the first check");
        reportCause(group, *policy, root, std::move(diagnostic), stopsJobs ? Severity::Error : Severity::Warning);
    }
}

}  // namespace

RuleCheck alwaysTrueCheck() { return {base::Severity::Error, Layer::Tautology, inEachGroup<checkAlwaysTrue>}; }

}  // namespace holdcheck::linter
