#include "explainer/queued_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "grammar/printer.h"
#include "policy/job_rules.h"

namespace holdcheck::explainer {
namespace {

using evaluator::Slot;
using htcondor::JobStatus;
using policy::Attr;
using policy::Rule;

/// Each expression is parsed again as a source of its own, for labels to point into, and as its release reads it.
readers::Job expressionsOfRecord(const evaluator::Ad& record, const htcondor::Release& release) {
    const evaluator::Ad layout = policy::emptyJobAd();
    readers::Job job;
    for (Slot slot = 0; slot < record.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& attribute = record.at(slot);
        const std::optional<Slot> known = layout.findSlot(record.name(slot));
        if (!attribute.present || (!attribute.expression && !(known && policy::isPolicySlot(*known)))) continue;
        const std::string text =
            attribute.expression ? print(attribute.expression->root, release) : print(attribute.value);
        const grammar::ExpressionPtr parsed =
            grammar::parse(base::MappedText::standalone(record.name(slot), text), release).expression;
        if (parsed || attribute.expression)
            job.attributes.push_back({record.name(slot), parsed ? parsed : attribute.expression});
    }
    return job;
}

std::optional<std::int64_t> plausibleDate(const evaluator::Value& value) {
    constexpr std::int64_t kYear10000 = 253402300800;
    const std::optional<std::int64_t> date = policy::wholeNumber(value);
    return date > 0 && date < kYear10000 ? date : std::nullopt;
}

/// What one of HTCondor's default reasons says.
struct QuotedPolicy {
    policy::Role role = policy::Role::Hold;
    bool system = false;
    std::string name;
    std::string expression;
    std::string description;
};

std::optional<QuotedPolicy> policyQuotedIn(const std::string& reason) {
    constexpr std::string_view kOpening = " expression '";
    const std::size_t open = reason.find(kOpening);
    const std::size_t close = reason.rfind("' evaluated to ");
    if (open == std::string::npos || close == std::string::npos || close < open + kOpening.size()) return std::nullopt;
    QuotedPolicy quoted{.expression = reason.substr(open + kOpening.size(), close - open - kOpening.size()),
                        .description = reason.substr(0, close + 1)};
    const std::string subject = reason.substr(0, open);
    const evaluator::Ad layout = policy::emptyJobAd();
    for (const policy::JobRuleInfo& info : policy::jobRuleTable()) {
        quoted.role = info.role;
        quoted.system = subject == "The system macro SYSTEM_" + base::upper(info.command);
        quoted.name = quoted.system ? "SYSTEM_" + base::upper(info.command) : std::string(info.command);
        if (quoted.system || subject == "The job attribute " + layout.name(policy::slotOf(info.condition)))
            return quoted;
    }
    return std::nullopt;
}

}  // namespace

std::optional<htcondor::Release> releaseOfAd(const evaluator::Ad& record) {
    const evaluator::Ad::Attribute* version = record.find("CondorVersion");
    if (version == nullptr || !version->value.isString()) return std::nullopt;
    const std::vector<std::string_view> words = base::splitWords(version->value.string());
    try {
        return words.size() < 2 ? std::nullopt : std::optional(htcondor::Release::parse(words[1]));
    } catch (const base::InputError&) {
        return std::nullopt;
    }
}

std::string jobIdOf(const evaluator::Ad& record) {
    const auto number = [&](std::string_view name) {
        const evaluator::Ad::Attribute* attribute = record.find(name);
        return attribute != nullptr ? policy::wholeNumber(attribute->value) : std::nullopt;
    };
    return number("ClusterId") ? fmt::format("{}.{}", *number("ClusterId"), number("ProcId").value_or(0)) : "";
}

QueuedJob::QueuedJob(const evaluator::Ad& record, const readers::Config& config, const htcondor::Release& release,
                     std::optional<std::int64_t> now)
    : policy_(expressionsOfRecord(record, release), config, release),
      ad_(policy_.submitted()),
      now_(now),
      scheddRules_(policy_.scheddRules()),
      shadowRules_(policy_.shadowRules()) {
    // The policy's ad has the defaults of a new job, which would pass for facts.
    for (Slot slot = 0; slot < ad_.slotCount(); ++slot) {
        if (!ad_.at(slot).expression) ad_.erase(slot);
    }
    for (Slot slot = 0; slot < record.slotCount(); ++slot) {
        const evaluator::Ad::Attribute& attribute = record.at(slot);
        if (!attribute.present) continue;
        if (base::sameName(record.name(slot), "ServerTime")) {
            if (!now_) now_ = plausibleDate(attribute.value);  // Only replies to queries have it; no policy sees it.
        } else if (ad_.find(record.name(slot)) == nullptr) {
            ad_.set(record.name(slot),
                    attribute.expression ? evaluator::evaluate(attribute.expression, {}, {release}) : attribute.value);
        }
    }
    if (!now_) {
        now_ = std::max({date(Attr::QDate), date(Attr::EnteredCurrentStatus), date(Attr::CompletionDate),
                         date(Attr::JobCurrentStartDate), date(Attr::JobCurrentStartExecutingDate),
                         date(Attr::LastJobLeaseRenewal), date(Attr::LastVacateTime)});
    }
    findQuotedRule();
}

void QueuedJob::findQuotedRule() {
    const std::optional<QuotedPolicy> quoted = policyQuotedIn(stopReason());
    if (!quoted) return;
    const std::string place = status() == JobStatus::Removed ? "RemoveReason" : "HoldReason";
    const grammar::ExpressionPtr expression =
        grammar::parse(base::MappedText::standalone(place, quoted->expression), release()).expression;
    if (!expression) return;
    const auto isOfKind = [&](const policy::RulePtr& rule) {
        return rule->role == quoted->role && rule->system == quoted->system;
    };
    for (const policy::RulePtr& rule : policy_.allRules()) {
        if (!quoted_ && isOfKind(rule) && print(rule->expression()->root) == print(expression->root)) quoted_ = rule;
    }
    if (quoted_) return;
    quoted_ = std::make_shared<const Rule>(Rule{.role = quoted->role,
                                                .system = quoted->system,
                                                .name = quoted->name,
                                                .condition = evaluator::Compiled::compile(expression, ad_, release()),
                                                .description = quoted->description,
                                                .size = policy::countNodes(*expression)});
    // It is all that is known of the pool's policy, and is taken to be still in force.
    for (policy::Rules* rules : {&scheddRules_, &shadowRules_}) {
        if (quoted->system && std::ranges::none_of(*rules, isOfKind))
            rules->insert(std::ranges::upper_bound(*rules, quoted->role, {}, &Rule::role), quoted_);
    }
}

evaluator::Value QueuedJob::value(Attr attr) const {
    return policy::valueAt(policy::slotOf(attr), ad_, contextAt(now_.value_or(0)));
}

std::string QueuedJob::text(Attr attr) const {
    const evaluator::Value found = value(attr);
    return found.isString() ? found.string() : "";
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
    return status == JobStatus::Running || status == JobStatus::Suspended ? shadowRules_ : scheddRules_;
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
    return mayBeMissed && hasRun &&
           integer(Attr::RemoteUserCpu).value_or(0) + integer(Attr::RemoteSysCpu).value_or(0) == 0;
}

std::span<const Attr> usageAttributes() {
    static constexpr std::array kUsage{
        Attr::RemoteUserCpu, Attr::RemoteSysCpu,   Attr::CumulativeRemoteUserCpu, Attr::CumulativeRemoteSysCpu,
        Attr::CpusUsage,     Attr::MemoryUsage,    Attr::ResidentSetSize,         Attr::ImageSize,
        Attr::DiskUsage,     Attr::NetworkInputMb, Attr::NetworkOutputMb};
    return kUsage;
}

}  // namespace holdcheck::explainer
