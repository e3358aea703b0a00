#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "linter/rules/fires_at_once/checks.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {
namespace {

using grammar::Op;
using simulator::Event;

/// Whether the comparison puts a top on cores in use, as opposed to a total of CPU time.
bool limitsCoresInUse(const grammar::Node& comparison) {
    if (!isOrdering(comparison.op)) return false;
    const grammar::Node& high =
        comparison.operands[comparison.op == Op::Greater || comparison.op == Op::GreaterOrEqual ? 0 : 1];
    const auto isElapsed = [](const htcondor::AttributeInfo& info) {
        return !describesJob(info) && !isCpuTime(info) && (isDate(info) || isDuration(info));
    };
    return findAttributeIn(high, "CpusUsage") != nullptr ||
           (findAttributeIn(high, isCpuTime) != nullptr && findAttributeIn(comparison, isElapsed) != nullptr);
}

void checkCpuLimitIgnoresCores(PolicyGroup& group) {
    if (!limitsCpuFromAbove(group)) return;
    const auto stopsFirstAttempt = [](const Event& event) {
        return event.stopsJob() && !event.premature && event.runTime && event.attempt == 1;
    };
    group.search().forEachFiring(
        std::array{ProbeKind::None, ProbeKind::AllCores}, stopsFirstAttempt, [&](const Sighting& sighting) {
            // A grace period may stand before the limit or after it.
            const std::vector<const evaluator::Step*> steps = evaluator::decidingSteps(sighting.step);
            const auto limit =
                std::ranges::find_if(steps, [](const evaluator::Step* step) { return limitsCoresInUse(*step->node); });
            if (limit == steps.end() || sighting.restsOnStandIn || sighting.trial.probe.isAimed) return;
            const evaluator::Step& comparison = **limit;
            base::Diagnostic diagnostic(fmt::format("`{}` {} a job that uses only the cores that it asked for",
                                                    sighting.policy.name, verbOf(*sighting.event)));
            simulator::labelDecidingClauses(diagnostic, comparison);
            diagnostic.help("a share of CPU is 1 for each busy core; allow for `RequestCpus` of them, and a margin");
            group.search().report(sighting, comparison, std::move(diagnostic), base::Severity::Warning);
        });
}

}  // namespace

RuleCheck cpuLimitIgnoresCoresCheck() {
    return {base::Severity::Warning, Layer::Release, inEachGroup<checkCpuLimitIgnoresCores>};
}

}  // namespace holdcheck::linter
