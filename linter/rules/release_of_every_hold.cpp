#include <fmt/core.h>

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;

/// Whether the attribute can tell one hold, or one kind of job, from another.
bool mayTellHoldsApart(PolicyGroup& group, std::string_view name) {
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    if (info == nullptr) return !group.reach().states().isFixed(name) && group.standInFor(name) == nullptr;
    const bool saysWhy = info->name.find("Reason") != std::string_view::npos || info->name == "LastJobStatus";
    return saysWhy || isExitStatus(*info) || isMemoryUse(*info) || isDiskUse(*info) ||
           (describesJob(*info) && !group.knowsJob());
}

/// Whether some alternative of the release passes holds of any cause. Null if none does.
const Node* blindAlternativeOf(PolicyGroup& group, const PolicyExpression& release) {
    for (const Node* alternative : chainOperands(release.root(), Op::Or)) {
        const auto tells = [&](const AttributeUse& use) {
            return mayTellHoldsApart(group, use.name) || group.find(use.name) != nullptr;
        };
        if (mayBeTrue(group.reach().overall(*alternative)) && std::ranges::none_of(attributesIn(*alternative), tells))
            return alternative;
    }
    return nullptr;
}

/// `NumJobStarts` is not one, since a job that is held before it starts keeps it at 0.
bool countsEveryHold(const htcondor::AttributeInfo& info) {
    return isAnyOf(info.name, {"NumHolds", "NumSystemHolds", "JobRunCount", "NumShadowStarts"});
}

/// Whether all that it costs is a few needless retries of the author's own job.
bool onlyWastesRetries(const PolicyExpression& release) {
    const auto isLimit = [](const Node* clause) {
        return isOrdering(clause->op) && findAttributeIn(*clause, countsEveryHold) != nullptr;
    };
    return release.origin == Origin::Job && std::ranges::any_of(chainOperands(release.root(), Op::And), isLimit);
}

void checkReleaseOfEveryHold(PolicyGroup& group) {
    for (const PolicyExpression* release : group.conditions({Role::Release})) {
        const Node* blind = isAlwaysTrue(*release, group.reach().overall(release->root())) &&
                                    findAttributeIn(release->root(), "HoldReasonCode") == nullptr
                                ? &release->root()
                                : blindAlternativeOf(group, *release);
        if (blind == nullptr) continue;
        const bool undoesUsers =
            isEvaluatedIn(*release, Phase::Held, group.subject().release, htcondor::hold_code::kUserRequest);
        Diagnostic diagnostic(fmt::format("`{}` releases a job whatever it was held for", release->name));
        diagnostic.label(release->locate(*blind), "true for any hold code")
            .note(fmt::format("that takes in {}the pool's own holds and faults that a retry cannot mend, such as a "
                              "missing input file",
                              undoesUsers ? "`condor_hold`, " : ""))
            .help("name the holds to retry: `HoldReasonCode == 3 && ...`");
        const Node* starts = findAttributeIn(*blind, "NumJobStarts");
        if (starts != nullptr && findAttributeIn(*blind, countsEveryHold) == nullptr)
            diagnostic.note("`NumJobStarts` is no limit for a job that is held before it starts");
        const bool isHarmless = group.jobIsService() || (!undoesUsers && onlyWastesRetries(*release));
        reportCause(group, *release, release->root(), std::move(diagnostic),
                    isHarmless ? Severity::Note : Severity::Warning);
    }
}

}  // namespace

RuleCheck releaseOfEveryHoldCheck() {
    return {base::Severity::Warning, Layer::Release, inEachGroup<checkReleaseOfEveryHold>};
}

}  // namespace holdcheck::linter
