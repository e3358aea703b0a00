#include "policy/machine_history.h"

#include <algorithm>

#include "evaluator/interpreter.h"
#include "policy/job_ad.h"

namespace holdcheck::policy {

std::vector<MachineHistoryEntry> machineHistoryOf(const evaluator::Ad& job, const readers::Config& config,
                                                  const htcondor::Release& release) {
    constexpr std::string_view kPrefix = "MachineAttr";
    std::vector<MachineHistoryEntry> entries;
    for (evaluator::Slot slot = slotOf(Attr::Count); slot < job.slotCount(); ++slot) {
        const std::string& name = job.name(slot);
        if (base::startsWithName(name, kPrefix) && name.size() > kPrefix.size() + 1 && base::isDigit(name.back()))
            entries.push_back({slot, name.substr(kPrefix.size(), name.size() - kPrefix.size() - 1), name.back() - '0'});
    }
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
    return entries;
}

}  // namespace holdcheck::policy
