#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "htcondor/hold_codes.h"
#include "linter/analysis/ladder.h"
#include "linter/analysis/loops.h"
#include "linter/analysis/reach.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Bounds;
using evaluator::Step;
using grammar::Node;
using grammar::Op;
using simulator::Event;

using htcondor::hold_code::kTransferInputError;

/// Whether the restarts are how the job is meant to work: on a timetable, from checkpoints, or on a code of its choice.
bool restartsByDesign(PolicyGroup& group, const Sighting& restart) {
    const auto isCron = [](const readers::JobAttribute& attribute) {
        return base::startsWithName(attribute.name, "Cron") || base::sameName(attribute.name, "DeferralTime");
    };
    const readers::Attempt& attempt = restart.trial.trace.attempts.front();
    if (restart.policy.role != Role::ExitRemove)
        return group.jobCheckpoints() && attempt.exitCode == 0 && !attempt.exitSignal &&
               attempt.ending == readers::Attempt::Ending::Exit;
    return group.reads(restart.policy).empty() || std::ranges::any_of(group.job().attributes, isCron) ||
           attempt.exitCode > 1 || attempt.exitSignal;
}

/// A note if the job is meant to run for ever, or if something out of sight may end its loop.
Severity severityOfLoop(PolicyGroup& group, const PolicyExpression& restart) {
    const auto isOutOfSight = [&](std::string_view name) {
        const Provenance provenance = group.context().provenanceOf(name);
        return (provenance == Provenance::Site || provenance == Provenance::Hole) && group.standInFor(name) == nullptr;
    };
    // Such as `time() > Deadline`, which a job that loops comes to in any status.
    const auto hasUnknownDeadline = [&](const PolicyExpression* remove) {
        return std::ranges::any_of(chainOperands(remove->root(), Op::Or), [&](const Node* clause) {
            const Node& test = clause->bare();
            if (!isOrdering(test.op) || std::ranges::none_of(test.operands, isClockReading)) return false;
            return std::ranges::any_of(group.reads(*remove), isOutOfSight);
        });
    };
    const bool mayEnd = (restart.role == Role::ExitRemove && group.subject().isSubmitFile &&
                         group.subject().mayBeGiven("max_retries")) ||
                        std::ranges::any_of(group.conditions({Role::Remove}), hasUnknownDeadline);
    return mayEnd || group.jobIsService() ? Severity::Note : Severity::Warning;
}

std::string_view counterThatMoves(const Event& stop) {
    if (stop.kind == Event::Kind::Requeue) return "NumJobCompletions";
    return stop.runTime || stop.beforeExecute ? "JobRunCount" : "NumHolds";
}

