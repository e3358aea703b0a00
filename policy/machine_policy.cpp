#include "policy/machine_policy.h"

#include "policy/job_rules.h"
#include "policy/system_rules.h"

namespace holdcheck::policy {

MachinePolicy MachinePolicy::of(const PolicySet& set, evaluator::Ad& jobAd, const htcondor::Release& release) {
    using readers::Daemon;
    MachinePolicy machine;
    evaluator::Ad& slot = machine.slotAd;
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
    machine.wantHold = inSlot("WANT_HOLD");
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
    machine.start = inSlot("START");
    machine.memoryLimit = compileKnob(set, "CGROUP_HARD_MEMORY_LIMIT_EXPR", Daemon::Starter, slot, release);
    machine.slotCpus = compileKnob(set, "MODIFY_REQUEST_EXPR_REQUESTCPUS", Daemon::Startd, jobAd, release);
    machine.slotMemory = compileKnob(set, "MODIFY_REQUEST_EXPR_REQUESTMEMORY", Daemon::Startd, jobAd, release);
    machine.slotDisk = compileKnob(set, "MODIFY_REQUEST_EXPR_REQUESTDISK", Daemon::Startd, jobAd, release);
    return machine;
}

}  // namespace holdcheck::policy
