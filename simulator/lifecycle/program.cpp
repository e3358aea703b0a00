#include "simulator/lifecycle/program.h"

#include <algorithm>

#include "base/text.h"
#include "htcondor/hold_codes.h"
#include "readers/traces/building.h"

namespace holdcheck::simulator {
namespace {

using readers::Attempt;
using readers::Sample;
using readers::Series;
using readers::TraceEvent;

bool isHoldWith(const TraceEvent& event, std::initializer_list<int> codes) {
    return event.kind == TraceEvent::Kind::Hold && std::ranges::find(codes, event.code) != codes.end();
}

bool isInputFailure(const TraceEvent& event) {
    using namespace htcondor::hold_code;
    return isHoldWith(event, {kTransferInputError, kInputTooLarge, kPrepareHookFailed, kMissedDeferral});
}

Sample shifted(const Sample& sample, Seconds time, double cpu) {
    return {sample.time + time,
            cpu != 0 && sample.value.isNumber() ? evaluator::Value::ofReal(sample.value.number() + cpu) : sample.value};
}

/// Lets `next` go on where `whole` made its checkpoint. CPU time carries on.
void appendAfterCheckpoint(Attempt& whole, const Attempt& next) {
    const Seconds start = whole.duration;
    whole.events.push_back({.kind = TraceEvent::Kind::Checkpoint, .time = start});
    for (TraceEvent event : next.events) {
        event.time += start;
        whole.events.push_back(std::move(event));
    }
    for (const Series& series : next.series) {
        auto own = std::ranges::find_if(whole.series,
                                        [&](const Series& s) { return base::sameName(s.attribute, series.attribute); });
        if (own == whole.series.end()) own = whole.series.insert(own, {series.attribute});
        const bool isCpu = readers::isCpuTime(series.attribute) && !own->samples.empty();
        const double cpu = isCpu ? CpuCurve(&*own).at(start).value_or(0) : 0;
        for (const Sample& sample : series.samples) own->samples.push_back(shifted(sample, start, cpu));
    }
    whole.duration += next.duration;
    whole.outputTransfer = next.outputTransfer;
    whole.ending = next.ending;
    whole.exitCode = next.exitCode;
    whole.exitSignal = next.exitSignal;
}

Attempt resumedFrom(const Attempt& plan, Seconds checkpoint) {
    Attempt rest = plan;
    rest.duration -= checkpoint;
    std::erase_if(rest.events, [&](const TraceEvent& event) { return event.time <= checkpoint; });
    for (TraceEvent& event : rest.events) event.time -= checkpoint;
    for (Series& series : rest.series) {
        const Sample* last = sampleAt(series, checkpoint);
        const bool isCpu = readers::isCpuTime(series.attribute);
        const double cpu = isCpu && last != nullptr ? CpuCurve(&series).at(checkpoint).value_or(0) : 0;
        std::vector<Sample> samples;
        if (last != nullptr) samples.push_back({0, isCpu ? evaluator::Value::ofReal(0) : last->value});
        for (const Sample& sample : series.samples) {
            if (sample.time > checkpoint) samples.push_back(shifted(sample, -checkpoint, -cpu));
        }
        series.samples = std::move(samples);
    }
    return rest;
}

}  // namespace

void JobProgram::load(const readers::Trace& trace, std::optional<int> checkpointCode) {
    plans_ = &trace.attempts;
    plan_ = nullptr;
    peaksAreReported_ = trace.sparse;
    const auto checkpoints = [&](const Attempt& plan) {
        return plan.ending == Attempt::Ending::Exit && !plan.exitSignal && plan.exitCode == checkpointCode;
    };
    if (!checkpointCode || std::ranges::none_of(trace.attempts, checkpoints)) return;
    joined_.clear();
    for (const Attempt& plan : trace.attempts) {
        if (!joined_.empty() && checkpoints(joined_.back())) {
            appendAfterCheckpoint(joined_.back(), plan);
        } else {
            joined_.push_back(plan);
        }
    }
    if (checkpoints(joined_.back())) appendAfterCheckpoint(joined_.back(), {.ending = Attempt::Ending::Unknown});
    plans_ = &joined_;
}

void JobProgram::start(std::size_t index, Seconds resumesFrom, const UpdateSchedule& updates) {
    const Attempt* plan = &planAt(index);
    if (resumesFrom > 0) {
        resumed_ = resumedFrom(*plan, resumesFrom);
        plan = &resumed_;
    } else if (plan == plan_) {
        return;
    }
    plan_ = plan;
    usage_.load(*plan);
    if (!peaksAreReported_) usage_.sampleSizesAt(updates);
}

const TraceEvent* failureBeforeExecute(const Attempt& plan) {
    const bool fails = !plan.events.empty() && plan.events.front().time == 0 && isInputFailure(plan.events.front());
    return fails ? plan.events.data() : nullptr;
}

bool isOutputFailure(const TraceEvent& event) {
    return isHoldWith(event, {htcondor::hold_code::kTransferOutputError, htcondor::hold_code::kOutputTooLarge});
}

bool isLastingFailure(const TraceEvent& event) {
    using namespace htcondor::hold_code;
    return isInputFailure(event) || isOutputFailure(event) ||
           isHoldWith(event, {kFailedToExecute, kCannotOpenOutput, kCannotOpenInput, kBadWorkingFolder, kBadImage});
}

}  // namespace holdcheck::simulator
