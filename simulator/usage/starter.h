#pragma once

#include <cstdint>
#include <optional>

#include "policy/job_ad.h"
#include "policy/policy.h"
#include "simulator/usage/faults.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

enum class Update {
    First,
    Periodic,
    Extra,    ///< At a suspension or a checkpoint.
    Reaped,   ///< The program has just ended. It has no new figure for disk.
    Sandbox,  ///< The one after that, which has.
};

/// Measures one attempt and writes what it finds into the shadow's ad, with HTCondor's lags and gaps.
class Starter {
public:
    /// `isOnMachine` is false for the starter of a local job.
    Starter(const policy::Policy& policy, const TrueUsage& usage, const policy::JobAd& shadow, Faults faults,
            Seconds sampleAge, bool isOnMachine);

    /// The update sent `runTime` seconds after execute. What it writes depends on no earlier timed update.
    void report(Update update, Seconds runTime, const TrueUsage& usage, policy::JobAd& shadow);
    /// The figures that the ad has are this attempt's.
    void takeAsMeasured(const policy::JobAd& shadow);
    /// From now on, leaves out the figures whose slots are not marked in `isWanted`, which must outlive this.
    void reportOnly(const std::vector<char>& isWanted) { isWanted_ = &isWanted; }
    /// The kernel lets the job use no more than this.
    void capMemory(std::int64_t kib) { memoryCap_ = kib; }

    /// As the startd gets it, with nothing left over from earlier attempts.
    std::optional<std::int64_t> memoryOfAttempt() const { return docker_ ? std::nullopt : memory_; }
    bool isDocker() const { return docker_; }
    /// Whether this attempt has given the attribute the value that it has now.
    bool hasMeasured(policy::Attr attr) const { return measured_[policy::slotOf(attr)]; }
    /// Whether `CpusUsage` comes from CPU time, not from a column of the trace.
    bool derivesCpusUsage() const { return !hasOwnCpusUsage_; }
    /// Whether an update at that time carries `CpusUsage`.
    bool sendsCpusUsage(Seconds runTime) const;

private:
    bool reports(policy::Attr attr) const { return isWanted_ == nullptr || (*isWanted_)[policy::slotOf(attr)] != 0; }
    void reportCpu(policy::Attr attr, policy::Attr total, std::optional<double> used, policy::JobAd& shadow);
    void reportMemory(Update update, Seconds runTime, Seconds sampleTime, const TrueUsage& usage,
                      policy::JobAd& shadow);
    void reportDisk(Update update, Seconds runTime, Seconds sampleTime, const SizeCurve& disk, policy::JobAd& shadow);
    void reportPeak(policy::Attr attr, std::optional<std::int64_t> size, bool keepsOldPeak, policy::JobAd& shadow);

    const policy::Policy* policy_;
    Faults faults_;
    Seconds sampleAge_;
    bool docker_;
    bool isOnMachine_;
    bool measuresDisk_;
    bool hasOwnCpusUsage_;
    const std::vector<char>* isWanted_ = nullptr;
    std::bitset<policy::slotOf(policy::Attr::Count)> measured_;
    std::optional<std::int64_t> memory_;  ///< The most that this attempt has reported.
    std::optional<std::int64_t> disk_;    ///< Likewise.
    std::optional<std::int64_t> memoryCap_;
};

bool usesFileTransfer(const policy::JobAd& job);

}  // namespace holdcheck::simulator
