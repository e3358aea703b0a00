#include "policy/decision.h"

#include <fmt/core.h>

#include <cmath>

#include "htcondor/hold_codes.h"
#include "policy/job_rules.h"

namespace holdcheck::policy {
namespace {

using evaluator::Value;
using htcondor::Behaviour;
namespace hold_code = htcondor::hold_code;

std::optional<std::int64_t> checkedInteger(const Check& check, Attr attr) {
    return wholeNumber(check.ad.at(slotOf(attr)).value);
}

bool nonNumberFires(Role role) { return role == Role::LeaveInQueue || role == Role::SubmitRequirement; }

/// Whether a duration limit or the date in `TimerRemove` has passed at `now`.
bool limitHasPassed(Role role, std::int64_t limit, const Check& check, std::int64_t now) {
    if (role == Role::TimerRemove) return limit >= 0 && limit < now;
    const std::int64_t shadowStart = checkedInteger(check, Attr::ShadowBday).value_or(now);
    if (role == Role::JobDuration) return now - shadowStart >= limit;

    const std::optional<std::int64_t> executeStart = checkedInteger(check, Attr::JobCurrentStartExecutingDate);
    const htcondor::Release& release = check.context.release;
    const bool skipsInstantStart = release.has(Behaviour::ExecuteLimitSkipsInstantStart) &&
                                   !release.has(Behaviour::ExecuteLimitCoversInstantStart);
    if (!executeStart || *executeStart < shadowStart || (*executeStart == shadowStart && skipsInstantStart))
        return false;
    return now - std::max(*executeStart, checkedInteger(check, Attr::TransferOutFinished).value_or(0)) > limit;
}

bool mayBeReleased(const Check& check) {
    if (checkedInteger(check, Attr::HoldReasonCode) == hold_code::kUserRequest &&
        check.context.release.has(Behaviour::UserHoldsNotReleased))
        return false;
    return check.pool.maxReleases < 0 || checkedInteger(check, Attr::NumHolds).value_or(0) < check.pool.maxReleases;
}

/// Whether an old shadow holds the job, and an old schedd stops looking at it.
bool nonNumberEndsCheck(const Rule& rule, const htcondor::Release& release) {
    if (rule.role == Role::TimerRemove) return true;
    return !rule.system && rule.isCondition() && rule.role != Role::LeaveInQueue &&
           !release.has(Behaviour::NonNumberIsIgnored);
}

std::string limitText(std::int64_t limit, const htcondor::Release& release) {
    if (!release.has(Behaviour::ClockInDurationReason) || limit < 0) return std::to_string(limit);
    const std::string clock = base::formatClock(limit);
    return limit < base::kHour ? clock.substr(2) : clock;
}

Value customPart(const evaluator::CompiledPtr& ofSystem, std::optional<Attr> ofJob, const Rule& rule,
                 const Check& check) {
    if (rule.system) return ofSystem ? ofSystem->run(check.ad, check.context).value : Value();
    return ofJob ? valueAt(slotOf(*ofJob), check.ad, check.context) : Value();
}

int codeOf(const Rule& rule) {
    if (rule.role == Role::Vacate) return hold_code::kJobPolicyVacate;
    if (rule.role != Role::Hold && rule.role != Role::ExitHold) return 0;
    return rule.system ? hold_code::kSystemPolicy : hold_code::kJobPolicy;
}

}  // namespace

bool applies(const Rule& rule, const Check& check) {
    const bool held = check.status == htcondor::JobStatus::Held;
    const bool completed = check.status == htcondor::JobStatus::Completed;
    if (check.status == htcondor::JobStatus::Removed) return false;
    if (held && checkedInteger(check, Attr::HoldReasonCode) == hold_code::kSpoolingInput) return false;
    switch (rule.role) {
    case Role::JobDuration:
    case Role::ExecuteDuration: return check.inShadow();
    case Role::Vacate: return check.inShadow() && !check.atExit;
    case Role::Hold: return !held && !(completed && check.context.release.has(Behaviour::CompletedJobsNotHeld));
    case Role::Release: return held && mayBeReleased(check);
    case Role::TimerRemove:
    case Role::Remove: return true;
    case Role::ExitHold:
    case Role::ExitRemove: return check.atExit;
    case Role::LeaveInQueue: return completed;
    default: return false;
    }
}

bool firesWhenFalse(Role role) {
    return role == Role::ExitRemove || role == Role::LeaveInQueue || role == Role::SubmitRequirement;
}

bool cutsToInteger(Role role) { return isJobRule(role); }

// NaN is true either way: x86-64 cuts it to an integer other than 0.
bool isTrueFor(Role role, double number) { return cutsToInteger(role) ? !(std::abs(number) < 1) : number != 0; }

Reading readCondition(Role role, const Value& value) {
    if (!value.isNumber()) return nonNumberFires(role) ? Reading::Fires : Reading::NotANumber;
    return isTrueFor(role, value.number()) != firesWhenFalse(role) ? Reading::Fires : Reading::Quiet;
}

Readings readCondition(Role role, const evaluator::Bounds& bounds) {
    const auto& integers = bounds.integers;
    const auto& reals = bounds.reals;
    const bool mayBeTrue = bounds.isTrue || bounds.nan || (integers && (integers->low != 0 || integers->high != 0)) ||
                           (reals && (isTrueFor(role, reals->low) || isTrueFor(role, reals->high)));
    const bool mayBeFalse = bounds.isFalse || (integers && bounds.contains(Value::ofInteger(0))) ||
                            (reals && (bounds.contains(Value::ofReal(0.0)) || bounds.contains(Value::ofReal(-0.0)))) ||
                            (reals && cutsToInteger(role) && reals->low < 1 && reals->high > -1);
    const bool inverts = firesWhenFalse(role);
    return {.quiet = inverts ? mayBeTrue : mayBeFalse,
            .fires = (inverts ? mayBeFalse : mayBeTrue) || (bounds.mayBeNonNumber() && nonNumberFires(role)),
            .notANumber = bounds.mayBeNonNumber() && !nonNumberFires(role)};
}

Reading readValue(const Rule& rule, const Value& value, const Check& check) {
    if (rule.role == Role::ExitRemove && isLiteralUndefined(*rule.expression()) &&
        !check.context.release.has(Behaviour::UndefinedExitRemoveCompletes))
        return Reading::Fires;
    if (rule.isCondition()) return readCondition(rule.role, value);
    if (!value.isNumber()) return Reading::NotANumber;
    return limitHasPassed(rule.role, wholeNumber(value).value_or(0), check, check.context.now) ? Reading::Fires
                                                                                               : Reading::Quiet;
}

bool holdsOnNonNumber(const Rule& rule, const Check& check) {
    return check.inShadow() && nonNumberEndsCheck(rule, check.context.release);
}

Hidden hiddenByNonNumber(const Rule& rule, const htcondor::Release& release) {
    if (rule.system) return Hidden::None;
    if (nonNumberEndsCheck(rule, release)) return Hidden::All;
    return release.has(Behaviour::SystemPolicyNotMasked) ? Hidden::None : Hidden::SameRole;
}

bool mayAct(const Rule& rule, const evaluator::Bounds& bounds, const Check& check, std::int64_t lastTime) {
    if (bounds.mayBeNonNumber() && (holdsOnNonNumber(rule, check) || firesWhenFalse(rule.role))) return true;
    if (rule.isCondition()) return readCondition(rule.role, bounds).fires;
    const std::optional<Value> limit = bounds.only();
    return !limit || (limit->isNumber() && limitHasPassed(rule.role, wholeNumber(*limit).value_or(0), check, lastTime));
}

[[gnu::flatten]] std::optional<Firing> decide(const Rules& rules, const Check& check, EvaluationListener* listener) {
    std::optional<Role> masked;
    for (const RulePtr& rule : rules) {
        if (rule->role == masked || !applies(*rule, check)) continue;
        const evaluator::Outcome outcome = rule->condition->run(check.ad, check.context);
        if (listener != nullptr) listener->evaluated(rule, outcome, check);
        const Reading reading = readValue(*rule, outcome.value, check);
        if (reading == Reading::Fires) return Firing{rule};
        if (reading == Reading::Quiet) continue;
        const Hidden hidden = hiddenByNonNumber(*rule, check.context.release);
        if (hidden == Hidden::All) return check.inShadow() ? std::optional(Firing{rule, true}) : std::nullopt;
        if (hidden == Hidden::SameRole) masked = rule->role;
    }
    return std::nullopt;
}

Reason reasonFor(const Firing& firing, const Check& check, bool inWords) {
    const Rule& rule = *firing.rule;
    if (firing.notANumber) return {hold_code::kJobPolicyUndefined, 0, rule.description + " evaluated to UNDEFINED"};
    if (rule.role == Role::JobDuration || rule.role == Role::ExecuteDuration) {
        const bool ofJob = rule.role == Role::JobDuration;
        const std::int64_t limit = wholeNumber(rule.condition->run(check.ad, check.context).value).value_or(0);
        return {ofJob ? hold_code::kJobDurationExceeded : hold_code::kExecuteDurationExceeded, 0,
                fmt::format("The job exceeded allowed {} duration of {}", ofJob ? "job" : "execute",
                            limitText(limit, check.context.release))};
    }
    const JobRuleInfo& info = jobRuleInfo(rule.role);
    const auto subcode = static_cast<int>(wholeNumber(customPart(rule.subcode, info.subcode, rule, check)).value_or(0));
    if (!inWords) return {codeOf(rule), subcode};
    const Value text = customPart(rule.reason, info.reason, rule, check);
    return {codeOf(rule), subcode,
            text.isString() && !text.string().empty()
                ? text.string()
                : rule.description + (firesWhenFalse(rule.role) ? " evaluated to FALSE" : " evaluated to TRUE")};
}

}  // namespace holdcheck::policy
