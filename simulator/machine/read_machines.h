#pragma once

#include <memory>
#include <string>

#include "base/files.h"
#include "htcondor/release.h"
#include "simulator/machine/machine.h"

namespace holdcheck::simulator {

/// From a short form such as `cpus=32,memory=128G`, or from the file of that name with the output of
/// `condor_status -long`. Null for empty text. Throws InputError.
std::shared_ptr<const Machines> readMachines(const std::string& description, const base::Files& files,
                                             const htcondor::Release& release);

}  // namespace holdcheck::simulator
