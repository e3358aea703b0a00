// Whether releasing a held job would only get it held again.
#include <fmt/core.h>

#include "explainer/explain.h"
#include "explainer/prospect.h"
#include "explainer/wording.h"
#include "htcondor/hold_codes.h"

namespace holdcheck::explainer {
namespace {

using policy::Attr;
using Verdict = AfterRelease::Verdict;

/// For a job that the machine held for its size.
AfterRelease afterOutgrownSlot(const QueuedJob& job, std::int64_t date, JobExplanation& explanation) {
    const bool isDisk = ranOutOfDisk(*explanation.stop);
    const evaluator::Slot request = policy::slotOf(isDisk ? Attr::RequestDisk : Attr::RequestMemory);
    const std::string_view name = job.ad().name(request);
    const std::optional<std::int64_t> next =
        policy::wholeNumber(policy::valueAt(request, adAfterRelease(job, date), job.contextAt(date)));
    const std::optional<std::int64_t> had = job.integer(isDisk ? Attr::DiskProvisioned : Attr::MemoryProvisioned);
    if (next && had && *next > *had)
        return {Verdict::Runs, fmt::format("`{}` grows to {}, from a slot of {}", name, *next, *had)};
    // Where the ad does not say what the slot had, only a plain number is sure not to have grown.
    if (!next || (!had && job.ad().at(request).expression != nullptr))
        return {Verdict::Unknown, fmt::format("the ad does not tell whether `{}` grows", name)};
    if (job.inFull()) {
        explanation.findings.push_back(
            base::Diagnostic(fmt::format("after a release, the job asks for {} {}, no more than it ran out of", *next,
                                         isDisk ? "KiB of disk" : "MiB of memory"))
                .as(base::Severity::Warning, "held-again")
                .help(fmt::format("raise the request first: `condor_qedit {} {} VALUE`",
                                  explanation.job.empty() ? "ID" : explanation.job, name)));
    }
    return {Verdict::HeldLater, fmt::format("`{}` does not grow, so it is likely to be held again", name)};
}

/// Why a partial ad does not tell what policy does with the released job; empty if it does.
std::string doubtAfterRelease(const QueuedJob& job, const Prospect& again, JobExplanation& explanation) {
    if (!job.isPartial()) return {};
    const auto doubt = [&](const policy::Rule& rule, const policy::Check& seen) {
        const std::vector<std::string> unknowns = job.unknownsBehind(rule, seen);
        return unknowns.empty() ? "" : fmt::format("not known: `{}` {}", rule.name, explanation.lacks(unknowns));
    };
    if (again.action && again.action->moment) {
        const simulator::Moment& seen = *again.action->moment;
        return doubt(*again.action->rule, {seen.ad, seen.context, job.pool(), seen.status});
    }
    const evaluator::Context context = job.contextAt(again.date);
    const policy::Check idle{again.start, context, job.pool(), htcondor::JobStatus::Idle};
    for (const policy::RulePtr& rule : job.rulesFor(idle.status)) {
        if (!policy::applies(*rule, idle)) continue;
        if (std::string text = doubt(*rule, idle); !text.empty()) return text;
    }
    return {};
}

AfterRelease afterRelease(const QueuedJob& job, std::int64_t date, JobExplanation& explanation) {
    namespace code = htcondor::hold_code;
    const Stop& stop = *explanation.stop;
    const bool wasPolicys = isPolicyCode(*stop.code) || stop.code == code::kStartdHeldJob;
    const Prospect again = prospectAfterRelease(job, date, wasPolicys);
    const simulator::Event* hold =
        again.action && again.action->kind == simulator::Event::Kind::Hold ? &*again.action : nullptr;
    if (std::string doubt = doubtAfterRelease(job, again, explanation); !doubt.empty())
        return {Verdict::Unknown, std::move(doubt)};
    if (hold != nullptr && !hold->runTime) {
        if (job.inFull())
            explanation.findings.push_back(firingFinding(*hold, job.release())
                                               .as(base::Severity::Warning, "held-again")
                                               .note("this is after a release"));
        return {Verdict::HeldAtOnce, fmt::format("{} again {}", deedOf(*hold),
                                                 hold->beforeExecute ? "as it starts" : "unless it starts first")};
    }
    if (stop.code == code::kOutOfResources) return afterOutgrownSlot(job, date, explanation);
    if (hold != nullptr)
        return {Verdict::HeldLater, fmt::format("if it does what it did last time, {} again", deedOf(*hold))};
    if (again.action)
        return {Verdict::Unknown, fmt::format("if it does what it did last time, {}", deedOf(*again.action))};
    if (stop.reproduced || stop.code == code::kUserRequest || stop.code == code::kSubmittedOnHold)
        return {Verdict::Runs, wasPolicys ? "no rule that is at hand stops it where it was stopped before"
                                          : "no rule that is at hand keeps it from starting"};
    return {Verdict::Unknown, isPolicyCode(*stop.code) || !stop.isCodeKnown
                                  ? "not known, as the hold could not be reproduced"
                                  : "it is held again unless the cause has been mended"};
}

}  // namespace

void explainRelease(const QueuedJob& job, std::int64_t date, JobExplanation& explanation) {
    const AfterRelease& after = explanation.afterRelease.emplace(afterRelease(job, date, explanation));
    Outlook& next = *explanation.outlook;
    if (next.action == simulator::Event::Kind::Release && after.verdict <= Verdict::HeldLater)
        next.summary += "; once released, " + after.summary;
}

}  // namespace holdcheck::explainer
