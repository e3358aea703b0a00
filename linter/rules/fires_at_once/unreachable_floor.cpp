#include <fmt/core.h>

#include "linter/rules/fires_at_once/checks.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

void checkUnreachableCpuFloor(PolicyGroup& group) {
    const auto isWork = [](const htcondor::AttributeInfo& info) {
        return isCpuTime(info) || info.name == "GPUsAverageUsage";
    };
    if (!group.anyReads(isWork)) return;
    const auto stopsFirstAttempt = [](const Event& event) {
        return event.stopsJob() && !event.premature && event.runTime && !event.finished && event.attempt == 1;
    };
    group.search().forEachFiring(
        std::array{ProbeKind::None, ProbeKind::AllCores, ProbeKind::Gpu}, stopsFirstAttempt,
        [&](const Sighting& sighting) {
            const Step& comparison = decisiveComparison(sighting);
            if (!looksReversed(comparison) || findAttributeIn(*comparison.node, isWork) == nullptr ||
                sighting.restsOnStandIn || sighting.trial.probe.workload.name != "busy")
                return;
            const bool isOfGpu = findAttributeIn(*comparison.node, isGpuUse) != nullptr;
            // The busy job keeps its GPU nine tenths busy.
            if (isOfGpu && comparison.operands.size() == 2 && comparison.operands[0].value.isNumber() &&
                comparison.operands[1].value.isNumber() &&
                std::max(comparison.operands[0].value.number(), comparison.operands[1].value.number()) <
                    2 * std::min(comparison.operands[0].value.number(), comparison.operands[1].value.number()))
                return;
            Diagnostic diagnostic(fmt::format("`{}` finds even a fully busy job short of {}", sighting.policy.name,
                                              isOfGpu ? "GPU use" : "CPU"));
            simulator::labelDecidingClauses(diagnostic, comparison);
            group.search().report(
                sighting, comparison,
                std::move(diagnostic.help(
                    "a share is 1 for each busy core or GPU; multiply it by 100 to compare it with a percentage")),
                Severity::Error);
        });
}

}  // namespace holdcheck::linter
