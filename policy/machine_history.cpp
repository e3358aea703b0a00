#include "policy/machine_history.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "evaluator/interpreter.h"
#include "policy/job_ad.h"

namespace holdcheck::policy {

namespace {

constexpr std::string_view kMachineAttr = "MachineAttr";

std::string nameOfMachineFigure(std::string_view attribute, int attemptsAgo) {
    return fmt::format("{}{}{}", kMachineAttr, attribute, attemptsAgo);
}

std::vector<MachineHistoryEntry> machineFiguresNamedIn(const evaluator::Ad& job) {
    std::vector<MachineHistoryEntry> entries;
    for (evaluator::Slot slot = slotOf(Attr::Count); slot < job.slotCount(); ++slot) {
        const std::string& name = job.name(slot);
        if (base::startsWithName(name, kMachineAttr) && name.size() > kMachineAttr.size() + 1 &&
            base::isDigit(name.back()))
            entries.push_back(
                {slot, name.substr(kMachineAttr.size(), name.size() - kMachineAttr.size() - 1), name.back() - '0'});
    }
    return entries;
}

}  // namespace

bool addNewerMachineSlots(evaluator::Ad& job) {
    const evaluator::Slot before = job.slotCount();
    for (const MachineHistoryEntry& entry : machineFiguresNamedIn(job)) {
        for (int newer = 0; newer < entry.attemptsAgo; ++newer) job.slot(nameOfMachineFigure(entry.attribute, newer));
    }
    return job.slotCount() > before;
}

std::vector<MachineHistoryEntry> machineHistoryOf(const evaluator::Ad& job, const readers::Config& config,
                                                  const htcondor::Release& release) {
    std::vector<MachineHistoryEntry> entries = machineFiguresNamedIn(job);
    if (entries.empty()) return entries;

    const auto knob = [&](std::string_view name) {
        const auto text = config.lookup(name, readers::Daemon::Schedd);
        return text ? text->text() : "";
    };
    const evaluator::Value own = evaluator::evaluateAttribute("JobMachineAttrs", job, {release});
    const std::string recorded =
        "Cpus SlotWeight " + knob("SYSTEM_JOB_MACHINE_ATTRS") + " " + (own.isString() ? own.string() : "");
    const std::int64_t length = std::max<std::int64_t>(
        base::toInteger(knob("SYSTEM_JOB_MACHINE_ATTRS_HISTORY_LENGTH")).value_or(1),
        wholeNumber(evaluator::evaluateAttribute("JobMachineAttrsHistoryLength", job, {release})).value_or(1));
    std::erase_if(entries, [&](const MachineHistoryEntry& entry) {
        return entry.attemptsAgo >= length ||
               std::ranges::none_of(base::splitWords(recorded),
                                    [&](std::string_view name) { return base::sameName(name, entry.attribute); });
    });
    for (MachineHistoryEntry& entry : entries)
        entry.newer = job.findSlot(nameOfMachineFigure(entry.attribute, entry.attemptsAgo - 1)).value_or(entry.slot);
    std::ranges::stable_sort(entries, std::greater(), &MachineHistoryEntry::attemptsAgo);
    return entries;
}

}  // namespace holdcheck::policy
