#include "backtester/replayer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "htcondor/hold_codes.h"
#include "readers/submit/submit.h"
#include "readers/traces/building.h"
#include "simulator/assumptions.h"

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
    readers::Problems problems(scenario.config.isTolerant());
    return {job,
            scenario.config,
            policy::PolicySet::ofPool(scenario.config, release, problems),
            release,
            scenario.submitted ? policy::RecordedPolicy::Ignore : policy::RecordedPolicy::Apply,
            scenario.route};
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

Replayer::Replayer(const Scenario& scenario, std::vector<std::string> accepted)
    : simulator_(policyOfScenario(scenario)),
      pruner_(policy()),
      needs_(policy()),
      accepted_(std::move(accepted)),
      keepsOwnPolicy_(!scenario.submitted),
      onMachine_(simulator::assumptionsOnMachine(policy(), nullptr)) {}

void Replayer::addWants(readers::AdOptions& options) const {
    const auto want = [&](const grammar::ExpressionPtr& expression) {
        if (expression && !options.want(*expression)) options.everything = true;
    };
    const policy::PolicySet& set = policy().set();
    for (const auto* list : {&set.expressions, &set.background})
        for (const policy::PolicyExpression& written : *list) want(written.expression);
    const policy::Submission& submission = policy().submission();
    options.wanted.insert(options.wanted.end(), submission.attributes().begin(), submission.attributes().end());
    options.everything |= submission.takesAnyAttribute();

    const evaluator::Ad& job = policy().original();
    for (evaluator::Slot slot = 0; slot < job.slotCount(); ++slot) {
        want(job.at(slot).expression);
        if (slot < policy::slotOf(policy::Attr::Count) && readers::isSubmitTimeAttribute(job.name(slot)))
            options.wanted.push_back(job.name(slot));
    }
    options.wanted.insert(options.wanted.end(), policy::kSettingsOfRecord.begin(), policy::kSettingsOfRecord.end());
}

bool Replayer::hasRules() const {
    return !policy().scheddRules().empty() || !policy().shadowRules().empty() || policy().machine().acts;
}

/// Those of a job that the lifecycle does not model in full, or whose machine it has to make up.
void Replayer::addRareAssumptions(const readers::Trace& trace, RecordFindings& findings) {
    constexpr std::int64_t kVanilla = 5;
    constexpr std::array<std::string_view, 4> kRareKinds{"universe", "machine-size", "machine-attribute",
                                                         "same-machine"};
    const evaluator::Value& universe = policy().submitted().at(policy::slotOf(policy::Attr::JobUniverse)).value;
    if (policy::wholeNumber(universe) == kVanilla && !isUnmatched_ && policy().machineHistory().empty()) return;
    for (const base::Assumption& assumption : simulator_.run(trace).assumptions)
        if (std::ranges::count(kRareKinds, assumption.kind) > 0) findings.add(assumption);
}

JobOutcome Replayer::outcomeOf(const simulator::Run& run) {
    JobOutcome outcome;
    outcome.set(Measure::Replayed);
    completedAttempt_ = 0;
    isUnmatched_ = run.unmatched.has_value();
    bool isHeld = false;
    bool isHeldByPolicy = false;
    bool isCutShort = run.ending == simulator::Ending::Unknown || isUnmatched_;
    for (const Event& event : run.events) {
        // Other events without a rule come from the record: they happened whatever the policy.
        const bool isMemoryLimit = event.passedMemoryLimit;
        // The real machine's policy got there before the one that is being tried.
        isCutShort |=
            !event.rule && event.reason.code == htcondor::hold_code::kStartdHeldJob && policy().machine().acts;
        if (event.kind == Event::Kind::Complete) completedAttempt_ = event.attempt;
        if (event.kind == Event::Kind::Hold) isHeldByPolicy = event.rule || isMemoryLimit;
        if (event.kind == Event::Kind::Hold || event.kind == Event::Kind::Release)
            isHeld = event.kind == Event::Kind::Hold;
        const std::optional<Measure> measure = measureOfEvent(event.kind);
        if ((!event.rule && !isMemoryLimit) || (!measure && !run.loops)) continue;
        if (measure) outcome.set(*measure);
        if (event.kind == Event::Kind::Remove && isHeld) outcome.set(Measure::CleanedUp);
        if (event.premature) outcome.set(Measure::Premature);
        const std::string_view rule = event.rule ? event.rule->name : kMemoryLimitRule;
        const auto place = std::ranges::find(outcome.rules, rule) - outcome.rules.begin();
        if (place == std::ssize(outcome.rules)) outcome.rules.emplace_back(rule);
        for (const std::int64_t part : {event.time, std::int64_t{place}, std::int64_t{event.reason.subcode}})
            outcome.course = 1'000'003 * outcome.course + static_cast<std::size_t>(part);
    }
    outcome.set(Measure::Looping, run.loops && !outcome.rules.empty());
    outcome.set(Measure::Stranded, run.ending == simulator::Ending::Stranded && isHeldByPolicy);
    outcome.set(Measure::Affected, outcome.fate() != Fate::Untouched);
    outcome.set(Measure::CutShort, isCutShort && !outcome.is(Measure::Affected));
    if (outcome.is(Measure::Affected))
        outcome.leastLost = outcome.mostLost = std::llround(std::min(run.coreHoursLost * base::kHour, 1e12));
    return outcome;
}

