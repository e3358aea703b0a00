#include "simulator/pruning/life_bounds.h"

#include <algorithm>
#include <bit>

#include "simulator/conditions.h"
#include "simulator/machine/slot_bounds.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Bounds;
using evaluator::Slot;
using evaluator::Value;
using policy::Attr;

constexpr std::array kRequestAttributes{Attr::RequestCpus, Attr::RequestMemory, Attr::RequestDisk, Attr::RequestGPUs};

bool isAmong(const auto& attributes, Slot slot) { return std::ranges::count(attributes, static_cast<Attr>(slot)) > 0; }

/// A little more, so that many jobs have the same bounds.
std::int64_t coarsened(std::int64_t size) {
    constexpr int kBitsKept = 5;
    const int dropped = std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) - kBitsKept, 0);
    return size | ((std::int64_t{1} << dropped) - 1);
}

}  // namespace

bool LifeBounds::load(const policy::Policy& policy, const readers::Trace& trace) {
    policy_ = &policy;
    const evaluator::Ad& job = policy.submitted();
    const Value& docker = job.at(slotOf(Attr::WantDocker)).value;
    // A retry edits the job, and Docker reports in other units.
    if (!policy.retries().empty() || (docker.isNumber() && docker.number() != 0)) return false;

    memory_ = image_ = disk_ = 0;
    moving_.clear();
    for (const policy::MachineHistoryEntry& entry : policy.machineHistory()) moving_.push_back(entry.slot);
    if (const std::optional<Slot> state = job.findSlot("JobState")) moving_.push_back(*state);
    for (const readers::Attempt& attempt : trace.attempts) {
        usage_.load(attempt);
        if (!usage_.onlyGrows) return false;
        for (const auto& [curve, most] :
             {std::pair(&usage_.memory, &memory_), {&usage_.image, &image_}, {&usage_.disk, &disk_}}) {
            if (curve->isEverNegative()) return false;
            *most = std::max(*most, curve->peak(kNever).value_or(0));
        }
        for (const readers::Series* series : usage_.others) {
            if (const std::optional<Slot> slot = job.findSlot(series->attribute)) moving_.push_back(*slot);
        }
    }
    return std::ranges::find(moving_, slotOf(Attr::JobStatus)) == moving_.end();
}

bool LifeBounds::isSameForAll(Slot slot) {
    return slot < slotOf(Attr::Count) && !isAmong(kPeakAttributes, slot) && !isAmong(kRequestAttributes, slot);
}

evaluator::AbstractAd LifeBounds::adWith(const std::vector<Slot>& slots) const {
    evaluator::AbstractAd ads{.ad = &policy_->submitted(), .now = kAnyDate};
    ads.assumed.reserve(slots.size());
    for (const Slot slot : slots) ads.assumed.emplace_back(slot, of(slot));
    return ads;
}

std::optional<SlotSize> LifeBounds::slot() const {
    const policy::MachinePolicy& machine = policy_->machine();
    const auto isFixed = [&](Attr attr) {
        return std::ranges::count(moving_, slotOf(attr)) == 0 &&
               (!policy_->submitted().at(slotOf(attr)).expression || asSubmitted(slotOf(attr), 0).only());
    };
    if (machine.slotCpus || machine.slotMemory || machine.slotDisk || !std::ranges::all_of(kRequestAttributes, isFixed))
        return std::nullopt;
    return slotFor(policy_->submitted(), {policy_->release()});
}

Bounds LifeBounds::of(Slot slot, int depth) const {
    if (std::ranges::count(moving_, slot) > 0) return Bounds::anything();
    if (slot >= slotOf(Attr::Count)) return asSubmitted(slot, depth);
    if (isAmong(kRequestAttributes, slot)) return ofRequest(slot, depth);
    switch (const auto attr = static_cast<Attr>(slot)) {
    case Attr::JobStatus:
        return Bounds::ofIntegers(static_cast<int>(htcondor::JobStatus::Idle),
                                  static_cast<int>(htcondor::JobStatus::Suspended));
    case Attr::MemoryUsage: return ofMemoryUsage(depth);
    case Attr::ResidentSetSize:
    case Attr::ResidentSetSize_RAW: return ofPeak(Attr::ResidentSetSize, attr, memory_);
    case Attr::ImageSize:
    case Attr::ImageSize_RAW: return ofPeak(Attr::ImageSize, attr, image_);
    case Attr::DiskUsage:
    case Attr::DiskUsage_RAW: return ofPeak(Attr::DiskUsage, attr, disk_);
    default: return Bounds::anything();
    }
}

