#include "linter/analysis/search.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/limits.h"
#include "evaluator/budget.h"
#include "evaluator/fast/program.h"
#include "linter/analysis/witness.h"
#include "policy/job_rules.h"
#include "simulator/workloads.h"

namespace holdcheck::linter {
namespace {

using evaluator::Step;
using simulator::Event;

/// Enough to see a loop settle; whether it would ever end is worked out from its last turns.
constexpr int kRestartsWatched = 6;

/// A release without requests of its own sizes them by the executable, which says nothing of an ordinary job.
AttributeValues ordinaryRequests(PolicyGroup& group) {
    const bool followsUsage = !group.subject().release.has(htcondor::Behaviour::ConstantDefaultRequests);
    if (group.knowsJob() || !followsUsage || !group.anyReads(htcondor::isSize)) return {};
    return {{"RequestMemory", evaluator::Value::ofInteger(128)},
            {"RequestDisk", evaluator::Value::ofInteger(std::int64_t{1} << 20)}};
}

/// Whoever asks for that much knows of a machine that has it.
bool outgrowsUsualMachine(const policy::Policy& policy) {
    const simulator::SlotSize slot =
        simulator::slotFor(policy.original(), {policy.release()}).value_or(simulator::SlotSize{});
    const simulator::Machine& usual = simulator::Machines::usual().all.front();
    return slot.cpus() > usual.cpus || slot.memory() > usual.memory || slot.disk() > usual.disk ||
           slot.gpus > usual.gpus;
}

const std::shared_ptr<const simulator::Machines>& hugeMachine() {
    static const auto kHuge = std::make_shared<const simulator::Machines>(
        simulator::Machines::parse("cpus=4096,memory=64T,disk=512T,gpus=64"));
    return kHuge;
}

/// Thrown out of a run that has used up its share of the search's work.
struct RunTooCostly : std::exception {
    explicit RunTooCostly(Seconds when) : time(when) {}
    Seconds time;
};

/// Where the skipping of quiet checks fails, a job of months is simulated check by check.
std::size_t workAllowedForOneRun(const policy::Policy& policy) {
    std::size_t work = 300'000;
    for (const policy::RulePtr& rule : policy.allRules()) work += 10'000 * rule->size;
    return work;
}

readers::Trace traceOfProbe(const Probe& probe, const policy::Policy& policy) {
    readers::Trace trace = simulator::makeWorkload(probe.workload.text(), policy);
    std::vector<readers::Attempt> earlier;
    earlier.reserve(probe.earlier.size());
    for (const ProbeWorkload& workload : probe.earlier) {
        readers::Attempt& attempt =
            earlier.emplace_back(simulator::makeWorkload(workload.text(), policy).attempts.front());
        if (!workload.interruption) continue;
        attempt.events.emplace_back(*workload.interruption).time = attempt.duration;
        attempt.ending = readers::Attempt::Ending::Unknown;
    }
    trace.attempts.insert(trace.attempts.begin(), earlier.begin(), earlier.end());
    return trace;
}

}  // namespace

std::vector<const Step*> Sighting::decidingAttributes() const {
    std::vector<const Step*> steps = evaluator::decidingSteps(step);
    std::erase_if(steps, [](const Step* inner) { return !asAttribute(*inner->node); });
    return steps;
}

const Step* Sighting::deciding(AttributeTest test) const {
    for (const Step* inner : decidingAttributes()) {
        const htcondor::AttributeInfo* info = catalogued(*inner->node);
        if (info != nullptr && test(*info)) return inner;
    }
    return nullptr;
}

base::Location Sighting::locate(const Step& inner) const {
    const base::Location written = inner.expression->locate(*inner.node);
    return written ? written : policy.locate(policy.root());
}

/// Adds the work done while it lives to the search's. As the watcher of a run, it ends the run at the limit.
class Search::Meter : public simulator::Watcher {
public:
    explicit Meter(std::size_t& work, simulator::Watcher* inner = nullptr) : work_(work), inner_(inner) { count(); }