JobOutcome Replayer::replay(readers::Trace& trace, RecordFindings& findings) {
    simulator_.adopt(trace);
    live_ = &pruner_.prune(policy(), trace);
    JobOutcome outcome = replayAttemptShapes(trace);
    for (const base::Assumption& assumption : policy().assumptions())
        if (assumption.kind != "refused-job") findings.add(assumption);
    if (const std::optional<policy::Refusal>& refusal = policy().refusal()) {
        outcome = {.rules = {refusal->rule}};
        for (const Measure measure : {Measure::Replayed, Measure::Affected, Measure::Refused}) outcome.set(measure);
    }
    for (const base::Assumption& assumption : onMachine_) findings.add(assumption);
    if (trace.gaps.hidesAttempts() && outcome.fate() == Fate::Untouched && hasRules()) outcome.doubt(false);
    allowForLacks(trace, outcome, findings);
    addRareAssumptions(trace, findings);
    return outcome;
}

void Replayer::allowForLacks(const readers::Trace& trace, JobOutcome& outcome, RecordFindings& findings) const {
    const policy::RecordLacks lacks = needs_.lacksOf(policy(), trace);
    findings.add(lacks);
    if (lacks.unknown.empty() ||
        (!accepted_.empty() && std::ranges::all_of(lacks.unknown, [&](const std::string& name) {
            return policy::missingAttribute(name).isAcceptedBy(accepted_);
        })))
        return;
    // Whatever the unknown rules do, the job is stopped at the latest when a sound one stops it.
    const auto isUnknown = [&](const std::string& rule) {
        return lacks.ofAllRules || std::ranges::count(lacks.rules, rule) > 0;
    };
    outcome.doubt(outcome.is(Measure::Affected) && std::ranges::none_of(outcome.rules, isUnknown));
    for (const std::string& rule : lacks.rules)
        if (std::ranges::count(outcome.rules, rule) == 0) outcome.rules.push_back(rule);
}

