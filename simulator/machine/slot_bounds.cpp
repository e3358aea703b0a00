#include "simulator/machine/slot_bounds.h"

#include <algorithm>

#include "evaluator/references.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Bounds;
using evaluator::CompiledPtr;
using policy::Attr;
using policy::SlotAttr;

constexpr std::string_view kOwnPrefix = "MY.";
constexpr std::string_view kTargetPrefix = "TARGET.";

/// Turns `MY.x` and `TARGET.x` into plain names that no attribute can have.
void flattenScopes(grammar::Node& node) {
    if (const auto use = node.kind == grammar::Kind::Select ? evaluator::asAttribute(node) : std::nullopt) {
        const std::string prefix(use->isTarget ? kTargetPrefix : kOwnPrefix);
        node = {.kind = grammar::Kind::Name, .span = node.span, .name = prefix + node.name};
    }
    for (grammar::Node& operand : node.operands) flattenScopes(operand);
}

CompiledPtr conditionOf(const policy::RulePtr& rule) { return rule ? rule->condition : nullptr; }

}  // namespace

bool isNeverNumber(const Bounds& bounds) {
    return !bounds.isFalse && !bounds.isTrue && !bounds.nan && !bounds.integers && !bounds.reals;
}

bool isSteady(const evaluator::AbstractOutcome& outcome) {
    const Bounds& bounds = outcome.bounds;
    if (!bounds.mayBeNonNumber()) return !outcome.mayMeetNaN || outcome.mustMeetNaN;
    return bounds.only().has_value() || (bounds.other && isNeverNumber(bounds) && !bounds.undefined && !bounds.error);
}

const SlotBounds::Flattened& SlotBounds::flattened(const CompiledPtr& knob) {
    const auto [entry, isNew] = flattened_.try_emplace(knob);
    Flattened& flat = entry->second;
    if (!isNew) return flat;
    auto expression = std::make_shared<grammar::Expression>(*knob->expression());
    flattenScopes(expression->root);
    flat.compiled = evaluator::Compiled::compile(expression, inputs_, *release_);
    for (const evaluator::Slot slot : flat.compiled->slots()) {
        const std::string& name = inputs_.name(slot);
        const bool isOwn = name.starts_with(kOwnPrefix);
        const bool isTarget = name.starts_with(kTargetPrefix);
        flat.inputs.push_back({slot, isOwn || isTarget ? name.substr(name.find('.') + 1) : name, !isTarget, !isOwn});
    }
    return flat;
}

evaluator::AbstractOutcome SlotBounds::boundsOf(const CompiledPtr& knob, int depth) {
    constexpr int kDeepest = 8;
    if (!knob) return {Bounds::of({})};
    if (const grammar::Node& root = knob->expression()->root; root.kind == grammar::Kind::Literal)
        return {Bounds::of(evaluator::Value::ofLiteral(root.literal))};
    if (depth > kDeepest || knob->readsAnyAttribute()) return {Bounds::anything(), true};
    const Flattened& flat = flattened(knob);
    evaluator::AbstractAd ads{.ad = &inputs_, .now = job_.now, .unknownTarget = true};
    ads.maps = job_.maps;
    ads.assumed.reserve(flat.inputs.size());
    for (const Input& input : flat.inputs)
        ads.assumed.emplace_back(input.slot,
                                 startd_ != nullptr ? boundsOf(input, depth) : boundsAtAnyTime(input, depth));
    return evaluator::boundRoughly(*flat.compiled, ads, *release_);
}

Bounds SlotBounds::boundsOf(const Input& input, int depth) {
    const evaluator::Ad& slotAd = startd_->slotAd();
    if (const std::optional<evaluator::Slot> own = input.mayBeOwn ? slotAd.findSlot(input.name) : std::nullopt) {
        const auto [from, to] = job_.now;
        if (own == slotOf(SlotAttr::CpusUsage)) return Bounds::ofReals(cores_.low, cores_.high);
        if (own == slotOf(SlotAttr::TotalJobRunTime))
            return Bounds::ofIntegers(startd_->ranFor(from), startd_->ranFor(to));
        if (own == slotOf(SlotAttr::TotalJobSuspendTime))
            return Bounds::ofIntegers(startd_->suspendedFor(from), startd_->suspendedFor(to));
        const evaluator::Ad::Attribute& attribute = slotAd.at(*own);
        if (attribute.compiled) return boundsOf(attribute.compiled, depth + 1).bounds;
        if (attribute.present) return attribute.expression ? Bounds::anything() : Bounds::of(attribute.value);
    }
    if (const std::optional<evaluator::Slot> ofJob = input.mayBeTarget ? job_.ad->findSlot(input.name) : std::nullopt) {
        const auto assumed = std::ranges::find(job_.assumed, *ofJob, [](const auto& entry) { return entry.first; });
        if (assumed != job_.assumed.end()) return assumed->second;
        const evaluator::Ad::Attribute& attribute = job_.ad->at(*ofJob);
        if (attribute.compiled) return evaluator::boundRoughly(*attribute.compiled, job_, startd_->release()).bounds;
        if (attribute.present) return attribute.expression ? Bounds::anything() : Bounds::of(attribute.value);
    }
    return base::sameName(input.name, "CurrentTime")
               ? join(Bounds::ofIntegers(job_.now.low, job_.now.high),
                      input.mayBeOwn && input.mayBeTarget ? Bounds() : Bounds::of({}))
               : Bounds::of({});
}

