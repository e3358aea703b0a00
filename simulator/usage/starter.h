#pragma once

#include <cstdint>
#include <optional>

#include "policy/job_ad.h"
#include "policy/policy.h"
#include "simulator/usage/faults.h"
#include "simulator/usage/true_usage.h"

namespace holdcheck::simulator {

enum class Update { First, Periodic, Final };

/// Measures one attempt and writes what it finds into the shadow's ad, with HTCondor's lags and gaps.
class Starter {
public:
    Starter(const policy::Policy& policy, const TrueUsage& usage, const policy::JobAd& shadow, Faults faults,
            Seconds sampleAge);

    /// The update sent `runTime` seconds after execute. What it writes depends on no earlier update.
    void report(Update update, Seconds runTime, policy::JobAd& shadow);
    /// From now on, measures another course of the same attempt.
    void measure(const TrueUsage& usage) { usage_ = &usage; }
    /// From now on, leaves out the figures that no rule's condition reads.
    void reportOnlyWhatIsRead() { reportsAll_ = false; }
    /// The kernel lets the job use no more than this.
    void capMemory(std::int64_t kib) { memoryCap_ = kib; }
    /// The same figures as the startd gets them, with nothing left over from earlier attempts.
    void reportToStartd(evaluator::Ad& job) const;

    bool isDocker() const { return docker_; }
    /// Whether this attempt has given the attribute the value that it has now.
    bool hasMeasured(policy::Attr attr) const { return measured_[policy::slotOf(attr)]; }
    /// Whether `CpusUsage` comes from CPU time, not from a column of the trace.
    bool derivesCpusUsage() const { return !hasOwnCpusUsage_; }
    /// Whether an update at that time carries `CpusUsage`.
    bool sendsCpusUsage(Seconds runTime) const;

private:
    bool reports(policy::Attr attr) const { return reportsAll_ || policy_->reads(policy::slotOf(attr)); }
    void reportCpu(policy::Attr attr, policy::Attr total, std::optional<double> used, policy::JobAd& shadow);
    void reportMemory(Seconds sampleTime, policy::JobAd& shadow);
    void reportPeak(policy::Attr attr, std::optional<std::int64_t> size, bool keepsOldPeak, policy::JobAd& shadow);

    const policy::Policy* policy_;
    const TrueUsage* usage_;
    Faults faults_;
    Seconds sampleAge_;
    bool docker_;
    bool measuresDisk_;
    bool hasOwnCpusUsage_;
    bool reportsAll_ = true;
    std::bitset<policy::slotOf(policy::Attr::Count)> measured_;
    std::optional<std::int64_t> reportedMemory_;
    std::optional<std::int64_t> memoryCap_;
};

bool usesFileTransfer(const policy::JobAd& job);

}  // namespace holdcheck::simulator
