#include <fmt/core.h>

#include <algorithm>

#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"
#include "linter/analysis/witness.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using simulator::Event;

/// Each pair costs a proof, so a pool with hundreds of named policies gets only its first ones compared.
constexpr std::size_t kMostPairs = 64;

/// Whether `winner` keeps `loser` from its turn by acting first.
bool canTakeTurn(const PolicyExpression& winner, const PolicyExpression& loser) {
    switch (loser.role) {
    case Role::Release: return winner.role == Role::Remove;
    case Role::ExitRemove: return winner.role == Role::ExitHold;
    case Role::ExitHold: return false;
    case Role::Remove: return winner.role == Role::Hold;
    default: return winner.role == Role::Hold || winner.role == Role::Remove;
    }
}

bool mayImply(PolicyGroup& group, const PolicyExpression& loser, const PolicyExpression& winner) {
    const auto isShared = [&](std::string_view name) {
        const auto isIt = [&](std::string_view other) { return base::sameName(name, other); };
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        return isAnyOf(name, {"JobStatus", "CurrentTime"}) || (info != nullptr && isExitStatus(*info)) ||
               std::ranges::any_of(group.reads(loser), isIt);
    };
    return !group.reads(winner).empty() && !group.reads(loser).empty() &&
           std::ranges::all_of(group.reads(winner), isShared);
}

/// A job that `winner` acts on, if there is one and `loser` acts on none.
Trial* witnessOfPreemption(PolicyGroup& group, const PolicyExpression& winner, const PolicyExpression& loser) {
    Search& search = group.search();
    std::vector<Trial*> trials;
    for (const ProbeKind kind : kEveryProbeKind) std::ranges::copy(search.trials(kind), std::back_inserter(trials));
    if (loser.role == Role::Release) {
        const std::vector<std::int64_t> codes = valuesAskedFor(loser.root(), "HoldReasonCode");
        const int code = codes.empty() ? htcondor::hold_code::kOutOfResources : static_cast<int>(codes.front());
        const ProbeWorkload held{.duration = base::kMinute,
                                 .interruption = readers::TraceEvent{readers::TraceEvent::Kind::Hold, 0, code}};
        const Probe probe{
            .job = fmt::format("a job that is held with code {}", code), .workload = {"short"}, .earlier = {held}};
        if (Trial* trial = htcondor::findHoldCode(code) != nullptr ? search.attempt(probe) : nullptr)
            trials.push_back(trial);
    }
    const auto actsIn = [&](const PolicyExpression& policy) {
        return std::ranges::find_if(trials, [&](const Trial* trial) {
            return std::ranges::any_of(trial->run.events, [&](const Event& event) {
                return search.policyOf(event.rule) == &policy && event.kind != Event::Kind::Complete;
            });
        });
    };
    const auto won = actsIn(winner);
    return won != trials.end() && actsIn(loser) == trials.end() ? *won : nullptr;
}

void reportPreemption(PolicyGroup& group, const PolicyExpression& winner, const PolicyExpression& loser) {
    // One that is tried later can still win, by becoming true sooner; it takes a run to show that.
    const bool isTriedFirst = std::pair(winner.role, &winner) < std::pair(loser.role, &loser);
    const Trial* trial = witnessOfPreemption(group, winner, loser);
    if (trial == nullptr && !isTriedFirst) return;
    const bool isRetry = loser.role == Role::ExitRemove;
    // Beside a hold that is released, or with no count of its own, a test for success only says the same again.
    if (isRetry && !group.reads(loser, isCounter)) return;
    const bool isHarmless = isRetry && !group.conditions({Role::Release}).empty();
    Diagnostic diagnostic(fmt::format("`{}` never {}, because `{}` always acts first", loser.name,
                                      isRetry ? "retries a job" : "takes effect", winner.name));
    diagnostic
        .label(loser.locate(loser.root()),
               isRetry ? "asks for a retry only when the hold is true" : "true only when the other is")
        .label(winner.locate(winner.root()), "acts first")
        .help(isRetry ? "hold only after the last retry: `... && NumJobCompletions > JobMaxRetries`"
                      : fmt::format("narrow `{}`, or take `{}` out", winner.name, loser.name));
    reportCause(group, loser, loser.root(), std::move(diagnostic), isHarmless ? Severity::Note : Severity::Warning,
                trial != nullptr ? std::optional(witnessOf(group, *trial)) : std::nullopt)
        .restsOn(winner);
}

