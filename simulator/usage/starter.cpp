#include "simulator/usage/starter.h"

#include <algorithm>
#include <cmath>

namespace holdcheck::simulator {
namespace {

using evaluator::Value;
using htcondor::Behaviour;
using policy::Attr;
using policy::JobAd;
using policy::slotOf;

constexpr Seconds kShortJob = base::kMinute;
/// Old starters divide Docker's nanoseconds by 2^30.
constexpr double kOldDockerCpuScale = 1e9 / (1 << 30);

std::optional<std::int64_t> sizeSeen(const SizeCurve& curve, Update update, Seconds runTime, Seconds sampleTime) {
    if (!curve.isSampled()) return curve.peak(sampleTime);
    return update == Update::First || update == Update::Periodic ? curve.peakSeen(runTime) : curve.at(sampleTime);
}

}  // namespace

Starter::Starter(const policy::Policy& policy, const TrueUsage& usage, const JobAd& shadow, Faults faults,
                 Seconds sampleAge, bool isOnMachine)
    : policy_(&policy),
      faults_(faults),
      sampleAge_(sampleAge),
      docker_(shadow.number(Attr::WantDocker) != 0),
      isOnMachine_(isOnMachine),
      measuresDisk_(isOnMachine && usesFileTransfer(shadow)),
      hasOwnCpusUsage_(std::ranges::any_of(
          usage.others, [](const readers::Series* series) { return base::sameName(series->attribute, "CpusUsage"); })) {
}

bool Starter::sendsCpusUsage(Seconds runTime) const {
    return isOnMachine_ && !hasOwnCpusUsage_ && !faults_.has(Fault::NoCpusUsage) &&
           runTime >= policy_->pool().slotRefreshInterval;
}

void Starter::report(Update update, Seconds runTime, const TrueUsage& usage, JobAd& shadow) {
    if (update == Update::Sandbox) return reportDisk(update, runTime, runTime, usage.disk, shadow);
    Seconds sampleTime = update == Update::Reaped ? runTime : std::max<Seconds>(runTime - sampleAge_, 0);
    if (update == Update::First && faults_.has(Fault::StaleFirstSample)) sampleTime = 0;
    const bool seesNothing = faults_.has(Fault::DockerNoUsage) || faults_.has(Fault::UntrackedSession);
    const bool seesNoCpu = seesNothing || (faults_.has(Fault::ShortJobZero) && runTime < kShortJob);
    const bool oldDocker = docker_ && !policy_->release().has(Behaviour::DockerSystemCpu);

    std::optional<double> user = seesNoCpu ? 0.0 : usage.userCpu.at(sampleTime);
    if (user && oldDocker) *user *= kOldDockerCpuScale;
    const bool seesNoSystemCpu = seesNoCpu || oldDocker || faults_.has(Fault::DockerNoSystemCpu);
    reportCpu(Attr::RemoteUserCpu, Attr::CumulativeRemoteUserCpu, user, shadow);
    reportCpu(Attr::RemoteSysCpu, Attr::CumulativeRemoteSysCpu, seesNoSystemCpu ? 0.0 : usage.systemCpu.at(sampleTime),
              shadow);
    if (reports(Attr::CpusUsage) && sendsCpusUsage(runTime)) {
        shadow.setReal(Attr::CpusUsage, seesNothing ? 0 : usage.cores(sampleTime));
        measured_.set(slotOf(Attr::CpusUsage));
    }

    if (!seesNothing && (reports(Attr::ResidentSetSize) || reports(Attr::MemoryUsage) || reports(Attr::ImageSize)))
        reportMemory(update, runTime, sampleTime, usage, shadow);
    if (update != Update::Reaped) reportDisk(update, runTime, sampleTime, usage.disk, shadow);

    if (docker_ && !seesNothing) {
        shadow.setReal(Attr::NetworkInputMb, 0);
        shadow.setReal(Attr::NetworkOutputMb, 0);
    }
    for (const readers::Series* series : usage.others) {
        const readers::Sample* sample = sampleAt(*series, sampleTime);
        const std::optional<evaluator::Slot> found = shadow.ad().findSlot(series->attribute);
        if (!found) continue;
        const evaluator::Slot slot = *found;
        const auto attr = static_cast<Attr>(slot);
        const bool lost = attr == Attr::CpusUsage
                              ? seesNothing || faults_.has(Fault::NoCpusUsage)
                              : seesNothing && (attr == Attr::NetworkInputMb || attr == Attr::NetworkOutputMb);
        if (sample == nullptr || lost) continue;
        shadow.set(slot, {!sample->value.isUndefined(), sample->value});
        if (slot < measured_.size()) measured_.set(slot);
    }
}

[[gnu::always_inline]] inline void Starter::reportCpu(Attr attr, Attr total, std::optional<double> used,
                                                      JobAd& shadow) {
    const double before = hasMeasured(attr) ? shadow.number(attr) : 0;
    measured_.set(slotOf(attr));
    if (!used) return shadow.erase(attr);
    double seconds = std::floor(*used);
    if (policy_->release().has(Behaviour::CpuNeverFalls)) seconds = std::max(seconds, before);
    shadow.setReal(attr, seconds);
    if (seconds > before && reports(total)) shadow.setReal(total, shadow.number(total) + seconds - before);
}

[[gnu::flatten]] void Starter::reportMemory(Update update, Seconds runTime, Seconds sampleTime, const TrueUsage& usage,
                                            JobAd& shadow) {
    if (usage.memory.isWithdrawn(sampleTime)) {
        shadow.erase(Attr::ResidentSetSize);
        shadow.erase(Attr::MemoryUsage);
        return;
    }
    const auto capped = [&](std::optional<std::int64_t> size) {
        return size && memoryCap_ ? std::min(size, memoryCap_) : size;
    };
    std::optional<std::int64_t> seen =
        docker_ ? usage.memory.peak(sampleTime) : sizeSeen(usage.memory, update, runTime, sampleTime);
    // Once the program has died its cgroup is empty. Without one, the last snapshot may still hold it.
    if (seen && update == Update::Reaped && !docker_ && usage.memory.isSampled())
        seen = isOnMachine_ && policy_->pool().usesCgroups
                   ? 0
                   : usage.memory.at(std::max<Seconds>(runTime - sampleAge_, 0));
    memory_ = std::max(memory_, capped(seen));
    reportPeak(Attr::ResidentSetSize, memory_, true, shadow);
    if (!docker_) {
        if (reports(Attr::ImageSize)) reportPeak(Attr::ImageSize, capped(usage.image.peak(sampleTime)), true, shadow);
        const evaluator::CompiledPtr& formula = policy_->memoryUsage();
        if (memory_ && shadow.ad().at(slotOf(Attr::MemoryUsage)).compiled != formula)
            shadow.set(slotOf(Attr::MemoryUsage), {true, {}, formula->expression(), formula});
    } else if (memory_) {
        reportPeak(Attr::MemoryUsage, *memory_ / 1024, true, shadow);
        reportPeak(Attr::ImageSize, *memory_ / 1024, true, shadow);  // In MiB, though the attribute is in KiB.
    }
}

void Starter::reportDisk(Update update, Seconds runTime, Seconds sampleTime, const SizeCurve& disk, JobAd& shadow) {
    if (disk.isWithdrawn(sampleTime)) return shadow.erase(Attr::DiskUsage);
    if (!measuresDisk_ || !reports(Attr::DiskUsage)) return;
    disk_ = std::max(disk_, sizeSeen(disk, update, runTime, sampleTime));
    reportPeak(Attr::DiskUsage, disk_, !policy_->release().has(Behaviour::DiskUsagePerAttempt), shadow);
}

[[gnu::always_inline]] inline void Starter::reportPeak(Attr attr, std::optional<std::int64_t> size, bool keepsOldPeak,
                                                       JobAd& shadow) {
    if (!size || (keepsOldPeak && shadow.has(attr) && shadow.integer(attr) > *size)) return;
    measured_.set(slotOf(attr));
    if (!shadow.has(attr) || shadow.integer(attr) != *size) shadow.setInteger(attr, *size);
}

void Starter::takeAsMeasured(const JobAd& shadow) {
    for (const Attr attr : policy::kReportedAttributes) measured_[slotOf(attr)] = shadow.has(attr);
}

bool usesFileTransfer(const JobAd& job) {
    const Value& setting = job.value(Attr::ShouldTransferFiles);
    return !setting.isString() || !base::sameName(setting.string(), "NO");
}

}  // namespace holdcheck::simulator
