#pragma once

#include <optional>

#include "policy/decision.h"
#include "simulator/machine/slot.h"
#include "simulator/usage/starter.h"

namespace holdcheck::simulator {

/// Hears also of the expressions that are no rules, such as `SUSPEND`.
class KnobListener : public policy::EvaluationListener {
public:
    virtual void evaluatedKnob(const grammar::ExpressionPtr& knob, const evaluator::Ad& ad,
                               const evaluator::Context& context) = 0;
};

/// The slot of one attempt, from its activation on, as the machine's own policy moves it from state to state.
class Startd {
public:
    /// What the machine does at a poll.
    struct Order {
        enum class Kind { None, Retire, Suspend, Continue, Evict, Kill };

        Kind kind = Kind::None;
        policy::Reason reason;   ///< Of an eviction. A code below 1000 asks for a hold.
        Seconds vacateTime = 0;  ///< Likewise.
    };

    Startd(const policy::Policy& policy, const evaluator::Ad& job, const SlotSize& slot, std::int64_t date,
           KnobListener& listener);

    /// Takes what the starter has just reported.
    void update(const policy::JobAd& shadow, const Starter& starter, const TrueUsage& usage);
    /// `cores` is the slot's load. After Retire, poll again at once: retirement may take no time.
    Order poll(double cores, bool isExecuting, const policy::Check& jobCheck);

    /// How long a job that is told to stop has before it is killed.
    Seconds vacateTime(const evaluator::Context& context) const;
    bool retirementIsOver(const evaluator::Context& context) const;
    /// The job as the target of the slot's expressions.
    evaluator::Context matched(evaluator::Context context) const;

    const policy::MachinePolicy& policy() const { return *machine_; }
    const htcondor::Release& release() const { return *release_; }
    const evaluator::Ad& slotAd() const { return slotAd_; }
    const evaluator::Ad& job() const { return job_; }
    /// The rule that made the slot retire, which cannot be taken back; null until then.
    const policy::RulePtr& preemptedBy() const { return preemptedBy_; }
    bool hasSuspended() const { return suspendedSince_.has_value(); }
    bool hasUnseenUpdate() const { return hasUnseenUpdate_; }
    bool readsLoad() const { return machine_->readsLoad; }
    Seconds suspendedFor(std::int64_t date) const { return suspendedBefore_ + date - suspendedSince_.value_or(date); }
    Seconds ranFor(std::int64_t date) const { return date - activated_ - suspendedFor(date); }

private:
    void enter(std::string_view activity, std::int64_t date);
    evaluator::Value valueOf(const evaluator::CompiledPtr& knob, const evaluator::Context& context) const;
    bool isTrue(const evaluator::CompiledPtr& vanilla, const evaluator::CompiledPtr& plain,
                const evaluator::Context& context) const;
    policy::Reading read(const policy::RulePtr& rule, const policy::Check& check) const;
    std::optional<Seconds> askedByJob(policy::Attr attr, const evaluator::Context& context) const;
    Seconds retirementLeft(const evaluator::Context& context) const;
    Order evict(const policy::Check& check);

    const policy::MachinePolicy* machine_;
    const htcondor::Release* release_;
    const evaluator::UserMaps* maps_;
    KnobListener* listener_;
    evaluator::Ad slotAd_;
    evaluator::Ad job_;
    std::int64_t activated_;
    std::optional<std::int64_t> suspendedSince_;
    Seconds suspendedBefore_ = 0;
    policy::RulePtr preemptedBy_;
    bool isVacating_ = false;
    bool hasUnseenUpdate_ = false;
};

/// The signal that asks the job to stop.
int softKillSignal(const evaluator::Ad& job);

}  // namespace holdcheck::simulator
