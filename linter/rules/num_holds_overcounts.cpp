#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "htcondor/hold_codes.h"
#include "linter/analysis/search.h"

namespace holdcheck::linter {
namespace {

using base::Diagnostic;
using base::Severity;
using evaluator::Step;
using simulator::Event;

bool countsHolds(const htcondor::AttributeInfo& info) { return info.name.starts_with("NumHolds"); }

/// Whether the rule would fire if the ad counted each hold once.
bool firesOnTrueCount(const policy::Rule& rule, const simulator::Moment& moment, const simulator::Run& run) {
    std::map<std::string_view, int> byReason;
    for (const Event& event : run.events) {
        if (event.kind == Event::Kind::Hold) ++byReason[htcondor::findHoldCode(event.reason.code)->name];
    }
    std::string counts;
    for (const auto& [reason, count] : byReason) counts += fmt::format("{} = {};", reason, count);
    evaluator::Ad ad = moment.ad;
    ad.set(slotOf(policy::Attr::NumHolds), evaluator::Value::ofInteger(run.count(Event::Kind::Hold)));
    ad.set(slotOf(policy::Attr::NumHoldsByReason),
           grammar::parseOrThrow(base::MappedText::generated("[" + counts + "]"), run.release));
    const evaluator::Value value = rule.condition->run(ad, moment.context).value;
    return policy::readCondition(rule.role, value) == policy::Reading::Fires;
}

void reportOvercount(Search& search, const Sighting& sighting, std::string_view verb) {
    const Step* counter = sighting.deciding(countsHolds);
    if (counter == nullptr || sighting.restsOnStandIn) return;
    const long holds = sighting.trial.run.count(Event::Kind::Hold);
    const std::string counted = print(sighting.moment.ad.at(slotOf(policy::Attr::NumHolds)).value);
    Diagnostic diagnostic(fmt::format("`{}` {} after {}, which HTCondor counts as {}", sighting.policy.name, verb,
                                      base::counted(holds, "hold"), counted));
    diagnostic.label(sighting.locate(*counter), "grows by 3 or so when a policy holds a running job")
        .help("count attempts with `JobRunCount`");
    // A limit that leaves room for a few retries may have been chosen with this in mind.
    search.report(sighting, *counter, std::move(diagnostic), holds <= 2 ? Severity::Warning : Severity::Note);
}

void checkOvercountIn(Search& search, Trial& trial) {
    const auto isHoldOfRunningJob = [](const Event& event) {
        return event.kind == Event::Kind::Hold && event.rule && event.runTime && !event.finished;
    };
    if (trial.run.loops || std::ranges::none_of(trial.run.events, isHoldOfRunningJob)) return;
    const simulator::Run& run = search.detail(trial);
    if (run.ending == simulator::Ending::Removed) {
        const auto sighting = search.sight(trial, run.events.size() - 1);
        if (sighting && !firesOnTrueCount(*sighting->event->rule, sighting->moment, run))
            reportOvercount(search, *sighting, "removes the job");
    }
    for (const policy::RulePtr& rule : run.lastRules) {
        if (rule->role != Role::Release || !firesOnTrueCount(*rule, *run.last, run)) continue;
        if (const auto sighting = search.sight(trial, rule, *run.last)) reportOvercount(search, *sighting, "gives up");
    }
}

void checkNumHoldsOvercounts(PolicyGroup& group) {
    if (!group.anyReads(countsHolds)) return;
    for (const ProbeKind kind : {ProbeKind::Overrun, ProbeKind::Idleness, ProbeKind::Memory, ProbeKind::Disk}) {
        for (Trial* trial : group.search().trials(kind)) checkOvercountIn(group.search(), *trial);
    }
}

}  // namespace

RuleCheck numHoldsOvercountsCheck() {
    return {base::Severity::Warning, Layer::Release, inEachGroup<checkNumHoldsOvercounts>};
}

}  // namespace holdcheck::linter
