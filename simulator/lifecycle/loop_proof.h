#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "evaluator/abstract.h"
#include "simulator/lifecycle/world.h"
#include "simulator/verdicts/steering.h"

namespace holdcheck::simulator {

class Journal;

/// Proves a loop endless. The job is idle again, and either nothing that steers it differs from an earlier time, or
/// only totals have grown and dates aged, and no check in between would go otherwise however far they did.
class LoopProof {
public:
    explicit LoopProof(World& world) : world_(world), job_(world.job) {}

    void begin();
    /// Ends the run if it loops.
    void becameIdle(Journal& journal);
    /// A daemon is about to try its rules.
    void checking(const policy::Check& check) {
        if (!moving_.empty()) boundRules(check);
    }
    /// Makes the ad stand for the same point of every later turn too, if that is being tried.
    void widen(evaluator::AbstractAd& ads) const;

private:
    void boundRules(const policy::Check& check);
    bool repeats();
    bool repeatsAsTotalsGrow();
    std::vector<evaluator::Slot> findMoving() const;
    bool isNew(std::unordered_set<std::string>& seen, const std::vector<evaluator::Slot>& ignored) const;

    World& world_;
    JobState& job_;
    int turns_ = 0;
    std::size_t plansUsed_ = 0;  ///< At the last look.
    std::optional<Steering> steering_;
    std::unordered_set<std::string> seen_;
    std::vector<evaluator::Value> before_;  ///< By slot, when the job was last idle.
    std::vector<evaluator::Slot> moving_;   ///< Empty unless later turns are being tried.
    std::unordered_set<std::string> seenButForMoving_;
    int nextTry_ = 0;
};

}  // namespace holdcheck::simulator
