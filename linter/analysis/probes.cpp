#include "linter/analysis/probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::linter {
namespace {

using base::formatDuration;
using evaluator::Value;
using grammar::Node;
using grammar::Op;

/// Long enough for the schedd to look at an idle job on any release.
constexpr Seconds kWaitForMachine = 10 * base::kMinute;

/// A policy that is NaN or ERROR all the while is evaluated at every pass of a detailed run.
constexpr Seconds kLongestWait = 32 * base::kDay;

simulator::Conditions slowRestarts(Seconds wait = kWaitForMachine) {
    return {.startDelays = {simulator::kDefaultStartDelay, wait}};
}

template <class Visitor>
void forEachConstantTest(PolicyGroup& group, const Visitor& visit) {
    for (const PolicyExpression* policy : group.policies()) {
        if (policy->part != Part::Condition) continue;
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            if (const std::optional<ConstantTest> threshold =
                    evaluator::isAnyComparison(node.op) ? asConstantTest(node) : std::nullopt)
                visit(*threshold);
        });
    }
}

/// In MiB: twice the highest figure that such an attribute is compared with, or than the job has asked for.
std::int64_t sizeBeyondLimits(PolicyGroup& group, AttributeTest isSize, std::int64_t requested) {
    constexpr double kLargestSize = 1e8;
    auto highest = static_cast<double>(requested);
    forEachConstantTest(group, [&](const ConstantTest& threshold) {
        const htcondor::AttributeInfo* info = catalogued(*threshold.subject);
        if (info != nullptr && isSize(*info))
            highest = std::max(highest, threshold.constant / (info->unit == htcondor::AttributeUnit::KiB ? 1024 : 1));
    });
    return std::llround(std::clamp(2 * highest, 2.0, kLargestSize));
}

std::vector<Probe> healthyProbes(PolicyGroup& group) {
    std::vector<Probe> probes{
        {"a healthy job"}, {"a healthy job that waits for a machine", {"short"}, {.startDelays = {kWaitForMachine}}}};
    if (group.find("PREEMPT") != nullptr)
        probes.push_back({.job = "a healthy job", .workload = {.duration = 90}, .facesStartd = true});
    return probes;
}

std::vector<Probe> failingProbes(PolicyGroup& group) {
    constexpr std::size_t kMostAimedCodes = 3;
    std::vector<Probe> probes{{"a job that exits with code 1", {"crashes"}, slowRestarts()},
                              {"a job that a signal kills", {"killed"}, slowRestarts()}};
    std::vector<int> codes;
    forEachConstantTest(group, [&](const ConstantTest& threshold) {
        if (!namesAttribute(*threshold.subject, "ExitCode") || threshold.constant <= 1 || threshold.constant >= 255)
            return;
        const int code = static_cast<int>(threshold.constant) + (threshold.op == Op::Greater ? 1 : 0);
        if (codes.size() < kMostAimedCodes && std::ranges::count(codes, code) == 0) codes.push_back(code);
    });
    for (const int code : codes)
        probes.push_back({fmt::format("a job that exits with code {}", code),
                          {.name = "crashes", .exitCode = code},
                          slowRestarts()});
    return probes;
}

bool mayRelease(PolicyGroup& group, int code) {
    return std::ranges::any_of(group.conditions({Role::Release}), [&](const PolicyExpression* release) {
        evaluator::AbstractAd held = group.reach().states().in(Phase::Held);
        group.reach().states().assume(held, "HoldReasonCode", evaluator::Bounds::ofIntegers(code, code));
        return canBeTrue(*release, group.reach().ask(*release, held));
    });
}

std::vector<Probe> transferProbes(PolicyGroup& group) {
    namespace hold_code = htcondor::hold_code;
    std::vector<Probe> probes;
    // Older releases give the two transfer codes by which side failed.
    const bool byDirection = group.subject().release.has(htcondor::Behaviour::TransferCodesByDirection);
    const bool retriesInput = mayRelease(group, hold_code::kTransferInputError);
    const bool retriesOutput = mayRelease(group, hold_code::kTransferOutputError);
    if (retriesInput || (retriesOutput && !byDirection))
        probes.push_back({"a job whose input is missing", {"missing-input"}, slowRestarts()});
    if (retriesOutput || (retriesInput && !byDirection))
        probes.push_back({"a job whose output is missing", {"missing-output", base::kMinute}, slowRestarts()});
    if (mayRelease(group, hold_code::kFailedToExecute))
        probes.push_back({"a job whose program cannot start", {"cannot-execute"}, slowRestarts()});
    return probes;
}

