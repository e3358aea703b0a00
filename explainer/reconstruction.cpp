#include "explainer/reconstruction.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>

#include "explainer/prospect.h"
#include "simulator/lifecycle/transitions.h"

namespace holdcheck::explainer {
namespace {

using base::Seconds;
using evaluator::Value;
using htcondor::JobStatus;
using policy::Attr;
using policy::JobAd;

constexpr std::array kRecordedCpu{Attr::RemoteUserCpu, Attr::RemoteSysCpu};
constexpr std::array kRecordedSizes{Attr::MemoryUsage, Attr::ResidentSetSize, Attr::ImageSize, Attr::DiskUsage};
constexpr std::array kRecordedExit{Attr::ExitCode, Attr::ExitSignal, Attr::ExitBySignal};
constexpr std::array kExactSizes{std::pair(Attr::ResidentSetSize, Attr::ResidentSetSize_RAW),
                                 std::pair(Attr::ImageSize, Attr::ImageSize_RAW),
                                 std::pair(Attr::DiskUsage, Attr::DiskUsage_RAW)};

/// Makes the ad that of a job which no starter has measured yet.
void forgetSizes(JobAd& ad) {
    ad.erase(Attr::ResidentSetSize);
    ad.erase(Attr::MemoryUsage);
    if (ad.has(Attr::ExecutableSize)) ad.set(Attr::ImageSize, ad.value(Attr::ExecutableSize));
}

/// The ad with the job back in `status`, and without the hold or remove that ended it.
JobAd adBeforeStop(const QueuedJob& job, JobStatus status) {
    JobAd ad(job.release());
    ad.reset(job.ad());
    ad.setInteger(Attr::JobStatus, static_cast<int>(status));
    ad.erase(Attr::RemoveReason);
    for (const auto& [current, last] :
         {std::pair(Attr::HoldReason, Attr::LastHoldReason), std::pair(Attr::HoldReasonCode, Attr::LastHoldReasonCode),
          std::pair(Attr::HoldReasonSubCode, Attr::LastHoldReasonSubCode)}) {
        ad.erase(current);
        if (status == JobStatus::Held) ad.move(last, current);
    }
    if (job.status() == JobStatus::Held && !ad.has(Attr::LastHoldReason)) {
        ad.erase(Attr::NumHolds);
        ad.erase(Attr::NumHoldsByReason);
    }
    return ad;
}

void reconstructInQueue(const QueuedJob& job, const policy::RulePtr& rule, JobStatus status,
                        const ReconstructionVisitor& visit) {
    JobAd ad = adBeforeStop(job, status);
    simulator::Moment moment{.status = status,
                             .context = job.contextAt(job.date(Attr::EnteredCurrentStatus).value_or(job.clock()))};
    std::vector<std::string> notes;
    if (job.status() == JobStatus::Held) {
        // The hold overwrote the date; the job cannot have been idle since earlier than this.
        const auto idleSince = std::max(job.date(Attr::QDate), job.date(Attr::LastVacateTime));
        if (idleSince) ad.setInteger(Attr::EnteredCurrentStatus, *idleSince);
        if (idleSince && job.reads(*rule, {{Attr::EnteredCurrentStatus}}))
            notes.emplace_back("`EnteredCurrentStatus` is taken to be the job's submission or last eviction");
        if (ad.has(Attr::NumHolds)) ad.add(Attr::NumHolds, -1);
    }
    moment.ad = ad.ad();
    // The schedd's remove leaves `EnteredCurrentStatus` as it was, so only the rule can tell when it came.
    if (const Prospect next =
            job.status() == JobStatus::Removed ? prospectOf(job, moment.ad, moment.context.now) : Prospect();
        next.action && next.action->rule == rule) {
        moment.context.now = next.date;
        notes.emplace_back(
            "the ad does not say when the job was removed; this is the first moment at which it could be");
    }
    const bool hasRun = job.date(Attr::JobCurrentStartDate).has_value();
    const readers::Attempt attempt = attemptFromTotals(job, std::nullopt, hasRun);
    const simulator::TrueUsage usage(attempt);
    const simulator::Starter starter(job.policy(), usage, ad, {}, 0, true);
    visit({{moment.ad, moment.context, job.pool(), status},
           {job.policy(), &usage, &starter, 0, hasRun, false, false},
           false,
           fmt::format("while it was {}", nameOf(status)),
           notes});
}

/// What the ad leaves open about the shadow's last check.
struct ShadowGuess {
    enum class Cpu { Final, LastUpdate, Nothing };

