#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "evaluator/ad.h"
#include "evaluator/context.h"
#include "htcondor/attributes.h"

namespace holdcheck::policy {

// clang-format off
#define HOLDCHECK_JOB_ATTRIBUTES(X) \
    X(ClusterId) X(ProcId) X(JobStatus) X(LastJobStatus) X(EnteredCurrentStatus) X(QDate) X(CompletionDate) \
    X(RequestCpus) X(RequestMemory) X(RequestDisk) X(CpusProvisioned) X(MemoryProvisioned) X(DiskProvisioned) \
    X(WantDocker) X(InteractiveJob) X(ShouldTransferFiles) X(LeaveJobInQueue) X(RetryRequestMemoryIndex) \
    X(AllowedJobDuration) X(AllowedExecuteDuration) X(TimerRemove) \
    X(PeriodicVacate) X(PeriodicVacateReason) X(PeriodicVacateSubCode) \
    X(PeriodicHold) X(PeriodicHoldReason) X(PeriodicHoldSubCode) \
    X(PeriodicRelease) X(PeriodicReleaseReason) X(PeriodicRemove) X(PeriodicRemoveReason) \
    X(OnExitHold) X(OnExitHoldReason) X(OnExitHoldSubCode) X(OnExitRemove) \
    X(JobStartDate) X(JobCurrentStartDate) X(JobLastStartDate) X(JobCurrentStartExecutingDate) X(ShadowBday) \
    X(LastMatchTime) X(FirstJobMatchDate) X(InitialWaitDuration) X(LastJobLeaseRenewal) \
    X(RemoteHost) X(LastRemoteHost) X(CurrentHosts) X(MachineAttrCpus0) X(MachineAttrSlotWeight0) \
    X(NumJobMatches) X(NumShadowStarts) X(JobRunCount) X(NumJobStarts) X(NumJobCompletions) \
    X(RemoteWallClockTime) X(LastRemoteWallClockTime) X(CumulativeSlotTime) X(CommittedTime) X(CommittedSlotTime) \
    X(ActivationSetupDuration) X(ActivationExecutionDuration) X(ActivationTeardownDuration) X(ActivationDuration) \
    X(RemoteUserCpu) X(RemoteSysCpu) X(CumulativeRemoteUserCpu) X(CumulativeRemoteSysCpu) X(CpusUsage) \
    X(MemoryUsage) X(ResidentSetSize) X(ResidentSetSize_RAW) X(ImageSize) X(ImageSize_RAW) \
    X(ExecutableSize) X(ExecutableSize_RAW) X(DiskUsage) X(DiskUsage_RAW) X(NetworkInputMb) X(NetworkOutputMb) \
    X(BytesSent) X(BytesRecvd) X(TransferringInput) X(TransferringOutput) X(TransferQueued) \
    X(TransferInStarted) X(TransferInFinished) X(TransferOutStarted) X(TransferOutFinished) \
    X(JobCurrentStartTransferInputDate) X(JobCurrentFinishTransferInputDate) \
    X(JobCurrentStartTransferOutputDate) X(JobCurrentFinishTransferOutputDate) \
    X(NumInputTransferStarts) X(NumOutputTransferStarts) \
    X(HoldReason) X(HoldReasonCode) X(HoldReasonSubCode) X(NumHolds) X(NumHoldsByReason) \
    X(LastHoldReason) X(LastHoldReasonCode) X(LastHoldReasonSubCode) \
    X(ReleaseReason) X(LastReleaseReason) X(RemoveReason) X(RequeueReason) \
    X(LastVacateTime) X(VacateReason) X(VacateReasonCode) X(VacateReasonSubCode) X(NumVacates) X(NumVacatesByReason) \
    X(NumVacatesPreExecution) X(NumJobCoolDowns) X(JobCoolDownExpiration) \
    X(TotalSuspensions) X(LastSuspensionTime) X(CumulativeSuspensionTime) X(CommittedSuspensionTime) \
    X(ExitBySignal) X(ExitCode) X(ExitSignal) X(ExitReason) \
    X(JobUniverse) X(RequestGPUs) X(GPUsProvisioned) \
    X(DeferralTime) X(DeferralWindow) X(DeferralPrepTime) \
    X(SuccessCheckpointExitCode) X(CheckpointNumber) X(JobLastCheckpointTime) \
    X(MaxJobRetirementTime) X(JobMaxVacateTime) X(KillSigTimeout) X(WantGracefulRemoval) X(JobLeaseDuration)
// clang-format on

/// The attributes that the lifecycle reads or writes. Each is its own slot in every job ad.
enum class Attr : evaluator::Slot {
#define HOLDCHECK_ENUMERATOR(name) name,
    HOLDCHECK_JOB_ATTRIBUTES(HOLDCHECK_ENUMERATOR)
#undef HOLDCHECK_ENUMERATOR
        Count
};

constexpr evaluator::Slot slotOf(Attr attr) { return static_cast<evaluator::Slot>(attr); }

inline constexpr std::array kCpuAttributes{Attr::RemoteUserCpu, Attr::RemoteSysCpu, Attr::CumulativeRemoteUserCpu,
                                           Attr::CumulativeRemoteSysCpu, Attr::CpusUsage};

/// What a starter's updates write.
inline constexpr std::array kReportedAttributes{
    Attr::RemoteUserCpu, Attr::RemoteSysCpu,   Attr::CumulativeRemoteUserCpu, Attr::CumulativeRemoteSysCpu,
    Attr::CpusUsage,     Attr::MemoryUsage,    Attr::ResidentSetSize,         Attr::ImageSize,
    Attr::DiskUsage,     Attr::NetworkInputMb, Attr::NetworkOutputMb};

const htcondor::AttributeInfo& infoOf(Attr attr);

/// An ad with a slot for each Attr and nothing in them.
evaluator::Ad emptyJobAd();

/// A number cut to an integer that sums of a few cannot overflow; nothing for any other value.
[[gnu::always_inline]] inline std::optional<std::int64_t> wholeNumber(const evaluator::Value& value) {
    constexpr double kLargest = 1e15;
    constexpr auto kLargestInteger = static_cast<std::int64_t>(kLargest);
    if (value.type() == evaluator::Type::Integer) return std::clamp(value.integer(), -kLargestInteger, kLargestInteger);
    if (!value.isNumber() || std::isnan(value.number())) return std::nullopt;
    return static_cast<std::int64_t>(std::clamp(value.number(), -kLargest, kLargest));
}

/// One daemon's copy of the job ad. It drops writes to attributes that the release lacks, and remembers what changed.
class JobAd {
public:
    explicit JobAd(const htcondor::Release& release);

