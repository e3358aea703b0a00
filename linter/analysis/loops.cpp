#include "linter/analysis/loops.h"

namespace holdcheck::linter {
namespace {

using evaluator::Ad;
using evaluator::Value;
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
Ad muchLater(const Ad& last, const Ad& previous) {
    Ad later = last;
    for (evaluator::Slot slot = 0; slot < slotOf(Attr::Count); ++slot) {
        const Ad::Attribute& now = last.at(slot);
        const htcondor::AttributeInfo* info = now.present ? htcondor::findAttribute(last.name(slot)) : nullptr;
        if (info == nullptr) continue;
        const std::optional<std::int64_t> value = policy::wholeNumber(now.value);
        const std::int64_t step = value.value_or(0) - policy::wholeNumber(previous.at(slot).value).value_or(0);
        if (info->type == htcondor::AttributeType::Ad && now.expression) {
            if (now.expression != previous.at(slot).expression) later.set(slot, countsMuchLater(*now.expression));
        } else if (value && isDate(*info)) {
            if (step == 0 && *value > 0) later.set(slot, Value::ofInteger(*value - 3650 * base::kDay));
        } else if (value && step > 0 && (marksProgress(*info) || isRequest(*info))) {
            later.set(slot, Value::ofInteger(*value + std::min(step, kTurnsAhead) * kTurnsAhead));
        }
    }
    return later;
}

/// Keeps the job's state at the last two times that it became idle.
class RestartWatcher : public simulator::Watcher {
public:
    void advanced(const simulator::Snapshot& snapshot) override {
        const bool isIdle = snapshot.status == htcondor::JobStatus::Idle;
        if (!std::exchange(wasIdle_, isIdle) && isIdle) previous = std::exchange(last, snapshot.state);
    }
    bool skipsQuietChecks() const override { return true; }

    std::optional<simulator::JobState> previous;
    std::optional<simulator::JobState> last;

private:
    bool wasIdle_ = false;
};

bool stillLoopsMuchLater(Search& search, const Trial& trial) {
    RestartWatcher watcher;
    search.watch(trial, watcher);
    if (!watcher.previous) return false;
    simulator::JobState& state = *watcher.last;
    const simulator::SlotSize& slot = state.attempt.slot;
    const simulator::SlotSize& before = watcher.previous->attempt.slot;
    if ((trial.probe.workload.peakMiB && slot.requestMemory > before.requestMemory) ||
        (trial.probe.workload.diskMiB && slot.requestDisk > before.requestDisk))
        return false;
    Ad later = muchLater(state.queue.ad(), watcher.previous->queue.ad());
    // A request that grows for no need ends the loop only by outgrowing every machine, which is no better.
    for (const auto& [request, amount] : {std::pair(Attr::RequestCpus, slot.requestCpus),
                                          {Attr::RequestMemory, slot.requestMemory},
                                          {Attr::RequestDisk, slot.requestDisk}})
        later.set(slotOf(request), Value::ofInteger(amount));
    state.queue.reset(later);
    const simulator::Run run = search.resume(trial, std::move(state));
    return run.loops && run.events.back().rule == trial.run.events.back().rule;
}

}  // namespace

std::optional<std::size_t> endlessRestartOf(Search& search, Trial& trial) {
    if (!trial.run.loops || (!trial.run.loopIsProved && !stillLoopsMuchLater(search, trial))) return std::nullopt;
    return trial.run.events.size() - 1;
}

}  // namespace holdcheck::linter
