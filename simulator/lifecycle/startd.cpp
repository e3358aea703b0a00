#include "simulator/lifecycle/startd.h"

#include <fmt/core.h>

#include "grammar/printer.h"
#include "htcondor/hold_codes.h"

namespace holdcheck::simulator {
namespace {

using policy::Reason;

std::string errorFromSlot(std::string_view text) { return fmt::format("Error from {}: {}", kExecuteHost, text); }

}  // namespace

using evaluator::Value;

Reason memoryLimitReason(const SlotSize& slot, bool docker, const htcondor::Release& release) {
    std::string text;
    if (docker) {
        text = fmt::format("Docker job has gone over memory limit of {} Mb", slot.memory());
    } else if (release.has(htcondor::Behaviour::CgroupWordingInReason)) {
        text = fmt::format(
            "Job has gone over cgroup memory limit of {0} megabytes. Last measured usage: {0} megabytes.  Consider "
            "resubmitting with a higher request_memory.",
            slot.memory());
    } else {
        text =
            fmt::format("Job has gone over memory limit of {0} megabytes. Peak usage: {0} megabytes.", slot.memory());
    }
    const int subcode = release.has(htcondor::Behaviour::ResourceSubcodes) ? htcondor::hold_code::kMemorySubcode : 0;
    return {htcondor::hold_code::kOutOfResources, subcode, errorFromSlot(text)};
}

Startd::Startd(const policy::MachinePolicy& machine, const evaluator::Ad& job, const SlotSize& slot, std::int64_t now)
    : machine_(&machine), slotAd_(machine.slotAd), job_(job), started_(now) {
    slotAd_.set("Cpus", Value::ofInteger(slot.cpus()));
    slotAd_.set("Memory", Value::ofInteger(slot.memory()));
    slotAd_.set("Disk", Value::ofInteger(slot.disk()));
    slotAd_.set("State", Value::ofString("Claimed"));
    slotAd_.set("Activity", Value::ofString("Busy"));
    for (const char* date : {"EnteredCurrentState", "EnteredCurrentActivity", "JobStart"})
        slotAd_.set(date, Value::ofInteger(now));
}

void Startd::update(const evaluator::Ad& shadow, const Starter& starter) {
    job_ = shadow;
    starter.reportToStartd(job_);
    job_.set("JobState", Value::ofString("Running"));
}

std::optional<Reason> Startd::poll(double cores, const policy::Check& jobCheck, policy::EvaluationListener* listener) {
    evaluator::Context context = jobCheck.context;
    context.target = &job_;
    slotAd_.set("CpusUsage", Value::ofReal(cores));
    slotAd_.set("TotalJobRunTime", Value::ofInteger(context.now - started_));
    const auto valueOf = [&](const evaluator::CompiledPtr& knob) {
        return knob ? knob->run(slotAd_, context).value : Value();
    };
    const auto isTrue = [](const Value& value) { return value.isNumber() && value.number() != 0; };

    // A machine that would rather suspend the job does not look at PREEMPT while the job runs.
    if (isTrue(valueOf(machine_->wantSuspend))) return std::nullopt;
    const evaluator::Outcome preempt = machine_->preempt->condition->run(slotAd_, context);
    if (listener != nullptr)
        listener->evaluated(machine_->preempt, preempt, {slotAd_, context, jobCheck.pool, jobCheck.status});
    if (!isTrue(preempt.value) ||
        context.now - started_ < policy::wholeNumber(valueOf(machine_->retirementTime)).value_or(0))
        return std::nullopt;
    if (!isTrue(valueOf(machine_->wantHold)))
        return Reason{htcondor::hold_code::kStartdPreempt, 0, "PREEMPT expression evaluated to True"};

    const Value custom = valueOf(machine_->holdReason);
    const std::string text =
        custom.isString() && !custom.string().empty()
            ? custom.string()
            : fmt::format(
                  "The startd put this job on hold.  (At preemption time, WANT_HOLD evaluated to true: WANT_HOLD = {})",
                  grammar::print(machine_->wantHold->expression()->root, context.release));
    return Reason{htcondor::hold_code::kStartdHeldJob,
                  static_cast<int>(policy::wholeNumber(valueOf(machine_->holdSubcode)).value_or(0)),
                  errorFromSlot(text)};
}

}  // namespace holdcheck::simulator
