#include "linter/analysis/loops.h"

#include "simulator/lifecycle/transitions.h"

namespace holdcheck::linter {
namespace {

using evaluator::Ad;
using evaluator::Value;
using htcondor::JobStatus;
using policy::Attr;
using simulator::Event;

constexpr std::int64_t kTurnsAhead = 1'000'000;

/// `NumHoldsByReason` and its kin: each count grows if the whole does.
grammar::ExpressionPtr countsMuchLater(const grammar::Expression& counts) {
    auto later = std::make_shared<grammar::Expression>(counts);
    for (grammar::Node& field : later->root.operands) field.operands.front().literal = kTurnsAhead;
    return later;
}

/// The ad of `last`, many turns on. `previous` is the same point of the turn before.
Ad muchLater(const simulator::Moment& last, const simulator::Moment& previous) {
    Ad later = last.ad;
    for (evaluator::Slot slot = 0; slot < slotOf(Attr::Count); ++slot) {
        const Ad::Attribute& now = last.ad.at(slot);
        const htcondor::AttributeInfo* info = now.present ? htcondor::findAttribute(last.ad.name(slot)) : nullptr;
        if (info == nullptr) continue;
        const std::optional<std::int64_t> value = policy::wholeNumber(now.value);
        const std::int64_t step = value.value_or(0) - policy::wholeNumber(previous.ad.at(slot).value).value_or(0);
        if (info->type == htcondor::AttributeType::Ad && now.expression) {
            if (now.expression != previous.ad.at(slot).expression) later.set(slot, countsMuchLater(*now.expression));
        } else if (value && isDate(*info)) {
            if (step == 0 && *value > 0) later.set(slot, Value::ofInteger(*value - 3650 * base::kDay));
        } else if (value && step > 0 && (marksProgress(*info) || isRequest(*info))) {
            later.set(slot, Value::ofInteger(*value + std::min(step, kTurnsAhead) * kTurnsAhead));
        }
    }
    return later;
}

class LaterTurn {
public:
    LaterTurn(const simulator::Run& run, const policy::Pool& pool) : run_(run), pool_(pool) {}

    /// Whether the event, which repeats `before`, would still happen.
    bool keeps(const Event& event, const Event& before) const {
        if (event.kind != before.kind || event.rule != before.rule) return false;
        if (!event.moment || !before.moment || event.rule->role == policy::Role::Preempt) return true;
        const simulator::Moment& moment = *event.moment;
        Ad ad = muchLater(moment, *before.moment);
        if (!fires(*event.rule, ad, moment, moment.status)) return false;
        if (event.kind == Event::Kind::Release && memoryAsked(moment) > memoryAsked(*before.moment)) return false;

        // A release at the schedd's first look leaves no other rule a chance at the held job.
        const Seconds heldFor =
            moment.context.now - policy::wholeNumber(ad.at(slotOf(Attr::EnteredCurrentStatus)).value).value_or(0);
        const bool winsOutright = event.kind == Event::Kind::Release && heldFor <= pool_.scheddInterval;
        if (!winsOutright && anotherStops(*event.rule, ad, moment, moment.status)) return false;
        for (const Attr attr : {Attr::HoldReason, Attr::HoldReasonCode, Attr::HoldReasonSubCode})
            ad.erase(slotOf(attr));
        ad.set(slotOf(Attr::EnteredCurrentStatus), Value::ofInteger(moment.context.now));
        return std::ranges::none_of(std::array{JobStatus::Idle, JobStatus::Running}, [&](JobStatus status) {
            ad.set(slotOf(Attr::JobStatus), Value::ofInteger(static_cast<int>(status)));
            return anotherStops(*event.rule, ad, moment, status);
        });
    }

    /// The rules that act in each turn anyway.
    std::vector<const policy::Rule*> members;

private:
    static std::int64_t memoryAsked(const simulator::Moment& moment) {
        return simulator::slotFor(moment.ad, moment.context).value_or(simulator::SlotSize{}).requestMemory;
    }

    bool fires(const policy::Rule& rule, const Ad& ad, const simulator::Moment& moment, JobStatus status) const {
        const bool atExit = rule.role == policy::Role::ExitHold || rule.role == policy::Role::ExitRemove;
        const policy::Check check{ad, moment.context, pool_, status, atExit};
        if (!applies(rule, check)) return false;
        const policy::Reading reading = readValue(rule, rule.condition->run(ad, moment.context).value, check);
        return reading == policy::Reading::Fires ||
               (reading == policy::Reading::NotANumber && std::ranges::count(members, &rule) > 0 &&
                holdsOnNonNumber(rule, check));
    }

    bool anotherStops(const policy::Rule& own, const Ad& ad, const simulator::Moment& moment, JobStatus status) const {
        return std::ranges::any_of(run_.rules, [&](const policy::RulePtr& rule) {
            using policy::Role;
            const bool mayStop =
                rule->role == Role::Remove || rule->role == Role::TimerRemove || rule->role == Role::Hold ||
                (rule->role == Role::ExitHold && own.role == Role::ExitRemove && status == JobStatus::Running);
            return mayStop && std::ranges::count(members, rule.get()) == 0 && fires(*rule, ad, moment, status);
        });
    }

    const simulator::Run& run_;
    const policy::Pool& pool_;
};

}  // namespace

std::optional<EndlessLoop> endlessLoopOf(Search& search, Trial& trial) {
    if (!trial.run.loops) return std::nullopt;
    const simulator::Run& run = search.detail(trial);
    const std::size_t last = run.events.size() - 1;
    const auto previous =
        std::ranges::find(run.events.rbegin() + 1, run.events.rend(), run.events.back().kind, &Event::kind);
    const auto length = static_cast<std::size_t>(previous - run.events.rbegin());
    if (2 * length > run.events.size() || search.simulated() == nullptr) return std::nullopt;

    const EndlessLoop loop{last, last + 1 - length};
    LaterTurn turn(run, search.simulated()->pool());
    for (std::size_t i = loop.first; i <= last; ++i) turn.members.push_back(run.events[i].rule.get());
    for (std::size_t i = loop.first; i <= last && !run.loopIsProved; ++i) {
        if (!turn.keeps(run.events[i], run.events[i - length])) return std::nullopt;
    }
    return loop;
}

}  // namespace holdcheck::linter
