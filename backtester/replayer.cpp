#include "backtester/replayer.h"

#include <algorithm>
#include <cmath>

#include "backtester/shapes.h"
#include "htcondor/hold_codes.h"
#include "readers/submit/submit.h"
#include "readers/traces/building.h"

namespace holdcheck::backtester {
namespace {

using simulator::Event;

constexpr std::string_view kMemoryLimitRule = "CGROUP_MEMORY_LIMIT_POLICY";

policy::Policy policyOfScenario(const Scenario& scenario) {
    const htcondor::Release& release = scenario.release;
    readers::Job job = scenario.submitted ? *scenario.submitted : readers::defaultJob(scenario.config, release);
    // Threads that shared an expression would fight over its reference count.
    for (readers::JobAttribute& attribute : job.attributes)
        attribute.expression = std::make_shared<const grammar::Expression>(*attribute.expression);
    return {job, scenario.config, release,
            scenario.submitted ? policy::RecordedPolicy::Ignore : policy::RecordedPolicy::Apply};
}

std::optional<Measure> measureOfEvent(Event::Kind kind) {
    switch (kind) {
    case Event::Kind::Hold: return Measure::Held;
    case Event::Kind::Release: return Measure::Released;
    case Event::Kind::Remove: return Measure::Removed;
    case Event::Kind::Vacate: return Measure::Vacated;
    default: return std::nullopt;
    }
}

}  // namespace

double coresOf(const readers::Trace& trace) {
    return std::clamp(readers::numberIn(trace.attributes, "RequestCpus").value_or(1), 1.0, 1e6);
}

Replayer::Replayer(const Scenario& scenario) : simulator_(policyOfScenario(scenario)) {}

void Replayer::addWants(readers::AdOptions& options) const {
    const auto want = [&](const grammar::ExpressionPtr& expression) {
        if (expression && !options.want(*expression)) options.everything = true;
    };
    const policy::PolicySet& set = policy().set();
    for (const auto* list : {&set.expressions, &set.background})
        for (const policy::PolicyExpression& written : *list) want(written.expression);
    for (const policy::Transform& transform : set.transforms) {
        want(transform.requirements);
        for (const policy::TransformStep& step : transform.steps) {
            want(step.expression);
            options.wanted.push_back(step.name);
            options.everything |= step.isPattern || step.dependsOnJob || step.isConditional;
        }
    }

    const evaluator::Ad& job = policy().original();
    for (evaluator::Slot slot = 0; slot < job.slotCount(); ++slot) {
        want(job.at(slot).expression);
        if (slot < policy::slotOf(policy::Attr::Count) && readers::isSubmitTimeAttribute(job.name(slot)))
            options.wanted.push_back(job.name(slot));
    }
    options.wanted.insert(
        options.wanted.end(),
        {"TransformOnEvict", "TransformBody_RequestMemory", "TransformBody_RequestDisk", "RetryRequestMemory",
         "RetryRequestDisk", "NextRequestMemory", "MaxRequestMemory", "NextRequestDisk", "MaxRequestDisk"});
}

JobOutcome Replayer::outcomeOf(const simulator::Run& run) const {
    JobOutcome outcome;
    outcome.set(Measure::Replayed);
    bool isHeldByPolicy = false;
    for (const Event& event : run.events) {
        // Other events without a rule come from the record: they happened whatever the policy.
        const bool isMemoryLimit =
            !event.rule && policy().pool().limitsMemory && event.reason.code == htcondor::hold_code::kOutOfResources;
        if (event.kind == Event::Kind::Hold) isHeldByPolicy = event.rule || isMemoryLimit;
        const std::optional<Measure> measure = measureOfEvent(event.kind);
        if ((!event.rule && !isMemoryLimit) || (!measure && !run.loops)) continue;
        if (measure) outcome.set(*measure);
        if (event.premature) outcome.set(Measure::Premature);
        const std::string_view rule = event.rule ? event.rule->name : kMemoryLimitRule;
        if (std::ranges::find(outcome.rules, rule) == outcome.rules.end()) outcome.rules.emplace_back(rule);
    }
    outcome.set(Measure::Looping, run.loops && !outcome.rules.empty());
    outcome.set(Measure::Stranded, run.ending == simulator::Ending::Stranded && isHeldByPolicy);
    outcome.set(Measure::Affected, outcome.fate() != Fate::Untouched);
    outcome.set(Measure::CutShort, run.ending == simulator::Ending::Unknown && !outcome.is(Measure::Affected));
    if (outcome.is(Measure::Affected))
        outcome.leastLost = outcome.mostLost = std::llround(std::min(run.coreHoursLost * base::kHour, 1e12));
    return outcome;
}

JobOutcome Replayer::replay(readers::Trace& trace, std::optional<base::Seconds> until) {
    const double cores = coresOf(trace);
    // Most jobs come nowhere near a rule, and one run between the least and the most usage shows that.
    reshape(trace, {UsageShape::Cpu::Early, false}, cores);
    mostUsage_ = trace.attempts;
    reshape(trace, {UsageShape::Cpu::Late, true}, cores);
    const simulator::Run bounded =
        simulator_.run(trace, {.until = until, .outcomeOnly = true, .mostUsage = &mostUsage_});
    if (!bounded.dependsOnUsage) return outcomeOf(bounded);

    const simulator::Conditions conditions{.until = until, .outcomeOnly = true, .withinLastBounds = true};
    const auto replayAs = [&](UsageShape shape) {
        reshape(trace, shape, cores);
        return outcomeOf(simulator_.run(trace, conditions));
    };
    JobOutcome outcome = replayAs({});

    const UsageRead read = usageReadBy(policy(), trace);
    if (!read.cpu || !hasIdleTime(trace, cores)) {
        if (read.peaks) outcome.widen(replayAs({.peaksLate = true}));
        return outcome;
    }
    outcome.widen(replayAs({UsageShape::Cpu::Late, false}));
    const JobOutcome early = replayAs({UsageShape::Cpu::Early, read.peaks});
    outcome.widen(early);
    // If no rule reads both, and only CPU rules stopped a run and none the last, the rules on peaks have seen early
    // and late ones, and the other two shapes could show no rule anything new.
    const auto readsCpuOnly = [&](const std::string& rule) { return std::ranges::count(read.cpuOnlyRules, rule) > 0; };
    if (read.peaks && (read.together || !early.rules.empty() || !std::ranges::all_of(outcome.rules, readsCpuOnly))) {
        outcome.widen(replayAs({UsageShape::Cpu::Late, true}));
        outcome.widen(replayAs({UsageShape::Cpu::Early, false}));
    }
    return outcome;
}

}  // namespace holdcheck::backtester