Bounds SlotBounds::boundsAtAnyTime(const Input& input, int depth) {
    if (base::sameName(input.name, "CurrentTime")) return Bounds::anything();
    if (const std::optional<evaluator::Slot> own = input.mayBeOwn ? anySlot_.findSlot(input.name) : std::nullopt) {
        if (*own > slotOf(SlotAttr::GPUs) && *own < slotOf(SlotAttr::Count)) return Bounds::anything();
        const evaluator::Ad::Attribute& attribute = anySlot_.at(*own);
        if (attribute.compiled) return boundsOf(attribute.compiled, depth + 1).bounds;
        if (attribute.present) return attribute.expression ? Bounds::anything() : Bounds::of(attribute.value);
    }
    const std::optional<evaluator::Slot> ofJob = input.mayBeTarget ? job_.ad->findSlot(input.name) : std::nullopt;
    return ofJob ? (*anyJob_)(*ofJob) : Bounds::of({});
}

/// A hazard that may come or go counts as firing.
policy::Readings SlotBounds::readingsOf(const CompiledPtr& vanilla, const CompiledPtr& plain, bool mindsHazards) {
    policy::Readings all;
    for (const CompiledPtr* knob : {&vanilla, &plain}) {
        const evaluator::AbstractOutcome outcome = boundsOf(*knob);
        const policy::Readings own = readCondition(policy::Role::Preempt, outcome.bounds);
        all = {all.quiet || own.quiet, all.fires || own.fires || (mindsHazards && !isSteady(outcome)), own.notANumber};
        if (!own.notANumber) break;
    }
    return all;
}

bool SlotBounds::retiresOn() {
    const auto isComputed = [&](Attr attr) { return job_.ad->at(slotOf(attr)).expression != nullptr; };
    const policy::MachinePolicy& machine = startd_->policy();
    return boundsOf(machine.retirementTime).bounds.only() && boundsOf(machine.vacateTime).bounds.only() &&
           std::ranges::none_of(std::array{Attr::MaxJobRetirementTime, Attr::JobMaxVacateTime, Attr::KillSigTimeout},
                                isComputed) &&
           !startd_->retirementIsOver({startd_->release(), job_.now.high});
}

bool SlotBounds::isQuiet(const Startd& startd, evaluator::AbstractAd job, evaluator::Range<double> cores,
                         bool mindsHazards) {
    startd_ = &startd;
    release_ = &startd.release();
    cores_ = cores;
    job_ = std::move(job);
    job_.ad = &startd.job();
    job_.unknownTarget = true;
    job_.maps = startd.matched({}).maps;
    for (auto& [slot, bounds] : job_.assumed) bounds = join(bounds, Bounds::of(job_.ad->at(slot).value));

    const policy::MachinePolicy& machine = startd.policy();
    if (startd.preemptedBy() && !retiresOn()) return false;
    const auto mayPreempt = [&] {
        return !startd.preemptedBy() &&
               readingsOf(conditionOf(machine.preemptVanilla), conditionOf(machine.preempt), mindsHazards).fires;
    };
    if (startd.hasSuspended()) return !mayPreempt() && !readingsOf(machine.resumeVanilla, machine.resume).fires;
    const policy::Readings wantsSuspend = readingsOf(machine.wantSuspendVanilla, machine.wantSuspend);
    if (!wantsSuspend.fires) return !mayPreempt();
    return !wantsSuspend.quiet && !wantsSuspend.notANumber &&
           !readingsOf(machine.suspendVanilla, machine.suspend).fires;
}

bool SlotBounds::neverActs(const policy::Policy& policy, const SlotSize& slot, const JobBounds& job) {
    const policy::MachinePolicy& machine = policy.machine();
    startd_ = nullptr;
    release_ = &policy.release();
    anySlot_ = slotAdOf(machine, slot, 0);
    anyJob_ = &job;
    job_ = {.ad = &policy.submitted(), .now = kAnyDate};
    return !readingsOf(conditionOf(machine.preemptVanilla), conditionOf(machine.preempt)).fires &&
           (!readingsOf(machine.wantSuspendVanilla, machine.wantSuspend).fires ||
            !readingsOf(machine.suspendVanilla, machine.suspend).fires);
}

}  // namespace holdcheck::simulator
