// What policy will do with a job from the state that its ad shows.
#include <fmt/core.h>

#include <algorithm>

#include "explainer/explain.h"
#include "explainer/forecast.h"
#include "explainer/reconstruction.h"
#include "explainer/wording.h"
#include "htcondor/hold_codes.h"
#include "simulator/lifecycle/transitions.h"
#include "simulator/report/findings.h"

namespace holdcheck::explainer {
namespace {

using base::Diagnostic;
using base::formatDuration;
using htcondor::JobStatus;
using policy::applies;
using policy::Attr;
using policy::Check;
using policy::Firing;
using policy::JobAd;
using policy::Reading;
using policy::Role;
using policy::Rule;
using policy::RulePtr;
using simulator::Event;
using simulator::Moment;

Event::Kind actionOf(const Firing& firing) {
    if (firing.notANumber) return Event::Kind::Hold;
    switch (firing.rule->role) {
    case Role::Release: return Event::Kind::Release;
    case Role::Vacate: return Event::Kind::Vacate;
    case Role::TimerRemove:
    case Role::Remove: return Event::Kind::Remove;
    default: return Event::Kind::Hold;
    }
}

Diagnostic forecastFinding(const QueuedJob& job, const Firing& firing, const Moment& moment,
                           std::optional<simulator::Prematurity> premature) {
    if (firing.notANumber) return hazardFinding(firing.rule, moment, true, job.release());
    return firingFinding({.kind = actionOf(firing),
                          .rule = firing.rule,
                          .moment = std::make_shared<const Moment>(moment),
                          .premature = std::move(premature)});
}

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

std::string actionSummary(const QueuedJob& job, const Forecast& next, base::Seconds interval) {
    const Event::Kind action = actionOf(*next.firing);
    const std::string what =
        fmt::format("`{}` {}s it", next.firing->rule->name, action == Event::Kind::Vacate ? "evict" : nameOf(action));
    const bool mayBeStale =
        next.moment.status == JobStatus::Running && job.reads(*next.firing->rule, usageAttributes());
    if (next.moment.time == 0)
        return fmt::format("{} at the next check, within {}{}", what, formatDuration(interval),
                           mayBeStale ? ", if the queue's figures are current" : "");
    const JobStatus status = next.moment.status;
    const std::string proviso =
        status == JobStatus::Held
            ? ""
            : fmt::format("if it is still {}, ", status == JobStatus::Completed ? "in the queue" : nameOf(status));
    return fmt::format("{}{} in {}{}, at the first check from {}", proviso, what, next.isProved ? "" : "about ",
                       formatDuration(next.moment.time), dateText(next.moment.context.now));
}

std::string quietSummary(const QueuedJob& job, const Forecast& next, const Check& check) {
    const std::string span =
        next.isProved ? "" : " at the checks tried, over the next " + formatDuration(next.moment.time);
    if (check.inShadow()) {
        std::vector<std::string> open;
        for (const RulePtr& rule : job.rulesFor(check.status)) {
            if (applies(*rule, check) && job.reads(*rule, usageAttributes())) open.push_back("`" + rule->name + "`");
        }
        if (open.empty()) return "no policy stops it while it runs" + span;
        return fmt::format("nothing fires now; whether {} will depends on what the job uses", base::listed(open, "or"));
    }
    if (check.status != JobStatus::Held)
        return fmt::format("no policy acts on it while it is {}{}", nameOf(check.status), span);
    const std::string bar = releaseBarOf(job, check);
    const bool missesPoolRules = job.integer(Attr::HoldReasonCode) == htcondor::hold_code::kSystemPolicy &&
                                 std::ranges::none_of(job.policy().allRules(), &Rule::system);
    if (bar.empty() && missesPoolRules)
        return fmt::format(
            "no rule of the job releases or removes it{}; the pool's rules are not known, and one of them may", span);
    return "it stays held: " + (bar.empty() ? "no policy releases or removes it" : bar) + span;
}

/// Shows what each rule that does not act makes of the job now.
void addQuietFindings(const QueuedJob& job, const Moment& now, const Check& check, const Rule* acting,
                      JobExplanation& explanation) {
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
        if (reading == Reading::NotANumber && job.looksUnmeasured() && job.reads(*rule, usageAttributes()))
            finding.as(base::Severity::Warning, finding.rule)
                .note("such a job may never report its usage, and the policy is then blind");
        if (rule->role == Role::Release && job.integer(Attr::NumHolds) > 1 &&
            job.reads(*rule, {{Attr::NumHolds, Attr::NumHoldsByReason}}))
            finding.note("`NumHolds` counts writes of the hold code, and one hold of a running job makes several")
                .help("count `JobRunCount` instead");
        explanation.findings.push_back(std::move(finding));
    }
}

JobAd adAfterRelease(const QueuedJob& job, const evaluator::Context& context) {
    JobAd queue(job.release());
    queue.reset(job.ad());
    simulator::transition::clearHold(queue);
    simulator::transition::setStatus(queue, JobStatus::Idle, context.now);
    return queue;
}

/// Warns if the job would be held again at once for what its last attempt left in the ad.
void addRepeatedHold(const QueuedJob& job, const evaluator::Context& context, JobExplanation& explanation) {
    JobAd queue = adAfterRelease(job, context);
    JobAd shadow = queue;
    const std::optional<simulator::SlotSize> slot = simulator::slotFor(queue.ad(), context);
    if (slot) {
        JobAd matched = queue;
        simulator::transition::match(matched, *slot, context.now);
        simulator::transition::startShadow(shadow, matched, *slot, job.release());
        if (!job.release().has(htcondor::Behaviour::SlotUpdate)) simulator::transition::execute(shadow, context.now);
        for (const Attr cpu : {Attr::RemoteUserCpu, Attr::RemoteSysCpu}) shadow.setReal(cpu, 0);
    }
    for (const auto& [ad, status] : {std::pair(&queue, JobStatus::Idle), std::pair(&shadow, JobStatus::Running)}) {
        if (status == JobStatus::Running && !slot) return;
        const Check check{ad->ad(), context, job.pool(), status};
        const std::optional<Firing> firing = policy::decide(job.rulesFor(status), check);
        if (!firing || firing->notANumber || actionOf(*firing) != Event::Kind::Hold) continue;
        const auto premature = simulator::judge(
            *firing, check, {job.policy(), nullptr, nullptr, 0, job.integer(Attr::JobRunCount) > 0, false, false});
        // Without usage, a rule on low CPU would seem to fire although the first update may come before it is tried.
        if (status == JobStatus::Running && job.reads(*firing->rule, {{Attr::RemoteUserCpu, Attr::RemoteSysCpu}}))
            return;
        Diagnostic finding = forecastFinding(job, *firing, {0, status, ad->ad(), context}, premature);
        finding.message = "after a release, " + finding.message;
        explanation.findings.push_back(finding.as(base::Severity::Warning, "held-again"));
        explanation.outlook->summary +=
            fmt::format("; once released, `{}` holds it again {}", firing->rule->name,
                        status == JobStatus::Idle ? "unless it starts first" : "as it starts");
        return;
    }
}

/// Warns if a job that the machine held for its size would be released to a slot that is no larger.
void addUnchangedRequest(const QueuedJob& job, const evaluator::Context& context, JobExplanation& explanation) {
    namespace code = htcondor::hold_code;
    if (job.integer(Attr::HoldReasonCode) != code::kOutOfResources) return;
    const std::optional<std::int64_t> subcode = job.integer(Attr::HoldReasonSubCode);
    const bool isDisk =
        subcode == code::kDiskSubcode ||
        (subcode != code::kMemorySubcode && base::lower(job.stopReason()).find("disk") != std::string::npos);
    const evaluator::Slot request = policy::slotOf(isDisk ? Attr::RequestDisk : Attr::RequestMemory);
    const JobAd queue = adAfterRelease(job, context);
    const std::optional<std::int64_t> next = policy::wholeNumber(policy::valueAt(request, queue.ad(), context));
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

/// For a running job, what fires now; else what the clock alone will make fire, since its usage is anyone's guess.
Forecast forecastFor(const QueuedJob& job, const Moment& now, const Check& check) {
    policy::Rules rules = job.rulesFor(now.status);
    std::erase_if(rules, [](const RulePtr& rule) { return rule->role == Role::LeaveInQueue; });
    if (const std::optional<Firing> firing = policy::decide(rules, check); firing || !job.now()) return {firing, now};
    if (check.inShadow())
        std::erase_if(rules, [&](const RulePtr& rule) { return job.reads(*rule, usageAttributes()); });
    return forecast(rules, now, job.pool());
}

}  // namespace

void explainOutlook(const QueuedJob& job, JobExplanation& explanation) {
    const JobStatus status = *job.status();
    const bool hasLeft = status == JobStatus::Removed ||
                         (status == JobStatus::Completed && job.integer(Attr::LeaveJobInQueue).value_or(0) == 0);
    if (hasLeft) return;
    const bool runs = status == JobStatus::Running || status == JobStatus::Suspended;
    const Moment now{0, status, runs ? shadowCopyOf(job) : job.ad(), job.contextAt(job.now().value_or(0))};
    const Check check{now.ad, now.context, job.pool(), status};
    const base::Seconds interval = runs ? job.pool().shadowInterval : job.pool().scheddInterval;
    Outlook& outlook = explanation.outlook.emplace();
    if (interval == 0 && !runs) {
        outlook.summary = "nothing: `PERIODIC_EXPR_INTERVAL` is 0, so the schedd evaluates no policy";
        return;
    }

    const Forecast next = forecastFor(job, now, check);
    outlook.summary = next.firing ? actionSummary(job, next, interval > 0 ? interval : job.pool().updateInterval)
                                  : quietSummary(job, next, check);
    if (next.firing) {
        outlook.action = actionOf(*next.firing);
        outlook.policy = next.firing->rule->name;
        if (job.now()) outlook.date = next.moment.context.now;
        explanation.findings.push_back(
            forecastFinding(job, *next.firing, next.moment, unmeasuredUsage(job, *next.firing->rule, next.moment)));
    }
    addQuietFindings(job, now, check, next.firing ? next.firing->rule.get() : nullptr, explanation);
    if (status == JobStatus::Held && outlook.action != Event::Kind::Remove)
        addRepeatedHold(job, next.firing ? next.moment.context : now.context, explanation);
    if (outlook.action == Event::Kind::Release) addUnchangedRequest(job, next.moment.context, explanation);
    if (runs) {
        explanation.notes.push_back(
            fmt::format("the queue's figures for a running job are up to {} older than those that its policy sees",
                        formatDuration(job.pool().queueUpdateInterval)));
    }
    if (!job.now())
        explanation.notes.emplace_back(
            "the ad has no dates, so rules that use the clock cannot be followed; give `--now`");
}

}  // namespace holdcheck::explainer
