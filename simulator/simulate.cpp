#include "simulator/simulate.h"

#include "simulator/lifecycle/lifecycle.h"

namespace holdcheck::simulator {

Simulator::Simulator(policy::Policy policy) : lifecycle_(std::make_unique<Lifecycle>(std::move(policy))) {}
Simulator::Simulator(Simulator&&) noexcept = default;
Simulator& Simulator::operator=(Simulator&&) noexcept = default;
Simulator::~Simulator() = default;

const policy::Policy& Simulator::policy() const { return lifecycle_->policy(); }

Run Simulator::run(const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    return lifecycle_->run(trace, conditions, watcher);
}

void Simulator::adopt(const readers::Trace& trace) { lifecycle_->policy().adopt(trace); }

JobState Simulator::stateOf(const evaluator::Ad& queue, std::int64_t date) const {
    return JobState::of(queue, date, policy());
}

Run Simulator::resume(JobState state, const readers::Trace& trace, const Conditions& conditions, Watcher* watcher) {
    return lifecycle_->resume(std::move(state), trace, conditions, watcher);
}

}  // namespace holdcheck::simulator
