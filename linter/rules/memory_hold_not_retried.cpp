#include <fmt/core.h>

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "linter/analysis/ladder.h"
#include "linter/analysis/witness.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using simulator::Event;

/// Where the job says that it wants more memory after running out; nowhere if it does not.
base::Location memoryRetryOf(PolicyGroup& group) {
    if (const readers::Definition* command = group.subject().macros->definitionOf("retry_request_memory"))
        return group.subject().isSubmitFile ? command->place : base::Location();
    const PolicyExpression* formula = formulaFor(group, kMemoryResource);
    if (formula == nullptr) return {};
    const auto isOfHolds = [](const htcondor::AttributeInfo& info) {
        return info.name.find("Hold") != std::string_view::npos;
    };
    const std::vector<const PolicyExpression*> releases = group.conditions({Role::Release});
    for (const PolicyExpression* release : releases) {
        const auto asksForMemoryHold = [](std::int64_t code) {
            namespace hold_code = htcondor::hold_code;
            return code == hold_code::kOutOfResources || code == hold_code::kSystemPolicy ||
                   code == hold_code::kStartdHeldJob;
        };
        if (std::ranges::any_of(valuesAskedFor(release->root(), "HoldReasonCode"), asksForMemoryHold))
            return release->locate(release->root());
    }
    // With no release at all, the owner may mean to release by hand.
    return !releases.empty() && group.reads(*formula, isOfHolds) ? releases.front()->locate(releases.front()->root())
                                                                 : base::Location();
}

void checkMemoryHoldNotRetried(PolicyGroup& group) {
    const base::Location retry = memoryRetryOf(group);
    if (!retry) return;
    Search& search = group.search();
    for (Trial* trial : search.trials(ProbeKind::Memory)) {
        if (trial->run.ending != simulator::Ending::Stranded || trial->run.events.size() != 2) continue;
        const Event& hold = search.detail(*trial).events.back();
        // A job's own limit may well be meant as the end of its retries.
        if (!isHoldFor(hold, kMemoryResource) || hold.reason.code == htcondor::hold_code::kJobPolicy) continue;
        const bool namesCode =
            std::ranges::any_of(group.conditions({Role::Release}), [&](const PolicyExpression* release) {
                return release->root().hasHole ||
                       std::ranges::count(valuesAskedFor(release->root(), "HoldReasonCode"), hold.reason.code) > 0;
            });
        if (namesCode) continue;
        Diagnostic diagnostic(fmt::format(
            "a job that runs out of memory is held with code {}, which this retry does not answer", hold.reason.code));
        diagnostic.label(retry, "so the request never grows");
        if (hold.rule) diagnostic.label(hold.rule->expression()->text.locateAll(), "holds it");
        diagnostic.help(
            fmt::format("release `HoldReasonCode == {}` too, and let the request grow for it", hold.reason.code));
        // Without the pool's configuration, the author may know better how it holds such jobs.
        const bool isGuess =
            !hold.rule && search.simulated() != nullptr && search.simulated()->pool().memoryLimitIsAssumed;
        RuleReport& report = group.context().report(std::move(diagnostic), isGuess ? Severity::Note : Severity::Warning,
                                                    witnessOf(group, *trial));
        for (const PolicyExpression* release : group.conditions({Role::Release})) report.restsOn(*release);
        return;
    }
}

}  // namespace

RuleCheck memoryHoldNotRetriedCheck() {
    return {Severity::Warning, Layer::Retry, inEachGroup<checkMemoryHoldNotRetried>};
}

}  // namespace holdcheck::linter
