#include "simulator/job_state.h"

#include <algorithm>

#include "simulator/lifecycle/transitions.h"

namespace holdcheck::simulator {

using policy::Attr;

Universe universeOf(const evaluator::Ad& job) {
    switch (policy::wholeNumber(job.at(slotOf(Attr::JobUniverse)).value).value_or(0)) {
    case 7: return Universe::Scheduler;
    case 9: return Universe::Grid;
    case 12: return Universe::Local;
    default: return Universe::Vanilla;
    }
}

void JobState::restart(const evaluator::Ad& submitted, std::int64_t date) {
    queue.reset(submitted);
    context.now = date;
    now = statusSince = 0;
    status = htcondor::JobStatus::Idle;
    universe = universeOf(submitted);
    firstPass.reset();
    lastPass = -1;
    timesIdle = executions = attemptsEnded = 0;
    plansUsed = 0;
    attempt = {};
    starter.reset();
    startd.reset();
    timers.fill(kNever);
}

JobState JobState::of(const evaluator::Ad& queue, std::int64_t date, const policy::Policy& policy) {
    using htcondor::JobStatus;
    JobState job(policy.release());
    job.restart(queue, date);
    const policy::JobAd& ad = job.queue;
    const auto dateOr = [&](Attr attr, std::int64_t other) {
        return ad.integer(attr) > 0 ? std::min(ad.integer(attr), date) : other;
    };
    const std::int64_t since = dateOr(Attr::EnteredCurrentStatus, date);
    const std::int64_t started = dateOr(Attr::ShadowBday, dateOr(Attr::JobCurrentStartDate, since));
    const std::int64_t submitted = std::min({dateOr(Attr::QDate, date), since, started});
    job.firstPass = job.now = date - submitted;
    job.lastPass = job.now - 1;
    job.statusSince = since - submitted;
    // Status 6, transferring output, is a running job too.
    const std::int64_t status = ad.integer(Attr::JobStatus);
    job.status = status == 6 ? JobStatus::Running : static_cast<JobStatus>(std::clamp<std::int64_t>(status, 1, 7));
    const auto count = [&](Attr attr) {
        return static_cast<int>(std::clamp<std::int64_t>(ad.integer(attr), 0, 1 << 30));
    };
    job.executions = count(Attr::NumJobStarts);
    job.attemptsEnded = std::max(std::max(count(Attr::JobRunCount), job.executions) - (job.isActive() ? 1 : 0), 0);
    if (!job.isActive()) return job;

    Activation& attempt = job.attempt;
    attempt.slot = slotFor(queue, job.context, &policy.machine()).value_or(SlotSize{});
    if (ad.has(Attr::MemoryProvisioned)) attempt.slot.givenMemory = ad.integer(Attr::MemoryProvisioned);
    attempt.shadowStart = started - submitted;
    job.queue.setInteger(Attr::ShadowBday, started);
    if (job.universe == Universe::Vanilla) {
        transition::startShadow(job.shadow, job.queue, attempt.slot, policy.release());
        for (const Attr cpu : {Attr::RemoteUserCpu, Attr::RemoteSysCpu})
            job.shadow.set(slotOf(cpu), queue.at(slotOf(cpu)));
    } else {
        job.shadow.reset(job.queue.ad());
    }
    if (ad.number(Attr::TransferringInput) != 0) return job;
    const std::int64_t executed = std::max(dateOr(Attr::JobCurrentStartExecutingDate, started), started);
    if (job.universe == Universe::Vanilla) job.shadow.setInteger(Attr::JobCurrentStartExecutingDate, executed);
    attempt.executeStart = executed - submitted;
    job.plansUsed = 1;
    return job;
}

}  // namespace holdcheck::simulator