    /// The fast path charges for each of a rule's `nodes` the most that the interpreter could, and costs far less.
    void count(std::size_t nodes = 0) {
        const std::size_t now = evaluator::Budget::spentOnThread();
        const std::size_t charged = now - std::exchange(counted_, now);
        work_ += charged - std::min(charged, nodes * evaluator::kStepsPerNode) * 7 / 8;
        base::kSearchWork.check(work_);
    }

    void allow(std::size_t work) { most_ = work_ + work; }

    void evaluated(Seconds time, const policy::RulePtr& rule, const evaluator::Outcome& outcome,
                   const policy::Check& check) override {
        count(rule->size);
        if (work_ > most_) throw RunTooCostly(time);
        if (inner_ != nullptr) inner_->evaluated(time, rule, outcome, check);
    }
    void checking(Seconds time, const policy::Check& check) override {
        if (inner_ != nullptr) inner_->checking(time, check);
    }
    void advanced(const simulator::Snapshot& snapshot) override {
        if (inner_ != nullptr) inner_->advanced(snapshot);
    }
    bool skipsQuietChecks() const override { return inner_ == nullptr || inner_->skipsQuietChecks(); }

private:
    std::size_t& work_;
    simulator::Watcher* inner_;
    std::size_t most_ = std::numeric_limits<std::size_t>::max();
    std::size_t counted_ = evaluator::Budget::spentOnThread();
};

simulator::Run Search::run(simulator::Simulator& simulator, const readers::Trace& trace,
                           const simulator::Conditions& conditions, simulator::Watcher* watcher) {
    Meter meter(work_, watcher);
    simulator::Run result = simulator.run(trace, conditions, &meter);
    meter.count();
    return result;
}

simulator::Run Search::runWithinShare(simulator::Simulator& simulator, const readers::Trace& trace,
                                      simulator::Conditions& conditions) {
    try {
        Meter meter(work_);
        meter.allow(workAllowedForOneRun(simulator.policy()));
        simulator::Run result = simulator.run(trace, conditions, &meter);
        meter.count();
        return result;
    } catch (const RunTooCostly& cut) {
        conditions.until = std::max(cut.time / 2 / base::kHour, Seconds{1}) * base::kHour;
    }
    base::Diagnostic detail(fmt::format("these policies are slow to simulate, so some jobs were followed for {} only",
                                        base::formatDuration(*conditions.until)));
    group_.context().assume({.kind = "short-witness",
                             .weight = base::Assumption::Weight::Default,
                             .detail = detail.label(group_.policies().front()->statement)});
    return run(simulator, trace, conditions);
}

Search::Search(PolicyGroup& group) : group_(group), jobKinds_{ordinaryRequests(group)} {
    AttributeValues aimed = aimedAttributes(group);
    if (aimed.empty()) return;
    aimed.insert(aimed.begin(), jobKinds_.front().begin(), jobKinds_.front().end());
    jobKinds_.push_back(std::move(aimed));
}

simulator::Simulator* Search::simulatorFor(const Probe& probe) {
    const auto [entry, isNew] = simulators_.try_emplace(settingsOf(probe));
    if (isNew && !failure_) {
        try {
            entry->second.emplace(policyFor(group_, probe));
        } catch (const base::InputError& error) {
            failure_ = error.diagnostic();
        }
    }
    return entry->second && !failure_ ? &*entry->second : nullptr;
}

const policy::Policy* Search::simulated() {
    const auto acts = [](const PolicyExpression* policy) {
        return policy->role != Role::TransformRequirement &&
               (policy->role != Role::Request || policy->root().kind != grammar::Kind::Literal);
    };
    if (std::ranges::none_of(group_.policies(), acts) && group_.job().find("TransformOnEvict") == nullptr)
        return nullptr;
    const simulator::Simulator* simulator = simulatorFor({.attributes = jobKinds_.front()});
    return simulator != nullptr ? &simulator->policy() : nullptr;
}

Trial* Search::attempt(Probe probe, simulator::Watcher* watcher) {
    for (const PolicyExpression& each : *group_.subject().pool) {
        if (!probe.facesStartd && (each.role == Role::Preempt || each.role == Role::Suspend))
            probe.knobs["STARTD." + each.attribute] = "false";
    }
    simulator::Simulator* simulator = simulatorFor(probe);
    if (simulator == nullptr) return nullptr;
    probe.conditions.outcomeOnly = true;
    if (probe.conditions.mostRestarts == simulator::Conditions().mostRestarts)
        probe.conditions.mostRestarts = kRestartsWatched;
    if (outgrowsUsualMachine(simulator->policy())) probe.conditions.machines = hugeMachine();
    try {
        readers::Trace trace = traceOfProbe(probe, simulator->policy());
        simulator::Run result = watcher != nullptr ? run(*simulator, trace, probe.conditions, watcher)
                                                   : runWithinShare(*simulator, trace, probe.conditions);
        return &all_.emplace_back(Trial{std::move(probe), std::move(trace), std::move(result)});
    } catch (const base::InputError& error) {
        failure_ = error.diagnostic();
        return nullptr;
    }
}

/// Constants reach a limit through units, macros and attributes, so it is found by letting a job run into it.
std::optional<Seconds> Search::timeLimit(const AttributeValues& attributes) {
    const auto [entry, isNew] = timeLimits_.try_emplace(&attributes);
    if (!isNew) return entry->second;
    const auto isTime = [](const htcondor::AttributeInfo& info) { return isDate(info) || isDuration(info); };
    const auto limitsTime = [](const PolicyExpression* policy) { return isLimit(*policy); };
    if (!group_.anyReads(isTime) && std::ranges::none_of(group_.policies(), limitsTime)) return std::nullopt;
    const Trial* scout = attempt({.workload = {.duration = 100 * base::kDay},
                                  .conditions = {.mostRestarts = 1, .horizon = 0},
                                  .attributes = attributes});
    if (scout == nullptr) return std::nullopt;
    const auto stop = std::ranges::find_if(scout->run.events, &simulator::Event::stopsJob);
    if (stop != scout->run.events.end() && stop->runTime >= base::kMinute && !stop->finished)
        entry->second = stop->runTime;
    return entry->second;
}

const std::vector<Trial*>& Search::trials(ProbeKind kind) {
    const auto [entry, isNew] = trials_.try_emplace(kind);
    for (const AttributeValues& attributes : jobKinds_) {
        if (!isNew || simulated() == nullptr) break;
        const std::optional<Seconds> limit = kind == ProbeKind::None ? std::nullopt : timeLimit(attributes);
        const simulator::Simulator* simulator = simulatorFor({.attributes = attributes});
        if (simulator == nullptr) break;
        for (Probe& probe : probesFor(kind, group_, simulator->policy(), limit)) {
            probe.attributes.insert(probe.attributes.begin(), attributes.begin(), attributes.end());
            probe.isAimed = &attributes != &jobKinds_.front();
            if (Trial* trial = attempt(std::move(probe))) entry->second.push_back(trial);
        }
    }
    return entry->second;
}

const simulator::Run& Search::detail(Trial& trial) {
    if (!std::exchange(trial.isDetailed, true)) {
        trial.probe.conditions.outcomeOnly = false;
        trial.run = run(*simulators_.at(settingsOf(trial.probe)), trial.trace, trial.probe.conditions);
    }
    return trial.run;
}

void Search::watch(const Trial& trial, simulator::Watcher& watcher) {
    run(*simulators_.at(settingsOf(trial.probe)), trial.trace, trial.probe.conditions, &watcher);
}

simulator::Run Search::resume(const Trial& trial, simulator::JobState state) {
    Meter meter(work_);
    simulator::Conditions conditions = trial.probe.conditions;
    conditions.outcomeOnly = true;
    return simulators_.at(settingsOf(trial.probe))->resume(std::move(state), trial.trace, conditions, &meter);
}

const PolicyExpression* Search::policyOf(const policy::RulePtr& rule) const {
    if (!rule) return nullptr;
    const auto found = std::ranges::find(group_.policies(), rule->expression(), &PolicyExpression::expression);
    return found != group_.policies().end() ? *found : nullptr;
}

const PolicyExpression& Search::ownerOf(const Step& step, const PolicyExpression& outermost) const {
    const auto owner = std::ranges::find(group_.policies(), step.expression, &PolicyExpression::expression);
    return owner != group_.policies().end() ? **owner : outermost;
}

std::optional<Sighting> Search::sight(Trial& trial, const policy::RulePtr& rule, const simulator::Moment& moment) {
    const PolicyExpression* policy = policyOf(rule);
    if (policy == nullptr) return std::nullopt;
    Meter meter(work_);
    Sighting sighting{trial, *policy, moment, moment.explain(*rule)};
    meter.count();
    for (const Step* step : evaluator::decidingSteps(sighting.step)) {
        const bool isLeaf = step->node->operands.empty() || asAttribute(*step->node);
        const PolicyExpression& owner = ownerOf(*step, *policy);
        if (!isLeaf || (&owner == policy && step->expression != rule->expression())) continue;
        if (step->node->hasHole && group_.standInFor(step->node->name) == nullptr) return std::nullopt;
        sighting.restsOnStandIn = sighting.restsOnStandIn || step->node->hasHole;
        sighting.grounds.emplace_back(owner, *step->node);
    }
    return sighting;
}

std::optional<Sighting> Search::sight(Trial& trial, std::size_t event) {
    const Event& detailed = detail(trial).events.at(event);
    std::optional<Sighting> sighting = detailed.moment ? sight(trial, detailed.rule, *detailed.moment) : std::nullopt;
    if (sighting) sighting->event = &detailed;
    return sighting;
}

void Search::forEachFiring(Trial& trial, const EventTest& wanted, const Visitor& visit) {
    std::vector<const PolicyExpression*> seen{nullptr};
    for (std::size_t i = 0; i < trial.run.events.size(); ++i) {
        if (!trial.run.events[i].rule || !wanted(trial.run.events[i])) continue;
        const PolicyExpression* policy = policyOf(trial.run.events[i].rule);
        if (std::ranges::count(seen, policy) > 0) continue;
        seen.push_back(policy);
        if (const std::optional<Sighting> sighting = sight(trial, i)) visit(*sighting);
    }
}

void Search::forEachFiring(std::span<const ProbeKind> kinds, const EventTest& wanted, const Visitor& visit) {
    for (const ProbeKind kind : kinds) {
        for (Trial* trial : trials(kind)) forEachFiring(*trial, wanted, visit);
    }
}

RuleReport& Search::report(const Sighting& sighting, const Step& cause, base::Diagnostic diagnostic,
                           base::Severity severity) {
    const PolicyExpression& owner = ownerOf(cause, sighting.policy);
    const bool isWritten = &owner != &sighting.policy || cause.expression == sighting.step.expression;
    const grammar::Node& node = isWritten ? *cause.node : owner.root();
    if (diagnostic.labels.empty()) diagnostic.label(owner.locate(node));
    RuleReport& report = group_.context().report(std::move(diagnostic), severity, witnessOf(group_, sighting.trial));
    report.grounds = sighting.grounds;
    if (severity != base::Severity::Note) report.finding->assumptions.add(sighting.trial.run.assumptions);
    if (sighting.restsOnStandIn) {
        report.finding->assumptions.add(
            {.kind = "template-value",
             .weight = base::Assumption::Weight::Default,
             .detail = base::Diagnostic("a limit that a template fills in was taken to be an ordinary amount")});
    }
    return report.blames(owner, node);
}

std::string_view verbOf(const Event& event) {
    return event.kind == Event::Kind::Hold ? "holds" : event.kind == Event::Kind::Remove ? "removes" : "evicts";
}

}  // namespace holdcheck::linter
