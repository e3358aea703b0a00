#include "prover/history.h"

#include <algorithm>

#include "evaluator/interpreter.h"
#include "policy/memory_limit.h"
#include "prover/runs.h"

namespace holdcheck::prover {
namespace {

/// If only one side sets the limit, the other's default is part of the change.
bool keepsMemoryLimit(const ProofSubject& one, const ProofSubject& other) {
    return policy::setsMemoryLimit(one.config()) || policy::setsMemoryLimit(other.config());
}

simulator::Simulator simulatorFor(const ProofSubject& subject, const ProofSubject& other) {
    const readers::Config config = keepsMemoryLimit(subject, other)
                                       ? subject.config()
                                       : policy::withoutMemoryLimit(subject.config(), subject.readOptions());
    return simulator::Simulator(
        policy::Policy(subject.job(), config, subject.pool(), subject.release(), subject.recordedPolicy()));
}

/// Whether a record can show it: a setting, or an amount of the machine, changes runs in ways that name no cause.
bool isCountable(const Difference& difference) {
    return difference.kind == Difference::Kind::Action || difference.kind == Difference::Kind::Run ||
           (difference.kind == Difference::Kind::Value && !policy::splitPolicyKnob(difference.policy));
}

}  // namespace

HistoryCounter::HistoryCounter(const ProofSubject& old, const ProofSubject& changed,
                               std::vector<Difference>& differences, std::vector<std::string> accepted)
    : simulators_{simulatorFor(old, changed), simulatorFor(changed, old)},
      needs_{policy::RecordNeeds(simulators_[0].policy()), policy::RecordNeeds(simulators_[1].policy())},
      differences_(differences),
      accepted_(std::move(accepted)) {
    count_.liftsMemoryLimit =
        !keepsMemoryLimit(old, changed) && (old.policy().pool().limitsMemory || changed.policy().pool().limitsMemory);
    for (Difference& difference : differences_) {
        if (isCountable(difference)) difference.realJobs = 0;
    }
}

std::array<policy::RecordLacks, 2> HistoryCounter::add(const readers::Trace& trace) {
    constexpr int kRestartsFollowed = 50;
    const simulator::Conditions conditions{.mostRestarts = kRestartsFollowed, .outcomeOnly = true};
    const std::array runs{simulators_[0].run(trace, conditions), simulators_[1].run(trace, conditions)};
    std::array lacks{needs_[0].lacksOf(simulators_[0].policy(), trace),
                     needs_[1].lacksOf(simulators_[1].policy(), trace)};
    const auto isOpen = [&](const std::string& name) {
        return !policy::missingAttribute(name).isAcceptedBy(accepted_);
    };
    ++count_.jobs;
    if (std::ranges::any_of(lacks[0].unknown, isOpen) || std::ranges::any_of(lacks[1].unknown, isOpen)) {
        ++count_.uncertain;
    } else {
        countDifferences(runs);
    }
    return lacks;
}

void HistoryCounter::countDifferences(const std::array<simulator::Run, 2>& runs) {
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
    if (isChanged) ++count_.changed;
}

}  // namespace holdcheck::prover