Bounds LifeBounds::asSubmitted(Slot slot, int depth) const {
    const evaluator::Ad::Attribute& attribute = policy_->submitted().at(slot);
    if (attribute.expression) return ofFormula(attribute.compiled, depth);
    // A formula may be evaluated in a match, where the other side may have the name.
    return attribute.present || depth == 0 ? Bounds::of(attribute.value) : Bounds::anything();
}

Bounds LifeBounds::ofFormula(const evaluator::CompiledPtr& formula, int depth) const {
    constexpr int kDeepest = 2;
    if (!formula || depth == kDeepest || formula->readsAnyAttribute()) return Bounds::anything();
    evaluator::AbstractAd ads{.ad = &policy_->submitted(), .now = kAnyDate, .unknownTarget = true};
    ads.assumed.reserve(formula->slots().size());
    for (const Slot slot : formula->slots()) {
        Bounds& bounds = ads.assumed.emplace_back(slot, of(slot, depth + 1)).second;
        // The starter writes its formula only beside a figure.
        if (formula == policy_->memoryUsage() && slot == slotOf(Attr::ResidentSetSize)) bounds.undefined = false;
    }
    return evaluator::boundRoughly(*formula, ads, policy_->release()).bounds;
}

/// `attr` is `rounded`, or its exact twin.
Bounds LifeBounds::ofPeak(Attr rounded, Attr attr, std::int64_t peak) const {
    const evaluator::Ad& job = policy_->submitted();
    for (const Attr stated : {rounded, attr}) {
        const evaluator::Ad::Attribute& first = job.at(slotOf(stated));
        if (!first.present) continue;
        if (first.value.type() != evaluator::Type::Integer || first.value.integer() < 0 ||
            policy::wholeNumber(first.value) != first.value.integer())
            return Bounds::anything();
        peak = std::max(peak, first.value.integer());
    }
    if (std::ranges::count(moving_, slotOf(rounded)) > 0) return Bounds::anything();
    for (const policy::Rounding& rounding : policy_->pool().roundings) {
        if (rounding.attr == rounded) peak = std::max(peak, rounding.apply(peak));
    }
    Bounds bounds = Bounds::ofIntegers(0, coarsened(peak));
    bounds.undefined = !job.at(slotOf(attr)).present;
    return bounds;
}

Bounds LifeBounds::ofMemoryUsage(int depth) const {
    const Bounds resident = of(slotOf(Attr::ResidentSetSize), depth);
    if (resident.error || policy_->submitted().at(slotOf(Attr::MemoryUsage)).present) return Bounds::anything();
    // The second part is what a verdict on a premature hold puts in the formula's place.
    Bounds bounds =
        join(ofFormula(policy_->memoryUsage(), depth), Bounds::ofIntegers(0, (resident.integers->high + 1023) / 1024));
    bounds.undefined = true;
    return bounds;
}

/// The shadow's copy has the whole number that the request came to at the match.
Bounds LifeBounds::ofRequest(Slot slot, int depth) const {
    Bounds bounds = asSubmitted(slot, depth);
    const evaluator::Ad::Attribute& attribute = policy_->submitted().at(slot);
    if (attribute.value.type() == evaluator::Type::Integer &&
        policy::wholeNumber(attribute.value) == attribute.value.integer())
        return bounds;
    if (slot == slotOf(Attr::RequestGPUs)) return bounds;
    const std::optional<Value> only = bounds.only();
    const std::optional<std::int64_t> frozen = only ? policy::wholeNumber(*only) : std::nullopt;
    return frozen ? join(bounds, Bounds::ofIntegers(*frozen, *frozen)) : Bounds::anything();
}

}  // namespace holdcheck::simulator
