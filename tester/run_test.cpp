#include "tester/run_test.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "policy/policy_loader.h"
#include "simulator/report/findings.h"
#include "simulator/report/labels.h"
#include "simulator/sweep.h"
#include "tester/for_all_proof.h"
#include "tester/names.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using simulator::Conditions;

RunUntil replayOf(const PreparedTest& prepared, const Conditions& conditions) {
    return [&prepared, conditions](base::Seconds time) {
        Conditions shorter = conditions;
        shorter.until = time;
        return prepared.run(shorter).run;
    };
}

void addValuesBehind(const Mismatch& mismatch, const RunUntil& replay, std::vector<Diagnostic>& evidence) {
    if (!mismatch.time || (mismatch.roles.empty() && !mismatch.expression)) return;
    const simulator::Run run = replay(*mismatch.time);
    const simulator::Moment moment = momentAt(run, *mismatch.time);
    const std::string when = "at " + base::formatClock(moment.time);
    const auto add = [&](Diagnostic finding) {
        if (std::ranges::count(evidence, finding.message, &Diagnostic::message) == 0)
            evidence.push_back(std::move(finding));
    };
    for (const policy::RulePtr& rule : run.lastRules) {
        if (std::ranges::count(mismatch.roles, rule->role) > 0) add(simulator::explainRule(*rule, moment, when));
    }
    if (!mismatch.expression || mismatch.expression->root.operands.empty()) return;
    const evaluator::Step step = evaluator::explain(mismatch.expression, moment.ad, moment.context);
    Diagnostic finding(fmt::format("the expression is {} {}", simulator::briefly(step.value), when));
    simulator::labelDecidingClauses(finding.as(base::Severity::Note), step);
    add(std::move(finding));
}

struct FailedTiming {
    TestFailure failure;
    RunUntil replay;
};

std::optional<FailedTiming> firstFailedTiming(const TestCase& test, const PreparedTest& prepared,
                                              CoverageWatcher* watcher, base::Assumptions* assumptions = nullptr) {
    const std::vector<Conditions> timings =
        test.sweep ? simulator::sweepConditions(*prepared.simulator, *prepared.trace, prepared.conditions)
                   : std::vector{prepared.conditions};
    for (const Conditions& conditions : timings) {
        TestedRun tested = prepared.run(conditions, watcher);
        simulator::Run& run = tested.run;
        if (watcher != nullptr) watcher->finished(run);
        if (assumptions != nullptr) assumptions->add(run.assumptions);
        RunUntil replay = replayOf(prepared, conditions);
        std::vector<Mismatch> mismatches = mismatchesOf(test, run, tested.facts, replay);
        if (mismatches.empty()) continue;
        const std::string timing = &conditions == &timings.front() ? "" : simulator::flagsFor(conditions);
        return FailedTiming{{std::move(mismatches), std::move(run), timing}, std::move(replay)};
    }
    return std::nullopt;
}

}  // namespace

TestVerdict runTest(const TestCase& test, TestInputs& inputs, Coverage* coverage) {
    if (test.forAll) return proveTest(test, inputs);
    const PreparedTest prepared = inputs.prepare(test);
    const policy::Policy& policy = prepared.simulator->policy();
    checkTestNames(test, policy, *prepared.trace);
    std::optional<CoverageWatcher> watcher;
    if (coverage != nullptr) watcher.emplace(*coverage, policy, CoverageWatcher::Pace::Skipping);
    TestVerdict verdict;
    std::optional<FailedTiming> failed =
        firstFailedTiming(test, prepared, watcher ? &*watcher : nullptr, &verdict.assumptions);
    if (policy::isEmpty(policy))
        inputs.warn({Diagnostic("there is no policy expression to test")
                         .as(base::Severity::Warning, "no-policy")
                         .label(test.place)});
    if (!failed) return verdict;

    TestFailure& failure = verdict.failure.emplace(std::move(failed->failure));
    for (const Mismatch& mismatch : failure.mismatches) addValuesBehind(mismatch, failed->replay, failure.evidence);
    failure.hasRun = !policy.refusal();
    if (const std::optional<policy::Refusal>& refusal = policy.refusal()) failure.evidence.push_back(refusal->detail);
    std::ranges::move(simulator::findingsOf(failure.run, {}, simulator::AttributeHint::TestKey),
                      std::back_inserter(failure.evidence));
    return verdict;
}

void completeCoverage(const TestCase& test, TestInputs& inputs, Coverage& coverage) {
    if (test.forAll) return;
    const PreparedTest prepared = inputs.prepare(test);
    CoverageWatcher watcher(coverage, prepared.simulator->policy(), CoverageWatcher::Pace::EveryCheck);
    try {
        if (watcher.mayLearnWhileRunning()) firstFailedTiming(test, prepared, &watcher);
    } catch (const base::LimitError&) {
        return;  // Too long to step through; what was seen on the way still counts.
    }
}

bool stillPasses(const TestCase& test, TestInputs& inputs) {
    if (test.forAll) return !proveTest(test, inputs).failure;
    return !firstFailedTiming(test, inputs.prepare(test), nullptr);
}

}  // namespace holdcheck::tester
