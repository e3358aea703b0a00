#include "simulator/lifecycle/world.h"

#include <algorithm>

namespace holdcheck::simulator {

using policy::Attr;

bool World::readsAny(std::initializer_list<Attr> attributes) const {
    return std::ranges::any_of(attributes, [&](Attr attr) { return reads(slotOf(attr)); });
}

policy::Check World::scheddCheck() {
    job.context.maps = policy.maps(readers::Daemon::Schedd);
    return {job.queue.ad(), job.context, pool(), job.status};
}

policy::Check World::shadowCheck(bool atExit) {
    const bool isShadow = job.universe == Universe::Vanilla;
    job.context.maps = policy.maps(isShadow ? readers::Daemon::Shadow : readers::Daemon::Schedd);
    if (job.universe != Universe::Scheduler) {
        // The starter of a local job counts from the first start, so earlier attempts count twice.
        const Seconds running = job.universe == Universe::Local ? job.date() - job.queue.integer(Attr::JobStartDate)
                                                                : job.now - job.attempt.shadowStart;
        const double wallClock = job.queue.number(Attr::RemoteWallClockTime) + static_cast<double>(running);
        job.shadow.unrecorded().setScalar(slotOf(Attr::RemoteWallClockTime), evaluator::View::ofReal(wallClock));
    }
    return {job.shadow.ad(), job.context, pool(), job.status, atExit};
}

const policy::Rules& World::rules() const {
    const bool isShadow = job.isActive() && job.universe == Universe::Vanilla;
    if (const LivePolicy* live = conditions->live) return isShadow ? live->shadowRules : live->scheddRules;
    return isShadow ? policy.shadowRules() : policy.scheddRules();
}

}  // namespace holdcheck::simulator
