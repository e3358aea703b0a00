// What policy will do with a job from the state that its ad shows.
#include <fmt/core.h>

#include <algorithm>

#include "explainer/explain.h"
#include "explainer/prospect.h"
#include "explainer/wording.h"
#include "htcondor/hold_codes.h"
#include "simulator/report/findings.h"

namespace holdcheck::explainer {
namespace {

using base::Diagnostic;
using base::formatDuration;
using htcondor::JobStatus;
using policy::applies;
using policy::Attr;
using policy::Check;
using policy::Reading;
using policy::Role;
using policy::Rule;
using policy::RulePtr;
using simulator::Event;
using simulator::Moment;

/// Why no release expression is even tried; empty if they are.
std::string releaseBarOf(const QueuedJob& job, const Check& check) {
    if (applies(Rule{.role = Role::Release}, check)) return {};
    if (!applies(Rule{.role = Role::Remove}, check)) return "no policy is evaluated until its input has been spooled";
    if (job.pool().maxReleases < 0 || job.integer(Attr::NumHolds).value_or(0) < job.pool().maxReleases)
        return fmt::format("since {}, policy does not release what `condor_hold` held",
                           firstReleaseWith(htcondor::Behaviour::UserHoldsNotReleased));
    return fmt::format("`NumHolds` is {}, which has reached `SYSTEM_MAX_RELEASES` = {}",
                       job.integer(Attr::NumHolds).value_or(0), job.pool().maxReleases);
}

std::string actionSummary(const QueuedJob& job, const Prospect& next, const Check& check) {
    const std::string what = deedOf(*next.action);
    const bool usesUsage = check.inShadow() && job.readsUsage(*next.action->rule);
    const base::Seconds wait = next.date - check.context.now;
    if (wait == 0)
        return fmt::format("{} at the next check, within {}{}", what, formatDuration(job.checkInterval()),
                           usesUsage ? ", if the queue's figures are current" : "");
    const JobStatus status = check.status;
    const std::string proviso =
        status == JobStatus::Held ? ""
        : usesUsage
            ? "if it goes on as it has so far, "
            : fmt::format("if it is still {}, ", status == JobStatus::Completed ? "in the queue" : nameOf(status));
    return fmt::format("{}{} in {}, at the first check from {}", proviso, what, formatDuration(wait),
                       dateText(next.date));
}

std::string quietSummary(const QueuedJob& job, const Check& check) {
    if (check.inShadow()) {
        std::vector<std::string> open;
        for (const RulePtr& rule : job.policy().allRules()) {
            if ((applies(*rule, check) || rule->role == Role::Preempt) && job.readsUsage(*rule))
                open.push_back("`" + rule->name + "`");
        }
        if (open.empty()) return "no policy stops it while it runs";
        return fmt::format("nothing fires now; whether {} will depends on what the job uses", base::listed(open, "or"));
    }
    if (check.status != JobStatus::Held)
        return fmt::format("no policy acts on it while it is {}", nameOf(check.status));
    const std::string bar = releaseBarOf(job, check);
    const bool missesPoolRules = job.integer(Attr::HoldReasonCode) == htcondor::hold_code::kSystemPolicy &&
                                 std::ranges::none_of(job.policy().scheddRules(), [&](const RulePtr& rule) {
                                     return rule->system && !job.isOnlyQuoted(*rule);
                                 });
    if (bar.empty() && missesPoolRules)
        return "no rule of the job releases or removes it; the pool's rules are not known, and one of them may";
    return "it stays held: " + (bar.empty() ? "no policy releases or removes it" : bar);
}

/// Shows what each rule that does not act makes of the job now.
void addQuietFindings(const QueuedJob& job, const Check& check, const Rule* acting, JobExplanation& explanation) {
    const Moment now{0, check.status, check.ad, check.context};
    for (const RulePtr& rule : job.rulesFor(now.status)) {
        if (rule.get() == acting || !applies(*rule, check) || rule->role == Role::LeaveInQueue) continue;
        const evaluator::Outcome outcome = rule->condition->run(check.ad, check.context);
        const Reading reading = policy::readValue(*rule, outcome.value, check);
        const bool isHazard =
            reading == Reading::NotANumber || (outcome.metNaN && evaluator::birthplace(now.explain(*rule)) != nullptr);
        Diagnostic finding =
            isHazard ? hazardFinding(rule, now, false, job.release()) : simulator::explainRule(*rule, now);
        if (reading == Reading::Fires)
            finding.note("HTCondor does not get to it: an earlier rule acts first, or is not a number and hides it");
        if (reading == Reading::NotANumber && job.looksUnmeasured() && job.readsUsage(*rule))
            finding.as(base::Severity::Warning, finding.rule)
                .note("such a job may never report its usage, and the policy is then blind");
        if (rule->role == Role::Release && job.integer(Attr::NumHolds) > 1 &&
            job.reads(*rule, {{Attr::NumHolds, Attr::NumHoldsByReason}}))
            finding.note("`NumHolds` counts writes of the hold code, and one hold of a running job makes several")
                .help("count `JobRunCount` instead");
        explanation.findings.push_back(std::move(finding));
    }
}

/// Warns if the job would be held again at once for what its last attempt left in the ad.
void addRepeatedHold(const QueuedJob& job, const Prospect& again, JobExplanation& explanation) {
    if (!again.action || again.action->kind != Event::Kind::Hold || again.action->runTime) return;
    explanation.outlook->summary +=
        fmt::format("; once released, {} again {}", deedOf(*again.action),
                    again.action->beforeExecute ? "as it starts" : "unless it starts first");
    explanation.findings.push_back(firingFinding(*again.action, job.release())
                                       .as(base::Severity::Warning, "held-again")
                                       .note("this is after a release"));
}

/// Warns if a job that the machine held for its size would be released to a slot that is no larger.
void addUnchangedRequest(const QueuedJob& job, std::int64_t date, JobExplanation& explanation) {
    namespace code = htcondor::hold_code;
    if (job.integer(Attr::HoldReasonCode) != code::kOutOfResources) return;
    const std::optional<std::int64_t> subcode = job.integer(Attr::HoldReasonSubCode);
    const bool isDisk =
        subcode == code::kDiskSubcode ||
        (subcode != code::kMemorySubcode && base::lower(job.stopReason()).find("disk") != std::string::npos);
    const evaluator::Slot request = policy::slotOf(isDisk ? Attr::RequestDisk : Attr::RequestMemory);
    const std::optional<std::int64_t> next =
        policy::wholeNumber(policy::valueAt(request, adAfterRelease(job, date), job.contextAt(date)));
    const std::optional<std::int64_t> had = job.integer(isDisk ? Attr::DiskProvisioned : Attr::MemoryProvisioned);
    // Where the ad does not say what the slot had, only a plain number is sure not to have grown.
    if (!next || (had ? *next > *had : job.ad().at(request).expression != nullptr)) return;
    const std::string_view name = job.ad().name(request);
    explanation.outlook->summary += fmt::format("; `{}` does not grow, so it is likely to be held again", name);
    explanation.findings.push_back(
        Diagnostic(fmt::format("after a release, the job asks for {} {}, no more than it ran out of", *next,
                               isDisk ? "KiB of disk" : "MiB of memory"))
            .as(base::Severity::Warning, "held-again")
            .help(fmt::format("raise the request first: `condor_qedit {} {} VALUE`",
                              explanation.job.empty() ? "ID" : explanation.job, name)));
}

}  // namespace

void explainOutlook(const QueuedJob& job, JobExplanation& explanation) {
    const JobStatus status = *job.status();
    const bool hasLeft = status == JobStatus::Removed ||
                         (status == JobStatus::Completed && job.integer(Attr::LeaveJobInQueue).value_or(0) == 0);
    if (hasLeft) return;
    Outlook& outlook = explanation.outlook.emplace();
    if (job.checkInterval() == 0) {
        outlook.summary = "nothing: `PERIODIC_EXPR_INTERVAL` is 0, so the schedd evaluates no policy";
        return;
    }

    Prospect next = prospectOf(job, job.ad(), job.clock());
    const evaluator::Context context = job.contextAt(job.clock(), status);
    const Check check{next.start, context, job.pool(), status};
    explanation.assumptions.add(next.assumptions);
    outlook.summary = next.action ? actionSummary(job, next, check) : quietSummary(job, check);
    if (next.action) {
        Event& action = *next.action;
        outlook.action = action.kind;
        outlook.policy = action.rule->name;
        if (job.now()) outlook.date = next.date;
        if (!action.premature) action.premature = unmeasuredUsage(job, *action.rule, *action.moment);
        explanation.findings.push_back(firingFinding(action, job.release()));
    }
    addQuietFindings(job, check, next.action ? next.action->rule.get() : nullptr, explanation);
    if (status == JobStatus::Held && outlook.action != Event::Kind::Remove)
        addRepeatedHold(job, prospectAfterRelease(job, next.date), explanation);
    if (outlook.action == Event::Kind::Release) addUnchangedRequest(job, next.date, explanation);
    if (check.inShadow()) {
        explanation.notes.push_back(
            fmt::format("the queue's figures for a running job are up to {} older than those that its policy sees",
                        formatDuration(job.pool().queueUpdateInterval)));
    }
    if (!job.now())
        explanation.notes.emplace_back(
            "the ad has no dates, so rules that use the clock cannot be followed; give `--now`");
}

}  // namespace holdcheck::explainer
