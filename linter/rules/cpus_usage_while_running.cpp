#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/witness.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;
using simulator::Event;

/// The `CpusUsage` that `comparison` wants to be low; null if there is none.
const Node* lowCpusUsageIn(const Node& comparison) {
    if (!isOrdering(comparison.op) && comparison.op != Op::Equal) return nullptr;
    const bool isLeftLow = comparison.op != Op::Greater && comparison.op != Op::GreaterOrEqual;
    return findAttributeIn(comparison.operands[isLeftLow ? 0 : 1], "CpusUsage");
}

/// A job with no `CpusUsage` that the policy treats otherwise than it does with the figure.
Trial* misjudgedWithoutFigure(PolicyGroup& group, const PolicyExpression& policy) {
    Search& search = group.search();
    const auto isStopped = [&](const Trial& trial) {
        return std::ranges::any_of(trial.run.events,
                                   [&](const Event& event) { return search.policyOf(event.rule) == &policy; });
    };
    for (Trial* healthy : search.trials(ProbeKind::None)) {
        if (isStopped(*healthy) && healthy->run.firstPremature() != nullptr) return healthy;
    }
    for (const ProbeKind kind : {ProbeKind::Idleness, ProbeKind::None}) {
        for (const Trial* measured : search.trials(kind)) {
            Probe probe = measured->probe;
            probe.job += ", and whose `CpusUsage` never arrives";
            probe.conditions.faults.add(simulator::Fault::NoCpusUsage);
            Trial* unmeasured = search.attempt(std::move(probe));
            if (unmeasured != nullptr && isStopped(*measured) != isStopped(*unmeasured)) return unmeasured;
        }
    }
    return nullptr;
}

void checkCpusUsageWhileRunning(PolicyGroup& group) {
    for (const PolicyExpression* policy : group.conditions({Role::Hold, Role::Remove, Role::Vacate, Role::ExitHold})) {
        for (const Node* clause : positiveClauses(policy->root())) {
            const Node* usage = lowCpusUsageIn(*clause);
            if (usage == nullptr) continue;
            const NodeBounds& bounds = group.reach().of(*usage);
            if (!bounds.in(Phase::Running).reals && !bounds.in(Phase::ExitedByCode).reals) continue;
            Trial* trial = misjudgedWithoutFigure(group, *policy);
            // Whoever tests that the figure is there knows that it may not be.
            const bool isGuarded = !group.reach().overall(*usage).undefined;
            Diagnostic diagnostic(
                fmt::format("`{}` judges a job by `CpusUsage`, which may be late or missing", policy->name));
            diagnostic.label(policy->locate(*usage), "one sample of recent use")
                .note("it is undefined for the first minutes, and for some jobs for good; a pause for input makes it 0")
                .help(
                    "after an hour of running, divide `RemoteUserCpu + RemoteSysCpu` by the time since the job began "
                    "to execute");
            reportCause(group, *policy, *usage, std::move(diagnostic),
                        trial != nullptr && !isGuarded ? Severity::Warning : Severity::Note,
                        trial != nullptr ? std::optional(witnessOf(group, *trial)) : std::nullopt)
                .restsOn(*policy, *clause);
        }
    }
}

}  // namespace

RuleCheck cpusUsageWhileRunningCheck() {
    return {base::Severity::Warning, Layer::Arithmetic, inEachGroup<checkCpusUsageWhileRunning>};
}

}  // namespace holdcheck::linter
