#include <algorithm>

#include "htcondor/hold_codes.h"
#include "linter/analysis/reach.h"
#include "linter/rules/fires_at_once/checks.h"

namespace holdcheck::linter {

using base::Severity;
using evaluator::Step;

void checkReversedTimeOnHold(PolicyGroup& group) {
    const auto mayRemoveHeld = [&](const PolicyExpression* remove) {
        if (!canBeTrue(*remove, group.reach().of(remove->root()).in(Phase::Held))) return false;
        const JobStates& states = group.reach().states();
        evaluator::AbstractAd justHeld = states.in(Phase::Held);
        states.assume(justHeld, "EnteredCurrentStatus",
                      evaluator::Bounds::ofIntegers(states.clock().low - 5 * base::kMinute, states.clock().high));
        return canBeTrue(*remove, group.reach().ask(*remove, justHeld));
    };
    if (std::ranges::none_of(group.conditions({Role::Remove}), mayRemoveHeld) || group.search().simulated() == nullptr)
        return;
    const AttributeValues held{{"JobStatus", evaluator::Value::ofInteger(static_cast<int>(htcondor::JobStatus::Held))},
                               {"HoldReasonCode", evaluator::Value::ofInteger(htcondor::hold_code::kUserRequest)}};
    Trial* trial = group.search().attempt({.job = "a job that is on hold",
                                           .workload = {"short"},
                                           .conditions = {.until = 5 * base::kMinute},
                                           .attributes = held});
    if (trial == nullptr) return;
    group.search().forEachFiring(*trial, &simulator::Event::stopsJob, [&](const Sighting& sighting) {
        const Step& comparison = decisiveComparison(sighting);
        if (sighting.moment.status == htcondor::JobStatus::Held && looksReversed(comparison) &&
            findAttributeIn(*comparison.node, isDate) != nullptr)
            reportFiringAtOnce(group, sighting, "held", Severity::Warning);
    });
}

}  // namespace holdcheck::linter