/// The policy that restarts the job, if the trial loops.
const PolicyExpression* checkLoopOf(PolicyGroup& group, Trial& trial) {
    Search& search = group.search();
    const std::optional<std::size_t> loop = endlessRestartOf(search, trial);
    std::optional<Sighting> restart = loop ? search.sight(trial, *loop) : std::nullopt;
    if (!restart || restart->policy.origin == Origin::Machine || restartsByDesign(group, *restart)) return nullptr;
    const std::size_t stopIndex = *loop - (restart->event->kind == Event::Kind::Release ? 1 : 0);
    const Event& stop = trial.run.events[stopIndex];
    if (search.policyOf(stop.rule) != nullptr) {
        // If the hold is at fault, the loop is its effect.
        const std::optional<Sighting> stopping = search.sight(trial, stopIndex);
        if (!stopping) return &restart->policy;
        std::ranges::copy(stopping->grounds, std::back_inserter(restart->grounds));
    }

    Diagnostic diagnostic(fmt::format("`{}` restarts {} for ever", restart->policy.name, trial.probe.job));
    const Step* stuck = restart->deciding(isCounter);
    if (stuck != nullptr) {
        diagnostic.label(restart->locate(*stuck),
                         fmt::format("never ends the loop; it is {} by now", print(stuck->value)));
    } else {
        diagnostic.label(restart->policy.locate(restart->policy.root()), "nothing here counts the attempts");
    }
    const PolicyExpression* holder = search.policyOf(stop.rule);
    if (holder != nullptr && holder != &restart->policy) diagnostic.label(holder->statement, "holds it each time");
    const PolicyExpression* request = formulaFor(group, kMemoryResource);
    if (request != nullptr && isHoldFor(stop, kMemoryResource) && group.reads(*request, isMemoryUse))
        diagnostic.label(request->locate(request->root()),
                         "rests on the last usage reported, which may be far too low");
    diagnostic.help(stop.kind == Event::Kind::Requeue
                        ? "end the retries with `... || NumJobCompletions >= 3`, or use `max_retries`"
                        : fmt::format("end the retries with `... && {} < 3`", counterThatMoves(stop)));
    // A limit on starts that lets a failure to start through among many other holds is a small gap in a sound plan.
    const bool isSmallGap =
        stuck != nullptr && !stop.rule && stop.beforeExecute &&
        std::ranges::count(valuesAskedFor(restart->policy.root(), "HoldReasonCode"), stop.reason.code) == 0;
    // A job that asks for the hold with a code of its own, as after a checkpoint, also knows when to stop.
    const bool isAskedFor =
        holder != nullptr && holder->role == Role::ExitHold && trial.probe.workload.exitCode &&
        std::ranges::count(valuesAskedFor(holder->root(), "ExitCode"), *trial.probe.workload.exitCode) > 0;
    search.report(*restart, restart->step, std::move(diagnostic),
                  isSmallGap || isAskedFor ? Severity::Note : severityOfLoop(group, restart->policy));
    return isSmallGap ? nullptr : &restart->policy;
}

/// A job that has been held with `code` a million times, and for the last time within the day.
evaluator::AbstractAd heldTimeAndAgain(PolicyGroup& group, std::int64_t code, bool everExecutes,
                                       Phase phase = Phase::Held) {
    constexpr std::int64_t kMany = 1'000'000;
    const JobStates& states = group.reach().states();
    evaluator::AbstractAd state = states.in(phase);
    const std::int64_t now = states.clock().low;
    if (phase == Phase::Held) states.assume(state, "HoldReasonCode", Bounds::ofIntegers(code, code));
    states.assume(state, "EnteredCurrentStatus", Bounds::ofIntegers(now - base::kDay, now));
    for (const auto& [slot, bounds] : std::vector(state.assumed)) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(state.ad->name(slot));
        if (info == nullptr || !marksProgress(*info) || isSurelyUndefined(bounds)) continue;
        const bool isStuck = !everExecutes && isAnyOf(info->name, {"NumJobStarts", "NumJobCompletions"});
        const std::int64_t value = isStuck                                        ? 0
                                   : isDate(*info)                                ? now - 3650 * base::kDay
                                   : info->unit == htcondor::AttributeUnit::Count ? kMany
                                                                                  : kMany * kMany;
        states.assume(state, info->name, Bounds::ofIntegers(value, value));
    }
    return state;
}

/// Whether the policy reads something that might end the loop in a way that is not worked out here.
bool mayEndLoopUnseen(PolicyGroup& group, const PolicyExpression& policy) {
    return std::ranges::any_of(group.reads(policy), [&](std::string_view name) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        if (info == nullptr) return !group.reach().states().isFixed(name) && group.standInFor(name) == nullptr;
        return info->type == htcondor::AttributeType::Ad || info->name.starts_with("Last") || isRequest(*info) ||
               info->kind == htcondor::AttributeKind::Provision || isMemoryUse(*info);
    });
}

/// `member` is a policy that is part of the loop.
bool somethingElseEndsLoop(PolicyGroup& group, const PolicyExpression& release,
                           const PolicyExpression* member = nullptr) {
    const auto mayEnd = [&](const PolicyExpression& policy) {
        if (policy.role == Role::TimerRemove) return true;
        const bool stops = policy.part == Part::Condition &&
                           (policy.role == Role::Remove || policy.role == Role::Hold || policy.role == Role::WantHold);
        const auto endsLoop = [](const htcondor::AttributeInfo& info) {
            return marksProgress(info) && !isAnyOf(info.name, {"NumJobStarts", "NumJobCompletions"});
        };
        return stops && &policy != member && group.reads(policy, endsLoop);
    };
    const policy::Policy* simulated = group.search().simulated();
    return simulated == nullptr || simulated->pool().maxReleases >= 0 ||
           group.reach().states().clock().low != group.reach().states().clock().high ||
           mayEndLoopUnseen(group, release) || std::ranges::any_of(group.subject().policies, mayEnd) ||
           (group.subject().isSubmitFile && std::ranges::any_of(*group.subject().pool, mayEnd));
}