JobOutcome Replayer::replayAttemptShapes(readers::Trace& trace) {
    using policy::Attr;
    JobOutcome outcome = replayUsageShapes(trace);
    // An attempt that a policy stopped says little, but a later one shows what the job does when it is left to run.
    if (outcome.is(Measure::CutShort) && trace.attempts.size() > 1) {
        readers::Trace later = withoutStoppedAttempts(trace);
        JobOutcome other = later.attempts.size() < trace.attempts.size() ? replayUsageShapes(later) : outcome;
        if (other.is(Measure::Affected) || other.is(Measure::MaybeAffected)) return other;
    }
    const int averaged = trace.gaps.averagedAttempts;
    if (averaged == 0 || !hasRules()) return outcome;
    const auto reads = [&](std::initializer_list<Attr> attrs) {
        return std::ranges::any_of(attrs, [&](Attr attr) { return live_->isRead[policy::slotOf(attr)] != 0; });
    };
    // The real job did go on to its last attempt, so an exit that its own policy takes as final is not the one it had.
    const auto wasImpossible = [&] {
        return keepsOwnPolicy_ && completedAttempt_ > 0 && completedAttempt_ <= averaged;
    };
    const auto tryShape = [&](readers::Trace shaped) {
        const bool replaces = wasImpossible();
        const JobOutcome other = replayUsageShapes(shaped);
        if (!wasImpossible() && replaces) outcome = other;
        if (!wasImpossible()) outcome.widen(other);
        completedAttempt_ = 0;
    };
    if (reads({Attr::ExitCode}) &&
        trace.attempts[static_cast<std::size_t>(averaged - 1)].ending == readers::Attempt::Ending::Exit)
        tryShape(withOtherEarlierExits(trace));
    if (averaged == 1) return outcome;
    completedAttempt_ = 0;
    tryShape(withOneLongAttempt(trace, false));
    if (reads({Attr::NumJobStarts, Attr::NumShadowStarts, Attr::JobRunCount}))
        tryShape(withOneLongAttempt(trace, true));
    return outcome;
}

JobOutcome Replayer::replayUsageShapes(readers::Trace& trace) {
    using Cpu = UsageShape::Cpu;
    const auto replayAsItIs = [&] { return outcomeOf(simulator_.run(trace, {.outcomeOnly = true, .live = live_})); };
    UsageRead read = usageReadBy(policy(), *live_, trace);
    if (!read.cpu && !read.peaks) return replayAsItIs();
    TraceShaper shaper(trace);
    read.cpu &= shaper.hasIdleTime();
    if (!read.cpu && !read.peaks) return replayAsItIs();

    // Most jobs come nowhere near a rule, and one run between the least and the most usage shows that.
    shaper.apply({read.cpu ? Cpu::Early : Cpu::Even, false});
    mostUsage_ = trace.attempts;
    shaper.apply({read.cpu ? Cpu::Late : Cpu::Even, read.peaks});
    const simulator::Run least = simulator_.run(trace, {.outcomeOnly = true, .live = live_, .mostUsage = &mostUsage_});
    JobOutcome outcome = least.dependsOnUsage ? replayOtherUsage(trace, shaper, read, least) : outcomeOf(least);
    shaper.apply({});
    return outcome;
}

JobOutcome Replayer::replayOtherUsage(const readers::Trace& trace, TraceShaper& shaper, UsageRead read,
                                      const simulator::Run& least) {
    using Cpu = UsageShape::Cpu;
    const auto replayAs = [&](UsageShape shape) {
        shaper.apply(shape);
        return outcomeOf(simulator_.run(trace, {.outcomeOnly = true, .live = live_, .withinLastBounds = true}));
    };
    // A job that only a late start of its work would harm is mostly safe from even use upwards, and bounds show that.
    const auto* const most = read.peaks ? nullptr : &mostUsage_;
    shaper.apply({});
    const simulator::Run even =
        simulator_.run(trace, {.outcomeOnly = true, .live = live_, .mostUsage = most, .withinLastBounds = true});
    JobOutcome outcome = outcomeOf(even);
    const std::size_t usualCourse = outcome.course;
    bool areAlike = true;
    const auto add = [&](const JobOutcome& other) {
        areAlike &= other.course == usualCourse;
        outcome.widen(other);
        // So that it compares equal with a job's outcome under a policy that took fewer runs to show the same.
        if (areAlike) outcome.course = usualCourse;
    };
    if (!read.cpu || !read.peaks) {
        add(outcomeOf(least));
        if (read.cpu && even.dependsOnUsage) add(replayAs({Cpu::Early, false}));
        return outcome;
    }
    add(replayAs({Cpu::Late, false}));
    const JobOutcome early = replayAs({Cpu::Early, true});
    add(early);
    // If no rule reads both, and only CPU rules stopped a run and none the last, the rules on peaks have seen early
    // and late ones, and the other two shapes could show no rule anything new.
    if (!early.rules.empty() || !readCpuApart(outcome.rules, policy(), trace)) {
        add(outcomeOf(least));
        add(replayAs({Cpu::Early, false}));
    }
    return outcome;
}

}  // namespace holdcheck::backtester
