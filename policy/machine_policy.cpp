#include "policy/machine_policy.h"

#include <algorithm>

#include "evaluator/references.h"
#include "policy/job_rules.h"
#include "policy/system_rules.h"

namespace holdcheck::policy {

namespace {

void findWhatIsRead(const PolicyExpression& knob, MachinePolicy& machine, evaluator::Ad& jobAd) {
    const evaluator::Reads reads = evaluator::readsOf(knob.root());
    for (const evaluator::AttributeUse& use : reads.attributes) {
        const std::optional<evaluator::Slot> own = use.isTarget ? std::nullopt : machine.slotAd.findSlot(use.name);
        machine.readsLoad = machine.readsLoad || own == slotOf(SlotAttr::CpusUsage);
        const bool isOwn = own && (*own < slotOf(SlotAttr::Count) || machine.slotAd.at(*own).present);
        if (!isOwn && evaluator::specialMeaning(use.name) == evaluator::Special::None)
            machine.jobSlotsRead.push_back(jobAd.slot(use.name));
    }
    for (evaluator::Slot slot = 0; reads.anyAttribute && slot < jobAd.slotCount(); ++slot)
        machine.jobSlotsRead.push_back(slot);
}

}  // namespace

MachinePolicy MachinePolicy::of(const PolicySet& set, evaluator::Ad& jobAd, const htcondor::Release& release) {
    using readers::Daemon;
    MachinePolicy machine;
    evaluator::Ad& slot = machine.slotAd;
    for (const char* name :
         {"Cpus", "Memory", "Disk", "GPUs", "State", "Activity", "EnteredCurrentState", "EnteredCurrentActivity",
          "JobStart", "CpusUsage", "TotalJobRunTime", "TotalJobSuspendTime"})
        slot.slot(name);
    for (const auto* list : {&set.background, &set.expressions}) {
        for (const PolicyExpression& knob : *list) {
            if (knob.daemon != Daemon::Startd || knob.role == Role::SlotSize) continue;
            const evaluator::CompiledPtr compiled = evaluator::Compiled::compile(knob.expression, slot, release);
            slot.set(knob.attribute, compiled);
        }
    }
    const auto inSlot = [&](std::string_view knob) {
        const evaluator::Ad::Attribute* attribute = slot.find(knob);
        return attribute != nullptr ? attribute->compiled : nullptr;
    };
    machine.preempt = makeKnobRule(set.findKnob("PREEMPT", Daemon::Startd), slot, release);
    // Even a literal false counts here, since it hides `PREEMPT`.
    if (const evaluator::CompiledPtr vanilla = inSlot("PREEMPT_VANILLA")) {
        machine.preemptVanilla = std::make_shared<const Rule>(Rule{.role = Role::Preempt,
                                                                   .system = true,
                                                                   .name = "PREEMPT_VANILLA",
                                                                   .condition = vanilla,
                                                                   .size = countNodes(*vanilla->expression())});
    }
    machine.wantHoldRule = makeKnobRule(set.findKnob("WANT_HOLD", Daemon::Startd), slot, release);
    machine.holdReason = inSlot("WANT_HOLD_REASON");
    machine.holdSubcode = inSlot("WANT_HOLD_SUBCODE");
    machine.wantSuspend = inSlot("WANT_SUSPEND");
    machine.wantSuspendVanilla = inSlot("WANT_SUSPEND_VANILLA");
    machine.suspend = inSlot("SUSPEND");
    machine.suspendVanilla = inSlot("SUSPEND_VANILLA");
    machine.resume = inSlot("CONTINUE");
    machine.resumeVanilla = inSlot("CONTINUE_VANILLA");
    machine.kill = inSlot("KILL");
    machine.killVanilla = inSlot("KILL_VANILLA");
    machine.wantVacate = inSlot("WANT_VACATE");
    machine.wantVacateVanilla = inSlot("WANT_VACATE_VANILLA");
    machine.retirementTime = inSlot("MAXJOBRETIREMENTTIME");
    machine.vacateTime = inSlot("MachineMaxVacateTime");
    const auto isSet = [&](std::string_view knob) {
        return std::ranges::any_of(set,
                                   [&](const PolicyExpression& own) { return base::sameName(own.attribute, knob); });
    };
    if (isSet("START")) machine.start = inSlot("START");
    machine.memoryLimit = compileKnob(set, "CGROUP_HARD_MEMORY_LIMIT_EXPR", Daemon::Starter, slot, release);
    const auto rounding = [&](const char* knob) {
        return isSet(knob) ? compileKnob(set, knob, Daemon::Startd, jobAd, release) : nullptr;
    };
    machine.slotCpus = rounding("MODIFY_REQUEST_EXPR_REQUESTCPUS");
    machine.slotMemory = rounding("MODIFY_REQUEST_EXPR_REQUESTMEMORY");
    machine.slotDisk = rounding("MODIFY_REQUEST_EXPR_REQUESTDISK");

    machine.acts =
        machine.preempt || machine.preemptVanilla ||
        ((isSet("WANT_SUSPEND") || isSet("WANT_SUSPEND_VANILLA")) && (isSet("SUSPEND") || isSet("SUSPEND_VANILLA")));
    for (const PolicyExpression& knob : set) {
        if (knob.origin == Origin::Machine && knob.role != Role::MemoryMetric) findWhatIsRead(knob, machine, jobAd);
    }
    return machine;
}

}  // namespace holdcheck::policy
