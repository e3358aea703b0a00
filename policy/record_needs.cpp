#include "policy/record_needs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "evaluator/references.h"
#include "htcondor/attributes.h"
#include "readers/traces/building.h"

namespace holdcheck::policy {
namespace {

using readers::Trace;
using RecordSource = readers::RecordGaps::Source;

enum class Knowledge { Irrelevant, Present, Absent, Patchy, Unknown };

/// No job is without these, so even an ad that looks whole has had them cut out.
constexpr std::array<std::string_view, 8> kInEveryAd{"RequestCpus",   "RequestMemory", "RequestDisk", "Owner",
                                                     "RemoteUserCpu", "RemoteSysCpu",  "DiskUsage",   "ImageSize"};

void addNameOnce(std::vector<std::string>& names, std::string_view name) {
    if (!base::isAnyOf(name, names)) names.emplace_back(name);
}

/// The series of a trace from which the starter's figure for an attribute comes; empty if it is no usage.
std::string_view seriesBehind(std::string_view name) {
    if (base::endsWithName(name, "_RAW")) name.remove_suffix(4);
    if (base::startsWithName(name, "CumulativeRemote")) name.remove_prefix(std::string_view("Cumulative").size());
    if (base::sameName(name, "MemoryUsage")) return "ResidentSetSize";
    if (base::sameName(name, "CpusUsage")) return readers::kUserCpu;
    return readers::isMeasuredUsage(name) ? name : "";
}

bool hasUsage(const Trace& trace, std::string_view series) {
    // The first update comes after this, so a shorter attempt has rightly no figure but for CPU time.
    const base::Seconds shortest = readers::isCpuTime(series) ? 0 : 15;
    bool isInSome = false;
    bool isLackedBySome = false;
    for (const readers::Attempt& attempt : trace.attempts) {
        const bool hasIt = readers::findSeries(attempt, series) != nullptr;
        isInSome |= hasIt;
        isLackedBySome |= !hasIt && attempt.duration > shortest;
    }
    return !isLackedBySome || (isInSome && !readers::isCpuTime(series));
}

/// Whether the job's ad has a figure that some attempt lacks. An ad's figures go to its last attempt, unless that never
/// executed; only if others of them got there does the lack of this one show that it was cut out.
bool isGapOfAttempt(const Trace& trace, std::string_view series) {
    const auto hasIt = [&](const readers::Attempt& attempt) { return readers::findSeries(attempt, series) != nullptr; };
    return std::ranges::any_of(trace.attempts, hasIt) ||
           std::ranges::none_of(std::array{"RemoteUserCpu", "RemoteSysCpu", "DiskUsage"}, [&](const char* other) {
               return readers::findSeries(trace.attempts.back(), other) != nullptr;
           });
}

Knowledge knowledgeOf(const Policy& policy, const Trace& trace, std::string_view name) {
    const std::string_view series = seriesBehind(name);
    if (series.empty() && !readers::isSubmitTimeAttribute(name)) return Knowledge::Irrelevant;
    const std::optional<evaluator::Slot> slot = policy.submitted().findSlot(name);
    const bool isInRecord = !series.empty()                 ? hasUsage(trace, series)
                            : base::sameName(name, "QDate") ? trace.submitTime.has_value()
                                                            : trace.attributes.find(name) != nullptr;
    if (isInRecord || (slot && policy.isStated(*slot))) return Knowledge::Present;
    if (base::isAnyOf(name, {"ClusterId", "ProcId"}) && !trace.job.empty()) return Knowledge::Present;

    const readers::RecordGaps& gaps = trace.gaps;
    const auto isColumn = [&](const std::string& column) {
        return base::sameName(column, name) || (!series.empty() && base::sameName(seriesBehind(column), series));
    };
    const bool wasAskedFor =
        gaps.source == RecordSource::Whole || (gaps.columns && std::ranges::any_of(*gaps.columns, isColumn));
    if (base::isAnyOf(series.empty() ? name : series, kInEveryAd))
        return wasAskedFor && !series.empty() && isGapOfAttempt(trace, series) ? Knowledge::Patchy : Knowledge::Unknown;
    if (wasAskedFor) return Knowledge::Irrelevant;
    const htcondor::AttributeInfo* info = htcondor::findAttribute(name);
    const bool isOptional =
        info == nullptr || !info->isDescribed() || info->definedFrom == htcondor::DefinedFrom::NeverGuaranteed;
    return isOptional && gaps.source == RecordSource::Excerpt ? Knowledge::Absent : Knowledge::Unknown;
}

/// Nearly every record is a whole ad, and this is all that it then costs.
bool hasAllThatEveryAdHas(const Policy& policy, const Trace& trace) {
    return std::ranges::all_of(kInEveryAd, [&](std::string_view name) {
        if (name == "Owner")
            return trace.attributes.find(name) != nullptr || !policy.reads(*policy.submitted().findSlot(name));
        return name.starts_with("Request") ? trace.attributes.find(name) != nullptr : hasUsage(trace, name);
    });
}

}  // namespace

RecordNeeds::RecordNeeds(const Policy& policy) {
    const bool machineActs = policy.machine().acts;
    for (const PolicyExpression& written : policy.set()) {
        const bool isMachines = written.origin == Origin::Machine && machineActs;
        const bool choosesJobs = written.role == Role::TransformRequirement || written.role == Role::SubmitRequirement;
        if (!written.isInForce || written.part == Part::Reason || (!isMachines && !choosesJobs)) continue;
        for (const evaluator::AttributeUse& use : evaluator::attributesIn(written.root())) {
            // A slot is as large as the request, and has attributes of its own beside.
            if (isMachines && base::isAnyOf(use.name, {"Cpus", "Memory", "Disk"}))
                addNameOnce(readOutsideRules_, fmt::format("Request{}", use.name));
            else if (!isMachines || use.isTarget || htcondor::findAttribute(use.name) != nullptr)
                addNameOnce(readOutsideRules_, use.name);
        }
    }
    if (policy.pool().limitsMemory && !policy.pool().memoryLimitIsAssumed)
        for (const char* name : {"RequestMemory", "MemoryUsage"}) addNameOnce(readOutsideRules_, name);
}

RecordLacks RecordNeeds::lacksOf(const Policy& policy, const Trace& trace) const {
    RecordLacks lacks;
    if (!trace.sparse || (trace.gaps.source == RecordSource::Whole && hasAllThatEveryAdHas(policy, trace)))
        return lacks;
    const auto isUnknown = [&](std::string_view name) {
        const Knowledge knowledge = knowledgeOf(policy, trace, name);
        if (knowledge == Knowledge::Present) addNameOnce(lacks.present, name);
        if (knowledge == Knowledge::Absent) addNameOnce(lacks.absent, name);
        if (knowledge == Knowledge::Patchy) addNameOnce(lacks.patchy, name);
        if (knowledge != Knowledge::Patchy && knowledge != Knowledge::Unknown) return false;
        addNameOnce(lacks.unknown, name);
        return true;
    };
    for (const std::string& name : readOutsideRules_) lacks.ofAllRules |= isUnknown(name);

    const evaluator::Ad& job = policy.submitted();
    for (const RulePtr& rule : policy.allRules()) {
        if (!isJobRule(rule->role)) continue;
        std::vector<evaluator::Slot> read = rule->condition->slots();
        std::vector<char> isMet(job.slotCount());
        while (!read.empty()) {
            evaluator::Slot slot = read.back();
            read.pop_back();
            if (slot == slotOf(Attr::MemoryProvisioned)) slot = slotOf(Attr::RequestMemory);
            if (slot == slotOf(Attr::DiskProvisioned)) slot = slotOf(Attr::RequestDisk);
            if (slot == slotOf(Attr::CpusProvisioned)) slot = slotOf(Attr::RequestCpus);
            if (std::exchange(isMet[slot], 1) != 0) continue;
            if (isUnknown(job.name(slot)))
                addNameOnce(lacks.rules, rule->name);
            else if (const evaluator::CompiledPtr& formula = job.at(slot).compiled)
                read.insert(read.end(), formula->slots().begin(), formula->slots().end());
        }
    }
    return lacks;
}

base::Assumption missingAttribute(const std::string& name) {
    return {.kind = "missing-attribute",
            .subject = name,
            .detail =
                base::Diagnostic(fmt::format("the policy reads `{}`, and the record does not say what it was", name))};
}

base::Assumptions assumptionsOnRecord(const Policy& policy, const Trace& trace) {
    base::Assumptions assumptions;
    if (!trace.sparse) return assumptions;
    // Only a submit file names the executable.
    const bool isJobGiven = policy.isStated(*policy.submitted().findSlot("Cmd"));
    RecordLacks lacks =
        trace.gaps.source == RecordSource::Whole ? RecordLacks() : RecordNeeds(policy).lacksOf(policy, trace);
    lacks.unknown.insert(lacks.unknown.end(), lacks.absent.begin(), lacks.absent.end());
    for (const std::string& name : lacks.unknown) {
        base::Assumption missing = missingAttribute(name);
        if (!seriesBehind(name).empty())
            missing.detail.note("the job is replayed as if it used none")
                .help("give a record that has it, such as the job's ad");
        else if (!isJobGiven)
            missing.detail.note("the job is replayed as if it did not set it")
                .hint("to supply it", "set", name + "=VALUE");
        else
            continue;
        assumptions.add(std::move(missing));
    }
    if (trace.gaps.hidesAttempts() || trace.gaps.averagedAttempts > 0)
        assumptions.add(
            {.kind = "hidden-attempts",
             .weight = base::Assumption::Weight::Default,
             .detail = base::Diagnostic(
                           "the real job had attempts that its record does not describe, which may have gone otherwise")
                           .help("its whole event log, or epoch history, has them")});
    return assumptions;
}

}  // namespace holdcheck::policy
