#include <fmt/core.h>

#include <algorithm>

#include "grammar/printer.h"
#include "linter/rules/fires_at_once/checks.h"
#include "simulator/report/labels.h"

namespace holdcheck::linter {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using grammar::Node;
using grammar::Op;

namespace {

bool isJobStatus(const Node& node) { return namesAttribute(node, "JobStatus"); }

bool isMeasureOfProgress(const htcondor::AttributeInfo& info) {
    return !describesJob(info) && info.name != "JobStatus";
}

}  // namespace

const Step& decisiveComparison(const Sighting& sighting) {
    const Step* decisive = &sighting.step;
    for (const Step* step : evaluator::decidingSteps(sighting.step)) {
        if (!evaluator::isAnyComparison(step->node->op) || testedForUndefined(*step->node)) continue;
        if (decisive == &sighting.step || std::ranges::none_of(step->node->operands, isJobStatus)) decisive = step;
    }
    return *decisive;
}

bool looksReversed(const Step& comparison) {
    const Op op = comparison.node->op;
    if (!isOrdering(op)) return false;
    const std::size_t low = op == Op::Less || op == Op::LessOrEqual ? 0 : 1;
    return findAttributeIn(comparison.node->operands[low], isMeasureOfProgress) != nullptr &&
           findAttributeIn(comparison.node->operands[1 - low], isMeasureOfProgress) == nullptr;
}

void reportFiringAtOnce(PolicyGroup& group, const Sighting& sighting, std::string_view kindOfJob, Severity severity) {
    const Step& comparison = decisiveComparison(sighting);
    Diagnostic diagnostic(
        fmt::format("`{}` {} a {} job at once", sighting.policy.name, verbOf(*sighting.event), kindOfJob));
    simulator::labelDecidingClauses(diagnostic, comparison);
    simulator::labelDecidingClauses(diagnostic, sighting.step);
    if (looksReversed(comparison))
        diagnostic.help(
            fmt::format("if the comparison is the wrong way round, use `{}`", spelling(mirrored(comparison.node->op))));
    group.search().report(sighting, sighting.step, std::move(diagnostic), severity);
}

}  // namespace holdcheck::linter
