// Which rule held or removed a job, on which values, and whether it should have.
#include <fmt/core.h>

#include <algorithm>

#include "explainer/explain.h"
#include "explainer/reconstruction.h"
#include "explainer/wording.h"
#include "htcondor/hold_codes.h"
#include "simulator/report/findings.h"
#include "simulator/report/labels.h"

namespace holdcheck::explainer {
namespace {

using policy::Attr;
using policy::Role;
using simulator::Event;

namespace stop_code = htcondor::hold_code;

/// Whether such a rule can leave that code; `code` is nothing for a remove.
bool canLeaveCode(const policy::Rule& rule, std::optional<int> code) {
    switch (code.value_or(-1)) {
    case -1: return rule.role == Role::Remove || rule.role == Role::TimerRemove;
    case stop_code::kJobPolicy: return !rule.system && (rule.role == Role::Hold || rule.role == Role::ExitHold);
    case stop_code::kJobPolicyUndefined:
        return !rule.system && rule.role != Role::Release && rule.role != Role::Preempt;
    case stop_code::kSystemPolicy: return rule.system && rule.role == Role::Hold;
    case stop_code::kJobDurationExceeded: return rule.role == Role::JobDuration;
    case stop_code::kExecuteDurationExceeded: return rule.role == Role::ExecuteDuration;
    default: return false;
    }
}

bool isStopByPolicy(const Stop& stop) {
    return stop.code ? isPolicyCode(*stop.code) : !stop.reason.starts_with("via condor_rm");
}

/// Whether a rule of the pool gives a fixed reason or subcode that is not the recorded one.
bool plainlyDiffers(const policy::Rule& rule, const Stop& stop) {
    const auto differs = [](const evaluator::CompiledPtr& part, const grammar::Literal& recorded) {
        return part && part->expression()->root.kind == grammar::Kind::Literal &&
               part->expression()->root.literal != recorded;
    };
    return rule.system && (differs(rule.reason, stop.reason) || differs(rule.subcode, std::int64_t{stop.subcode}));
}

policy::Rules suspectRules(const QueuedJob& job, const Stop& stop) {
    if (job.quotedRule()) return {job.quotedRule()};
    policy::Rules rules = job.policy().allRules();
    std::erase_if(rules, [&](const policy::RulePtr& rule) { return !canLeaveCode(*rule, stop.code); });
    return rules;
}

/// A rule on one reconstruction, and how well it accounts for what the ad records.
struct StopAccount {
    Event event;
    bool fires = false;
    bool sameReason = false;
    bool sameSubcode = false;
    std::string where;
    std::vector<std::string> notes;
    std::vector<std::string> unknowns;  ///< What decides it, and a partial ad leaves out.

