#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using simulator::Event;

bool keepsSuccess(const Event& event) {
    const bool isOfExit = event.rule && (event.rule->role == Role::ExitHold || event.rule->role == Role::ExitRemove);
    return isOfExit && event.exitCode == 0 && (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Requeue);
}

bool mayKeepSuccessByCount(PolicyGroup& group, const PolicyExpression& policy) {
    if (!group.reads(policy, isCounter)) return false;
    const JobStates& states = group.reach().states();
    evaluator::AbstractAd success = states.in(Phase::ExitedByCode);
    states.assume(success, "ExitCode", evaluator::Bounds::ofIntegers(0, 0));
    return policy::readCondition(policy.role, group.reach().ask(policy, success)).fires;
}

/// Null if it cannot be simulated.
Trial* succeedAfter(PolicyGroup& group, int failures) {
    const ProbeWorkload failure{"crashes"};
    return group.search().attempt(
        {.job = fmt::format("a job that succeeds after {}", base::counted(failures, "failure")),
         .workload = {.duration = 10 * base::kMinute},
         .conditions = {.mostRestarts = failures + 1},
         .earlier = std::vector(static_cast<std::size_t>(failures), failure)});
}

void checkSuccessNotAccepted(PolicyGroup& group) {
    const auto isSuspect = [&](const PolicyExpression* policy) { return mayKeepSuccessByCount(group, *policy); };
    if (group.job().find("JobSuccessExitCode") != nullptr ||
        std::ranges::none_of(group.conditions({Role::ExitHold, Role::ExitRemove}), isSuspect))
        return;
    // A job that is kept after its first success is meant to run again.
    const Trial* first = succeedAfter(group, 0);
    if (first == nullptr || std::ranges::any_of(first->run.events, keepsSuccess)) return;
    std::set<int> failures{1};
    for (const int limit : countLimitsOf(group)) failures.insert({std::max(limit - 1, 1), limit, limit + 1});
    for (const int count : failures) {
        Trial* trial = succeedAfter(group, count);
        if (trial == nullptr || std::ranges::none_of(trial->run.events, keepsSuccess)) continue;
        group.search().forEachFiring(*trial, keepsSuccess, [&](const Sighting& sighting) {
            const evaluator::Step* counter = sighting.deciding(isCounter);
            if (counter == nullptr) return;
            const bool holds = sighting.event->kind == Event::Kind::Hold;
            Diagnostic diagnostic(fmt::format("`{}` {} a job that succeeds in attempt {}", sighting.policy.name,
                                              holds ? "holds" : "reruns", sighting.event->attempt));
            diagnostic.label(sighting.locate(*counter), print(counter->value) + ", however the attempt ended")
                .help(holds ? "count failures alone: `ExitCode =!= 0 && ...`"
                            : "let success end the job by itself: `ExitCode =?= 0 || ...`");
            group.search().report(sighting, sighting.step, std::move(diagnostic), base::Severity::Warning);
        });
        return;
    }
}

}  // namespace

RuleCheck successNotAcceptedCheck() {
    return {base::Severity::Warning, Layer::Retry, inEachGroup<checkSuccessNotAccepted>};
}

}  // namespace holdcheck::linter
