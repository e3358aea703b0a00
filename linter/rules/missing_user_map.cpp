#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "readers/config/daemon_maps.h"

namespace holdcheck::linter {
namespace {

using base::Severity;
using readers::Daemon;

void checkUserMapCall(PolicyGroup& group, const PolicyExpression& policy, const grammar::Node& call) {
    const std::string* written =
        isCallTo(call, "userMap") && !call.operands.empty() ? stringLiteral(call.operands[0]) : nullptr;
    if (written == nullptr || call.operands[0].hasHole) return;
    // `name.method` asks for one method of the map `name`.
    const std::string name = written->substr(0, written->find('.'));
    const auto has = [&](Daemon daemon) { return group.subject().config.maps(daemon).names.contains(name); };
    const NodeBounds& bounds = group.reach().of(call);
    const bool isInQueue =
        std::ranges::any_of(kPhases, [&](Phase phase) { return bounds.isReachedIn(phase) && !isInShadow(phase); });
    const bool isRunning = isJobRule(policy.role) && std::ranges::any_of(kPhases, [&](Phase phase) {
                               return bounds.isReachedIn(phase) && isInShadow(phase);
                           });
    const bool shadowLacksIt = isRunning && !has(Daemon::Shadow);
    if (policy.origin == Origin::Machine || policy.origin == Origin::Route ||
        (!shadowLacksIt && (has(Daemon::Schedd) || !isInQueue)))
        return;

    const std::string_view daemon = shadowLacksIt ? "SHADOW" : "SCHEDD";
    base::Diagnostic diagnostic(
        fmt::format("the {} has no map `{}`, so `{}` finds nothing in it", base::lower(daemon), name, policy.name));
    diagnostic.label(policy.locate(call), shadowLacksIt ? "evaluated by the shadow while the job runs" : "")
        .help(fmt::format("add `{0}_CLASSAD_USER_MAP_NAMES = $({0}_CLASSAD_USER_MAP_NAMES) {1}`", daemon, name));
    // If neither has it, it is probably declared in a file that is not here.
    const bool isSure = (has(Daemon::Schedd) || has(Daemon::Shadow)) && !group.subject().isIncomplete;
    reportCause(group, policy, call, std::move(diagnostic), isSure ? Severity::Warning : Severity::Note);
}

void checkMissingUserMap(PolicyGroup& group) {
    forEachReachedNode(group, [&](const PolicyExpression& policy, const grammar::Node& node) {
        checkUserMapCall(group, policy, node);
    });
}

}  // namespace

RuleCheck missingUserMapCheck() { return {Severity::Warning, Layer::Arithmetic, inEachGroup<checkMissingUserMap>}; }

}  // namespace holdcheck::linter