std::vector<Probe> memoryProbes(PolicyGroup& group, const policy::Policy& policy, const simulator::SlotSize& slot,
                                std::optional<Seconds> timeLimit) {
    const std::int64_t peak = sizeBeyondLimits(group, isMemoryUse, slot.memory());
    const Seconds duration = std::clamp(timeLimit.value_or(base::kDay) / 2, base::kMinute, base::kHour);
    const Probe leak{fmt::format("a job that needs {} MiB", peak),
                     {.name = "memory-leak", .duration = duration, .peakMiB = peak},
                     slowRestarts()};
    // Whether a pool enforces the limit is rarely in the files at hand, so both are tried.
    constexpr const char* kLimitKnob = "CGROUP_MEMORY_LIMIT_POLICY";
    const bool isDecided = group.subject().config.isSet(kLimitKnob, readers::Daemon::Starter);
    std::vector<Probe> probes;
    const bool retries = !group.conditions({Role::Release}).empty() || !policy.retries().empty();
    const auto pollsMemory = [&](const PolicyExpression& each) {
        return each.role == Role::Preempt && group.reads(each, isMemoryUse);
    };
    for (const bool limitsMemory : {true, false}) {
        const bool matters = limitsMemory ? retries : group.anyReads(isMemoryUse);
        const bool differs = limitsMemory != policy.pool().limitsMemory;
        if (!matters || (differs && isDecided)) continue;
        Probe probe = leak;
        probe.facesStartd = retries && std::ranges::any_of(*group.subject().pool, pollsMemory);
        if (differs) probe.knobs[kLimitKnob] = limitsMemory ? "hard" : "none";
        probes.push_back(probe);
        // The kernel sees a spike that no update has shown to the policies.
        if (!limitsMemory || !group.anyReads(isMemoryUse) || !mayRelease(group, htcondor::hold_code::kOutOfResources))
            continue;
        probe.job = fmt::format("a job that needs {} MiB for a minute", peak);
        probe.workload.name = "memory-spike";
        probes.push_back(std::move(probe));
    }
    return probes;
}

bool isFixedDate(const htcondor::AttributeInfo& info) { return isDate(info) && marksProgress(info); }

std::vector<Probe> evictedProbes(PolicyGroup& group, Seconds limit) {
    const auto spansRestart = [](const htcondor::AttributeInfo& info) {
        return info.lifetime == htcondor::Lifetime::PerAttempt || info.name == "JobStartDate";
    };
    if (!group.anyReads(spansRestart)) return {};
    return {
        {.job = "a healthy job that is evicted once",
         .workload = {.duration = limit / 2},
         .conditions = slowRestarts(roundedUpDuration(limit)),
         .earlier = {{.duration = limit / 2, .interruption = readers::TraceEvent{readers::TraceEvent::Kind::Evict}}}}};
}

std::vector<Probe> gpuProbes(PolicyGroup& group) {
    if (!group.anyReads(isGpuUse)) return {};
    std::vector<Probe> probes{{"a job that leaves its GPU idle", {"idle-gpu", base::kDay}, slowRestarts()}};
    if (!group.knowsJob())
        probes.push_back({.job = "a healthy job with a GPU", .attributes = {{"RequestGPUs", Value::ofInteger(1)}}});
    return probes;
}

/// The scheduler, grid and local universes have no shadow, so their jobs show a policy other ads.
std::vector<Probe> universeProbes(PolicyGroup& group) {
    std::vector<Probe> probes;
    for (const auto& [number, name] : {std::pair(7, "scheduler"), {9, "grid"}, {12, "local"}}) {
        const auto namesIt = [number = number](const PolicyExpression* policy) {
            return std::ranges::count(valuesAskedFor(policy->root(), "JobUniverse"), number) > 0;
        };
        if (group.knowsJob() ||
            std::ranges::none_of(group.conditions({Role::Hold, Role::Release, Role::Remove}), namesIt))
            continue;
        probes.push_back({.job = fmt::format("a healthy job in the {} universe", name),
                          .conditions = slowRestarts(),
                          .attributes = {{"JobUniverse", Value::ofInteger(number)}}});
    }
    return probes;
}

