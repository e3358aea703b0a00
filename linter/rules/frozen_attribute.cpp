#include <fmt/core.h>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;

/// For an attribute whose name promises more than it holds, the one that was probably meant.
std::optional<std::string_view> likelyMeant(const htcondor::AttributeInfo& info) {
    if (info.name == "NumRestarts") return "NumJobStarts";
    if (info.name == "NumSystemHolds") return "NumHolds";
    if (info.name == "ExitStatus") return "ExitCode";
    return std::nullopt;
}

bool runsInSchedulerUniverse(PolicyGroup& group) {
    const policy::Policy* simulated = group.search().simulated();
    return simulated != nullptr && simulator::universeOf(simulated->original()) == simulator::Universe::Scheduler;
}

void checkFrozenAttribute(PolicyGroup& group) {
    forEachReachedNode(group, [&](const PolicyExpression& policy, const Node& node) {
        const htcondor::AttributeInfo* info = catalogued(node);
        if (info == nullptr || !followsPhases(policy)) return;
        const NodeBounds& bounds = group.reach().of(node);
        const auto report = [&](std::string_view what, std::string_view label, std::string_view instead, bool isSure) {
            Diagnostic diagnostic(fmt::format("`{}` {}", info->name, what));
            diagnostic.label(policy.locate(node), std::string(label)).help(fmt::format("use `{}`", instead));
            reportCause(group, policy, node, std::move(diagnostic), isSure ? Severity::Warning : Severity::Note);
        };
        const bool isReadInShadow = bounds.isReachedIn(Phase::Running) || bounds.isReachedIn(Phase::ExitedByCode);
        if (const std::optional<std::string_view> meant = likelyMeant(*info)) {
            const bool neverMoves = info->updatedBy == htcondor::UpdatedBy::Nobody;
            report(neverMoves ? "is always 0" : "does not count the holds that policies make",
                   neverMoves ? "never changes" : "", *meant, neverMoves);
        } else if (info->kind == htcondor::AttributeKind::CommittedTime &&
                   (isSurelyZero(bounds.in(Phase::Running)) || isSurelyZero(bounds.in(Phase::ExitedByCode)))) {
            report("is 0 until the job has completed or saved a checkpoint",
                   "0 while the job runs, and still at its exit",
                   info->name == "CommittedSuspensionTime" ? "CumulativeSuspensionTime" : "RemoteWallClockTime", true);
        } else if (info->name == "RemoteWallClockTime" && isSurelyZero(bounds.in(Phase::Starting)) &&
                   !mayBeTrue(bounds.in(Phase::Running)) && group.knowsJob() && runsInSchedulerUniverse(group)) {
            report("does not follow a running job in the scheduler universe", "0 until the attempt has ended",
                   "time() - JobCurrentStartDate", true);
        } else if (info->name.ends_with("_RAW") && isPeak(*info) && isReadInShadow) {
            // Set against the live figure, it tells a new peak from an inherited one.
            const std::string_view live = info->name.substr(0, info->name.rfind('_'));
            if (findAttributeIn(policy.root(), live) != nullptr) return;
            // For an idle or held job it is the better figure, so a policy that also sees those may mean it.
            const bool isReadInQueue = bounds.isReachedIn(Phase::Released) || bounds.isReachedIn(Phase::Held);
            report("does not follow a running job", "stays as it was when the attempt began", live, !isReadInQueue);
        }
    });
}

}  // namespace

RuleCheck frozenAttributeCheck() {
    return {base::Severity::Warning, Layer::Operand, inEachGroup<checkFrozenAttribute>};
}

}  // namespace holdcheck::linter
