#include <fmt/core.h>

#include <algorithm>

#include "linter/analysis/reach.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;

/// What a shell makes of signal 9, and no code that a program chooses for a meaning.
constexpr int kCodeOfKilledProgram = 137;

/// Whether the rule would have held or retried the job, had the death come as an exit code.
bool actsOnFailure(const policy::Rule& rule, const simulator::Moment& moment) {
    evaluator::Ad failed = moment.ad;
    failed.set(slotOf(policy::Attr::ExitCode), evaluator::Value::ofInteger(kCodeOfKilledProgram));
    const evaluator::Value value = rule.condition->run(failed, moment.context).value;
    return policy::readCondition(rule.role, value) == policy::Reading::Fires;
}

void reportLostExitCode(PolicyGroup& group, const Sighting& sighting, const simulator::Hazard& hazard) {
    const Step* born = evaluator::birthplace(sighting.step);
    if (born == nullptr || !namesAttribute(*born->node, "ExitCode")) return;
    if (!hazard.heldJob && !actsOnFailure(*hazard.rule, sighting.moment)) return;
    const bool isWritten = static_cast<bool>(born->expression->locate(*born->node));
    Diagnostic diagnostic(fmt::format("`{}` is undefined for a job that a signal kills", hazard.rule->name));
    diagnostic
        .label(sighting.locate(*born),
               isWritten ? "not set after a signal" : "the test that this generates reads `ExitCode`")
        .note(hazard.heldJob ? "this release then holds the job, with code 5"
                             : "the job then leaves the queue as if it had succeeded")
        .help(isWritten ? "compare with `=?=` or `=!=`, or test `ExitBySignal` first"
                        : "write `on_exit_remove` yourself, with `ExitCode =?= 0`");
    group.search().report(sighting, *born, std::move(diagnostic),
                          hazard.heldJob && isWritten ? Severity::Error : Severity::Warning);
}

void checkExitCodeAfterSignal(PolicyGroup& group) {
    const auto isUndecided = [&](const PolicyExpression* policy) {
        return group.reach().of(policy->root()).in(Phase::ExitedBySignal).undefined;
    };
    if (std::ranges::none_of(group.conditions({Role::ExitHold, Role::ExitRemove}), isUndecided)) return;
    for (Trial* trial : group.search().trials(ProbeKind::Failure)) {
        if (!trial->trace.attempts.front().exitSignal) continue;
        for (const simulator::Hazard& hazard : group.search().detail(*trial).hazards) {
            if (hazard.rule->role != Role::ExitHold && hazard.rule->role != Role::ExitRemove) continue;
            if (const auto sighting = group.search().sight(*trial, hazard.rule, *hazard.moment))
                reportLostExitCode(group, *sighting, hazard);
        }
    }
}

}  // namespace

RuleCheck exitCodeAfterSignalCheck() {
    return {base::Severity::Warning, Layer::Arithmetic, inEachGroup<checkExitCodeAfterSignal>};
}

}  // namespace holdcheck::linter