    Cpu cpu = Cpu::Final;
    bool ownSizes = true;  ///< This attempt had reported the peaks.
    Seconds shutdown = 0;  ///< From the check to the change of status.
    std::optional<int> exitCode;
    std::optional<int> exitSignal;
};

class ShadowReconstructor {
public:
    ShadowReconstructor(const QueuedJob& job, const policy::Rule& rule)
        : job_(job),
          rule_(rule),
          stop_(job.date(Attr::EnteredCurrentStatus).value_or(job.clock())),
          start_(std::min(job.date(Attr::JobCurrentStartDate).value_or(stop_ - job.lastRunTime().value_or(0)), stop_)),
          isFirst_(job.integer(Attr::JobRunCount).value_or(1) <= 1),
          atExit_(rule.role == policy::Role::ExitHold || rule.role == policy::Role::ExitRemove) {
        const std::optional<std::int64_t> executed = job.date(Attr::JobCurrentStartExecutingDate);
        if (executed >= start_) executeStart_ = std::min(*executed, stop_);
        if (!executed && job.integer(Attr::NumJobStarts) != 0) executeStart_ = start_;
        const std::int64_t starts = job.integer(Attr::NumJobStarts).value_or(0);
        finished_ = atExit_ || (executeStart_ && starts > 0 && job.integer(Attr::NumJobCompletions) >= starts);
    }

    /// Whether a guess would do.
    bool run(const ReconstructionVisitor& visit) const {
        for (const Seconds shutdown : {0, 1, 2, 5, 10, 30, 60, 120, 300, 600}) {
            if (stop_ - shutdown < executeStart_.value_or(start_)) break;
            for (ShadowGuess guess : guesses(stop_ - shutdown - executeStart_.value_or(stop_))) {
                guess.shutdown = shutdown;
                if (tryGuess(guess, visit)) return true;
            }
            if (finished_ && shutdown > 0) break;
        }
        return false;
    }

private:
    using Cpu = ShadowGuess::Cpu;

    bool knowsStart() const { return job_.date(Attr::JobCurrentStartDate) || job_.lastRunTime(); }

    std::vector<ShadowGuess> guesses(Seconds runTime) const {
        if (finished_) return exitGuesses();
        if (!executeStart_) return {{Cpu::Nothing, false}};
        if (!knowsStart()) return {{}};
        const policy::Pool& pool = job_.pool();
        if (runTime < pool.firstUpdate) return {{Cpu::Nothing, false}, {Cpu::Final, isFirst_}};
        // A peak that stops a later attempt at its very first update was most likely there before.
        constexpr Seconds kSlack = 2;
        const bool ownSizes = isFirst_ || runTime > pool.firstUpdate + kSlack;
        std::vector<ShadowGuess> all{{Cpu::Final, ownSizes}, {Cpu::LastUpdate, ownSizes}};
        if (lastUpdateBy(runTime) == pool.firstUpdate) all.push_back({Cpu::Nothing, ownSizes});
        if (!isFirst_) all.push_back({Cpu::Final, false});
        return all;
    }

    std::vector<ShadowGuess> exitGuesses() const {
        if (job_.release().has(htcondor::Behaviour::ExitReachesQueue) || !job_.reads(rule_, kRecordedExit)) return {{}};
        std::vector<ShadowGuess> all;
        for (int code = 1; code <= 256; ++code) all.push_back({.exitCode = code % 256});
        all.push_back({.exitSignal = SIGKILL});
        return all;
    }

    Seconds lastUpdateBy(Seconds runTime) const {
        const policy::Pool& pool = job_.pool();
        return pool.updateInterval == 0 ? pool.firstUpdate
                                        : runTime - (runTime - pool.firstUpdate) % pool.updateInterval;
    }

