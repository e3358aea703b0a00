#include "prover/runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/limits.h"
#include "policy/memory_limit.h"
#include "prover/differences.h"
#include "simulator/workloads.h"

namespace holdcheck::prover {
namespace {

using base::Seconds;
using htcondor::Behaviour;
using simulator::Event;

/// Releases start their timers at different moments, which moves an event by up to an update and a check.
constexpr Seconds kTimerSlack = 10 * base::kMinute;
constexpr int kRestartsFollowed = 20;

/// A behaviour that changes what an attribute holds, not how a rule is read.
struct Bookkeeping {
    Behaviour behaviour;
    std::string_view words;         ///< A policy with none of these cannot tell.
    std::string_view numbers = {};  ///< Nor can one with none of these, if there are any.
};

constexpr std::array<Bookkeeping, 13> kBookkeeping{{
    {Behaviour::CpuResetAtShadowStart, "RemoteUserCpu RemoteSysCpu"},
    {Behaviour::DockerSystemCpu, "RemoteSysCpu"},
    {Behaviour::CpuNeverFalls, "RemoteUserCpu RemoteSysCpu"},
    {Behaviour::DiskUsagePerAttempt, "DiskUsage DiskUsage_RAW"},
    {Behaviour::ExitReachesQueue, "ExitCode ExitSignal ExitBySignal"},
    {Behaviour::TransferCodesByDirection, "HoldReasonCode LastHoldReasonCode", "12 13"},
    {Behaviour::HardMemoryLimit, "MemoryUsage ResidentSetSize"},
    {Behaviour::ExecuteHoldsAreEvictions, "NumHolds NumHoldsByReason LastVacateTime"},
    {Behaviour::ResourceSubcodes, "HoldReasonSubCode LastHoldReasonSubCode"},
    {Behaviour::CgroupWordingInReason, "HoldReason LastHoldReason"},
    {Behaviour::LastMeasuredInReason, "HoldReason LastHoldReason"},
    {Behaviour::MemoryReasonRepeatsLimit, "HoldReason LastHoldReason"},
    {Behaviour::ClockInDurationReason, "HoldReason LastHoldReason"},
}};

Treatment treatmentIn(const Event& event) {
    Treatment treatment{
        .rule = event.rule ? event.rule->name : "", .code = event.reason.code, .subcode = event.reason.subcode};
    switch (event.kind) {
    case Event::Kind::Hold: treatment.action = Action::Hold; break;
    case Event::Kind::Vacate: treatment.action = Action::Vacate; break;
    case Event::Kind::Release: return {Action::Release, treatment.rule};
    case Event::Kind::Remove: return {Action::Remove, treatment.rule};
    case Event::Kind::Requeue: return {Action::Requeue, treatment.rule};
    case Event::Kind::Suspend: return {Action::Suspend, treatment.rule};
    default: return {};
    }
    return treatment;
}

std::optional<std::array<simulator::Run, 2>> runsOf(const Showing& showing,
                                                    const std::vector<ExampleAttribute>& settings,
                                                    const std::array<const ProofSubject*, 2>& subjects) {
    std::array<simulator::Run, 2> runs;
    try {
        for (const std::size_t side : {0, 1}) {
            const ProofSubject& subject = *subjects[side];
            readers::Job job = subject.job();
            for (const ExampleAttribute& each : settings) job.set({each.name, expressionFor(each.values[1])});
            const readers::Config config = showing.liftsMemoryLimit
                                               ? policy::withoutMemoryLimit(subject.config(), subject.readOptions())
                                               : subject.config();
            simulator::Simulator simulator(
                policy::Policy(job, config, subject.pool(), subject.release(), subject.recordedPolicy()));
            runs[side] = simulator.run(simulator::makeWorkload(showing.workload, simulator.policy()),
                                       {.mostRestarts = kRestartsFollowed, .outcomeOnly = true});
        }
    } catch (const base::InputError&) {
        // No workload has such figures, or the job is refused, or the run is too long to follow.
        return std::nullopt;
    }
    return runs;
}

/// Workloads that come near the example, the likeliest first.
std::vector<Showing> showingsLike(const ProofJob& example, const ProofSubject& subject) {
    const auto ageOf = [&](std::string_view date) {
        return static_cast<double>(example.now) - example.numberOf(date).value_or(static_cast<double>(example.now));
    };
    const double age =
        std::max({ageOf("JobCurrentStartDate"), ageOf("JobCurrentStartExecutingDate"), ageOf("ShadowBday"),
                  example.stage == Stage::Running ? ageOf("EnteredCurrentStatus") : 0});
    std::string usage;
    const auto memory = example.numberOf("MemoryUsage");
    if (memory > 0) usage += fmt::format(",memory={}", *memory);
    if (const auto disk = example.numberOf("DiskUsage"); disk > 1024)
        usage += fmt::format(",disk={}", std::ceil(*disk / 1024));
    if (const auto cpu = example.numberOf("RemoteUserCpu"); cpu && age > 0)
        usage += fmt::format(",cores={:.3g}", (*cpu + example.numberOf("RemoteSysCpu").value_or(0)) / age);
    const auto hours = static_cast<Seconds>(std::ceil(age / base::kHour)) + 1;
    const std::string busy = fmt::format("busy:duration={}{}", base::formatDuration(hours * base::kHour), usage);
    std::vector<Showing> showings;
    if (example.stage == Stage::Exit || example.stage == Stage::Idle) {
        if (example.numberOf("ExitBySignal") > 0)
            showings.push_back({fmt::format("killed:signal={}", example.numberOf("ExitSignal").value_or(9))});
        if (const auto code = example.numberOf("ExitCode"))
            showings.push_back({fmt::format("crashes:exit-code={}", *code)});
    }
    if (const double wait = std::max(ageOf("QDate"), ageOf("EnteredCurrentStatus"));
        example.stage == Stage::Idle && wait > 0)
        showings.push_back({"busy:wait=" + base::formatDuration(static_cast<Seconds>(wait) + base::kHour)});
    const bool mayLiftLimit = subject.policy().pool().memoryLimitIsAssumed && memory;
    showings.push_back({busy});
    if (mayLiftLimit && memory > 0) showings.push_back({.workload = busy, .liftsMemoryLimit = true});
    showings.push_back({"memory-leak"});
    if (mayLiftLimit) showings.push_back({.workload = "memory-leak", .liftsMemoryLimit = true});
    showings.insert(showings.end(), {Showing{"sleeping"}, Showing{"crashes"}});
    return showings;
}

/// What the job is submitted with. With `history`, also the counts and the hold that its life so far would have left.
std::vector<ExampleAttribute> settingsFor(const ProofJob& example, bool history) {
    std::vector<ExampleAttribute> settings;
    for (const ExampleAttribute& each : example.attributes) {
        const htcondor::AttributeInfo* info = htcondor::findAttribute(each.name);
        const bool isHistory = info != nullptr && each.holder == Holder::Job &&
                               (info->unit == htcondor::AttributeUnit::Count ||
                                (example.stage == Stage::Held &&
                                 (info->kind == htcondor::AttributeKind::HoldReason || info->name == "JobStatus")));
        const bool isGiven =
            each.holder == Holder::Submission && !each.isPastDate && !base::sameName(each.name, "JobStatus");
        if (!each.values[1].isUndefined() && (isGiven || (history && isHistory))) settings.push_back(each);
    }
    return settings;
}

bool isAlikeButForSubcode(const Treatment& left, const Treatment& right) {
    return left.action == right.action && base::sameName(left.rule, right.rule);
}

/// Where no rule of one side acts, HTCondor itself may, as the machine's memory limit does.
void addOwnDoings(Divergence& divergence, const std::array<simulator::Run, 2>& runs) {
    for (const std::size_t side : {0, 1}) {
        if (divergence.treatments[side].action != Action::None) continue;
        for (const Event& event : runs[side].events) {
            if (divergence.times[side] && event.time >= *divergence.times[side]) break;
            const auto isItsTwin = [&](const Event& other) {
                return other.rule == nullptr && other.kind == event.kind &&
                       std::abs(other.time - event.time) <= kTimerSlack;
            };
            if (event.rule != nullptr || treatmentIn(event).action == Action::None ||
                std::ranges::any_of(runs[1 - side].events, isItsTwin))
                continue;
            divergence.treatments[side] = treatmentIn(event);
            divergence.times[side] = event.time;
            break;
        }
    }
}

Difference differenceOfRuns(const Divergence& divergence, Showing showing) {
    const auto& [before, after] = divergence.treatments;
    return {.kind = Difference::Kind::Run,
            .policy = after.rule.empty() ? before.rule : after.rule,
            .treatments = divergence.treatments,
            .showing = std::move(showing),
            .times = divergence.times};
}

}  // namespace

std::optional<Divergence> divergenceOf(const simulator::Run& old, const simulator::Run& changed, Seconds tolerance) {
    const std::array runs{&old, &changed};
    for (std::size_t i = 0; i < std::max(old.events.size(), changed.events.size()); ++i) {
        Divergence made;
        for (const std::size_t side : {0, 1}) {
            if (i < runs[side]->events.size()) made.times[side] = runs[side]->events[i].time;
        }
        const Seconds first =
            std::min(made.times[0].value_or(simulator::kNever), made.times[1].value_or(simulator::kNever));
        std::array<const Event*, 2> events{};
        for (const std::size_t side : {0, 1}) {
            if (!made.times[side] || *made.times[side] - first > tolerance * static_cast<Seconds>(i + 1)) continue;
            events[side] = &runs[side]->events[i];
            made.treatments[side] = treatmentIn(*events[side]);
            made.isOfMachine = made.isOfMachine || (events[side]->rule && isMachineRole(events[side]->rule->role));
        }
        const bool bothHappen = events[0] != nullptr && events[1] != nullptr;
        if (!bothHappen || events[0]->kind != events[1]->kind || !made.treatments[0].actsLike(made.treatments[1]))
            return made;
    }
    return std::nullopt;
}

const Difference* differenceBehind(const Divergence& divergence, const std::vector<const Difference*>& differences) {
    const Direction direction = Difference{.treatments = divergence.treatments}.direction();
    const Difference* near = nullptr;
    for (const Difference* each : differences) {
        if (each->kind != Difference::Kind::Action && each->kind != Difference::Kind::Run) continue;
        const bool hasTheRules = std::ranges::equal(each->treatments, divergence.treatments, isAlikeButForSubcode);
        if (hasTheRules && std::ranges::equal(each->treatments, divergence.treatments, &Treatment::actsLike))
            return each;
        const bool isOfMachine = std::max(each->treatments[0].action, each->treatments[1].action) >= Action::Preempt;
        if (near == nullptr &&
            (hasTheRules || (isOfMachine && divergence.isOfMachine && each->direction() == direction)))
            near = each;
    }
    return near;
}

std::optional<Showing> showingOf(const Difference& difference, const ProofSubject& old, const ProofSubject& changed) {
    if (difference.kind != Difference::Kind::Action || difference.example->stage == Stage::Submission)
        return std::nullopt;
    const std::size_t plain = settingsFor(*difference.example, false).size();
    for (const bool history : {false, true}) {
        const std::vector<ExampleAttribute> settings = settingsFor(*difference.example, history);
        if (history && settings.size() == plain) break;
        for (Showing& showing : showingsLike(*difference.example, changed)) {
            const auto runs = runsOf(showing, settings, {&old, &changed});
            const std::optional<Divergence> divergence = runs ? divergenceOf((*runs)[0], (*runs)[1]) : std::nullopt;
            if (!divergence || differenceBehind(*divergence, {&difference}) == nullptr) continue;
            for (const ExampleAttribute& each : settings)
                showing.settings.emplace_back(each.name, print(each.values[1]));
            return showing;
        }
    }
    return std::nullopt;
}

std::optional<Difference> differenceAfter(const Difference& wording, const ProofSubject& old,
                                          const ProofSubject& changed) {
    const std::vector<ExampleAttribute> settings = settingsFor(*wording.example, false);
    for (Showing& showing : showingsLike(*wording.example, changed)) {
        const auto runs = runsOf(showing, settings, {&old, &changed});
        const std::optional<Divergence> divergence = runs ? divergenceOf((*runs)[0], (*runs)[1]) : std::nullopt;
        if (!divergence || divergence->treatments[0].actsLike(divergence->treatments[1])) continue;
        for (const ExampleAttribute& each : settings) showing.settings.emplace_back(each.name, print(each.values[1]));
        return differenceOfRuns(*divergence, std::move(showing));
    }
    return std::nullopt;
}

void compareReleases(const ProofSubject& old, const ProofSubject& changed, Comparison& comparison) {
    for (const simulator::WorkloadInfo& workload : simulator::allWorkloads()) {
        const Showing showing{std::string(workload.name)};
        const auto runs = runsOf(showing, {}, {&old, &changed});
        const std::optional<Divergence> divergence =
            runs ? divergenceOf((*runs)[0], (*runs)[1], kTimerSlack) : std::nullopt;
        if (!divergence) continue;
        // Where only the releases' own doings differ, as a subcode may, what counts is whether the policy's do.
        std::array<simulator::Run, 2> ofPolicy;
        for (const std::size_t side : {0, 1})
            std::ranges::copy_if((*runs)[side].events, std::back_inserter(ofPolicy[side].events),
                                 [](const Event& event) { return event.rule != nullptr; });
        std::optional<Divergence> byRule = divergenceOf(ofPolicy[0], ofPolicy[1], kTimerSlack);
        if (!byRule) continue;
        std::vector<const Difference*> known;
        known.reserve(comparison.differences.size());
        for (const Difference& each : comparison.differences) known.push_back(&each);
        if (differenceBehind(*byRule, known) != nullptr) continue;
        addOwnDoings(*byRule, *runs);
        if (differenceBehind(*byRule, known) == nullptr)
            comparison.differences.push_back(differenceOfRuns(*byRule, showing));
    }
    for (const auto& [behaviour, words, numbers] : kBookkeeping) {
        const auto isMentioned = [&](std::string_view word) { return changed.mentions(word); };
        const std::vector<std::string_view> names = base::splitWords(words);
        const auto name = std::ranges::find_if(names, isMentioned);
        if (old.release().has(behaviour) == changed.release().has(behaviour) || name == names.end() ||
            (!numbers.empty() && std::ranges::none_of(base::splitWords(numbers), isMentioned)))
            continue;
        base::Diagnostic detail(fmt::format("the policy reads `{}`, which the two releases do not keep alike", *name));
        detail.note(fmt::format("from {} on, {}", firstReleaseWith(behaviour), describe(behaviour).summary));
        detail.note("the rules are compared for any one value of it, and whole runs only for the standard workloads");
        comparison.assumptions.add(
            {.kind = "release-bookkeeping", .subject = std::string(*name), .detail = std::move(detail)});
    }
}

}  // namespace holdcheck::prover
