#pragma once

#include <string>
#include <vector>

#include "evaluator/ad.h"
#include "readers/config/config.h"

namespace holdcheck::policy {

/// A `MachineAttr<X><N>` that a policy names and that the schedd is set to record.
struct MachineHistoryEntry {
    evaluator::Slot slot;
    std::string attribute;         ///< X
    int attemptsAgo;               ///< N
    evaluator::Slot newer = slot;  ///< Of N - 1, if there is one.
};

/// Gives a slot to each figure that a named one is shifted up from. False if none was lacking.
bool addNewerMachineSlots(evaluator::Ad& job);

/// The oldest first. `job` has had addNewerMachineSlots().
std::vector<MachineHistoryEntry> machineHistoryOf(const evaluator::Ad& job, const readers::Config& config,
                                                  const htcondor::Release& release);

}  // namespace holdcheck::policy