    bool tryGuess(const ShadowGuess& guess, const ReconstructionVisitor& visit) const {
        const evaluator::Context context = job_.contextAt(stop_ - guess.shutdown, JobStatus::Running);
        const Seconds runTime = executeStart_ ? context.now - *executeStart_ : 0;
        const readers::Attempt attempt = attemptFromTotals(job_, stop_ - executeStart_.value_or(stop_), guess.ownSizes);
        const simulator::TrueUsage usage(attempt);
        std::vector<std::string> notes;
        JobAd ad = runningAd(guess, notes);
        restoreCpu(ad, guess.cpu, usage, runTime, notes);
        restoreSizes(ad, guess.ownSizes, notes);
        restoreExit(ad, guess, notes);

        // The starter is only asked which figures this attempt had measured.
        simulator::Starter starter(job_.policy(), usage, ad, {}, 0, true);
        JobAd scratch(job_.release());
        scratch.reset(policy::emptyJobAd());
        if (guess.cpu != Cpu::Nothing || guess.ownSizes)
            starter.report(simulator::Update::Extra, runTime, usage, scratch);

        const bool bySignal = finished_ && ad.number(Attr::ExitBySignal) != 0;
        const std::string where = finished_        ? "at exit"
                                  : !executeStart_ ? "before it could execute"
                                  : !knowsStart()  ? "while it ran"
                                                   : base::formatDuration(runTime) + " into its run";
        return visit({{ad.ad(), context, job_.pool(), JobStatus::Running, atExit_},
                      {job_.policy(), executeStart_ ? &usage : nullptr, &starter, runTime, !isFirst_,
                       finished_ && !bySignal, bySignal},
                      finished_,
                      where,
                      notes});
    }

    JobAd runningAd(const ShadowGuess& guess, std::vector<std::string>& notes) const {
        JobAd ad = adBeforeStop(job_, JobStatus::Running);
        ad.setInteger(Attr::LastJobStatus, static_cast<int>(JobStatus::Idle));
        if (knowsStart()) {
            for (const Attr date : {Attr::EnteredCurrentStatus, Attr::ShadowBday, Attr::JobCurrentStartDate})
                ad.setInteger(date, start_);
            if (job_.isPartial() && executeStart_) ad.setInteger(Attr::JobCurrentStartExecutingDate, *executeStart_);
            if (!job_.date(Attr::JobCurrentStartDate))
                notes.emplace_back("the ad has no start date, so it is worked out from the wall-clock time");
        }
        ad.move(Attr::LastRemoteHost, Attr::RemoteHost);
        if (ad.has(Attr::RemoteWallClockTime))
            ad.setReal(Attr::RemoteWallClockTime,
                       ad.number(Attr::RemoteWallClockTime) - static_cast<double>(guess.shutdown));
        if (finished_ && !atExit_) ad.add(Attr::NumJobCompletions, -1);
        notes.emplace_back("`JobStatus` is 2 again, and the clock stands " +
                           (guess.shutdown == 0
                                ? "where the job was stopped"
                                : base::formatDuration(guess.shutdown) + " before the job had shut down"));
        if (ad.has(Attr::NumHolds) && job_.reads(rule_, {{Attr::NumHolds}}))
            notes.emplace_back("`NumHolds` was lower than the ad says");
        return ad;
    }

    void restoreCpu(JobAd& ad, Cpu cpu, const simulator::TrueUsage& usage, Seconds runTime,
                    std::vector<std::string>& notes) const {
        if (cpu != Cpu::Final) {
            const Seconds sampled = cpu == Cpu::Nothing ? 0 : lastUpdateBy(runTime);
            ad.setReal(Attr::RemoteUserCpu, std::floor(usage.userCpu.at(sampled).value_or(0)));
            ad.setReal(Attr::RemoteSysCpu, std::floor(usage.systemCpu.at(sampled).value_or(0)));
        }
        if (finished_ || !job_.reads(rule_, kRecordedCpu)) return;
        if (cpu == Cpu::Final)
            notes.emplace_back(
                "CPU time is the job's last report, which came after the decision; the shadow may have seen less");
        if (cpu == Cpu::Nothing) notes.emplace_back("CPU time is 0, as before an update has carried any");
        if (cpu == Cpu::LastUpdate) {
            notes.push_back(
                fmt::format("CPU time is that of the last update, {} into the run, if the job used it evenly",
                            base::formatDuration(lastUpdateBy(runTime))));
        }
    }

