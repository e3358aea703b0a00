#include "prover/history.h"

#include "evaluator/interpreter.h"
#include "prover/runs.h"

namespace holdcheck::prover {
namespace {

simulator::Simulator simulatorFor(const ProofSubject& subject) {
    return simulator::Simulator(
        policy::Policy(subject.job(), subject.config(), subject.pool(), subject.release(), subject.recordedPolicy()));
}

/// Whether a record can show it: a setting, or an amount of the machine, changes runs in ways that name no cause.
bool isCountable(const Difference& difference) {
    return difference.kind == Difference::Kind::Action || difference.kind == Difference::Kind::Run ||
           (difference.kind == Difference::Kind::Value && !policy::splitPolicyKnob(difference.policy));
}

}  // namespace

HistoryCounter::HistoryCounter(const ProofSubject& old, const ProofSubject& changed,
                               std::vector<Difference>& differences)
    : simulators_{simulatorFor(old), simulatorFor(changed)}, differences_(differences) {
    for (Difference& difference : differences_) {
        if (isCountable(difference)) difference.realJobs = 0;
    }
}

void HistoryCounter::add(const readers::Trace& trace) {
    constexpr int kRestartsFollowed = 50;
    const simulator::Conditions conditions{.mostRestarts = kRestartsFollowed, .outcomeOnly = true};
    const std::array runs{simulators_[0].run(trace, conditions), simulators_[1].run(trace, conditions)};
    std::optional<Divergence> divergence = divergenceOf(runs[0], runs[1]);
    const auto refusalIn = [&](std::size_t side) {
        const std::string knob = refusingKnobOf(simulators_[side].policy());
        return knob.empty() ? Treatment() : Treatment{Action::Refuse, knob};
    };
    if (refusalIn(0).action != refusalIn(1).action) divergence = Divergence{{refusalIn(0), refusalIn(1)}};

    std::vector<const Difference*> all;
    all.reserve(differences_.size());
    for (const Difference& difference : differences_) all.push_back(&difference);
    const Difference* const behind = divergence ? differenceBehind(*divergence, all) : nullptr;
    bool isChanged = divergence.has_value();
    for (Difference& difference : differences_) {
        const auto valueIn = [&](std::size_t side) {
            const policy::Policy& policy = simulators_[side].policy();
            return print(evaluator::evaluateAttribute(difference.policy, policy.submitted(), {policy.release()}));
        };
        const bool getsOtherValue =
            difference.kind == Difference::Kind::Value && difference.realJobs && valueIn(0) != valueIn(1);
        if (&difference == behind || getsOtherValue) ++*difference.realJobs;
        isChanged = isChanged || getsOtherValue;
    }
    ++jobs_;
    if (isChanged) ++jobsChanged_;
}

}  // namespace holdcheck::prover