    /// Becomes a copy of `ad`, with nothing changed yet.
    void reset(const evaluator::Ad& ad);
    /// The same for the starter's figures that `isRead` marks, and those that they come from. The rest is left stale.
    void resetUsage(const evaluator::Ad& ad, const std::vector<char>& isRead);
    const evaluator::Ad& ad() const { return ad_; }
    /// Writes through this do not count as changes.
    evaluator::Ad& unrecorded() { return ad_; }

    bool releaseHas(Attr attr) const { return known_[slotOf(attr)]; }
    bool has(Attr attr) const { return ad_.at(slotOf(attr)).present; }
    const evaluator::Value& value(Attr attr) const { return ad_.at(slotOf(attr)).value; }
    /// 0 unless the attribute is a plain number.
    double number(Attr attr) const { return value(attr).isNumber() ? value(attr).number() : 0; }
    std::int64_t integer(Attr attr) const { return wholeNumber(value(attr)).value_or(0); }

    void set(evaluator::Slot slot, const evaluator::Ad::Attribute& attribute);
    void set(Attr attr, evaluator::Value value);
    void setInteger(Attr attr, std::int64_t value) { setScalar(attr, evaluator::View::ofInteger(value)); }
    void setReal(Attr attr, double value) { setScalar(attr, evaluator::View::ofReal(value)); }
    void setBoolean(Attr attr, bool value) { setScalar(attr, evaluator::View::ofBoolean(value)); }
    void add(Attr attr, std::int64_t amount) { setInteger(attr, integer(attr) + amount); }
    void erase(Attr attr);
    /// Does nothing if `from` is absent.
    void move(Attr from, Attr to);

    /// The slots written since reset() or forgetChanges().
    const std::vector<evaluator::Slot>& changes() const { return changes_; }
    template <class Predicate>
    void forgetChanges(const Predicate& isDealtWith) {
        std::erase_if(changes_, [&](evaluator::Slot slot) {
            isChanged_[slot] = isDealtWith(slot) ? 0 : 1;
            return isChanged_[slot] == 0;
        });
    }

private:
    void setScalar(Attr attr, evaluator::View value) {
        if (!releaseHas(attr)) return;
        ad_.setScalar(slotOf(attr), value);
        noteChange(slotOf(attr));
    }
    void noteChange(evaluator::Slot slot) {
        if (isChanged_[slot] != 0) return;
        isChanged_[slot] = 1;
        changes_.push_back(slot);
    }

    evaluator::Ad ad_;
    std::bitset<slotOf(Attr::Count)> known_;
    std::vector<evaluator::Slot> changes_;
    std::vector<char> isChanged_;
};

/// The value of an attribute, by the fast path where it has one.
evaluator::Value valueAt(evaluator::Slot slot, const evaluator::Ad& ad, const evaluator::Context& context);

}  // namespace holdcheck::policy
