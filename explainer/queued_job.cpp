#include "explainer/queued_job.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/explanation.h"
#include "grammar/printer.h"
#include "htcondor/attributes.h"
#include "htcondor/hold_codes.h"
#include "policy/job_rules.h"
#include "readers/traces/ad_values.h"

namespace holdcheck::explainer {
namespace {

using evaluator::Slot;
using htcondor::JobStatus;
using policy::Attr;
using policy::Rule;

/// Every job has these, and nobody asks for them all by name.
bool looksWhole(const evaluator::Ad& record) {
    return record.find("QDate") != nullptr && record.find("Cmd") != nullptr &&
           (record.find("Iwd") != nullptr || record.find("MinHosts") != nullptr);
}

bool isRunning(std::optional<JobStatus> status) {
    return status == JobStatus::Running || status == JobStatus::Suspended;
}

/// Reasons and subcodes may differ from job to job, and a policy would parse each of them. It would take a peak for
/// what the job was submitted with, and so for no leftover.
bool staysOutOfPolicy(const evaluator::Ad& record, Slot slot) {
    const std::string& name = record.name(slot);
    const bool isPeak = base::sameName(name, "ResidentSetSize") || base::sameName(name, "ImageSize") ||
                        base::sameName(name, "DiskUsage");
    return !record.at(slot).expression &&
           (isPeak || base::endsWithName(name, "Reason") || base::endsWithName(name, "SubCode"));
}

std::optional<std::int64_t> plausibleDate(const evaluator::Value& value) {
    constexpr std::int64_t kYear10000 = 253402300800;
    const std::optional<std::int64_t> date = policy::wholeNumber(value);
    return date > 0 && date < kYear10000 ? date : std::nullopt;
}

}  // namespace

std::optional<htcondor::Release> releaseOfAd(const evaluator::Ad& record) {
    const evaluator::Ad::Attribute* version = record.find("CondorVersion");
    if (version == nullptr || !version->value.isString()) return std::nullopt;
    try {
        return htcondor::Release::parse(version->value.string());
    } catch (const base::InputError&) {
        return std::nullopt;
    }
}

bool showsNonNumberHold(const evaluator::Ad& record) {
    const evaluator::Ad::Attribute* reason = record.find("HoldReason");
    return reason != nullptr && reason->value.isString() &&
           htcondor::holdCodeOfReason(reason->value.string()) == htcondor::hold_code::kJobPolicyUndefined &&
           !reason->value.string().starts_with("The job attribute TimerRemove ");
}

htcondor::Release lastToHoldNonNumber() {
    static const htcondor::Release last = [] {
        htcondor::Release found;
        for (const htcondor::Release& release : htcondor::longLivedReleases()) {
            if (!release.has(htcondor::Behaviour::NonNumberIsIgnored)) found = release;
        }
        return found;
    }();
    return last;
}

QueuedJob::QueuedJob(const evaluator::Ad& record, KnownPool& pool, const Options& options)
    : inFull_(options.inFull), isPartial_(options.isPartial || !looksWhole(record)), now_(options.now) {
    const auto plain = [&](std::string_view name) {
        const evaluator::Ad::Attribute* attribute = record.find(name);
        return attribute != nullptr ? attribute->value : evaluator::Value();
    };
    const std::string place =
        policy::wholeNumber(plain("JobStatus")) == static_cast<int>(JobStatus::Removed) ? "RemoveReason" : "HoldReason";
    const QuotedPolicy* quoted = plain(place).isString() ? pool.policyQuotedIn(plain(place).string(), place) : nullptr;
    simulator_ = &pool.simulatorWith(quoted);
    extendsPool_ = &policy() != &pool.policy();

    readers::Trace adopted{.attributes = record.emptied()};
    for (Slot slot = 0; slot < record.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& attribute = record.at(slot);
        if (attribute.expression) {
            adopted.attributes.set(slot, pool.reread(record.name(slot), attribute.expression));
        } else if (attribute.present && !staysOutOfPolicy(record, slot)) {
            adopted.attributes.set(slot, attribute);
        }
    }
    if (quoted != nullptr) adopted.attributes.set(kQuotedAttribute, quoted->expression);
    // A rule of the job that the reason quotes is the job's still, though a partial ad leaves it out.
    std::optional<Slot> restored;
    if (quoted != nullptr && !quoted->system && isPartial_) {
        const Slot condition = policy::slotOf(policy::jobRuleInfo(quoted->role).condition);
        const std::string& name = policy().submitted().name(condition);
        if (record.find(name) == nullptr) {
            adopted.attributes.set(name, quoted->expression);
            restored = condition;
        }
    }
    simulator_->adopt(adopted);

    // The policy's ad has the defaults of a new job, which would pass for facts.
    const evaluator::Ad& submitted = policy().submitted();
    ad_ = submitted.emptied();
    for (Slot from = 0; from < record.slotCount(); ++from) {
        const std::optional<Slot> slot = record.at(from).present ? ad_.findSlot(record.name(from)) : std::nullopt;
        if (slot) ad_.set(*slot, staysOutOfPolicy(record, from) ? record.at(from) : submitted.at(*slot));
    }
    if (restored) ad_.set(*restored, submitted.at(*restored));
    // Only replies to queries have it; no policy sees it.
    if (const std::optional<Slot> slot = ad_.findSlot("ServerTime")) ad_.erase(*slot);
    if (!now_) now_ = plausibleDate(plain("ServerTime"));
    if (!now_) {
        now_ = std::max({date(Attr::QDate), date(Attr::EnteredCurrentStatus), date(Attr::CompletionDate),
                         date(Attr::JobCurrentStartDate), date(Attr::JobCurrentStartExecutingDate),
                         date(Attr::LastJobLeaseRenewal), date(Attr::LastVacateTime)});
    }
    if (quoted != nullptr) findQuotedRule(*quoted);
}

void QueuedJob::findQuotedRule(const QuotedPolicy& quoted) {
    for (const policy::RulePtr& rule : policy().allRules()) {
        if (!quoted_ && rule->role == quoted.role && rule->system == quoted.system &&
            (rule->description == quoted.description || print(rule->expression()->root) == quoted.printed))
            quoted_ = rule;
    }
    if (quoted_) return;
    quoted_ = std::make_shared<const Rule>(Rule{.role = quoted.role,
                                                .system = quoted.system,
                                                .name = quoted.name,
                                                .condition = policy().submitted().find(kQuotedAttribute)->compiled,
                                                .description = quoted.description,
                                                .size = policy::countNodes(*quoted.expression)});
}

evaluator::Context QueuedJob::contextAt(std::int64_t date, JobStatus status) const {
    return {.release = release(),
            .now = date,
            .maps = policy().maps(isRunning(status) ? readers::Daemon::Shadow : readers::Daemon::Schedd)};
}

base::Seconds QueuedJob::checkInterval() const {
    if (!isRunning(status())) return pool().scheddInterval;
    return pool().shadowInterval > 0 ? pool().shadowInterval : pool().updateInterval;
}

std::optional<base::Seconds> QueuedJob::lastRunTime() const {
    const auto start = std::max(date(Attr::JobCurrentStartDate), date(Attr::JobCurrentStartExecutingDate));
    const auto end = date(Attr::EnteredCurrentStatus);
    if (start && end >= start && statusIn(Attr::LastJobStatus).value_or(JobStatus::Running) == JobStatus::Running)
        return *end - *start;
    const bool ranOnce = integer(Attr::JobRunCount).value_or(1) <= 1;
    const auto length = integer(ranOnce ? Attr::RemoteWallClockTime : Attr::LastRemoteWallClockTime);
    return length > 0 && length < base::kLongestDuration ? length : std::nullopt;
}

evaluator::Value QueuedJob::value(Attr attr) const {
    return policy::valueAt(policy::slotOf(attr), ad_, contextAt(clock()));
}

std::string QueuedJob::text(Attr attr) const {
    const evaluator::Value found = value(attr);
    return found.isString() ? found.string() : "";
}

std::string QueuedJob::text(std::string_view name) const { return std::string(readers::textIn(ad_, name)); }

bool QueuedJob::isMadeUp(const htcondor::AttributeInfo& info) const {
    using enum htcondor::AttributeKind;
    if (info.kind == Provision)
        return leavesOut(fmt::format("Request{}", info.name.substr(0, info.name.rfind("Provisioned"))));
    if (info.name == "MemoryUsage" || info.name == "ResidentSetSize")
        return leavesOut("MemoryUsage") && leavesOut("ResidentSetSize") && leavesOut("ResidentSetSize_RAW");
    // A running job without a date is taken to have just started.
    if (info.kind == Date && isRunning(status()))
        return leavesOut("JobCurrentStartDate") && leavesOut("EnteredCurrentStatus") && leavesOut("ShadowBday");
    return info.kind == Request || info.lifetime == htcondor::Lifetime::Cumulative ||
           info.updatedBy == htcondor::UpdatedBy::StarterUpdate;
}

std::vector<std::string> QueuedJob::unknownsBehind(const Rule& rule, const policy::Check& seen,
                                                   bool sparesUsage) const {
    std::vector<std::string> names;
    if (!isPartial_) return names;
    const evaluator::Step root = evaluator::explain(rule.expression(), seen.ad, seen.context);
    for (const evaluator::Step* step : evaluator::decidingSteps(root)) {
        const std::string& name = step->node->name;
        if (name.empty() || !leavesOut(name) || base::sameName(name, "ServerTime")) continue;
        const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
        if (sparesUsage && info != nullptr && info->updatedBy == htcondor::UpdatedBy::StarterUpdate) continue;
        if (step->cause != evaluator::Cause::MissingAttribute && (info == nullptr || !isMadeUp(*info))) continue;
        const bool cannotExist =
            info != nullptr &&
            (!info->existsIn(release()) ||
             (info->definedFrom == htcondor::DefinedFrom::WhileHeld && seen.status != JobStatus::Held) ||
             (info->definedFrom == htcondor::DefinedFrom::WhileRunning && !seen.inShadow()));
        if (!cannotExist && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    return names;
}

std::optional<std::int64_t> QueuedJob::date(Attr attr) const { return plausibleDate(value(attr)); }

std::optional<JobStatus> QueuedJob::statusIn(Attr attr) const {
    constexpr std::int64_t kTransferringOutput = 6;
    const std::int64_t number = integer(attr).value_or(0);
    if (number == kTransferringOutput) return JobStatus::Running;
    const bool isKnown =
        number >= static_cast<int>(JobStatus::Idle) && number <= static_cast<int>(JobStatus::Suspended);
    return isKnown ? std::optional(static_cast<JobStatus>(number)) : std::nullopt;
}

const policy::Rules& QueuedJob::rulesFor(JobStatus status) const {
    return isRunning(status) ? policy().shadowRules() : policy().scheddRules();
}

bool QueuedJob::reads(const Rule& rule, std::span<const Attr> attributes) const {
    std::vector<char> isRead;
    markSlotsRead(*rule.condition, ad_, isRead);
    return std::ranges::any_of(attributes, [&](Attr attr) { return isRead[policy::slotOf(attr)] != 0; });
}

bool QueuedJob::looksUnmeasured() const {
    const bool mayBeMissed = integer(Attr::InteractiveJob) > 0 || integer(Attr::WantDocker) > 0;
    const bool hasRun =
        status() == JobStatus::Running || integer(Attr::NumJobStarts) > 0 || integer(Attr::RemoteWallClockTime) > 0;
    return mayBeMissed && hasRun && !(leavesOut("RemoteUserCpu") && leavesOut("RemoteSysCpu")) &&
           integer(Attr::RemoteUserCpu).value_or(0) + integer(Attr::RemoteSysCpu).value_or(0) == 0;
}

bool QueuedJob::readsUsage(const Rule& rule) const {
    if (!policy::isJobRule(rule.role)) return true;
    std::vector<char> isRead;
    markSlotsRead(*rule.condition, ad_, isRead);
    for (Slot slot = 0; slot < isRead.size(); ++slot) {
        const htcondor::AttributeInfo* info = isRead[slot] != 0 ? htcondor::findAttribute(ad_.name(slot)) : nullptr;
        if (info != nullptr && info->updatedBy == htcondor::UpdatedBy::StarterUpdate) return true;
    }
    return false;
}

}  // namespace holdcheck::explainer
