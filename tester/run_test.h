#pragma once

#include "tester/coverage.h"
#include "tester/expectations.h"
#include "tester/inputs.h"

namespace holdcheck::tester {

struct TestFailure {
    std::vector<Mismatch> mismatches;
    simulator::Run run;
    std::string timing;                      ///< Which point of the sweep, as `simulate` flags; else empty.
    std::vector<base::Diagnostic> evidence;  ///< The values that decided what happened, and what did not.
    bool hasRun = true;                      ///< A property that is broken has none.
};

struct TestVerdict {
    std::optional<TestFailure> failure;
    base::Assumptions assumptions;  ///< A blocking one that the test does not accept is a failure.
};

/// `coverage` may be null. Throws InputError if the test cannot be run.
TestVerdict runTest(const TestCase& test, TestInputs& inputs, Coverage* coverage = nullptr);

/// runTest() jumps over checks at which nothing fires. Once all tests have had that, this steps through them, if they
/// could show a condition that is still not covered.
void completeCoverage(const TestCase& test, TestInputs& inputs, Coverage& coverage);

/// The verdict alone, for a test that runTest() has accepted.
bool stillPasses(const TestCase& test, TestInputs& inputs);

}  // namespace holdcheck::tester
