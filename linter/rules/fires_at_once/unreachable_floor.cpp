#include <fmt/core.h>

#include "linter/rules/fires_at_once/checks.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

void checkUnreachableCpuFloor(PolicyGroup& group) {
    if (!group.anyReads(isCpuTime)) return;
    const auto stopsFirstAttempt = [](const Event& event) {
        return event.stopsJob() && !event.premature && event.runTime && !event.finished && event.attempt == 1;
    };
    group.search().forEachFiring(std::array{ProbeKind::None}, stopsFirstAttempt, [&](const Sighting& sighting) {
        const Step& comparison = decisiveComparison(sighting);
        if (!looksReversed(comparison) || findAttributeIn(*comparison.node, isCpuTime) == nullptr) return;
        Diagnostic diagnostic(fmt::format("`{}` finds even a fully busy job short of CPU", sighting.policy.name));
        simulator::labelDecidingClauses(diagnostic, comparison);
        group.search().report(
            sighting, comparison,
            std::move(diagnostic.help(
                "a share of CPU is 1 for each busy core; multiply it by 100 to compare it with a percentage")),
            Severity::Error);
    });
}

}  // namespace holdcheck::linter
