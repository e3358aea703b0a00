#include "simulator/machine/matching.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/abstract.h"
#include "evaluator/interpreter.h"
#include "evaluator/references.h"
#include "htcondor/attributes.h"

namespace holdcheck::simulator {
namespace {

using policy::Attr;
using RefusalCause = MatchRefusal::Cause;

std::optional<std::int64_t> wholeNumberIn(const policy::Check& check, Attr attr) {
    return policy::wholeNumber(policy::valueAt(slotOf(attr), check.ad, check.context));
}

bool agreesToMatch(const evaluator::Value& value) {
    return readCondition(policy::Role::Start, value) == policy::Reading::Fires;
}

std::optional<MatchRefusal> excessOf(const SlotSize& slot, const Machine& machine) {
    const auto tooLarge = [](std::string_view request, std::int64_t asked, std::int64_t had, std::string_view unit) {
        return MatchRefusal{RefusalCause::TooLarge,
                            fmt::format("`{}` is {}{}, and no machine has more than {}", request,
                                        base::withThousands(asked), unit, base::withThousands(had))};
    };
    if (slot.requestMemory > machine.memory)
        return tooLarge("RequestMemory", slot.requestMemory, machine.memory, " MiB");
    if (slot.requestDisk > machine.disk) return tooLarge("RequestDisk", slot.requestDisk, machine.disk, " KiB");
    if (slot.requestCpus > machine.cpus) return tooLarge("RequestCpus", slot.requestCpus, machine.cpus, "");
    if (slot.gpus > machine.gpus) return tooLarge("RequestGPUs", slot.gpus, machine.gpus, "");
    return std::nullopt;
}

/// A real job ran with what its record asks for, so its pool has such a machine.
bool isAsRecorded(const SlotSize& slot, const readers::Trace& trace) {
    const Machine& usual = Machines::usual().all.front();
    const auto fits = [&](std::string_view name, std::int64_t asked, std::int64_t had) {
        const evaluator::Ad::Attribute* recorded = trace.attributes.find(name);
        return asked <= had || (recorded != nullptr &&
                                (recorded->expression || asked <= policy::wholeNumber(recorded->value).value_or(0)));
    };
    return trace.sparse && fits("RequestMemory", slot.requestMemory, usual.memory) &&
           fits("RequestDisk", slot.requestDisk, usual.disk) && fits("RequestCpus", slot.requestCpus, usual.cpus) &&
           fits("RequestGPUs", slot.gpus, usual.gpus);
}

/// What `condor_submit` adds to `Requirements` for a container or a custom resource, and this real slot lacks.
std::optional<MatchRefusal> lackOf(const Machine& machine, const evaluator::Ad& job, const evaluator::Context& ofJob) {
    const auto amount = [&](std::string_view name, const evaluator::Ad& ad) {
        return policy::wholeNumber(evaluator::evaluateAttribute(name, ad, ofJob)).value_or(0);
    };
    for (const auto& [wish, ability] : {std::pair("WantDocker", "HasDocker"), {"WantContainer", "HasContainer"}}) {
        if (amount(wish, job) != 0 && amount(ability, machine.ad) == 0)
            return MatchRefusal{RefusalCause::Unwanted, fmt::format("no machine has `{}`", ability)};
    }
    constexpr std::string_view kRequest = "Request";
    for (evaluator::Slot slot = slotOf(Attr::Count); slot < job.slotCount(); ++slot) {
        const std::string& name = job.name(slot);
        if (!base::startsWithName(name, kRequest) || htcondor::findAttribute(name) != nullptr) continue;
        const std::string resource = name.substr(kRequest.size());
        const std::int64_t had = std::max(amount("TotalSlot" + resource, machine.ad), amount(resource, machine.ad));
        if (const std::int64_t asked = amount(name, job); asked > had)
            return MatchRefusal{RefusalCause::TooLarge,
                                fmt::format("`{}` is {}, and no machine has more than {}", name, asked, had)};
    }
    return std::nullopt;
}

/// Why the job and a machine of the right size do not want each other.
std::optional<MatchRefusal> objectionTo(const SlotSize& slot, const policy::Policy& policy,
                                        const policy::Check& check) {
    const Machine& machine = *slot.machine;
    evaluator::Context ofJob = check.context;
    evaluator::Context ofSlot = check.context;
    ofJob.target = &machine.ad;
    ofSlot.target = &check.ad;
    ofSlot.maps = policy.maps(readers::Daemon::Startd);
    if (auto lack = machine.isDescribed ? lackOf(machine, check.ad, ofJob) : std::nullopt) return lack;
    const MatchRefusal refused{RefusalCause::Unwanted, "the machine's `START` refuses the job"};
    if (const evaluator::CompiledPtr& start = policy.machine().start) {
        const evaluator::Value value = start->run(slotAdOf(policy.machine(), slot, ofSlot.now), ofSlot).value;
        // What is undefined on a machine that we know little of may be true on the real one.
        if (!agreesToMatch(value) && (value.isNumber() || machine.isDescribed)) return refused;
    } else if (machine.isDescribed && machine.ad.find("Start") != nullptr &&
               !agreesToMatch(evaluator::evaluateAttribute("Start", machine.ad, ofSlot))) {
        return refused;
    }
    const evaluator::Ad::Attribute* requirements = check.ad.find("Requirements");
    const auto isKnown = [&](const evaluator::AttributeUse& use) {
        return machine.ad.find(use.name) != nullptr || (!use.isTarget && check.ad.find(use.name) != nullptr);
    };
    if (requirements != nullptr && requirements->expression &&
        (machine.isDescribed ||
         std::ranges::all_of(evaluator::attributesIn(requirements->expression->root), isKnown)) &&
        !agreesToMatch(evaluator::evaluateAttribute("Requirements", check.ad, ofJob)))
        return MatchRefusal{RefusalCause::Unwanted, "no machine meets the job's `requirements`"};
    return std::nullopt;
}

/// For how long the job's `Requirements` are sure to refuse every machine; 0 if they may accept one now.
Seconds timeRefusingAll(const policy::Check& check, Seconds horizon) {
    const evaluator::Ad::Attribute* requirements = check.ad.find("Requirements");
    if (requirements == nullptr) return 0;
    if (!requirements->compiled) return requirements->expression || agreesToMatch(requirements->value) ? 0 : kNever;
    const auto refusesFor = [&](Seconds length) {
        evaluator::AbstractAd ads{
            .ad = &check.ad, .now = {check.context.now, check.context.now + length}, .unknownTarget = true};
        ads.maps = check.context.maps;
        return !readCondition(policy::Role::Start, bound(*requirements->compiled, ads, check.context.release).bounds)
                    .fires;
    };
    if (!refusesFor(0)) return 0;
    Seconds length = base::kMinute;
    while (length < horizon && refusesFor(2 * length)) length *= 2;
    return length < horizon ? length : kNever;
}

Match refusalByJob(const policy::Check& check, const readers::Trace& trace, Seconds horizon) {
    if (const std::optional<Deferral> deferral = deferralOf(check, trace)) {
        constexpr Seconds kScheddInterval = 300;
        const Seconds early = deferral->date - deferral->preparation - kScheddInterval - check.context.now;
        if (early > 0) return {{}, MatchRefusal{RefusalCause::Deferred, "its `deferral_time` has not come"}, early};
        if (check.context.now >= deferral->date + deferral->window)
            return {{}, MatchRefusal{RefusalCause::Deferred, "its `deferral_time` has passed"}};
    }
    const Seconds refusing = trace.sparse ? 0 : timeRefusingAll(check, horizon);
    if (refusing == 0) return {};
    return {{},
            MatchRefusal{RefusalCause::Unwanted, "its `requirements` cannot be true for any machine"},
            refusing == kNever ? std::nullopt : std::optional(refusing)};
}

}  // namespace

std::optional<Deferral> deferralOf(const policy::Check& check, const readers::Trace& trace) {
    if (trace.sparse || !check.ad.at(slotOf(Attr::DeferralTime)).present) return std::nullopt;
    constexpr Seconds kUsualPreparation = 300;
    return Deferral{wholeNumberIn(check, Attr::DeferralTime).value_or(0),
                    wholeNumberIn(check, Attr::DeferralWindow).value_or(0),
                    wholeNumberIn(check, Attr::DeferralPrepTime).value_or(kUsualPreparation)};
}

Match findSlot(const policy::Policy& policy, const policy::Check& check, Universe universe, const readers::Trace& trace,
               const Machines* machines, Seconds horizon) {
    if (universe != Universe::Vanilla) return {slotFor(check.ad, check.context).value_or(SlotSize{})};
    Match best = refusalByJob(check, trace, horizon);
    if (best.refusal) return best;
    for (const Machine& machine : (machines != nullptr ? *machines : Machines::usual()).all) {
        const std::optional<SlotSize> slot = slotFor(check.ad, check.context, &policy.machine(), &machine);
        std::optional<MatchRefusal> refusal =
            slot ? excessOf(*slot, machine)
                 : MatchRefusal{RefusalCause::NotANumber, "a `request_*` expression is not a number"};
        if (slot && refusal && machines == nullptr && isAsRecorded(*slot, trace)) refusal.reset();
        if (!refusal && (machines != nullptr || !trace.sparse)) refusal = objectionTo(*slot, policy, check);
        if (!refusal) return {*slot};
        // The machine that came nearest says most.
        const bool isNearer = !best.refusal || refusal->cause > best.refusal->cause ||
                              (refusal->cause == best.refusal->cause && slot && best.slot.machine != nullptr &&
                               machine.memory > best.slot.machine->memory);
        if (isNearer) best = {slot.value_or(SlotSize{}), std::move(refusal)};
    }
    // Either side may come round as time passes. Tries thin out, so that a job that waits for good costs little.
    const Seconds waited = check.context.now - wholeNumberIn(check, Attr::EnteredCurrentStatus).value_or(0);
    if (best.refusal && best.refusal->cause == RefusalCause::Unwanted)
        best.tryAgainIn = std::max(base::kMinute, waited / 10);
    return best;
}

}  // namespace holdcheck::simulator
