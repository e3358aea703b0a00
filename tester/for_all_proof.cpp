#include "tester/for_all_proof.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "prover/describe.h"
#include "prover/property.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using prover::PropertyResult;

prover::Property propertyOf(const ForAll& forAll, const htcondor::Release& release) {
    const std::vector<std::string_view>& names = prover::outcomeNames();
    return {.where = forAll.where ? grammar::parseOrThrow(*forAll.where, release) : nullptr,
            .outcome =
                static_cast<prover::Property::Outcome>(std::ranges::find(names, forAll.outcome.text) - names.begin()),
            .isAlways = forAll.isAlways,
            .rule = forAll.rule};
}

TestFailure failureOfProof(const ForAll& forAll, std::string actual) {
    const std::string expected = fmt::format("{} {}{}{}", forAll.isAlways ? "always" : "never", forAll.outcome.text,
                                             forAll.rule.empty() ? "" : fmt::format(", for the rule `{}`", forAll.rule),
                                             forAll.where ? ", where " + forAll.where->text() : "");
    return {.mismatches = {{.place = forAll.outcome.place, .expected = expected, .actual = std::move(actual)}},
            .hasRun = false};
}

}  // namespace

TestVerdict proveTest(const TestCase& test, TestInputs& inputs) {
    const ForAll& forAll = *test.forAll;
    // This refuses a policy that does not parse, as it does for any test.
    inputs.simulatorFor(test);
    if (test.route) throw base::InputError("a `for-all` test cannot follow a route", test.route->place);
    const prover::LoadedSubjects loaded = prover::loadSubjects(TestInputs::filesFor(test), inputs.optionsFor(test), 1);
    const prover::ProofSubject& subject = loaded.subjects.front();
    prover::Solver solver;
    const PropertyResult result = prove(propertyOf(forAll, test.release), subject, solver);
    if (result.verdict == PropertyResult::Verdict::Empty)
        throw base::InputError(
            Diagnostic("this property could never fail").label(forAll.outcome.place).note(result.why));
    if (result.verdict == PropertyResult::Verdict::Undecided)
        throw base::InputError(
            Diagnostic("this property is neither proved nor broken").label(forAll.outcome.place).note(result.why));

    TestVerdict verdict{.assumptions = subject.assumptions()};
    if (result.verdict == PropertyResult::Verdict::Broken) {
        verdict.failure = failureOfProof(forAll, fmt::format("{}, for {}", result.why, describe(*result.example)));
        Diagnostic evidence(result.why);
        evidence.as(base::Severity::Note).labels = result.lines;
        if (!result.lines.empty()) verdict.failure->evidence.push_back(std::move(evidence));
        return verdict;
    }
    if (const base::Assumptions open = verdict.assumptions.blocking(test.accepted); !open.empty())
        verdict.failure =
            failureOfProof(forAll, fmt::format("the proof rests on the assumption `{}`", open.begin()->name()));
    for (const bool isOfRounding : {true, false}) {
        for (const std::string& sentence : describe(prover::Idealised{isOfRounding && result.idealised.rounding,
                                                                      !isOfRounding && result.idealised.overflow})) {
            verdict.assumptions.add({.kind = "exact-arithmetic",
                                     .subject = isOfRounding ? "rounding" : "overflow",
                                     .weight = base::Assumption::Weight::Default,
                                     .detail = Diagnostic(sentence).label(forAll.outcome.place)});
        }
    }
    return verdict;
}

}  // namespace holdcheck::tester
