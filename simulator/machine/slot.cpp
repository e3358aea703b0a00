#include "simulator/machine/slot.h"

#include "policy/job_ad.h"

namespace holdcheck::simulator {

using evaluator::Value;
using policy::Attr;
using policy::SlotAttr;

std::optional<SlotSize> slotFor(const evaluator::Ad& job, const evaluator::Context& context,
                                const policy::MachinePolicy* rounding, const Machine* machine) {
    if (machine == nullptr) machine = Machines::usual().all.data();
    evaluator::Context matched = context;
    matched.target = &machine->ad;
    const auto request = [&](Attr attr, std::int64_t unstated) {
        return job.at(slotOf(attr)).present ? policy::wholeNumber(policy::valueAt(slotOf(attr), job, matched))
                                            : unstated;
    };
    const auto cpus = request(Attr::RequestCpus, 1);
    const auto memory = request(Attr::RequestMemory, 1);
    const auto disk = request(Attr::RequestDisk, 1);
    if (!cpus || !memory || !disk) return std::nullopt;
    SlotSize slot{*cpus, *memory, *disk, request(Attr::RequestGPUs, 0).value_or(0)};
    slot.machine = machine;
    const auto give = [&](std::int64_t asked, std::int64_t usual, std::int64_t all,
                          const evaluator::CompiledPtr policy::MachinePolicy::*knob) -> std::int64_t {
        if (!machine->isPartitionable) return all;
        if (rounding != nullptr && rounding->*knob)
            usual = policy::wholeNumber((rounding->*knob)->run(job, matched).value).value_or(asked);
        return usual > all && asked <= all ? asked : usual;  // A request that fits only unrounded still runs.
    };
    slot.givenCpus = give(*cpus, slot.cpus(), machine->cpus, &policy::MachinePolicy::slotCpus);
    slot.givenMemory = give(*memory, slot.memory(), machine->memory, &policy::MachinePolicy::slotMemory);
    slot.givenDisk = give(*disk, slot.disk(), machine->disk, &policy::MachinePolicy::slotDisk);
    return slot;
}

evaluator::Ad slotAdOf(const policy::MachinePolicy& policy, const SlotSize& slot, std::int64_t date) {
    evaluator::Ad ad = policy.slotAd;
    const Machine& machine = slot.machine != nullptr ? *slot.machine : Machines::usual().all.front();
    for (evaluator::Slot own = slotOf(SlotAttr::Count); own < ad.slotCount(); ++own) {
        const evaluator::Ad::Attribute* stated = ad.at(own).present ? nullptr : machine.ad.find(ad.name(own));
        if (stated != nullptr) ad.set(own, evaluator::Ad::Attribute{true, stated->value, stated->expression});
    }
    for (const auto& [attr, number] : {std::pair(SlotAttr::Cpus, slot.cpus()),
                                       {SlotAttr::Memory, slot.memory()},
                                       {SlotAttr::Disk, slot.disk()},
                                       {SlotAttr::GPUs, slot.gpus},
                                       {SlotAttr::EnteredCurrentState, date},
                                       {SlotAttr::EnteredCurrentActivity, date},
                                       {SlotAttr::JobStart, date},
                                       {SlotAttr::TotalJobRunTime, 0},
                                       {SlotAttr::TotalJobSuspendTime, 0}})
        ad.setScalar(slotOf(attr), evaluator::View::ofInteger(number));
    thread_local const Value claimed = Value::ofString("Claimed");
    thread_local const Value busy = Value::ofString("Busy");
    ad.set(slotOf(SlotAttr::State), claimed);
    ad.set(slotOf(SlotAttr::Activity), busy);
    return ad;
}

}  // namespace holdcheck::simulator
