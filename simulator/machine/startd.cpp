#include "simulator/machine/startd.h"

#include <fmt/core.h>

#include <csignal>

#include "grammar/printer.h"
#include "htcondor/hold_codes.h"
#include "simulator/machine/limits.h"

namespace holdcheck::simulator {

using evaluator::Context;
using evaluator::Value;
using evaluator::View;
using policy::Attr;
using policy::Reading;
using policy::SlotAttr;
using policy::wholeNumber;

Startd::Startd(const policy::Policy& policy, const evaluator::Ad& job, const SlotSize& slot, std::int64_t date,
               KnobListener& listener)
    : machine_(&policy.machine()),
      release_(&policy.release()),
      maps_(policy.maps(readers::Daemon::Startd)),
      listener_(&listener),
      slotAd_(slotAdOf(*machine_, slot, date)),
      job_(job),
      activated_(date) {}

void Startd::update(const policy::JobAd& shadow, const Starter& starter, const TrueUsage& usage) {
    for (const Attr attr : policy::kReportedAttributes) job_.set(slotOf(attr), shadow.ad().at(slotOf(attr)));
    for (const readers::Series* series : usage.others) {
        if (const auto slot = job_.findSlot(series->attribute)) job_.set(*slot, shadow.ad().at(*slot));
    }
    if (const std::optional<std::int64_t> own = starter.memoryOfAttempt())
        job_.setScalar(slotOf(Attr::ResidentSetSize), View::ofInteger(*own));
    if (const std::optional<evaluator::Slot> state = job_.findSlot("JobState"))
        job_.set(*state, Value::ofString(hasSuspended() ? "Suspended" : "Running"));
    hasUnseenUpdate_ = true;
}

Context Startd::matched(Context context) const {
    context.target = &job_;
    context.maps = maps_;
    return context;
}

void Startd::enter(std::string_view activity, std::int64_t date) {
    slotAd_.set(slotOf(SlotAttr::Activity), Value::ofString(std::string(activity)));
    slotAd_.setScalar(slotOf(SlotAttr::EnteredCurrentActivity), View::ofInteger(date));
    suspendedBefore_ = suspendedFor(date);
    suspendedSince_ = activity == "Suspended" ? std::optional(date) : std::nullopt;
}

Value Startd::valueOf(const evaluator::CompiledPtr& knob, const Context& context) const {
    if (!knob) return {};
    const Context withJob = matched(context);
    listener_->evaluatedKnob(knob->expression(), slotAd_, withJob);
    return knob->run(slotAd_, withJob).value;
}

bool Startd::isTrue(const evaluator::CompiledPtr& vanilla, const evaluator::CompiledPtr& plain,
                    const Context& context) const {
    Reading reading = readCondition(policy::Role::Suspend, valueOf(vanilla, context));
    if (reading == Reading::NotANumber) reading = readCondition(policy::Role::Suspend, valueOf(plain, context));
    return reading == Reading::Fires;
}

Reading Startd::read(const policy::RulePtr& rule, const policy::Check& check) const {
    if (!rule) return Reading::NotANumber;
    const evaluator::Outcome outcome = rule->condition->run(slotAd_, check.context);
    listener_->evaluated(rule, outcome, check);
    return readCondition(rule->role, outcome.value);
}

Startd::Order Startd::poll(double cores, bool isExecuting, const policy::Check& jobCheck) {
    using Kind = Order::Kind;
    const Context context = matched(jobCheck.context);
    const policy::Check check{slotAd_, context, jobCheck.pool, jobCheck.status};
    hasUnseenUpdate_ = false;
    slotAd_.setScalar(slotOf(SlotAttr::CpusUsage), View::ofReal(cores));
    slotAd_.setScalar(slotOf(SlotAttr::TotalJobRunTime), View::ofInteger(ranFor(context.now)));
    slotAd_.setScalar(slotOf(SlotAttr::TotalJobSuspendTime), View::ofInteger(suspendedFor(context.now)));
    if (isVacating_) return {isTrue(machine_->killVanilla, machine_->kill, context) ? Kind::Kill : Kind::None};
    if (preemptedBy_ && retirementIsOver(context)) return evict(check);

    // A machine that would rather suspend the job does not look at PREEMPT while the job runs.
    const bool wantsSuspend = isTrue(machine_->wantSuspendVanilla, machine_->wantSuspend, context);
    if (!preemptedBy_ && (hasSuspended() || !wantsSuspend)) {
        const Reading ofVanilla = read(machine_->preemptVanilla, check);
        if (ofVanilla == Reading::Fires) preemptedBy_ = machine_->preemptVanilla;
        if (ofVanilla == Reading::NotANumber && read(machine_->preempt, check) == Reading::Fires)
            preemptedBy_ = machine_->preempt;
        if (preemptedBy_) return {Kind::Retire};
    }
    if (hasSuspended()) {
        if (!isTrue(machine_->resumeVanilla, machine_->resume, context)) return {};
        enter(preemptedBy_ ? "Retiring" : "Busy", context.now);
        return {Kind::Continue};
    }
    if (wantsSuspend && isExecuting && isTrue(machine_->suspendVanilla, machine_->suspend, context)) {
        enter("Suspended", context.now);
        return {Kind::Suspend};
    }
    if (preemptedBy_ && slotAd_.at(slotOf(SlotAttr::Activity)).value.string() == "Busy") enter("Retiring", context.now);
    return {};
}

/// `WANT_HOLD` is asked only now, when the slot is no longer claimed and busy.
Startd::Order Startd::evict(const policy::Check& check) {
    const Context& context = check.context;
    const bool isGentle = isTrue(machine_->wantVacateVanilla, machine_->wantVacate, context);
    Order order{Order::Kind::Evict,
                policy::Reason{htcondor::hold_code::kStartdPreempt, 0, "PREEMPT expression evaluated to True"},
                isGentle ? vacateTime(context) : 0};
    isVacating_ = true;
    slotAd_.set(slotOf(SlotAttr::State), Value::ofString("Preempting"));
    slotAd_.setScalar(slotOf(SlotAttr::EnteredCurrentState), View::ofInteger(context.now));
    enter(isGentle ? "Vacating" : "Killing", context.now);
    if (read(machine_->wantHoldRule, check) != Reading::Fires) return order;

    const Value custom = valueOf(machine_->holdReason, context);
    const std::string text =
        custom.isString() && !custom.string().empty()
            ? custom.string()
            : fmt::format(
                  "The startd put this job on hold.  (At preemption time, WANT_HOLD evaluated to true: WANT_HOLD = {})",
                  grammar::print(machine_->wantHoldRule->expression()->root, context.release));
    order.reason = {htcondor::hold_code::kStartdHeldJob,
                    static_cast<int>(wholeNumber(valueOf(machine_->holdSubcode, context)).value_or(0)),
                    errorFromSlot(text)};
    return order;
}

std::optional<Seconds> Startd::askedByJob(Attr attr, const Context& context) const {
    Context ofJob = context;
    ofJob.target = &slotAd_;
    return wholeNumber(policy::valueAt(slotOf(attr), job_, ofJob));
}

Seconds Startd::retirementLeft(const Context& context) const {
    const Seconds granted = wholeNumber(valueOf(machine_->retirementTime, context)).value_or(0);
    const Seconds time = std::min(granted, askedByJob(Attr::MaxJobRetirementTime, context).value_or(granted));
    return std::max<Seconds>(time - ranFor(context.now), 0);
}

Seconds Startd::vacateTime(const Context& context) const {
    const Seconds granted = std::max<Seconds>(wholeNumber(valueOf(machine_->vacateTime, context)).value_or(0), 0);
    const Attr wish = job_.at(slotOf(Attr::JobMaxVacateTime)).present ? Attr::JobMaxVacateTime : Attr::KillSigTimeout;
    if (!job_.at(slotOf(wish)).present) return granted;
    // A job gets more than the machine offers only out of its retirement.
    return std::clamp<Seconds>(askedByJob(wish, context).value_or(0), 0, std::max(granted, retirementLeft(context)));
}

bool Startd::retirementIsOver(const Context& context) const { return vacateTime(context) >= retirementLeft(context); }

int softKillSignal(const evaluator::Ad& job) {
    static constexpr std::pair<std::string_view, int> kSignals[] = {{"SIGHUP", SIGHUP},   {"SIGINT", SIGINT},
                                                                    {"SIGQUIT", SIGQUIT}, {"SIGKILL", SIGKILL},
                                                                    {"SIGUSR1", SIGUSR1}, {"SIGUSR2", SIGUSR2}};
    for (const std::string_view name : {"RemoveKillSig", "KillSig"}) {
        const evaluator::Ad::Attribute* asked = job.find(name);
        if (asked == nullptr) continue;
        if (asked->value.isNumber()) return static_cast<int>(wholeNumber(asked->value).value_or(SIGTERM));
        for (const auto& [spelling, number] : kSignals) {
            if (asked->value.isString() && base::sameName(asked->value.string(), spelling)) return number;
        }
    }
    return SIGTERM;
}

}  // namespace holdcheck::simulator
