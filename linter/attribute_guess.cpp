#include "linter/attribute_guess.h"

#include <algorithm>

#include "htcondor/attributes.h"
#include "htcondor/submit_commands.h"
#include "linter/macro_uses.h"

namespace holdcheck::linter {

namespace {

/// Whether a long name lacks just one or two letters from the middle of `full`, as `RoutedToJid` does.
bool isShortenedFrom(std::string_view name, std::string_view full) {
    constexpr std::size_t kShortest = 10;
    if (name.size() < kShortest || full.size() <= name.size() || full.size() > name.size() + 2) return false;
    const auto isSame = [](char left, char right) { return base::lower(left) == base::lower(right); };
    const auto rest = std::ranges::mismatch(name, full, isSame).in1;
    return rest != name.end() && base::endsWithName(full, std::string_view(rest, name.end()));
}

}  // namespace

std::optional<std::string> guessAttribute(std::string_view name, const Subject& subject) {
    if (const htcondor::SubmitCommand* command = htcondor::findSubmitCommand(name)) {
        if (htcondor::findAttribute(command->attribute) != nullptr) return std::string(command->attribute);
    }
    if (base::sameName(name, "Memory")) return "MemoryProvisioned";
    std::vector<std::string_view> names(subject.siteAttributes.begin(), subject.siteAttributes.end());
    for (const readers::JobAttribute& attribute : subject.job.attributes) names.push_back(attribute.name);
    // The undescribed ones have little to do with policy, and would only lend their spelling to sites' own names.
    for (const htcondor::AttributeInfo& info : htcondor::attributeCatalogue()) {
        if (!info.isDescribed() && isShortenedFrom(name, info.name)) return std::string(info.name);
        if (!info.isDescribed()) continue;
        const bool lacksJob = info.name.starts_with("Job") && base::sameName(info.name.substr(3), name);
        if (lacksJob || sameLetters(info.name, name)) return std::string(info.name);
        names.push_back(info.name);
    }
    constexpr std::size_t kShortestGuessed = 5;
    return name.size() < kShortestGuessed ? std::nullopt : base::closestName(name, names);
}

bool isSlotAttribute(std::string_view name, const Subject& subject) {
    constexpr std::string_view kWellKnown =
        "Activity Arch ClockDay ClockMin CondorLoadAvg ConsoleIdle CONTINUE CpuBusyTime CpuBusyValue Cpus Disk "
        "DynamicSlot "
        "EnteredCurrentActivity EnteredCurrentState GPUs IS_OWNER JobId JobStart JobState KeyboardIdle KILL LoadAvg "
        "Machine "
        "MachineMaxVacateTime Memory Name OpSys PartitionableSlot PREEMPT RemoteOwner RemoteUser SlotID SlotType "
        "SlotWeight "
        "START State SUSPEND TotalClaimRunTime TotalCpus TotalDisk TotalGPUs TotalJobRunTime TotalJobSuspendTime "
        "TotalLoadAvg TotalMemory VirtualMemory WANT_HOLD WANT_SUSPEND WANT_VACATE";
    std::string names(kWellKnown);
    for (const std::string_view list : {"STARTD_ATTRS", "STARTD_EXPRS"}) {
        if (const auto listed = subject.config.lookup(list, readers::Daemon::Startd)) names += " " + listed->text();
    }
    return base::isAnyOf(name, base::splitWords(names));
}

}  // namespace holdcheck::linter