/// The condition's bounds for a first attempt whose age lies between the two.
evaluator::Bounds whileRunningFor(PolicyGroup& group, const PolicyExpression& condition, Seconds least, Seconds most) {
    const JobStates& states = group.reach().states();
    evaluator::AbstractAd state = states.in(Phase::Running);
    for (const char* date :
         {"EnteredCurrentStatus", "JobCurrentStartDate", "JobCurrentStartExecutingDate", "ShadowBday"})
        states.assume(state, date,
                      evaluator::Bounds::ofIntegers(states.clock().low - most, states.clock().high - least));
    return group.reach().ask(condition, state);
}

/// `allowed_job_duration` or its twin, beside a limit on the same time that is written out.
void checkAgainstDuration(PolicyGroup& group, const PolicyExpression& limit, const PolicyExpression& condition) {
    const double seconds = constantNumber(limit.root()).value_or(0);
    const auto isOtherThanAge = [](const htcondor::AttributeInfo& info) {
        return !isDate(info) && info.name != "JobStatus";
    };
    if (seconds < base::kMinute || seconds > 1e9 || !group.reads(condition, isDate) ||
        group.reads(condition, isOtherThanAge) || group.variesByJob(*limit.expression, limit.root()) ||
        group.variesByJob(*condition.expression, condition.root()))
        return;
    const auto allowed = static_cast<Seconds>(seconds);
    const NodeBounds& whole = group.reach().of(condition.root());
    const bool isForRunningJobs =
        canBeTrue(condition, whole.in(Phase::Running)) && std::ranges::none_of(kPhases, [&](Phase phase) {
            return !isInShadow(phase) && canBeTrue(condition, whole.in(phase));
        });
    // A wider margin than this is no backstop for a slow transfer.
    const bool limitWins =
        isForRunningJobs && !canBeTrue(condition, whileRunningFor(group, condition, 0, allowed * 3 / 2));
    if (!limitWins && !isAlwaysTrue(condition, whileRunningFor(group, condition, allowed * 9 / 10, allowed))) return;
    const PolicyExpression& winner = limitWins ? limit : condition;
    const PolicyExpression& loser = limitWins ? condition : limit;
    Diagnostic diagnostic(
        fmt::format("`{}` never takes effect, because `{}` always acts first", loser.name, winner.name));
    diagnostic.label(loser.locate(loser.root()), "the longer limit")
        .label(winner.locate(winner.root()), "the shorter one");
    reportCause(group, loser, loser.root(), std::move(diagnostic), Severity::Warning).restsOn(winner);
}

void checkPreemptedPolicy(PolicyGroup& group) {
    for (const PolicyExpression* limit : group.policies()) {
        if (limit->role != Role::JobDuration && limit->role != Role::ExecuteDuration) continue;
        for (const PolicyExpression* condition : group.conditions({Role::Hold, Role::Remove}))
            checkAgainstDuration(group, *limit, *condition);
    }
    const std::vector<const PolicyExpression*> conditions =
        group.conditions({Role::Hold, Role::Release, Role::Remove, Role::ExitHold, Role::ExitRemove});
    std::size_t pairs = 0;
    for (const PolicyExpression* loser : conditions) {
        for (const PolicyExpression* winner : conditions) {
            // One knob may have a value for each daemon.
            if (base::sameName(winner->attribute, loser->attribute) || !canTakeTurn(*winner, *loser) ||
                !mayImply(group, *loser, *winner))
                continue;
            if (++pairs > kMostPairs) return;
            const bool varies = group.variesByJob(*loser->expression, loser->root()) ||
                                group.variesByJob(*winner->expression, winner->root());
            if (!varies && group.reach().implies(*loser, *winner)) reportPreemption(group, *winner, *loser);
        }
    }
}

}  // namespace

RuleCheck preemptedPolicyCheck() { return {Severity::Warning, Layer::Release, inEachGroup<checkPreemptedPolicy>}; }

}  // namespace holdcheck::linter
