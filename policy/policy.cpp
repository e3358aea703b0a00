#include "policy/policy.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "grammar/parser.h"
#include "htcondor/attributes.h"
#include "htcondor/release_assumption.h"
#include "policy/job_rules.h"
#include "policy/system_rules.h"
#include "policy/unapplied.h"
#include "readers/macros/expression_reader.h"

namespace holdcheck::policy {
namespace {

using evaluator::Slot;
using evaluator::Value;
using readers::Daemon;

/// What every job has at submission, whatever its file says.
void addSubmitDefaults(evaluator::Ad& ad, const htcondor::Release& release) {
    constexpr std::int64_t kExecutableKiB = 15;
    const auto put = [&](std::initializer_list<std::string_view> names, const Value& value) {
        for (const std::string_view name : names) {
            if (htcondor::findAttribute(name)->existsIn(release)) ad.set(name, value);
        }
    };
    put({"RemoteWallClockTime", "RemoteUserCpu", "RemoteSysCpu", "CumulativeRemoteUserCpu", "CumulativeRemoteSysCpu"},
        Value::ofReal(0));
    put({"NumJobStarts", "NumJobCompletions", "NumSystemHolds", "NumRestarts", "NumCkpts", "CommittedTime",
         "CommittedSlotTime", "CumulativeSlotTime", "TotalSuspensions", "LastSuspensionTime",
         "CumulativeSuspensionTime", "CommittedSuspensionTime", "CurrentHosts", "ExitStatus", "JobPrio",
         "TransferInputSizeMB"},
        Value::ofInteger(0));
    put({"ImageSize", "ExecutableSize", "DiskUsage"}, Value::ofInteger(kExecutableKiB));
    put({"ExitBySignal", "LeaveJobInQueue"}, Value::ofBoolean(false));
    put({"JobStatus", "MinHosts", "MaxHosts"}, Value::ofInteger(1));
    put({"JobUniverse"}, Value::ofInteger(5));
    put({"JobLeaseDuration"}, Value::ofInteger(2400));
    put({"Owner"}, Value::ofString("user"));
    put({"User"}, Value::ofString("user@example.org"));
    put({"GlobalJobId"}, Value::ofString("ap.example.org#1.0#0"));
    put({"Cmd"}, Value::ofString("/home/user/job"));
    put({"Iwd"}, Value::ofString("/home/user"));
    put({"MyType"}, Value::ofString("Job"));
    if (!release.has(htcondor::Behaviour::NoCompletionDateAtSubmit)) put({"CompletionDate"}, Value::ofInteger(0));
}

const evaluator::Ad& jobWithDefaults(const htcondor::Release& release) {
    thread_local std::map<htcondor::Version, evaluator::Ad> byRelease;
    const auto [known, isNew] = byRelease.try_emplace(release.version());
    if (isNew) addSubmitDefaults(known->second = emptyJobAd(), release);
    return known->second;
}

grammar::ExpressionPtr expressionOfValue(const Value& value, const htcondor::Release& release) {
    const std::string text = print(value);
    if (const std::optional<grammar::Literal> literal = grammar::readPlainLiteral(text))
        return readers::literalExpression(*literal);
    if (value.isString()) return readers::literalExpression(value.string());
    return grammar::parseOrThrow(base::MappedText::generated(text), release);
}

bool readsMachineFigure(const evaluator::Ad& job, const std::vector<char>& isRead) {
    for (Slot slot = slotOf(Attr::Count); slot < isRead.size(); ++slot)
        if (isRead[slot] != 0 && base::startsWithName(job.name(slot), "MachineAttr")) return true;
    return false;
}

PolicySet poolOf(const readers::Config& config, const htcondor::Release& release) {
    readers::Problems problems(config.isTolerant());
    return PolicySet::ofPool(config, release, problems);
}

}  // namespace

Policy::Policy(const readers::Job& job, const readers::Config& config, const htcondor::Release& release,
               RecordedPolicy recorded)
    : Policy(job, config, poolOf(config, release), release, recorded) {}

Policy::Policy(const readers::Job& job, const readers::Config& config, const PolicySet& pool,
               const htcondor::Release& release, RecordedPolicy recorded, const std::string& route)
    : release_(release),
      recordedPolicy_(recorded),
      config_(config),
      pool_(Pool::of(config, release)),
      prototype_(jobWithDefaults(release)) {
    const bool isQueued = recorded == RecordedPolicy::AsQueued;
    for (const UnparsedKnob& unparsed : pool.unparsed) warnings_.push_back(unparsed.warning());
    prototype_.set(slotOf(Attr::ClusterId), Value::ofInteger(job.cluster));
    prototype_.set(slotOf(Attr::ProcId), Value::ofInteger(job.proc));
    for (const readers::JobAttribute& attribute : job.attributes) {
        if (isQueued && !attribute.transform.empty()) continue;
        const Slot slot = prototype_.slot(attribute.name);
        setAttribute(slot, attribute.expression);
        if (attribute.isOwn) ownSlots_.push_back(slot);
        isStated_.resize(prototype_.slotCount());
        isStated_[slot] = attribute.statement ? 1 : 0;
    }
    ownRetries_ = RetryTransform::of(prototype_, release);
    memoryUsage_ = compileKnob(pool, "MEMORY_USAGE_METRIC", Daemon::Starter, prototype_, release);
    systemScheddRules_ = systemRules(pool, Daemon::Schedd, prototype_, release, {});
    systemShadowRules_ = systemRules(pool, Daemon::Shadow, prototype_, release, systemScheddRules_);
    coolDown_ = compileKnob(pool, "SYSTEM_ON_VACATE_COOL_DOWN", Daemon::Schedd, prototype_, release);
    machine_ = MachinePolicy::of(pool, prototype_, release);
    submission_.emplace(isQueued ? PolicySet() : pool, config, route, prototype_, release);
    for (const readers::UnreadCommand& command : job.unread) unread_.emplace(command.attribute, true);
    lacksScheddMap_ = !config.maps(Daemon::Schedd).unread.empty();

    // What is assumed of this job need not hold for those that traces bring, so it is said only when one is adopted.
    base::Assumptions unsaid;
    take({}, unsaid, nullptr);
    if (addNewerMachineSlots(prototype_)) take({}, unsaid, nullptr);
    machineHistory_ = machineHistoryOf(submitted_, config, release);
    firstPrototype_ = prototype_;
    original_ = submitted_;
    queuedJob_ = withEdits(job);
    set_ = std::make_shared<const PolicySet>(pool.withJob(queuedJob_, release));
    assumptions_ = unappliedInput(*set_, queuedJob_, config, !route.empty());
    assumptions_.add(htcondor::assumptionsOf(release));
}

void Policy::setAttribute(Slot slot, const grammar::ExpressionPtr& expression) {
    // A policy stays an expression even if it is a literal, to keep its place in the file.
    if (expression->root.kind == grammar::Kind::Literal && !isPolicySlot(slot)) {
        prototype_.set(slot, Value::ofLiteral(expression->root.literal));
    } else {
        prototype_.set(slot, evaluator::Compiled::compile(expression, prototype_, release_));
    }
}

readers::Job Policy::withEdits(readers::Job job) const {
    base::NameMap<std::size_t> places;
    for (std::size_t at = 0; !edits_.empty() && at < job.attributes.size(); ++at)
        places.emplace(job.attributes[at].name, at);
    for (const Arrival::Edit& edit : edits_) {
        const evaluator::Ad::Attribute& attribute = submitted_.at(edit.slot);
        const auto [place, isNew] = places.emplace(submitted_.name(edit.slot), job.attributes.size());
        if (isNew) job.attributes.push_back({place->first});
        readers::JobAttribute& own = job.attributes[place->second];
        own.expression = attribute.expression ? attribute.expression : expressionOfValue(attribute.value, release_);
        own.statement = edit.step->statement;
        own.transform = edit.transform->knob;
    }
    return job;
}

bool Policy::isStated(Slot slot) const {
    return (slot < isStated_.size() && isStated_[slot] != 0) ||
           std::ranges::count(edits_, slot, &Arrival::Edit::slot) > 0;
}

std::vector<base::Label> Policy::stepsBehind(const Rule& rule) const {
    std::vector<base::Label> labels;
    if (edits_.empty()) return labels;
    std::vector<char> isRead(submitted_.slotCount());
    if (isJobRule(rule.role) && !rule.condition->readsAnyAttribute())
        markSlotsRead(*rule.condition, submitted_, isRead);
    for (const auto& edit : std::views::reverse(edits_)) {
        if (std::exchange(isRead[edit.slot], 0) == 0) continue;
        const bool isDeleted = !submitted_.at(edit.slot).present;
        labels.push_back(
            {edit.step->statement, fmt::format("`{}` {} `{}` here", edit.transform->knob,
                                               isDeleted ? "deletes" : "sets", submitted_.name(edit.slot))});
    }
    return labels;
}

void Policy::adopt(const readers::Trace& trace, SubmissionListener* listener) { take(trace, assumptions_, listener); }

void Policy::take(const readers::Trace& trace, base::Assumptions& assumptions, SubmissionListener* listener) {
    constexpr std::size_t kMostRemembered = 2000;
    if (set_ && (compiledRecorded_.size() + submission_->remembered() > kMostRemembered ||
                 prototype_.slotCount() > firstPrototype_.slotCount() + kMostRemembered)) {
        prototype_ = firstPrototype_;
        submission_->forget();
        jobRules_.clear();
        compiledRecorded_.clear();
        recordedLiterals_.clear();
        std::ranges::fill(slotsOfRecorded_, std::nullopt);
    }
    for (const readers::Attempt& attempt : trace.attempts) {
        for (const readers::Series& series : attempt.series) prototype_.slot(series.attribute);
    }
    takeRecordedAttributes(trace.attributes);
    if (!submission_->changesNothing())
        admit(trace.submitTime.value_or(evaluator::kDefaultDate), assumptions, listener);
    guessesMemoryRequest_ = trace.sparse && recordedPolicy_ != RecordedPolicy::Ignore &&
                            !isStated(slotOf(Attr::RequestMemory)) && trace.attributes.find("RequestMemory") == nullptr;
    retries_ = ownRetries_;
    const auto changesRetry = [&](const Arrival::Edit& edit) {
        return base::startsWithName(submitted_.name(edit.slot), "Transform");
    };
    if ((retries_.empty() && trace.attributes.find("TransformOnEvict") != nullptr) ||
        std::ranges::any_of(edits_, changesRetry))
        retries_ = RetryTransform::of(submitted_, release_);
    gatherRules();
    // A recorded job has its own rules, and its own list of what to record of a machine.
    if (!set_ || (machineHistory_.empty() && !readsMachineFigure(submitted_, isRead_))) return;
    if (addNewerMachineSlots(prototype_)) return take(trace, assumptions, nullptr);
    machineHistory_ = machineHistoryOf(submitted_, config_, release_);
}

void Policy::admit(std::int64_t date, base::Assumptions& assumptions, SubmissionListener* listener) {
    const evaluator::Context context{.release = release_, .now = date, .maps = maps(Daemon::Schedd)};
    Arrival job{submitted_, prototype_, context, recordedSlots_, ownSlots_, isStated_, edits_, assumptions, listener};
    constexpr std::array kDates{slotOf(Attr::QDate), slotOf(Attr::EnteredCurrentStatus)};
    const std::array before{submitted_.at(kDates[0]), submitted_.at(kDates[1])};
    for (const Slot slot : kDates) submitted_.set(slot, Value::ofInteger(date));
    refusal_ = submission_->admit(job);
    for (std::size_t at = 0; at < kDates.size(); ++at) submitted_.set(kDates[at], before[at]);
    if (!refusal_) return;
    assumptions.add({.kind = "refused-job",
                     .subject = refusal_->rule,
                     .detail = base::Diagnostic(refusal_->detail).note("the result takes the job to be accepted")});
    // The real map, or the real value of what a command sets, may well let it in.
    if (lacksScheddMap_ ||
        std::ranges::any_of(submission_->attributes(), [&](const std::string& name) { return unread_.contains(name); }))
        refusal_.reset();
}

void Policy::takeRecordedAttributes(const evaluator::Ad& recorded) {
    if (!recorded.sharesSlotsWith(recordedLayout_)) {
        recordedLayout_ = recorded.emptied();
        slotsOfRecorded_.assign(recorded.slotCount(), std::nullopt);
    }
    struct Taken {
        Slot slot;
        const evaluator::Ad::Attribute* attribute;
        const evaluator::CompiledPtr* compiled;  ///< Null for a value.
    };
    std::vector<Taken> taken;
    taken.reserve(recorded.slotCount());
    recorded.forEach([&](Slot from, const evaluator::Ad::Attribute& attribute) {
        std::optional<Slot>& known = slotsOfRecorded_[from];
        if (!known) known = prototype_.slot(recorded.name(from));
        const Slot slot = *known;
        if (slot < isStated_.size() && isStated_[slot] != 0) return;
        const bool isPolicy = slot < slotOf(Attr::Count) && isPolicySlot(slot);
        if (isPolicy && recordedPolicy_ == RecordedPolicy::Ignore) return;
        taken.push_back({slot, &attribute,
                         attribute.expression ? &compileRecorded(attribute.expression)
                         : isPolicy           ? &compileRecorded(recordedLiteral(attribute.value))
                                              : nullptr});
    });
    if (submitted_.sharesSlotsWith(prototype_)) {
        for (const Slot slot : recordedSlots_) submitted_.set(slot, prototype_.at(slot));
        for (const Arrival::Edit& edit : edits_) submitted_.set(edit.slot, prototype_.at(edit.slot));
    } else {
        submitted_ = prototype_;
    }
    recordedSlots_.clear();
    edits_.clear();
    for (const auto& [slot, attribute, compiled] : taken) {
        compiled != nullptr ? submitted_.set(slot, *compiled) : submitted_.set(slot, *attribute);
        recordedSlots_.push_back(slot);
    }
}

const grammar::ExpressionPtr& Policy::recordedLiteral(const Value& value) {
    const std::string text = print(value);
    grammar::ExpressionPtr& expression = recordedLiterals_[text];
    if (!expression) expression = grammar::parseOrThrow(base::MappedText::generated(text), release_);
    return expression;
}

const evaluator::CompiledPtr& Policy::compileRecorded(const grammar::ExpressionPtr& expression) {
    evaluator::CompiledPtr& compiled = compiledRecorded_[expression.get()];
    if (!compiled) compiled = evaluator::Compiled::compile(expression, prototype_, release_);
    return compiled;
}

void Policy::gatherRules() {
    scheddRules_.clear();
    shadowRules_.clear();
    for (const JobRuleInfo& info : jobRuleTable()) {
        if (const evaluator::Compiled* condition = submitted_.at(slotOf(info.condition)).compiled.get()) {
            const auto [entry, isNew] = jobRules_.try_emplace({condition, info.role});
            if (isNew) entry->second = makeJobRule(info, submitted_, release_);
            if (entry->second) scheddRules_.push_back(entry->second);
            if (entry->second) shadowRules_.push_back(entry->second);
        }
        const auto hasRole = [&](const RulePtr& rule) { return rule->role == info.role; };
        std::ranges::copy_if(systemScheddRules_, std::back_inserter(scheddRules_), hasRole);
        std::ranges::copy_if(systemShadowRules_, std::back_inserter(shadowRules_), hasRole);
    }
    markRead(scheddRules_, shadowRules_, true, isRead_);
}

void Policy::markRead(const Rules& ofSchedd, const Rules& ofShadow, bool withMachine, std::vector<char>& isRead) const {
    isRead.assign(submitted_.slotCount(), 0);
    for (const RulePtr& rule : ofSchedd) markSlotsRead(*rule->condition, submitted_, isRead);
    if (ofShadow != ofSchedd) {
        for (const RulePtr& rule : ofShadow) markSlotsRead(*rule->condition, submitted_, isRead);
    }
    if (withMachine) {
        for (const Slot slot : machine_.jobSlotsRead) {
            const evaluator::CompiledPtr& formula = submitted_.at(slot).compiled;
            if (std::exchange(isRead[slot], 1) == 0 && formula) markSlotsRead(*formula, submitted_, isRead);
        }
    }
    if (isRead[slotOf(Attr::MemoryUsage)] != 0) markSlotsRead(*memoryUsage_, submitted_, isRead);
}

Rules Policy::allRules() const {
    Rules rules = scheddRules_;
    for (const RulePtr& rule : shadowRules_) {
        if (std::ranges::find(scheddRules_, rule) == scheddRules_.end()) rules.push_back(rule);
    }
    if (machine_.preempt) rules.push_back(machine_.preempt);
    if (machine_.preemptVanilla) rules.push_back(machine_.preemptVanilla);
    if (machine_.acts && machine_.wantHoldRule) rules.push_back(machine_.wantHoldRule);
    std::ranges::stable_sort(rules, {}, &Rule::role);
    return rules;
}

}  // namespace holdcheck::policy