std::string_view counterOfHolds(PolicyGroup& group) {
    return htcondor::findAttribute("NumHolds")->existsIn(group.subject().release) ? "NumHolds" : "JobRunCount";
}

void reportRetriesByReason(PolicyGroup& group, const PolicyExpression& release, bool namesCodes) {
    Diagnostic diagnostic(fmt::format("`{}` retries a hold whose reason matches for ever", release.name));
    diagnostic.label(release.locate(release.root()), "nothing here counts the attempts")
        .help(fmt::format("end the retries with `... && {} < 5`", counterOfHolds(group)));
    // Who names both the code and the words has one passing fault in mind.
    reportCause(group, release, release.root(), std::move(diagnostic),
                namesCodes ? Severity::Note : severityOfLoop(group, release));
}

/// No probe meets most of the holds that come from outside the policies, so this is proved from the bounds.
void checkRetriesOfOutsideHolds(PolicyGroup& group, const PolicyExpression& release) {
    const Reachability& reach = group.reach();
    if (somethingElseEndsLoop(group, release)) return;
    std::vector<std::int64_t> codes = valuesAskedFor(release.root(), "HoldReasonCode");
    std::erase_if(codes, [](std::int64_t code) { return htcondor::findHoldCode(code) == nullptr; });
    const bool namesCodes = !codes.empty();
    if (!namesCodes) codes = {kTransferInputError};
    const auto countsStarts = [&](const PolicyExpression* policy) { return group.reads(*policy, isCounter); };
    for (const std::int64_t code : codes) {
        const auto isOwn = [&](const HoldCause& cause) { return cause.codes.low == code; };
        const auto covers = [&](const HoldCause& cause) { return cause.codes.low <= code && code <= cause.codes.high; };
        const bool isOneOff =
            code == htcondor::hold_code::kUserRequest || code == htcondor::hold_code::kSubmittedOnHold;
        // Each retry asks for more, until the job fits or no machine does.
        const bool isClimbed =
            (code == htcondor::hold_code::kOutOfResources || code == htcondor::hold_code::kSystemPolicy ||
             code == htcondor::hold_code::kStartdHeldJob) &&
            formulaFor(group, kMemoryResource) != nullptr;
        if (isOneOff || isClimbed || std::ranges::any_of(reach.ownHolds(), isOwn) ||
            std::ranges::none_of(reach.holdCauses(), covers))
            continue;
        const bool isUnbounded = canBeTrue(release, reach.ask(release, heldTimeAndAgain(group, code, true))) &&
                                 std::ranges::none_of(group.conditions({Role::Remove, Role::Hold}), countsStarts);
        const bool failsBeforeStart = namesCodes && code == kTransferInputError &&
                                      group.subject().release.has(htcondor::Behaviour::TransferCodesByDirection);
        if (!isUnbounded &&
            !(failsBeforeStart && canBeTrue(release, reach.ask(release, heldTimeAndAgain(group, code, false)))))
            continue;
        const Node* starts = isUnbounded ? nullptr : findAttributeIn(release.root(), isCounter);
        if (findAttributeIn(release.root(), "HoldReason") != nullptr && isUnbounded)
            return reportRetriesByReason(group, release, namesCodes);
        Diagnostic diagnostic(fmt::format("`{}` retries a hold with code {} for ever", release.name, code));
        diagnostic
            .label(release.locate(starts != nullptr ? *starts : release.root()),
                   starts != nullptr ? "does not grow when input transfer fails" : "no limit applies to that code")
            .note(fmt::format("code {}: {}", code, htcondor::findHoldCode(code)->meaning))
            .help(fmt::format("end the retries with `... && {} < 5`", counterOfHolds(group)));
        reportCause(group, release, release.root(), std::move(diagnostic), severityOfLoop(group, release));
        return;
    }
}