/// A value of the attribute on one side of `comparison` that makes it true.
std::optional<Value> valueSatisfying(const Node& comparison, const Node& other) {
    if (const std::optional<ConstantTest> threshold = asConstantTest(comparison)) {
        if (threshold->op == Op::NotEqual || threshold->op == Op::IsNot || std::abs(threshold->constant) > 1e9)
            return std::nullopt;
        return Value::ofInteger(std::llround(threshold->constant) + (threshold->op == Op::Greater ? 1
                                                                     : threshold->op == Op::Less  ? -1
                                                                                                  : 0));
    }
    const bool asksForValue = other.kind == grammar::Kind::Literal && !isUndefinedLiteral(other);
    if (asksForValue && (comparison.op == Op::Equal || comparison.op == Op::Is)) return Value::ofLiteral(other.literal);
    return std::nullopt;
}

class AttributeAim {
public:
    explicit AttributeAim(PolicyGroup& group) : group_(group) {}

    void satisfy(const Node& clause) {
        set(clause, Value::ofBoolean(true));
        if (!evaluator::isAnyComparison(clause.op)) return;
        for (const std::size_t side : {0, 1}) {
            if (const auto value = valueSatisfying(clause, clause.operands[1 - side].bare()))
                set(clause.operands[side], *value);
        }
        // A limit of the job's own, in some unit.
        constexpr int kSomeLimit = 120;
        if (!isOrdering(clause.op)) return;
        for (const AttributeUse& use : attributesIn(clause)) {
            if (catalogued(*use.node) == nullptr) set(*use.node, Value::ofInteger(kSomeLimit));
        }
    }

    AttributeValues values;

private:
    void set(const Node& node, const Value& value) {
        constexpr std::size_t kMostAimedAttributes = 8;
        const std::optional<AttributeUse> use = asAttribute(node);
        if (!use || values.size() == kMostAimedAttributes || base::sameName(use->name, "JobUniverse")) return;
        const htcondor::AttributeInfo* info = catalogued(node);
        const bool isFree =
            info != nullptr ? describesJob(*info) : group_.context().provenanceOf(use->name) != Provenance::Hole;
        const auto isSame = [&](const auto& entry) { return base::sameName(entry.first, use->name); };
        if (isFree && group_.find(use->name) == nullptr && std::ranges::none_of(values, isSame))
            values.emplace_back(use->name, value);
    }

    PolicyGroup& group_;
};

}  // namespace

std::string ProbeWorkload::text() const {
    std::string text(name);
    const auto add = [&](std::string_view parameter, const auto& value) {
        text += fmt::format("{}{}={}", text.size() == name.size() ? ':' : ',', parameter, value);
    };
    if (cores) add("cores", fmt::format("{:.3g}", *cores));
    if (peakMiB) add("peak", *peakMiB);
    if (duration) add("duration", formatDuration(*duration));
    if (memoryMiB) add("memory", *memoryMiB);
    if (diskMiB) add("disk", *diskMiB);
    if (exitCode) add("exit-code", *exitCode);
    return text;
}

AttributeValues aimedAttributes(PolicyGroup& group) {
    if (group.knowsJob()) return {};
    AttributeAim aim(group);
    for (const PolicyExpression* policy :
         group.conditions({Role::Hold, Role::Release, Role::Remove, Role::Vacate, Role::ExitHold})) {
        for (const Node* clause : positiveClauses(policy->root())) aim.satisfy(*clause);
    }
    return std::move(aim.values);
}

