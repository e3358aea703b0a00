#include "simulator/lifecycle/journal.h"

#include <algorithm>

#include "simulator/assumptions.h"
#include "simulator/lifecycle/loop_proof.h"
#include "simulator/simulate.h"
#include "simulator/verdicts/premature.h"

namespace holdcheck::simulator {

using policy::Check;
using policy::Firing;
using policy::RulePtr;

void Journal::begin() {
    run_ = {.release = world_.policy.release(), .job = world_.trace->job};
    run_.submitDate = job_.date() - job_.now;
    hazards_.clear();
    ended_ = false;
    work_ = 0;
    evaluatedBefore_ = evaluator::Budget::spentOnThread();
}

void Journal::finish(Ending ending) {
    ended_ = true;
    run_.ending = ending;
    run_.status = job_.status;
    const bool settled = ending == Ending::Stranded || ending == Ending::NeverStarts || ending == Ending::Completed;
    if (settled || ending == Ending::Removed) run_.loops = run_.loopIsProved = false;
    run_.endTime = settled ? job_.statusSince : job_.now;
    if (job_.isActive()) countCoreHours(false);
}

Run Journal::close() {
    if (isOutcomeOnly()) return std::move(run_);
    const bool lastsForGood = run_.ending == Ending::Stranded || run_.ending == Ending::NeverStarts;
    if (!lastsForGood) hazards_.close(job_.now, [](const RulePtr&) { return true; });
    hazards_.moveInto(run_);
    run_.rules = world_.policy.allRules();
    run_.final = job_.queue.ad();
    const Check last = world_.check();
    run_.last = capture(last);
    std::ranges::copy_if(world_.rules(), std::back_inserter(run_.lastRules),
                         [&](const RulePtr& rule) { return applies(*rule, last); });
    addAssumptions(run_, world_.policy, *world_.trace, *world_.conditions);
    return std::move(run_);
}

std::optional<Firing> Journal::evaluate(const Check& check) {
    if (world_.watcher != nullptr) world_.watcher->checking(job_.now, check);
    loops_.checking(check);
    return decide(world_.rules(), check, this);
}

std::optional<Firing> Journal::evaluateQuietly(const Check& check) {
    loops_.checking(check);
    return decide(world_.rules(), check);
}

void Journal::evaluated(const RulePtr& rule, const evaluator::Outcome& outcome, const Check& check) {
    spend(1);
    if (world_.watcher != nullptr) world_.watcher->evaluated(job_.now, rule, outcome, check);
    if (isOutcomeOnly() || rule->role == policy::Role::LeaveInQueue || hazards_.staysSound(rule, outcome)) return;
    hazards_.record(rule, outcome, job_.now, [this, &check] {
        constexpr std::size_t kWorkOfAnExplanation = 5000;
        spend(kWorkOfAnExplanation);
        return capture(check);
    });
}

void Journal::evaluatedKnob(const grammar::ExpressionPtr& knob, const evaluator::Ad& ad,
                            const evaluator::Context& context) {
    if (world_.watcher != nullptr) world_.watcher->evaluatedKnob(knob, ad, context);
}

void Journal::statusChanged() {
    if (isOutcomeOnly()) return;
    const Check next = world_.scheddCheck();
    hazards_.close(job_.now, [&](const RulePtr& rule) {
        return !applies(*rule, next) || std::ranges::count(world_.rules(), rule) == 0;
    });
}

MomentPtr Journal::momentIfWanted(const Check& check) const {
    // Each holds a copy of the ad, and the later turns of a loop teach nothing new.
    constexpr std::size_t kMostEventsWithMoments = 200;
    return !isOutcomeOnly() && run_.events.size() < kMostEventsWithMoments ? capture(check) : nullptr;
}

MomentPtr Journal::capture(const Check& check) const {
    auto moment = std::make_shared<Moment>(Moment{job_.now, job_.status, check.ad, check.context});
    if (check.context.target != nullptr) {
        moment->target = std::make_shared<const evaluator::Ad>(*check.context.target);
        moment->context.target = moment->target.get();
    }
    return moment;
}

Event Journal::eventNow(Event::Kind kind, policy::Reason reason) const {
    const Activation& attempt = job_.attempt;
    Event event{.kind = kind, .time = job_.now, .attempt = job_.executions, .reason = std::move(reason)};
    event.finished = (job_.isActive() && attempt.finished) || job_.status == htcondor::JobStatus::Completed;
    if (!job_.isActive()) return event;
    event.beforeExecute = !attempt.executeStart;
    if (attempt.executeStart) event.runTime = job_.now - *attempt.executeStart;
    if (attempt.finished) event.exitSignal = world_.program.plan().exitSignal;
    if (attempt.finished && !event.exitSignal) event.exitCode = world_.program.plan().exitCode;
    return event;
}

Event Journal::eventFor(Event::Kind kind, const Firing& firing, const Check& check) {
    Event event = eventNow(kind, reasonFor(firing, check, world_.wantsReasons()));
    event.rule = firing.rule;
    const TrueUsage& usage = world_.program.usage();
    if (kind == Event::Kind::Hold || kind == Event::Kind::Remove) {
        constexpr std::size_t kWorkOfJudgingANode = 100;
        spend(kWorkOfJudgingANode * firing.rule->size);
        const bool ran = job_.attempt.executeStart && job_.starter;
        event.premature = judge(firing, check,
                                {world_.policy, ran ? &usage : nullptr, ran ? &*job_.starter : nullptr, job_.runTime(),
                                 job_.attemptsEnded > 0, event.exitCode.has_value(), event.exitSignal.has_value()},
                                !isOutcomeOnly());
    }
    if (isOutcomeOnly()) return event;
    if (world_.trace->sparse && job_.isExecuting() && !usage.knowsCpu()) {
        std::vector<char> isRead;
        markSlotsRead(*firing.rule->condition, check.ad, isRead);
        event.restsOnUnknownCpu =
            std::ranges::any_of(policy::kCpuAttributes, [&](policy::Attr attr) { return isRead[slotOf(attr)] != 0; });
    }
    event.moment = event.premature && run_.firstPremature() == nullptr ? capture(check) : momentIfWanted(check);
    if (firing.notANumber) hazards_.noteHold(firing.rule, event.moment);
    return event;
}

void Journal::record(Event event) {
    base::kSimulatedEvents.check(run_.events.size() + 1);
    spend(4 * event.reason.text.size());  // So that long reasons in a long loop cannot fill memory.
    constexpr std::size_t kUsualEvents = 2;
    run_.events.reserve(kUsualEvents);
    run_.events.push_back(std::move(event));
}

void Journal::countCoreHours(bool areLost) {
    const Activation& attempt = job_.attempt;
    const double cores = static_cast<double>(attempt.slot.cpus()) / base::kHour;
    const Seconds elapsed = job_.now - attempt.shadowStart;
    run_.coreHours += cores * static_cast<double>(elapsed);
    if (areLost)
        run_.coreHoursLost += cores * static_cast<double>(elapsed - (attempt.checkpointed - attempt.resumesFrom));
}

}  // namespace holdcheck::simulator
