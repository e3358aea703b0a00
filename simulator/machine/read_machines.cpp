#include "simulator/machine/read_machines.h"

#include <utility>

#include "readers/ads/ad_reader.h"

namespace holdcheck::simulator {

std::shared_ptr<const Machines> readMachines(const std::string& description, const base::Files& files,
                                             const htcondor::Release& release) {
    if (description.empty()) return nullptr;
    if (Machines::isShortForm(description)) return std::make_shared<const Machines>(Machines::parse(description));

    // All the ads are kept, so the file is read whole, under the limit on its size.
    Machines machines{.description = description};
    readers::Input input = readers::Input::ofText(files.read(description));
    if (!readers::AdFile::recognise(input)) {
        throw base::InputError(base::Diagnostic("this file does not hold the ads of slots")
                                   .label(base::fileLocation(description))
                                   .help("save the output of `condor_status -long`"));
    }
    readers::AdReader reader(std::move(input), {.release = release});
    while (reader.next()) {
        const readers::AdDecoder& record = reader.record();
        if (const base::Diagnostic* damage = record.damage()) throw base::InputError(*damage);
        try {
            if (auto machine = Machine::ofSlotAd(record.ad())) machines.all.push_back(std::move(*machine));
        } catch (const base::InputError& error) {
            throw base::InputError(base::Diagnostic(error.diagnostic()).label(record.location()));
        }
    }
    if (machines.all.empty()) {
        throw base::InputError(base::Diagnostic("this file has no slot that a job could start in")
                                   .label(base::fileLocation(description))
                                   .help("save the output of `condor_status -long`, with its partitionable slots"));
    }
    return std::make_shared<const Machines>(std::move(machines));
}

}  // namespace holdcheck::simulator