bool limitsCpuFromAbove(PolicyGroup& group) {
    bool found = false;
    for (const PolicyExpression* policy : group.policies()) {
        grammar::forEachNode(policy->root(), [&](const Node& node) {
            if (found || !isOrdering(node.op)) return;
            const bool isLeftHigh = node.op == Op::Greater || node.op == Op::GreaterOrEqual;
            found = findAttributeIn(node.operands[isLeftHigh ? 0 : 1], isCpuFigure) != nullptr;
        });
    }
    return found;
}

std::vector<int> countLimitsOf(PolicyGroup& group) {
    constexpr double kMostAttempts = 20;
    std::set<int> limits;
    const auto add = [&](double limit) {
        if (limit >= 1 && limit <= kMostAttempts) limits.insert(static_cast<int>(limit));
    };
    forEachConstantTest(group, [&](const ConstantTest& test) {
        if (findAttributeIn(*test.subject, isCounter) != nullptr) add(test.constant);
    });
    if (const readers::JobAttribute* retries = group.job().find("JobMaxRetries"))
        add(constantNumber(retries->expression->root).value_or(0));
    for (const StandIn& each : group.standIns()) add(static_cast<double>(each.value));
    return {limits.begin(), limits.end()};
}

Probe unmatchedProbe() {
    return {"a job that no machine matches", {}, {.startDelays = {simulator::kNever}, .horizon = kLongestWait}};
}

Seconds roundedUpDuration(Seconds seconds) {
    const Seconds unit = seconds > 3 * base::kDay    ? base::kDay
                         : seconds > 3 * base::kHour ? base::kHour
                                                     : 10 * base::kMinute;
    return (seconds / unit + 1) * unit;
}

std::vector<Probe> probesFor(ProbeKind kind, PolicyGroup& group, const policy::Policy& policy,
                             std::optional<Seconds> timeLimit) {
    const simulator::SlotSize slot =
        simulator::slotFor(policy.submitted(), {policy.release()}).value_or(simulator::SlotSize{});
    const bool retries = !group.conditions({Role::Release}).empty();
    switch (kind) {
    case ProbeKind::None: return healthyProbes(group);
    case ProbeKind::Overrun: {
        std::vector<Probe> probes;
        if (timeLimit) {
            const Seconds duration = roundedUpDuration(*timeLimit * 3 / 2);
            probes.push_back({"a job that needs " + formatDuration(duration), {.duration = duration}, slowRestarts()});
        }
        if (retries && !group.conditions({Role::Hold}).empty()) probes.push_back(unmatchedProbe());
        return probes;
    }
    case ProbeKind::Idleness:
        if (!group.anyReads(isCpuFigure)) return {};
        return {{"a job that uses no CPU", {"sleeping", base::kDay}, slowRestarts()}};
    case ProbeKind::Failure: return failingProbes(group);
    case ProbeKind::Memory: return memoryProbes(group, policy, slot, timeLimit);
    case ProbeKind::Disk: {
        if (!group.anyReads(isDiskUse)) return {};
        const std::int64_t size = sizeBeyondLimits(group, isDiskUse, slot.disk() / 1024);
        return {{fmt::format("a job that needs {} MiB of disk", size), {.diskMiB = size}, slowRestarts()}};
    }
    case ProbeKind::Eviction: return evictedProbes(group, timeLimit.value_or(8 * base::kHour));
    case ProbeKind::Waiting:
        if (!group.anyReads(isFixedDate)) return {};
        return {{"a healthy job that waits long for a machine",
                 {.duration = timeLimit.value_or(8 * base::kHour) / 2},
                 {.startDelays = {roundedUpDuration(timeLimit.value_or(2 * base::kDay))}}}};
    case ProbeKind::AllCores:
        if (group.knowsJob() || !group.anyReads(isCpuFigure)) return {};
        return {{.job = "a healthy job with 8 cores", .attributes = {{"RequestCpus", Value::ofInteger(8)}}}};
    case ProbeKind::Overuse:
        if (!retries || !limitsCpuFromAbove(group)) return {};
        return {{"a job that uses four times its cores", {"multi-core"}, slowRestarts()}};
    case ProbeKind::Gpu: return gpuProbes(group);
    case ProbeKind::Transfer: return transferProbes(group);
    case ProbeKind::Universe: return universeProbes(group);
    }
    return {};
}

}  // namespace holdcheck::linter
