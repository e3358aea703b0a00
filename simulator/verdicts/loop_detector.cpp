#include "simulator/verdicts/loop_detector.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "policy/calendar.h"

namespace holdcheck::simulator {
namespace {

using policy::Attr;

}  // namespace

void LoopDetector::findWhatSteers(const policy::Policy& policy, const evaluator::Ad& queue) {
    steers_.assign(queue.slotCount(), 0);
    dependsOnDate_ = false;
    policy::Calendar calendar(queue);
    const auto checkDates = [&](const evaluator::CompiledPtr& compiled) {
        dependsOnDate_ = dependsOnDate_ || (compiled && calendar.tellsTimesApart(compiled->expression()->root));
    };
    const auto follow = [&](const evaluator::CompiledPtr& compiled) {
        checkDates(compiled);
        if (compiled) markSlotsRead(*compiled, queue, steers_);
    };
    const auto add = [&](std::initializer_list<Attr> attributes) {
        for (const Attr attr : attributes)
            if (std::exchange(steers_[policy::slotOf(attr)], 1) == 0) follow(queue.at(policy::slotOf(attr)).compiled);
    };
    const auto anySteers = [&](std::initializer_list<Attr> attributes) {
        return std::ranges::any_of(attributes, [&](Attr attr) { return steers_[policy::slotOf(attr)] != 0; });
    };

    add({Attr::RequestCpus, Attr::RequestMemory, Attr::RequestDisk, Attr::RetryRequestMemoryIndex,
         Attr::PeriodicVacateSubCode});
    if (policy.pool().maxReleases >= 0) add({Attr::NumHolds});
    follow(policy.coolDown());
    const policy::MachinePolicy& machine = policy.machine();
    for (evaluator::Slot slot = 0; slot < machine.slotAd.slotCount(); ++slot)
        if (const auto ofJob = queue.findSlot(machine.slotAd.name(slot))) add({static_cast<Attr>(*ofJob)});
    std::ranges::for_each(
        std::array{machine.wantSuspend, machine.retirementTime, machine.wantHold, machine.holdSubcode}, checkDates);
    const policy::Rules rules = policy.allRules();
    for (const policy::RulePtr& rule : rules)
        rule->role == policy::Role::Preempt ? checkDates(rule->condition) : follow(rule->condition);

    // What a hold leaves in the ad matters only if something reads it.
    if (anySteers({Attr::HoldReasonSubCode, Attr::LastHoldReasonSubCode, Attr::VacateReasonSubCode})) {
        add({Attr::PeriodicHoldSubCode, Attr::OnExitHoldSubCode});
        for (const policy::RulePtr& rule : rules) follow(rule->subcode);
    }
    if (anySteers({Attr::HoldReason, Attr::LastHoldReason, Attr::VacateReason})) {
        add({Attr::PeriodicHoldReason, Attr::OnExitHoldReason, Attr::PeriodicVacateReason});
        for (const policy::RulePtr& rule : rules) follow(rule->reason);
    }
    for (evaluator::Slot slot = 0; slot < queue.slotCount(); ++slot)
        if (steers_[slot] != 0) checkDates(queue.at(slot).compiled);
}

bool LoopDetector::repeats(const policy::Policy& policy, const evaluator::Ad& queue, std::int64_t now,
                           Seconds untilNextPass, std::size_t placeInTrace) {
    if (steers_.empty()) findWhatSteers(policy, queue);
    if (dependsOnDate_) return false;
    policy::Calendar calendar(queue);
    std::string state = fmt::format("{}|{}", untilNextPass, placeInTrace);
    for (evaluator::Slot slot = 0; slot < queue.slotCount(); ++slot) {
        if (steers_[slot] == 0) continue;
        // A record's members print unevaluated, which suits the counts in NumHoldsByReason.
        const evaluator::Value value = policy::valueAt(slot, queue, {policy.release(), now});
        // A date of 0 means never.
        const bool isDate = value.type() == evaluator::Type::Integer && value.integer() > 0 && calendar.isDate(slot);
        state += isDate ? fmt::format("|@{}", now - value.integer()) : "|" + print(value);
    }
    constexpr std::size_t kLongestState = 8192;  // Bounds memory; such a loop is still caught by its length.
    return state.size() <= kLongestState && !seen_.insert(std::move(state)).second;
}

}  // namespace holdcheck::simulator
