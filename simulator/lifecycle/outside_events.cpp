#include "simulator/lifecycle/outside_events.h"

#include <algorithm>

#include "htcondor/hold_codes.h"

namespace holdcheck::simulator {
namespace {

policy::Reason tracedReason(const readers::TraceEvent& event, int code, const char* usual) {
    return {code, code == event.code ? event.subcode : 0, event.reason.empty() ? usual : event.reason};
}

}  // namespace

void OutsideEvents::schedule() {
    const std::vector<readers::TraceEvent>& events = world_.program.plan().events;
    const Activation& attempt = job_.attempt;
    job_.timer(Timer::TraceEvent) = attempt.nextEvent < events.size()
                                        ? std::max(job_.now, attempt.traceStart() + events[attempt.nextEvent].time)
                                        : kNever;
}

void OutsideEvents::scheduleEndOfWait() {
    if (!world_.trace->idleEnd || world_.program.planCount() > 0) return;
    job_.timer(Timer::TraceEvent) = world_.trace->idleEnd->time;
    job_.timer(Timer::Horizon) = kNever;
}

void OutsideEvents::fire() {
    using Kind = readers::TraceEvent::Kind;
    constexpr const char* kRemovedByHand = "via condor_rm (by user user)";
    if (world_.program.planCount() == 0) {
        if (!world_.trace->idleEnd->isRemoval) return journal_.finish(Ending::Unknown);
        return schedd_.remove(journal_.eventNow(Event::Kind::Remove, {0, 0, kRemovedByHand}));
    }
    const readers::TraceEvent& event = world_.program.plan().events[job_.attempt.nextEvent++];
    schedule();
    if (event.kind == Kind::Checkpoint) return shadow_.checkpoint();
    if (event.kind == Kind::Suspend || event.kind == Kind::Resume) {
        if (!job_.attempt.stop) shadow_.setSuspended(event.kind == Kind::Suspend);
        return;
    }
    // When the trace's last attempt is repeated, what a person or a machine did once does not happen again. A missing
    // file is still missing, and the same job outgrows the same slot again.
    if (job_.attempt.isRepeat && !isLastingFailure(event) && outgrowsSlotAgain(event) != true) return;
    if (event.kind == Kind::Release && job_.status == htcondor::JobStatus::Held) {
        schedd_.release(
            journal_.eventNow(Event::Kind::Release, tracedReason(event, 0, "via condor_release (by user user)")));
    } else if (event.kind == Kind::Remove) {
        Event removal = journal_.eventNow(Event::Kind::Remove, tracedReason(event, 0, kRemovedByHand));
        job_.isActive() ? end_.stopByHand(std::move(removal)) : schedd_.remove(std::move(removal));
    } else if (event.kind == Kind::Evict && job_.isActive()) {
        const policy::Reason reason =
            tracedReason(event, htcondor::hold_code::kStartdPreempt, "The machine evicted the job");
        end_.preempt(journal_.eventNow(Event::Kind::Vacate, reason), 1, false);
    } else if (event.kind == Kind::Hold) {
        hold(event);
    }
}

void OutsideEvents::hold(const readers::TraceEvent& traced) {
    if (traced.code == htcondor::hold_code::kUserRequest) {
        if (job_.status == htcondor::JobStatus::Held) return;
        Event event =
            journal_.eventNow(Event::Kind::Hold, tracedReason(traced, traced.code, "via condor_hold (by user user)"));
        return job_.isActive() ? end_.stopByHand(std::move(event)) : schedd_.holdInQueue(std::move(event));
    }
    if (!job_.isActive() || job_.attempt.stop || outgrowsSlotAgain(traced) == false) return;
    if (!isOutputFailure(traced) || job_.universe != Universe::Vanilla) return end_.failAsTraced(traced);
    if (job_.isExecuting()) end_.exit();
}

std::optional<bool> OutsideEvents::outgrowsSlotAgain(const readers::TraceEvent& traced) const {
    using namespace htcondor::hold_code;
    const bool isDisk = traced.subcode == kDiskSubcode;
    const bool isForSize = traced.code == kOutOfResources ||
                           (traced.code == kStartdHeldJob && (isDisk || traced.subcode == kMemorySubcode));
    if (traced.kind != readers::TraceEvent::Kind::Hold || !isForSize) return std::nullopt;
    const std::int64_t has = isDisk ? job_.attempt.slot.disk() : job_.attempt.slot.memory();
    for (const readers::Series& series : world_.program.plan().series) {
        if (base::sameName(series.attribute, isDisk ? "DiskProvisioned" : "MemoryProvisioned") &&
            !series.samples.empty())
            return has <= policy::wholeNumber(series.samples.back().value);
    }
    // The recorded request may have changed since the first attempt.
    const evaluator::Ad::Attribute* request = world_.trace->attributes.find(isDisk ? "RequestDisk" : "RequestMemory");
    const auto asked =
        request != nullptr && job_.attempt.plan == 0 ? policy::wholeNumber(request->value) : std::nullopt;
    if (!asked) return std::nullopt;
    const SlotSize had{1, *asked, *asked};
    return has <= (isDisk ? had.disk() : had.memory());
}

}  // namespace holdcheck::simulator
