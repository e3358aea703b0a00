#include "simulator/lifecycle/transitions.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "htcondor/hold_codes.h"

namespace holdcheck::simulator {
namespace {

using evaluator::Value;
using htcondor::JobStatus;
using policy::Attr;
using policy::JobAd;
using policy::slotOf;

void storeRounded(JobAd& queue, const policy::Rounding& rounding, std::int64_t exact) {
    queue.setInteger(rounding.raw, exact);
    queue.setInteger(rounding.attr, rounding.apply(exact));
}

bool isExitStatus(Attr attr) {
    return attr == Attr::ExitBySignal || attr == Attr::ExitCode || attr == Attr::ExitSignal || attr == Attr::ExitReason;
}

void noteReason(JobAd& shadow, const std::array<Attr, 3>& places, const policy::Reason& reason) {
    if (!shadow.releaseHas(places[1])) return;
    thread_local const Value noWords = Value::ofString("");  // As in most runs of a backtest.
    shadow.unrecorded().set(slotOf(places[0]), reason.text.empty() ? noWords : Value::ofString(reason.text));
    shadow.unrecorded().set(slotOf(places[1]), Value::ofInteger(reason.code));
    shadow.unrecorded().set(slotOf(places[2]), Value::ofInteger(reason.subcode));
}

/// `old`, with more of one member.
grammar::ExpressionPtr withCount(const grammar::ExpressionPtr& old, std::string_view name, int amount) {
    auto counts = std::make_shared<grammar::Expression>();
    counts->root =
        old && old->root.kind == grammar::Kind::Record ? old->root : grammar::Node{.kind = grammar::Kind::Record};
    std::vector<grammar::Node>& fields = counts->root.operands;
    auto field = std::ranges::find(fields, name, &grammar::Node::name);
    if (field == fields.end()) {
        field = fields.insert(field, {.kind = grammar::Kind::Field, .name = std::string(name)});
        field->operands.emplace_back();
    }
    grammar::Literal& count = field->operands.front().literal;
    count = (std::holds_alternative<std::int64_t>(count) ? std::get<std::int64_t>(count) : 0) + amount;
    return counts;
}

/// Adds to one member of an attribute such as `NumHoldsByReason`.
void countByReason(JobAd& queue, Attr attr, int code, int amount) {
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(code);
    if (info == nullptr || !queue.releaseHas(attr)) return;
    // Job after job comes to the same few counts.
    constexpr std::size_t kMostRemembered = 200;
    thread_local std::map<std::tuple<grammar::ExpressionPtr, int, int>, grammar::ExpressionPtr> remembered;
    if (remembered.size() == kMostRemembered) remembered.clear();
    const grammar::ExpressionPtr& old = queue.ad().at(slotOf(attr)).expression;
    grammar::ExpressionPtr& counts = remembered[{old, code, amount}];
    // 1000 is also the first vacate code, and HTCondor finds that name first.
    if (!counts)
        counts = withCount(old, code == htcondor::hold_code::kJobPolicyVacate ? "VacateBase" : info->name, amount);
    queue.set(slotOf(attr), {true, {}, counts});
}

}  // namespace

namespace transition {

void submit(JobAd& queue, const policy::Pool& pool, std::int64_t now) {
    queue.setInteger(Attr::QDate, now);
    queue.setInteger(Attr::EnteredCurrentStatus, now);
    for (const policy::Rounding& rounding : pool.roundings) {
        if (queue.value(rounding.attr).isNumber()) storeRounded(queue, rounding, queue.integer(rounding.attr));
    }
    if (queue.has(Attr::HoldReasonCode) && queue.integer(Attr::HoldReasonCode) != htcondor::hold_code::kSpoolingInput) {
        queue.add(Attr::NumHolds, 1);
        countByReason(queue, Attr::NumHoldsByReason, static_cast<int>(queue.integer(Attr::HoldReasonCode)), 1);
    }
}

void setStatus(JobAd& job, JobStatus status, std::int64_t now) {
    job.move(Attr::JobStatus, Attr::LastJobStatus);
    job.setInteger(Attr::JobStatus, static_cast<int>(status));
    job.setInteger(Attr::EnteredCurrentStatus, now);
}

void start(JobAd& queue, bool hasDaemon, std::int64_t now) {
    setStatus(queue, JobStatus::Running, now);
    queue.move(Attr::JobCurrentStartDate, Attr::JobLastStartDate);
    for (const Attr date : {Attr::ShadowBday, Attr::JobCurrentStartDate}) queue.setInteger(date, now);
    if (!queue.has(Attr::JobStartDate)) queue.setInteger(Attr::JobStartDate, now);
    queue.add(Attr::JobRunCount, 1);
    if (hasDaemon) queue.add(Attr::NumShadowStarts, 1);
    queue.setInteger(Attr::CurrentHosts, 1);
    queue.setInteger(Attr::LastSuspensionTime, 0);
    for (const Attr attr : {Attr::VacateReason, Attr::VacateReasonCode, Attr::VacateReasonSubCode}) queue.erase(attr);
}

void match(JobAd& queue, const SlotSize& slot, std::int64_t now) {
    for (const Attr date : {Attr::LastMatchTime, Attr::LastJobLeaseRenewal}) queue.setInteger(date, now);
    if (!queue.has(Attr::FirstJobMatchDate)) queue.setInteger(Attr::FirstJobMatchDate, now);
    queue.add(Attr::NumJobMatches, 1);
    thread_local const Value host = Value::ofString(std::string(kExecuteHost));
    queue.set(Attr::RemoteHost, host);
    queue.setInteger(Attr::MachineAttrCpus0, slot.cpus());
    queue.setInteger(Attr::MachineAttrSlotWeight0, slot.cpus());
}

void recordMachine(JobAd& queue, const std::vector<policy::MachineHistoryEntry>& history, const SlotSize& slot) {
    for (const policy::MachineHistoryEntry& entry : history) {
        if (entry.attemptsAgo > 0) continue;
        const auto is = [&](std::string_view name) { return base::sameName(entry.attribute, name); };
        Value value;
        if (is("Cpus") || is("SlotWeight")) value = Value::ofInteger(slot.cpus());
        if (is("Memory")) value = Value::ofInteger(slot.memory());
        if (is("Name")) value = Value::ofString(std::string(kExecuteHost));
        if (is("Machine")) value = Value::ofString(std::string(kExecuteHost.substr(kExecuteHost.find('@') + 1)));
        if (!value.isUndefined()) queue.set(entry.slot, {true, value});
    }
}

void shiftMachineHistory(JobAd& queue, const std::vector<policy::MachineHistoryEntry>& history) {
    for (const policy::MachineHistoryEntry& entry : history) {
        const evaluator::Ad::Attribute& newer = queue.ad().at(entry.newer);
        if (entry.attemptsAgo > 0 && newer.present) queue.set(entry.slot, newer);
    }
}

void startShadow(JobAd& shadow, const JobAd& queue, const SlotSize& slot, const htcondor::Release& release) {
    shadow.reset(queue.ad());
    const auto freeze = [&](Attr attr, std::int64_t size) {
        shadow.unrecorded().set(slotOf(attr), Value::ofInteger(size));
    };
    const auto provide = [&](Attr attr, std::int64_t size) {
        release.has(htcondor::Behaviour::SlotUpdate) ? shadow.setInteger(attr, size) : freeze(attr, size);
    };
    freeze(Attr::RequestCpus, slot.requestCpus);
    freeze(Attr::RequestMemory, slot.requestMemory);
    freeze(Attr::RequestDisk, slot.requestDisk);
    provide(Attr::CpusProvisioned, slot.cpus());
    provide(Attr::MemoryProvisioned, slot.memory());
    provide(Attr::DiskProvisioned, slot.disk());
    if (slot.gpus > 0) provide(Attr::GPUsProvisioned, slot.gpus);
    if (release.has(htcondor::Behaviour::CpuResetAtShadowStart)) {
        shadow.setReal(Attr::RemoteUserCpu, 0);
        shadow.setReal(Attr::RemoteSysCpu, 0);
    }
    for (const Attr bytes : {Attr::BytesSent, Attr::BytesRecvd}) shadow.setReal(bytes, shadow.number(bytes));
}

void startInputTransfer(JobAd& shadow, std::int64_t now) {
    shadow.setBoolean(Attr::TransferQueued, false);
    shadow.setBoolean(Attr::TransferringInput, true);
    shadow.setInteger(Attr::TransferInStarted, now);
    shadow.add(Attr::NumInputTransferStarts, 1);
}

void finishInputTransfer(JobAd& shadow, std::int64_t now) {
    shadow.setBoolean(Attr::TransferringInput, false);
    shadow.setInteger(Attr::TransferInFinished, now);
}

void startOutputTransfer(JobAd& shadow, std::int64_t now) {
    shadow.setBoolean(Attr::TransferringOutput, true);
    shadow.setInteger(Attr::TransferOutStarted, now);
    shadow.add(Attr::NumOutputTransferStarts, 1);
}

void finishOutputTransfer(JobAd& shadow, std::int64_t now) {
    shadow.setBoolean(Attr::TransferringOutput, false);
    shadow.setInteger(Attr::TransferOutFinished, now);
}

void execute(JobAd& shadow, std::int64_t now) {
    shadow.setInteger(Attr::JobCurrentStartExecutingDate, now);
    shadow.setInteger(Attr::ActivationSetupDuration, now - shadow.integer(Attr::ShadowBday));
    if (!shadow.has(Attr::InitialWaitDuration))
        shadow.setInteger(Attr::InitialWaitDuration, shadow.integer(Attr::JobStartDate) - shadow.integer(Attr::QDate));
}

void suspend(JobAd& shadow, std::int64_t now) {
    shadow.setInteger(Attr::JobStatus, static_cast<int>(JobStatus::Suspended));
    shadow.add(Attr::TotalSuspensions, 1);
    shadow.setInteger(Attr::LastSuspensionTime, now);
}

void resume(JobAd& shadow, std::int64_t now) {
    shadow.setInteger(Attr::JobStatus, static_cast<int>(JobStatus::Running));
    shadow.add(Attr::CumulativeSuspensionTime, now - shadow.integer(Attr::LastSuspensionTime));
    shadow.setInteger(Attr::LastSuspensionTime, 0);
}

void exit(JobAd& shadow, int code, std::optional<int> signal) {
    shadow.setBoolean(Attr::ExitBySignal, signal.has_value());
    shadow.setInteger(signal ? Attr::ExitSignal : Attr::ExitCode, signal.value_or(code));
    if (signal) shadow.set(Attr::ExitReason, Value::ofString("died on signal " + std::to_string(*signal)));
}

void endProgram(JobAd& shadow, std::int64_t now) {
    shadow.setInteger(Attr::ActivationExecutionDuration,
                      now - std::max(shadow.integer(Attr::JobCurrentStartExecutingDate),
                                     shadow.integer(Attr::JobLastCheckpointTime)));
}

void commit(JobAd& shadow, const SlotSize& slot, std::int64_t now) {
    const std::int64_t elapsed =
        now - std::max(shadow.integer(Attr::JobCurrentStartDate), shadow.integer(Attr::JobLastCheckpointTime));
    shadow.add(Attr::CommittedTime, elapsed);
    shadow.setReal(Attr::CommittedSlotTime, shadow.number(Attr::CommittedSlotTime) +
                                                static_cast<double>(elapsed) * static_cast<double>(slot.cpus()));
}

void checkpoint(JobAd& shadow, const SlotSize& slot, std::int64_t now) {
    endProgram(shadow, now);
    commit(shadow, slot, now);
    shadow.setInteger(Attr::CheckpointNumber,
                      shadow.has(Attr::CheckpointNumber) ? shadow.integer(Attr::CheckpointNumber) + 1 : 0);
    shadow.setInteger(Attr::JobLastCheckpointTime, now);
    startOutputTransfer(shadow, now);
    finishOutputTransfer(shadow, now);
}

void noteHold(JobAd& shadow, const policy::Reason& reason) {
    noteReason(shadow, {Attr::HoldReason, Attr::HoldReasonCode, Attr::HoldReasonSubCode}, reason);
}

void noteVacate(JobAd& shadow, const policy::Reason& reason) {
    noteReason(shadow, {Attr::VacateReason, Attr::VacateReasonCode, Attr::VacateReasonSubCode}, reason);
}

policy::Reason holdIn(const JobAd& shadow) {
    return {static_cast<int>(shadow.integer(Attr::HoldReasonCode)),
            static_cast<int>(shadow.integer(Attr::HoldReasonSubCode)), shadow.value(Attr::HoldReason).string()};
}

void writeToQueue(JobAd& shadow, JobAd& queue, const policy::Pool& pool, bool withExitStatus) {
    for (const evaluator::Slot slot : shadow.changes()) {
        const auto attr = static_cast<Attr>(slot);
        if (isExitStatus(attr) && !withExitStatus) continue;
        const auto rounding = std::ranges::find(pool.roundings, attr, &policy::Rounding::attr);
        if (rounding != pool.roundings.end() && shadow.value(attr).isNumber()) {
            storeRounded(queue, *rounding, shadow.integer(attr));
        } else {
            queue.set(slot, shadow.ad().at(slot));
        }
    }
    // The exit status waits for the write that ends the attempt.
    shadow.forgetChanges(
        [&](evaluator::Slot slot) { return withExitStatus || !isExitStatus(static_cast<Attr>(slot)); });
}

void endAttempt(JobAd& queue, const SlotSize& slot, std::int64_t now) {
    const std::int64_t start = queue.integer(Attr::ShadowBday);
    const auto elapsed = static_cast<double>(now - start);
    queue.setReal(Attr::RemoteWallClockTime, queue.number(Attr::RemoteWallClockTime) + elapsed);
    queue.setReal(Attr::LastRemoteWallClockTime, elapsed);
    queue.setReal(Attr::CumulativeSlotTime,
                  queue.number(Attr::CumulativeSlotTime) + elapsed * static_cast<double>(slot.cpus()));
    for (const auto& [from, to] : {std::pair(Attr::TransferInStarted, Attr::JobCurrentStartTransferInputDate),
                                   {Attr::TransferInFinished, Attr::JobCurrentFinishTransferInputDate},
                                   {Attr::TransferOutStarted, Attr::JobCurrentStartTransferOutputDate},
                                   {Attr::TransferOutFinished, Attr::JobCurrentFinishTransferOutputDate}}) {
        if (queue.integer(from) >= start) queue.set(to, queue.value(from));
    }
    queue.move(Attr::RemoteHost, Attr::LastRemoteHost);
    for (const Attr attr : {Attr::ShadowBday, Attr::TransferringInput, Attr::TransferringOutput, Attr::TransferQueued})
        queue.erase(attr);
    queue.setInteger(Attr::CurrentHosts, 0);
}

void endActivation(JobAd& queue, Seconds length, std::optional<Seconds> tornDown) {
    queue.setInteger(Attr::ActivationDuration, length);
    if (tornDown) queue.setInteger(Attr::ActivationTeardownDuration, *tornDown);
}

void recordHold(JobAd& queue, const policy::Reason& reason, int writes) {
    queue.set(Attr::HoldReason, Value::ofString(reason.text));
    queue.setInteger(Attr::HoldReasonCode, reason.code);
    queue.setInteger(Attr::HoldReasonSubCode, reason.subcode);
    if (reason.code == htcondor::hold_code::kSpoolingInput) return;
    queue.add(Attr::NumHolds, writes);
    countByReason(queue, Attr::NumHoldsByReason, reason.code, writes);
}

void recordVacate(JobAd& queue, const policy::Reason& reason, int writes, bool beforeExecute) {
    if (writes == 0) return;
    queue.set(Attr::VacateReason, Value::ofString(reason.text));
    queue.setInteger(Attr::VacateReasonCode, reason.code);
    queue.setInteger(Attr::VacateReasonSubCode, reason.subcode);
    queue.add(Attr::NumVacates, writes);
    if (beforeExecute) queue.add(Attr::NumVacatesPreExecution, writes);
    countByReason(queue, Attr::NumVacatesByReason, reason.code, writes);
}

void clearHold(JobAd& queue) {
    queue.move(Attr::HoldReason, Attr::LastHoldReason);
    queue.move(Attr::HoldReasonCode, Attr::LastHoldReasonCode);
    queue.move(Attr::HoldReasonSubCode, Attr::LastHoldReasonSubCode);
}

}  // namespace transition
}  // namespace holdcheck::simulator