    /// A rule with the recorded reason that does not fire is a likelier cause than another that does.
    auto fit() const { return std::tuple(sameReason, sameSubcode, fires); }
};

StopAccount accountFor(const QueuedJob& job, const Stop& stop, const policy::RulePtr& rule,
                       const Reconstruction& seen) {
    const policy::Check& check = seen.check;
    const policy::Firing firing{rule, stop.code == stop_code::kJobPolicyUndefined};
    const policy::Reading reading =
        policy::readValue(*rule, rule->condition->run(check.ad, check.context).value, check);
    const policy::Reason reason = policy::reasonFor(firing, check);
    StopAccount account{
        .event = {.kind = stop.code ? Event::Kind::Hold : Event::Kind::Remove, .finished = seen.finished, .rule = rule},
        .fires = policy::applies(*rule, check) &&
                 reading == (firing.notANumber ? policy::Reading::NotANumber : policy::Reading::Fires),
        .sameReason = reason.text == stop.reason,
        .sameSubcode = reason.subcode == stop.subcode,
        .where = seen.where,
        .notes = seen.notes,
        .unknowns = job.unknownsBehind(*rule, check)};
    if (!account.unknowns.empty()) account.fires = false;
    account.event.moment =
        std::make_shared<const simulator::Moment>(simulator::Moment{0, check.status, check.ad, check.context});
    if (account.fires || firing.notANumber)
        account.event.premature = simulator::judge(firing, check, seen.truth, job.inFull());
    return account;
}

std::optional<StopAccount> bestAccount(const QueuedJob& job, const Stop& stop) {
    std::optional<StopAccount> best;
    policy::Rules suspects = suspectRules(job, stop);
    const auto unlikely =
        std::ranges::stable_partition(suspects, [&](const auto& rule) { return !plainlyDiffers(*rule, stop); });
    for (const policy::RulePtr& rule : suspects) {
        // Those that plainly differ are tried only in case the configuration has been reworded.
        if (best && best->fires && (best->sameReason || (!unlikely.empty() && rule == unlikely.front()))) break;
        reconstruct(job, rule, [&](const Reconstruction& seen) {
            StopAccount account = accountFor(job, stop, rule, seen);
            // Among guesses for one rule, any at which it fires beats one that only words the reason alike.
            const bool isRival = best && best->event.rule != rule;
            if (!best || (isRival || account.fires == best->fires ? account.fit() > best->fit() : account.fires))
                best = std::move(account);
            return best->fires && (best->sameReason || rule == job.quotedRule());
        });
    }
    const bool isKnown = best && (best->fires || best->sameReason || suspects.size() == 1);
    return isKnown ? best : std::nullopt;
}

base::Diagnostic stopFinding(const QueuedJob& job, const StopAccount& account) {
    const Event& event = account.event;
    if (!account.fires) {
        base::Diagnostic finding = simulator::explainRule(*event.rule, *event.moment, "on what the ad still shows");
        if (!account.unknowns.empty()) return finding;
        return finding.note("the values that it acted on have been overwritten since, or the rule has been changed")
            .help("`holdcheck simulate --trace` replays the job's event log, which has more of its past");
    }
    return firingFinding(event, job.release());
}

void takeCodeFromReason(Stop& stop, JobExplanation& explanation) {
    const std::optional<int> code = htcondor::holdCodeOfReason(stop.reason);
    stop.code = code.value_or(0);
    stop.isCodeKnown = code.has_value();
    if (code) explanation.notes.emplace_back("the ad leaves out `HoldReasonCode`, so it is taken from the reason");
}

/// Codes 12 and 13 once told which side had failed, and not in which direction.
std::string causeOfTransferHold(const Stop& stop, const htcondor::Release& release) {
    const auto isSender = [&](std::string_view daemon) {
        const std::size_t failure = stop.reason.find(" failed to send file(s)");
        return failure != std::string::npos && stop.reason.find(daemon) < failure;
    };
    const bool isOldWording =
        !stop.reason.starts_with("Transfer ") && (isSender("STARTER at ") || isSender("SHADOW at "));
    if (!isOldWording && !stop.reason.starts_with("Transfer ") &&
        !release.has(htcondor::Behaviour::TransferCodesByDirection))
        return "its files could not be transferred";
    const bool isOutput = isOldWording ? isSender("STARTER at ") : stop.code == stop_code::kTransferOutputError;
    return isOutput ? "its output files could not be brought back" : "its input files could not be sent to the machine";
}

/// For a hold that no rule of the job or of the schedd made.
std::string causeOutsidePolicy(const Stop& stop, const htcondor::Release& release) {
    switch (*stop.code) {
    case 0: return "HTCondor gave no code for the cause, so only the reason tells";
    case stop_code::kUserRequest: return "a person asked for it";
    case stop_code::kSubmittedOnHold: return "it was submitted on hold";
    case stop_code::kSpoolingInput: return "it waits for its input files to reach the access point";
    case stop_code::kStartdHeldJob: return "the execute machine's policy stopped it";
    case stop_code::kTransferInputError:
    case stop_code::kTransferOutputError: return causeOfTransferHold(stop, release);
    case stop_code::kOutOfResources:
        return fmt::format("it used more {} than its slot had", ranOutOfDisk(stop) ? "disk" : "memory");
    default: break;
    }
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(*stop.code);
    if (info == nullptr) return "its code is not one of HTCondor's, so only the reason tells";
    std::string text(info->meaning);
    const std::string_view first = std::string_view(text).substr(0, text.find(' '));
    if (base::lower(first.substr(1)) == first.substr(1)) text.front() = base::lower(text.front());
    return text;
}

std::string causeWithoutRule(const Stop& stop, const htcondor::Release& release) {
    if (!stop.isCodeKnown) return "not known, since this partial ad leaves out `HoldReasonCode`";
    if (!isStopByPolicy(stop)) return stop.code ? causeOutsidePolicy(stop, release) : "a person asked for it";
    if (stop.code == stop_code::kJobDurationExceeded) return "it ran for longer than its `allowed_job_duration`";
    if (stop.code == stop_code::kExecuteDurationExceeded)
        return "it ran for longer than its `allowed_execute_duration`";
    if (stop.code == stop_code::kSystemPolicy)
        return "a rule of the pool that is not at hand; give its configuration with `--config`";
    return stop.code ? "a rule of the job that the ad does not show"
                     : "not known; if it was a rule of the pool, give its configuration with `--config`";
}

}  // namespace

bool isPolicyCode(int code) {
    return code == stop_code::kJobPolicy || code == stop_code::kJobPolicyUndefined ||
           code == stop_code::kSystemPolicy || code == stop_code::kJobDurationExceeded ||
           code == stop_code::kExecuteDurationExceeded;
}

bool ranOutOfDisk(const Stop& stop) {
    if (stop.subcode == stop_code::kDiskSubcode || stop.subcode == stop_code::kMemorySubcode)
        return stop.subcode == stop_code::kDiskSubcode;
    // The machine's name comes first, and may have any word in it.
    const std::size_t said = stop.reason.starts_with("Error from ") ? stop.reason.find(": ") + 1 : 0;
    const std::string text = base::lower(stop.reason.substr(said));
    return text.find("disk") != std::string::npos || text.starts_with(" job has ex");
}

void explainStop(const QueuedJob& job, JobExplanation& explanation) {
    Stop& stop = explanation.stop.emplace(Stop{.reason = job.stopReason()});
    const auto smallInteger = [&](Attr attr) {
        return static_cast<int>(std::clamp<std::int64_t>(job.integer(attr).value_or(0), INT32_MIN, INT32_MAX));
    };
    if (job.status() == htcondor::JobStatus::Held) {
        stop.date = job.date(Attr::EnteredCurrentStatus);
        stop.code = std::max(smallInteger(Attr::HoldReasonCode), 0);
        stop.subcode = smallInteger(Attr::HoldReasonSubCode);
        if (job.isPartial() && !job.integer(Attr::HoldReasonCode)) takeCodeFromReason(stop, explanation);
    }
    std::optional<StopAccount> account =
        isStopByPolicy(stop) || job.quotedRule() ? bestAccount(job, stop) : std::nullopt;
    if (!account) {
        stop.cause = causeWithoutRule(stop, job.release());
        if (!isStopByPolicy(stop) && stop.code != 0) stop.premature = false;
        if (stop.code == stop_code::kJobPolicyUndefined)
            stop.prematurity = simulator::Prematurity{
                simulator::Prematurity::Kind::NotANumber, {}, "the policy could not be evaluated"};
        if (stop.prematurity) stop.premature = true;
        return;
    }
    Event& event = account->event;
    if (account->fires && !event.premature) event.premature = unmeasuredUsage(job, *event.rule, *event.moment);
    stop.policy = event.rule->name;
    stop.cause = account->unknowns.empty()
                     ? fmt::format("`{}`, {}", stop.policy, account->where)
                     : fmt::format("`{}`; it {}", stop.policy, explanation.lacks(account->unknowns));
    stop.reproduced = account->fires;
    stop.prematurity = event.premature;
    if (account->fires || event.premature) stop.premature = event.premature.has_value();
    stop.reconstructed = account->notes;
    if (!job.inFull()) return;
    const evaluator::Step root = event.moment->explain(*event.rule);
    if (const evaluator::Step* born = evaluator::birthplace(root);
        born != nullptr && account->fires && stop.code == stop_code::kJobPolicyUndefined)
        stop.fault = simulator::causeInBrief(*born);
    explanation.findings.push_back(stopFinding(job, *account));
    if (!account->sameReason && event.rule != job.quotedRule() && event.rule->system)
        explanation.findings.back().note("it words its reason differently from the ad, so another rule may have acted");
}

}  // namespace holdcheck::explainer
