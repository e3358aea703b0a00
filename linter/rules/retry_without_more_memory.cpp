#include <fmt/core.h>

#include "htcondor/hold_codes.h"
#include "linter/analysis/search.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using grammar::Node;
using grammar::Op;
using simulator::Event;

/// Whether the release is written for this hold, and does not merely let it through among many.
bool namesHoldCode(const PolicyExpression& release, int code) {
    return findAttributeIn(release.root(), isMemoryUse) != nullptr ||
           std::ranges::any_of(positiveClauses(release.root()), [&](const Node* clause) {
               bool namesCode = false;
               grammar::forEachNode(*clause, [&](const Node& node) {
                   namesCode =
                       namesCode || node.literal == grammar::Literal(std::int64_t{code}) || isCallTo(node, "regexp");
               });
               return clause->op != Op::NotEqual && clause->op != Op::IsNot && clause->op != Op::Not &&
                      !isOrdering(clause->op) &&
                      (namesCode || findAttributeIn(*clause, "HoldReasonSubCode") != nullptr);
           });
}

void reportSameMemory(PolicyGroup& group, const Sighting& release, const Event& hold, std::int64_t request) {
    const PolicyExpression* asked = group.find("RequestMemory");
    Diagnostic diagnostic(
        fmt::format("`{}` retries a job that ran out of memory, with no more than before", release.policy.name));
    const bool isFormula = asked != nullptr && !attributesIn(asked->root()).empty();
    const base::Location place = asked != nullptr ? asked->locate(asked->root()) : base::Location();
    if (isFormula) diagnostic.label(place, fmt::format("{} MiB for the first retry", request));
    diagnostic.label(release.policy.locate(release.policy.root()), "releases it");
    if (!isFormula) diagnostic.label(place, "the same for every attempt");
    const bool canRetry = group.subject().release.has(htcondor::Behaviour::RetryRequestMemory);
    diagnostic.help(canRetry && !isFormula
                        ? "use `retry_request_memory` in place of the release"
                        : "make the request grow from the first retry on, as in `2048 * (NumJobStarts + 1)`");
    const auto isRequest = [](const std::string& name) { return base::sameName(name, "RequestMemory"); };
    const bool mayGrowElsewhere = std::ranges::any_of(group.subject().siteAttributes, isRequest);
    const bool isMeant = hold.rule || isFormula || namesHoldCode(release.policy, hold.reason.code);
    RuleReport& report = group.search().report(release, release.step, std::move(diagnostic),
                                               isMeant && !mayGrowElsewhere ? Severity::Warning : Severity::Note);
    if (asked != nullptr) report.restsOn(*asked);
    // What the leftover peak does to the retry has the same cause.
    const PolicyExpression* holder = group.search().policyOf(hold.rule);
    if (holder != nullptr && !mayGrowElsewhere) report.blames(*holder);
}

void checkFirstRetry(PolicyGroup& group, Trial& trial) {
    const std::vector<Event>& events = trial.run.events;
    if (events.size() < 3 || events[1].kind != Event::Kind::Hold || events[2].kind != Event::Kind::Release ||
        events[1].premature)
        return;
    std::optional<Sighting> release = group.search().sight(trial, 2);
    const Event& hold = events[1];
    if (!release || (!hold.rule && hold.reason.code != htcondor::hold_code::kOutOfResources)) return;
    if (hold.rule) {
        const std::optional<Sighting> holding = group.search().sight(trial, 1);
        if (!holding || holding->deciding(isMemoryUse) == nullptr) return;
        std::ranges::copy(holding->grounds, std::back_inserter(release->grounds));
    }
    // The request is matched once the job is idle again, when its hold has become its last hold.
    policy::JobAd idle(group.subject().release);
    idle.reset(release->moment.ad);
    simulator::transition::clearHold(idle);
    simulator::transition::setStatus(idle, htcondor::JobStatus::Idle, release->moment.context.now);
    const auto before = simulator::slotFor(group.search().simulated()->submitted(), release->moment.context);
    const auto after = simulator::slotFor(idle.ad(), release->moment.context);
    if (before && after && after->memory() <= before->memory())
        reportSameMemory(group, *release, hold, after->requestMemory);
}

void checkRetryWithoutMoreMemory(PolicyGroup& group) {
    if (group.conditions({Role::Release}).empty()) return;
    for (Trial* trial : group.search().trials(ProbeKind::Memory)) {
        if (group.search().simulated() != nullptr) checkFirstRetry(group, *trial);
    }
}

}  // namespace

RuleCheck retryWithoutMoreMemoryCheck() {
    return {base::Severity::Warning, Layer::Retry, inEachGroup<checkRetryWithoutMoreMemory>};
}

}  // namespace holdcheck::linter