/// A hold on a count is true again after the release, as a count never falls. No simulated job counts that far.
void checkReleaseOfCountingHold(PolicyGroup& group, const PolicyExpression& release, const HoldCause& cause) {
    const PolicyExpression& hold = *cause.policy;
    const Node* counter = findAttributeIn(hold.root(), isCounter);
    if (counter == nullptr || hold.role != Role::Hold || somethingElseEndsLoop(group, release, &hold)) return;
    const Reachability& reach = group.reach();
    evaluator::AbstractAd held = heldTimeAndAgain(group, cause.codes.low, true);
    reach.states().assume(held, cause);
    if (const auto reason = reach.reasonOf(cause)) reach.states().assume(held, "HoldReason", Bounds::of(*reason));
    const evaluator::AbstractAd released = heldTimeAndAgain(group, cause.codes.low, true, Phase::Released);
    const auto mayRemove = [&](const PolicyExpression* remove) {
        return canBeTrue(*remove, reach.ask(*remove, held)) || canBeTrue(*remove, reach.ask(*remove, released));
    };
    // Of an unknown reason, nothing says that the release asks for it.
    const bool mayAskForOther = findAttributeIn(release.root(), "HoldReason") != nullptr && !reach.reasonOf(cause);
    if (mayAskForOther || !isAlwaysTrue(hold, reach.ask(hold, released)) ||
        !canBeTrue(release, reach.ask(release, held)) ||
        std::ranges::any_of(group.conditions({Role::Remove}), mayRemove))
        return;
    Diagnostic diagnostic(fmt::format("`{}` and `{}` pass a job back and forth for ever", release.name, hold.name));
    diagnostic.label(release.locate(release.root()), "no limit applies to that hold")
        .label(hold.locate(*counter), "no lower after a release")
        .help("give that hold a subcode of its own, and leave it out of the release");
    reportCause(group, release, release.root(), std::move(diagnostic), Severity::Warning).restsOn(hold);
}

/// `JobRunCount > 3` where `<` was meant: the first holds are final, and after those nothing is.
void checkReversedBound(PolicyGroup& group, const PolicyExpression& release) {
    const Node* floor = nullptr;
    for (const Node* clause : chainOperands(release.root(), Op::And)) {
        const std::optional<ConstantTest> test = asConstantTest(*clause);
        const bool isFloor = test && (test->op == Op::Greater || test->op == Op::GreaterOrEqual) && test->constant > 1;
        if (findAttributeIn(*clause, marksProgress) == nullptr) continue;
        if (!isFloor || catalogued(*test->subject) == nullptr || !isCounter(*catalogued(*test->subject))) return;
        floor = clause;
    }
    if (floor == nullptr) return;
    Diagnostic diagnostic(fmt::format("`{}` retries a job only after many attempts, and then for ever", release.name));
    diagnostic.label(release.locate(*floor), "a floor, not a limit").help("turn the comparison round");
    reportCause(group, release, release.root(), std::move(diagnostic), Severity::Warning);
}

void checkUnboundedLoop(PolicyGroup& group) {
    if (group.conditions({Role::Release, Role::ExitRemove, Role::Vacate}).empty()) return;
    std::set<const PolicyExpression*> seenLooping;
    for (const ProbeKind kind : kEveryProbeKind) {
        for (Trial* trial : group.search().trials(kind)) seenLooping.insert(checkLoopOf(group, *trial));
    }
    for (const PolicyExpression* release : group.conditions({Role::Release})) {
        if (seenLooping.contains(release)) continue;
        checkReversedBound(group, *release);
        checkRetriesOfOutsideHolds(group, *release);
        for (const HoldCause& cause : group.reach().ownHolds()) checkReleaseOfCountingHold(group, *release, cause);
    }
}

}  // namespace

RuleCheck unboundedLoopCheck() { return {base::Severity::Warning, Layer::Loop, inEachGroup<checkUnboundedLoop>}; }

}  // namespace holdcheck::linter
