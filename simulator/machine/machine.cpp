#include "simulator/machine/machine.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "base/unknown_name.h"
#include "evaluator/interpreter.h"
#include "policy/job_ad.h"

namespace holdcheck::simulator {
namespace {

constexpr std::string_view kUsualMachine = "cpus=128,memory=512G,disk=4T,gpus=8";

struct MachineResource {
    std::string_view name;
    std::string_view attribute;
    std::int64_t Machine::*amount;
    double unitsPerMiB;  ///< 0 for a count.
};

constexpr std::array<MachineResource, 4> kMachineResources{{{"cpus", "Cpus", &Machine::cpus, 0},
                                                            {"memory", "Memory", &Machine::memory, 1},
                                                            {"disk", "Disk", &Machine::disk, 1024},
                                                            {"gpus", "GPUs", &Machine::gpus, 0}}};

void setResources(Machine& machine, std::string_view text) {
    for (const std::string_view setting : base::splitWords(text, ",")) {
        const std::size_t equals = setting.find('=');
        const std::string key = base::lower(base::trim(setting.substr(0, equals)));
        const auto& resource = base::findNamed<MachineResource>(kMachineResources, key, "machine resource");
        const std::string_view value = equals == std::string_view::npos ? "" : base::trim(setting.substr(equals + 1));
        const bool isSize = resource.unitsPerMiB > 0;
        const double amount = isSize ? parseMebibytes(value).value_or(-1) * resource.unitsPerMiB
                                     : static_cast<double>(base::toInteger(value).value_or(-1));
        if (!(amount >= 0 && amount < 1e15))
            throw base::InputError(fmt::format("the machine's `{}` takes {}, not `{}`", key,
                                               isSize ? "MiB, or a size such as 128G" : "a whole number", value));
        machine.*resource.amount = std::llround(amount);
    }
}

void publishResources(Machine& machine) {
    for (const MachineResource& resource : kMachineResources) {
        const auto amount = evaluator::Value::ofInteger(machine.*resource.amount);
        machine.ad.set(resource.attribute, amount);
        for (const char* prefix : {"Total", "TotalSlot"}) {
            const std::string name = prefix + std::string(resource.attribute);
            if (machine.ad.find(name) == nullptr) machine.ad.set(name, amount);
        }
    }
}

}  // namespace

std::optional<double> parseMebibytes(std::string_view text) {
    if (base::endsWithName(text, "iB")) text.remove_suffix(2);
    if (base::endsWithName(text, "B")) text.remove_suffix(1);
    const std::size_t power =
        text.empty() ? std::string_view::npos : std::string_view("kmgt").find(base::lower(text.back()));
    if (power == std::string_view::npos) return base::toReal(text);
    const std::optional<double> amount = base::toReal(base::trim(text.substr(0, text.size() - 1)));
    return amount ? std::optional(*amount * std::pow(1024.0, static_cast<double>(power) - 1)) : std::nullopt;
}

std::optional<Machine> Machine::ofSlotAd(const evaluator::Ad& ad) {
    const auto number = [&](std::string_view name) {
        return policy::wholeNumber(evaluator::evaluateAttribute(name, ad, {}));
    };
    if (number("DynamicSlot").value_or(0) != 0) return std::nullopt;
    if (!number("Cpus") || !number("Memory"))
        throw base::InputError(base::Diagnostic("this ad has no `Cpus` and `Memory`, so it is not a slot's")
                                   .help("save the output of `condor_status -long`"));
    Machine machine = Machines::usual().all.front();
    machine.gpus = 0;
    machine.isPartitionable = number("PartitionableSlot").value_or(0) != 0;
    machine.isDescribed = true;
    machine.ad = ad;
    for (const MachineResource& resource : kMachineResources) {
        // A partitionable slot's plain figures are only what is free now.
        const auto total = number("TotalSlot" + std::string(resource.attribute));
        if (const auto amount = total ? total : number(resource.attribute)) machine.*resource.amount = *amount;
    }
    publishResources(machine);
    return machine;
}

Machines Machines::parse(std::string_view text) {
    Machine machine;
    setResources(machine, kUsualMachine);
    setResources(machine, text);
    publishResources(machine);
    return {std::string(text), {std::move(machine)}};
}

bool Machines::isShortForm(std::string_view text) {
    return text.find('=') != std::string_view::npos && text.find('/') == std::string_view::npos;
}

const Machines& Machines::usual() {
    static const Machines machines = parse(kUsualMachine);
    return machines;
}

}  // namespace holdcheck::simulator
