#include "explainer/wording.h"

#include <fmt/core.h>

#include "simulator/report/findings.h"

namespace holdcheck::explainer {
namespace {

using policy::Attr;
using simulator::Hazard;

constexpr simulator::Wording kWithoutTimeline{.hint = simulator::AttributeHint::None, .showsTime = false};

}  // namespace

std::string deedOf(const simulator::Event& event) {
    return fmt::format("`{}` {}s it", event.rule->name,
                       event.kind == simulator::Event::Kind::Vacate ? "evict" : nameOf(event.kind));
}

base::Diagnostic firingFinding(const simulator::Event& event, const htcondor::Release& release) {
    if (event.premature && event.premature->kind == simulator::Prematurity::Kind::NotANumber)
        return hazardFinding(event.rule, *event.moment, true, release);
    return simulator::explainEvent(event, kWithoutTimeline);
}

base::Diagnostic hazardFinding(const policy::RulePtr& rule, const simulator::Moment& moment, bool heldJob,
                               const htcondor::Release& release) {
    const evaluator::Value value = rule->condition->run(moment.ad, moment.context).value;
    const Hazard hazard{.rule = rule,
                        .kind = value.isUndefined() ? Hazard::Kind::Undefined
                                : value.isError()   ? Hazard::Kind::Error
                                : value.isNumber()  ? Hazard::Kind::NaN
                                                    : Hazard::Kind::WrongType,
                        .stretches = {{0, 0}},
                        .stretchCount = 1,
                        .moment = std::make_shared<const simulator::Moment>(moment),
                        .heldJob = heldJob};
    if (!heldJob || rule->role == policy::Role::TimerRemove || !release.has(htcondor::Behaviour::NonNumberIsIgnored))
        return simulator::explainHazard(hazard, {.release = release}, kWithoutTimeline);
    return simulator::explainHazard(hazard, {.release = lastToHoldNonNumber()}, kWithoutTimeline)
        .note(fmt::format("{} does not, so the access point ran a release before {}", release.text(),
                          firstReleaseWith(htcondor::Behaviour::NonNumberIsIgnored)));
}

std::optional<simulator::Prematurity> unmeasuredUsage(const QueuedJob& job, const policy::Rule& rule,
                                                      const simulator::Moment& moment) {
    if (!job.looksUnmeasured()) return std::nullopt;
    // Would it spare the job if that had kept all its cores busy?
    const auto cores = static_cast<double>(std::max<std::int64_t>(job.integer(Attr::RequestCpus).value_or(1), 1));
    const std::int64_t elapsed =
        moment.context.now - job.date(Attr::JobCurrentStartDate).value_or(moment.context.now - base::kHour);
    evaluator::Ad busy = moment.ad;
    busy.set(policy::slotOf(Attr::CpusUsage), evaluator::Value::ofReal(cores));
    for (const Attr cpu : {Attr::RemoteUserCpu, Attr::CumulativeRemoteUserCpu})
        busy.set(policy::slotOf(cpu), evaluator::Value::ofReal(cores * static_cast<double>(elapsed)));
    const policy::Check check{busy, moment.context, job.pool(), moment.status};
    if (policy::readValue(rule, rule.condition->run(busy, moment.context).value, check) == policy::Reading::Fires)
        return std::nullopt;
    return simulator::Prematurity{
        simulator::Prematurity::Kind::Misreported,
        {},
        job.integer(Attr::InteractiveJob) > 0
            ? "an interactive job's CPU time may read 0 whatever the session uses"
            : "a Docker job that reports no CPU time at all has most likely not been measured"};
}

}  // namespace holdcheck::explainer
