#pragma once

#include <functional>
#include <map>
#include <vector>

#include "evaluator/abstract.h"
#include "simulator/machine/startd.h"

namespace holdcheck::simulator {

inline constexpr evaluator::Range<std::int64_t> kAnyDate{0, std::int64_t{1} << 50};

bool isNeverNumber(const evaluator::Bounds& bounds);
/// Whether a rule is a hazard of one kind throughout, or never.
bool isSteady(const evaluator::AbstractOutcome& outcome);

/// Bounds the machine's expressions over a stretch of time. They read two ads, so each is compiled once more with
/// every name of either as an input of its own.
class SlotBounds {
public:
    /// Whether no poll can do anything while the shadow's ad stays within `job` and the slot's load within `cores`.
    bool isQuiet(const Startd& startd, evaluator::AbstractAd job, evaluator::Range<double> cores, bool mindsHazards);

    using JobBounds = std::function<evaluator::Bounds(evaluator::Slot)>;
    /// The same for a slot in any state and at any time, where `job` bounds each attribute of the adopted job.
    bool neverActs(const policy::Policy& policy, const SlotSize& slot, const JobBounds& job);

private:
    struct Input {
        evaluator::Slot slot;
        std::string name;
        bool mayBeOwn;
        bool mayBeTarget;
    };
    struct Flattened {
        evaluator::CompiledPtr compiled;
        std::vector<Input> inputs;
    };

    const Flattened& flattened(const evaluator::CompiledPtr& knob);
    evaluator::AbstractOutcome boundsOf(const evaluator::CompiledPtr& knob, int depth = 0);
    evaluator::Bounds boundsOf(const Input& input, int depth);
    evaluator::Bounds boundsAtAnyTime(const Input& input, int depth);
    policy::Readings readingsOf(const evaluator::CompiledPtr& vanilla, const evaluator::CompiledPtr& plain,
                                bool mindsHazards = false);
    bool retiresOn();

    evaluator::Ad inputs_;
    std::map<evaluator::CompiledPtr, Flattened> flattened_;
    const htcondor::Release* release_ = nullptr;
    const Startd* startd_ = nullptr;  ///< Null for any time; the next two then stand in for it.
    evaluator::Ad anySlot_;
    const JobBounds* anyJob_ = nullptr;
    evaluator::AbstractAd job_;
    evaluator::Range<double> cores_{0, 0};
};

}  // namespace holdcheck::simulator