    void restoreSizes(JobAd& ad, bool ownSizes, std::vector<std::string>& notes) const {
        if (isFirst_ && ad.ad().at(policy::slotOf(Attr::RequestMemory)).expression) {
            JobAd unmeasured = ad;
            forgetSizes(unmeasured);
            ad.set(Attr::RequestMemory,
                   policy::valueAt(policy::slotOf(Attr::RequestMemory), unmeasured.ad(), job_.contextAt(start_)));
            if (job_.reads(rule_, {{Attr::RequestMemory}}))
                notes.emplace_back("`RequestMemory` has its value at the match, before any usage was known");
        }
        if (ownSizes) useExactSizes(ad);
        if (isFirst_ && !ownSizes) forgetSizes(ad);
        if (isFirst_) ad.erase(Attr::ResidentSetSize_RAW);
        if (!job_.reads(rule_, kRecordedSizes)) return;
        if (!ownSizes) {
            notes.emplace_back(isFirst_
                                   ? "memory had not been reported yet"
                                   : "the peak sizes are taken to be an earlier attempt's, as the queue rounded them");
        } else {
            notes.emplace_back(
                isFirst_
                    ? "sizes are the exact `_RAW` figures where the ad has them; they may have grown after the decision"
                    : "sizes are the exact `_RAW` peaks of all attempts; the ad does not say which attempt reached "
                      "them");
        }
    }

    void restoreExit(JobAd& ad, const ShadowGuess& guess, std::vector<std::string>& notes) const {
        if (guess.exitCode || guess.exitSignal) {
            simulator::transition::exit(ad, guess.exitCode.value_or(0), guess.exitSignal);
            notes.push_back(fmt::format("this release keeps no exit status for a held job; {} {} is one that fits",
                                        guess.exitCode ? "exit code" : "signal", guess.exitCode.value_or(SIGKILL)));
        } else if (!finished_ && ad.integer(Attr::ExitSignal) == SIGTERM && isFirst_) {
            ad.erase(Attr::ExitSignal);  // The signal that stopped the job.
            ad.setBoolean(Attr::ExitBySignal, false);
        }
    }

    const QueuedJob& job_;
    const policy::Rule& rule_;
    std::int64_t stop_;
    std::int64_t start_;
    std::optional<std::int64_t> executeStart_;
    bool isFirst_;
    bool atExit_;
    bool finished_ = false;
};

}  // namespace

void useExactSizes(JobAd& ad) {
    for (const auto& [rounded, exact] : kExactSizes) {
        if (ad.has(exact)) ad.set(rounded, ad.value(exact));
    }
}

readers::Attempt attemptFromTotals(const QueuedJob& job, std::optional<Seconds> runTime, bool withSizes) {
    readers::Attempt attempt;
    const auto add = [&](Attr attr, Seconds time, const Value& value) {
        if (value.isNumber()) attempt.series.push_back({job.ad().name(policy::slotOf(attr)), {{time, value}}});
    };
    if (runTime) {
        for (const Attr cpu : kRecordedCpu) add(cpu, std::max<Seconds>(*runTime, 1), job.value(cpu));
        // In a longer run it follows recent use, which the totals cannot contradict.
        if (*runTime >= job.pool().slotRefreshInterval) add(Attr::CpusUsage, 0, job.value(Attr::CpusUsage));
    }
    for (const auto& [rounded, exact] : kExactSizes) {
        if (withSizes) add(rounded, 0, job.value(job.integer(exact) ? exact : rounded));
    }
    if (withSizes && !job.integer(Attr::ResidentSetSize)) add(Attr::MemoryUsage, 0, job.value(Attr::MemoryUsage));
    return attempt;
}

void reconstruct(const QueuedJob& job, const policy::RulePtr& rule, const ReconstructionVisitor& visit) {
    const bool hasRun = job.date(Attr::JobCurrentStartDate) || job.integer(Attr::RemoteWallClockTime) > 0 ||
                        job.integer(Attr::NumJobStarts) > 0 || job.integer(Attr::RemoteUserCpu) > 0 ||
                        job.integer(Attr::MemoryUsage);
    const JobStatus before = job.statusIn(Attr::LastJobStatus).value_or(hasRun ? JobStatus::Running : JobStatus::Idle);
    const bool wasRunning = before == JobStatus::Running || before == JobStatus::Suspended;
    // A partial ad that says nothing of a run does not say that there was none.
    const bool mayHaveRun = job.isPartial() && !job.statusIn(Attr::LastJobStatus) && !job.integer(Attr::NumJobStarts);
    if ((wasRunning || mayHaveRun) && ShadowReconstructor(job, *rule).run(visit)) return;
    if (!wasRunning) reconstructInQueue(job, rule, before, visit);
}

}  // namespace holdcheck::explainer
