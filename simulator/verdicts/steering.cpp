#include "simulator/verdicts/steering.h"

#include <algorithm>
#include <utility>

#include "policy/calendar.h"

namespace holdcheck::simulator {

using policy::Attr;

Steering::Steering(const policy::Policy& policy, const evaluator::Ad& queue)
    : byConditions_(queue.slotCount()), byOthers_(queue.slotCount()), isDate_(queue.slotCount()) {
    policy::Calendar calendar(queue);
    const auto checkDates = [&](const evaluator::CompiledPtr& compiled) {
        dependsOnDate_ = dependsOnDate_ || (compiled && calendar.tellsTimesApart(compiled->expression()->root));
    };
    const auto follow = [&](const evaluator::CompiledPtr& compiled) {
        checkDates(compiled);
        if (compiled) markSlotsRead(*compiled, queue, byOthers_);
    };
    const auto addSlot = [&](evaluator::Slot slot) {
        if (std::exchange(byOthers_[slot], 1) == 0) follow(queue.at(slot).compiled);
    };
    const auto add = [&](std::initializer_list<Attr> attributes) {
        for (const Attr attr : attributes) addSlot(slotOf(attr));
    };
    const auto anySteers = [&](std::initializer_list<Attr> attributes) {
        return std::ranges::any_of(attributes, [&](Attr attr) { return steers(slotOf(attr)); });
    };

    add({Attr::RequestCpus, Attr::RequestMemory, Attr::RequestDisk, Attr::RequestGPUs, Attr::RetryRequestMemoryIndex,
         Attr::PeriodicVacateSubCode, Attr::MaxJobRetirementTime, Attr::JobMaxVacateTime});
    if (const std::optional<evaluator::Slot> requirements = queue.findSlot("Requirements")) addSlot(*requirements);
    if (policy.pool().maxReleases >= 0) add({Attr::NumHolds});
    follow(policy.coolDown());
    std::ranges::for_each(policy.machine().jobSlotsRead, addSlot);
    for (const policy::PolicyExpression& knob : policy.set()) {
        if (isMachineRole(knob.role)) dependsOnDate_ = dependsOnDate_ || calendar.tellsTimesApart(knob.root());
    }
    const policy::Rules rules = policy.allRules();
    for (const policy::RulePtr& rule : rules) {
        if (!isJobRule(rule->role)) continue;
        checkDates(rule->condition);
        markSlotsRead(*rule->condition, queue, byConditions_);
        // These stand for a fixed time, however they are worked out.
        dependsOnDate_ = dependsOnDate_ || rule->role == policy::Role::TimerRemove;
    }
    dependsOnDate_ = dependsOnDate_ || queue.at(slotOf(Attr::DeferralTime)).present;

    // What a hold leaves in the ad matters only if something reads it.
    if (anySteers({Attr::HoldReasonSubCode, Attr::LastHoldReasonSubCode, Attr::VacateReasonSubCode})) {
        add({Attr::PeriodicHoldSubCode, Attr::OnExitHoldSubCode});
        for (const policy::RulePtr& rule : rules) follow(rule->subcode);
    }
    if (anySteers({Attr::HoldReason, Attr::LastHoldReason, Attr::VacateReason})) {
        add({Attr::PeriodicHoldReason, Attr::OnExitHoldReason, Attr::PeriodicVacateReason});
        for (const policy::RulePtr& rule : rules) follow(rule->reason);
    }
    for (evaluator::Slot slot = 0; slot < queue.slotCount(); ++slot) {
        if (!steers(slot)) continue;
        checkDates(queue.at(slot).compiled);
        isDate_[slot] = calendar.isDate(slot) ? 1 : 0;
    }
}

}  // namespace holdcheck::simulator
