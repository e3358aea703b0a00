#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/render/ci_formats.h"
#include "tester/mutation.h"
#include "tester/run_test.h"

namespace holdcheck::cli {

/// One case on one release, or a file that could not be read.
struct TestOutcome {
    std::string file;
    std::string name;  ///< Empty for a file.
    base::Location place;
    std::optional<htcondor::Release> release;
    TestReport::Status status = TestReport::Status::Passed;
    std::optional<tester::TestFailure> failure;
    std::optional<base::Diagnostic> error;
};

/// A share that must reach a threshold, if one was given.
struct TestScore {
    std::size_t reached = 0;
    std::size_t total = 0;
    std::optional<long long> threshold;

    /// Rounded down to a tenth, so that 100 means all.
    double percent() const;
    /// 0 of 0 shows nothing, so it meets no threshold.
    bool fallsShort() const { return threshold && (total == 0 || percent() < static_cast<double>(*threshold)); }
};

/// All that one `test` command line found.
struct TestSession {
    std::vector<TestOutcome> outcomes;
    std::vector<tester::CoveredCondition> conditions;
    std::optional<TestScore> coverage;
    std::vector<tester::Mutant> survivors;
    std::optional<TestScore> mutation;

    long count(TestReport::Status status) const;
    int exitStatus() const;
};

/// Finds, reads and runs the tests. Progress and warnings go to the console.
TestSession runTestSession(const Arguments& arguments, Console& console);

}  // namespace holdcheck::cli
