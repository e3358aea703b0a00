#pragma once

#include <deque>
#include <functional>

#include "linter/analysis/probes.h"
#include "simulator/simulate.h"

namespace holdcheck::linter {

/// A probe, and what the simulator made of it.
struct Trial {
    Probe probe;
    readers::Trace trace;
    simulator::Run run;  ///< Events and verdicts only, until Search::detail() fills it in.
    bool isDetailed = false;
};

/// A policy under judgement as it was evaluated at one moment of a trial.
struct Sighting {
    Trial& trial;
    const PolicyExpression& policy;
    const simulator::Moment& moment;
    evaluator::Step step;
    const simulator::Event* event = nullptr;  ///< What it led to, if anything.
    std::vector<FaultSite> grounds;           ///< The operands that decided the value.
    bool restsOnStandIn = false;              ///< One of them is a hole, whose real value is not known.

    /// The steps that decided the value and that read an attribute.
    std::vector<const evaluator::Step*> decidingAttributes() const;
    /// The first of them that reads such an attribute; null if none does.
    const evaluator::Step* deciding(AttributeTest test) const;
    /// Where the step was written, or else the policy.
    base::Location locate(const evaluator::Step& inner) const;
};

inline constexpr std::array kEveryProbeKind{
    ProbeKind::Overrun, ProbeKind::None,     ProbeKind::Idleness, ProbeKind::Failure,  ProbeKind::Memory,
    ProbeKind::Disk,    ProbeKind::Eviction, ProbeKind::Waiting,  ProbeKind::AllCores, ProbeKind::Overuse,
    ProbeKind::Gpu,     ProbeKind::Transfer, ProbeKind::Universe};

/// Looks for jobs that a group's policies harm. Each probe is simulated once, when a rule first asks for it.
/// Past kSearchWork, a new probe ends in failure(), and a closer look at an old one throws LimitError.
class Search {
public:
    explicit Search(PolicyGroup& group);

    /// Why the policies could not be simulated, or not to the end.
    const std::optional<base::Diagnostic>& failure() const { return failure_; }
    /// Null if there is nothing to simulate.
    const policy::Policy* simulated();

    const std::vector<Trial*>& trials(ProbeKind kind);
    /// Null if the probe cannot be simulated.
    Trial* attempt(Probe probe, simulator::Watcher* watcher = nullptr);
    /// The run with its hazards, moments and final ad.
    const simulator::Run& detail(Trial& trial);
    /// Runs the trial again.
    void watch(const Trial& trial, simulator::Watcher& watcher);

    /// Goes on from a state of the trial, or one made from it.
    simulator::Run resume(const Trial& trial, simulator::JobState state);

    /// Null if the rule is not one of those under judgement.
    const PolicyExpression* policyOf(const policy::RulePtr& rule) const;
    /// Nothing if what decided the rule is a hole that has no stand-in.
    std::optional<Sighting> sight(Trial& trial, const policy::RulePtr& rule, const simulator::Moment& moment);
    /// The same for the trial's event of that number.
    std::optional<Sighting> sight(Trial& trial, std::size_t event);

    using EventTest = std::function<bool(const simulator::Event&)>;
    using Visitor = std::function<void(const Sighting&)>;
    /// Visits the first event of the trial that each policy caused and that is `wanted`.
    void forEachFiring(Trial& trial, const EventTest& wanted, const Visitor& visit);
    void forEachFiring(std::span<const ProbeKind> kinds, const EventTest& wanted, const Visitor& visit);

    /// Reports with the sighting's trial as the witness, and blames `cause`, one of its steps.
    RuleReport& report(const Sighting& sighting, const evaluator::Step& cause, base::Diagnostic diagnostic,
                       base::Severity severity);

private:
    class Meter;

    simulator::Run run(simulator::Simulator& simulator, const readers::Trace& trace,
                       const simulator::Conditions& conditions, simulator::Watcher* watcher = nullptr);
    /// A run that would take more than its share of the work is given an `until`, and made again.
    simulator::Run runWithinShare(simulator::Simulator& simulator, const readers::Trace& trace,
                                  simulator::Conditions& conditions);
    simulator::Simulator* simulatorFor(const Probe& probe);
    std::optional<Seconds> timeLimit(const AttributeValues& attributes);
    const PolicyExpression& ownerOf(const evaluator::Step& step, const PolicyExpression& outermost) const;

    PolicyGroup& group_;
    std::vector<AttributeValues> jobKinds_;
    std::map<std::string, std::optional<simulator::Simulator>> simulators_;  ///< By settingsOf() the probe.
    std::deque<Trial> all_;
    std::map<ProbeKind, std::vector<Trial*>> trials_;
    std::map<const AttributeValues*, std::optional<Seconds>> timeLimits_;
    std::optional<base::Diagnostic> failure_;
    std::size_t work_ = 0;  ///< Towards kSearchWork.
};

/// "holds", "removes" or "evicts".
std::string_view verbOf(const simulator::Event& event);

}  // namespace holdcheck::linter
