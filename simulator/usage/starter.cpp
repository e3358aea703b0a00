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

}  // namespace

Starter::Starter(const policy::Policy& policy, const TrueUsage& usage, const JobAd& shadow, Faults faults,
                 Seconds sampleAge)
    : policy_(&policy),
      usage_(&usage),
      faults_(faults),
      sampleAge_(sampleAge),
      docker_(shadow.number(Attr::WantDocker) != 0),
      measuresDisk_(usesFileTransfer(shadow)),
      hasOwnCpusUsage_(std::ranges::any_of(
          usage.others, [](const readers::Series* series) { return base::sameName(series->attribute, "CpusUsage"); })) {
}

bool Starter::sendsCpusUsage(Seconds runTime) const {
    return !hasOwnCpusUsage_ && !faults_.has(Fault::NoCpusUsage) && runTime >= policy_->pool().slotRefreshInterval;
}

void Starter::report(Update update, Seconds runTime, JobAd& shadow) {
    Seconds sampleTime = update == Update::Final ? runTime : std::max<Seconds>(runTime - sampleAge_, 0);
    if (update == Update::First && faults_.has(Fault::StaleFirstSample)) sampleTime = 0;
    const bool seesNothing = faults_.has(Fault::DockerNoUsage) || faults_.has(Fault::UntrackedSession);
    const bool seesNoCpu = seesNothing || (faults_.has(Fault::ShortJobZero) && runTime < kShortJob);
    const bool oldDocker = docker_ && !policy_->release().has(Behaviour::DockerSystemCpu);

    std::optional<double> user = seesNoCpu ? 0.0 : usage_->userCpu.at(sampleTime);
    if (user && oldDocker) *user *= kOldDockerCpuScale;
    const bool seesNoSystemCpu = seesNoCpu || oldDocker || faults_.has(Fault::DockerNoSystemCpu);
    reportCpu(Attr::RemoteUserCpu, Attr::CumulativeRemoteUserCpu, user, shadow);
    reportCpu(Attr::RemoteSysCpu, Attr::CumulativeRemoteSysCpu,
              seesNoSystemCpu ? 0.0 : usage_->systemCpu.at(sampleTime), shadow);
    if (reports(Attr::CpusUsage) && sendsCpusUsage(runTime)) {
        shadow.setReal(Attr::CpusUsage, seesNothing ? 0 : usage_->cores(sampleTime));
        measured_.set(slotOf(Attr::CpusUsage));
    }

    if (!seesNothing) reportMemory(sampleTime, shadow);
    if (usage_->disk.isWithdrawn(sampleTime)) {
        shadow.erase(Attr::DiskUsage);
    } else if (measuresDisk_ && reports(Attr::DiskUsage)) {
        reportPeak(Attr::DiskUsage, usage_->disk.peak(sampleTime),
                   !policy_->release().has(Behaviour::DiskUsagePerAttempt), shadow);
    }

    if (docker_ && !seesNothing) {
        shadow.setReal(Attr::NetworkInputMb, 0);
        shadow.setReal(Attr::NetworkOutputMb, 0);
    }
    for (const readers::Series* series : usage_->others) {
        const readers::Sample* sample = sampleAt(*series, sampleTime);
        const evaluator::Slot slot = shadow.ad().findSlot(series->attribute).value();
        const auto attr = static_cast<Attr>(slot);
        const bool lost = attr == Attr::CpusUsage
                              ? seesNothing || faults_.has(Fault::NoCpusUsage)
                              : seesNothing && (attr == Attr::NetworkInputMb || attr == Attr::NetworkOutputMb);
        if (sample == nullptr || lost) continue;
        shadow.set(slot, {!sample->value.isUndefined(), sample->value});
        if (slot < measured_.size()) measured_.set(slot);
    }
}

void Starter::reportCpu(Attr attr, Attr total, std::optional<double> used, JobAd& shadow) {
    const double before = hasMeasured(attr) ? shadow.number(attr) : 0;
    measured_.set(slotOf(attr));
    if (!used) return shadow.erase(attr);
    double seconds = std::floor(*used);
    if (policy_->release().has(Behaviour::CpuNeverFalls)) seconds = std::max(seconds, before);
    shadow.setReal(attr, seconds);
    if (seconds > before && reports(total)) shadow.setReal(total, shadow.number(total) + seconds - before);
}

void Starter::reportMemory(Seconds sampleTime, JobAd& shadow) {
    if (usage_->memory.isWithdrawn(sampleTime)) {
        shadow.erase(Attr::ResidentSetSize);
        shadow.erase(Attr::MemoryUsage);
        return;
    }
    reportedMemory_ = usage_->memory.peak(sampleTime);
    if (reportedMemory_ && memoryCap_) reportedMemory_ = std::min(reportedMemory_, memoryCap_);
    reportPeak(Attr::ResidentSetSize, reportedMemory_, true, shadow);
    if (!docker_) {
        if (reports(Attr::ImageSize)) reportPeak(Attr::ImageSize, usage_->image.peak(sampleTime), true, shadow);
        const evaluator::CompiledPtr& formula = policy_->memoryUsage();
        if (reportedMemory_ && shadow.ad().at(slotOf(Attr::MemoryUsage)).compiled != formula)
            shadow.set(slotOf(Attr::MemoryUsage), {true, {}, formula->expression(), formula});
    } else if (reportedMemory_) {
        reportPeak(Attr::MemoryUsage, *reportedMemory_ / 1024, true, shadow);
        reportPeak(Attr::ImageSize, *reportedMemory_ / 1024, true, shadow);  // In MiB, though the attribute is in KiB.
    }
}

void Starter::reportPeak(Attr attr, std::optional<std::int64_t> size, bool keepsOldPeak, JobAd& shadow) {
    if (!size || (keepsOldPeak && shadow.has(attr) && shadow.integer(attr) > *size)) return;
    measured_.set(slotOf(attr));
    if (!shadow.has(attr) || shadow.integer(attr) != *size) shadow.setInteger(attr, *size);
}

void Starter::reportToStartd(evaluator::Ad& job) const {
    if (reportedMemory_ && !docker_) job.set(slotOf(Attr::ResidentSetSize), Value::ofInteger(*reportedMemory_));
}

bool usesFileTransfer(const JobAd& job) {
    const Value& setting = job.value(Attr::ShouldTransferFiles);
    return !setting.isString() || !base::sameName(setting.string(), "NO");
}

}  // namespace holdcheck::simulator
