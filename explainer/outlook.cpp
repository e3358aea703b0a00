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

Outlook quietOutlook(const QueuedJob& job, const Check& check) {
    if (check.inShadow()) {
        std::vector<std::string> open;
        for (const RulePtr& rule : job.policy().allRules()) {
            if ((applies(*rule, check) || rule->role == Role::Preempt) && job.readsUsage(*rule))
                open.push_back("`" + rule->name + "`");
        }
        if (open.empty()) return {"no policy stops it while it runs"};
        return {
            fmt::format("nothing fires now; whether {} will depends on what the job uses", base::listed(open, "or"))};
    }
    if (check.status != JobStatus::Held)
        return {fmt::format("no policy acts on it while it is {}", nameOf(check.status))};
    const std::string bar = releaseBarOf(job, check);
    const bool missesPoolRules = job.integer(Attr::HoldReasonCode) == htcondor::hold_code::kSystemPolicy &&
                                 std::ranges::none_of(job.policy().scheddRules(), [&](const RulePtr& rule) {
                                     return rule->system && !job.isOnlyQuoted(*rule);
                                 });
    if (bar.empty() && missesPoolRules)
        return {
            .summary = "no rule of the job releases or removes it; the pool's rules are not known, and one of them may",
            .isKnown = false};
    return {"it stays held: " + (bar.empty() ? "no policy releases or removes it" : bar)};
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
        if (!job.unknownsBehind(*rule, check).empty() && !job.looksUnmeasured()) continue;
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

/// Why a partial ad does not tell what happens up to the prospect's end; empty if it does.
std::string doubtAbout(const QueuedJob& job, const Check& check, const Prospect& next, JobExplanation& explanation) {
    if (!job.isPartial()) return {};
    // The usage of a running job is made up in any case.
    const bool sparesUsage = check.inShadow();
    const evaluator::Context later =
        job.contextAt(next.action ? next.date : next.date + simulator::Conditions().horizon, check.status);
    for (const RulePtr& rule : job.rulesFor(check.status)) {
        if (!applies(*rule, check)) continue;
        std::vector<std::string> unknowns =
            job.unknownsBehind(*rule, {check.ad, later, check.pool, check.status}, sparesUsage);
        if (unknowns.empty()) unknowns = job.unknownsBehind(*rule, check, sparesUsage);
        // Usage that has grown by then no longer overrules the rest of the rule.
        if (const Moment* last = next.action ? next.action->moment.get() : nullptr;
            unknowns.empty() && last != nullptr && policy::isJobRule(next.action->rule->role))
            unknowns = job.unknownsBehind(*rule, {last->ad, last->context, check.pool, last->status}, sparesUsage);
        if (!unknowns.empty()) return fmt::format("not known: `{}` {}", rule->name, explanation.lacks(unknowns));
    }
    return {};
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
    outlook.summary = doubtAbout(job, check, next, explanation);
    if (!outlook.summary.empty()) {
        outlook.isKnown = false;
        next.action.reset();
    } else if (next.action) {
        outlook = {actionSummary(job, next, check), next.action->kind,
                   job.now() ? std::optional(next.date) : std::nullopt, next.action->rule->name};
    } else {
        outlook = quietOutlook(job, check);
    }
    if (job.isPartial() && outlook.isKnown && !next.action) outlook.summary += ", as far as this partial ad shows";
    if (job.inFull() && next.action) {
        Event& action = *next.action;
        if (!action.premature) action.premature = unmeasuredUsage(job, *action.rule, *action.moment);
        explanation.findings.push_back(firingFinding(action, job.release()));
    }
    if (job.inFull()) addQuietFindings(job, check, next.action ? next.action->rule.get() : nullptr, explanation);
    if (status == JobStatus::Held)
        explainRelease(job, outlook.action == Event::Kind::Release ? next.date : job.clock(), explanation);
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
