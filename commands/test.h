#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "commands/assumed.h"
#include "commands/pool_request.h"
#include "tester/mutation.h"
#include "tester/renewal.h"
#include "tester/run_test.h"

namespace holdcheck::commands {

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

TestScore coverageOf(std::span<const tester::CoveredCondition> conditions);

struct TestRequest {
    PoolRequest pool;                   ///< Each test names its own releases, configuration and macros.
    std::vector<std::string> paths;     ///< Test files and folders; the current folder if there are none.
    std::vector<std::string> filter;    ///< Only the tests with one of these in their name or release.
    std::optional<TestScore> coverage;  ///< Set to measure it, with any threshold; likewise the next.
    std::optional<TestScore> mutation;
    bool updates = false;  ///< Renew the expectations first, and run the tests as they then are.
    std::function<void(const std::string&)> onProgress = [](const std::string& /*step*/) {};
};

enum class TestStatus { Passed, Failed, Errored, Skipped };

/// One case on one release, or a file that could not be read.
struct TestOutcome {
    std::string file;
    std::string name;  ///< Empty for a file.
    base::Location place;
    std::optional<htcondor::Release> release;
    TestStatus status = TestStatus::Passed;
    std::optional<tester::TestFailure> failure;
    std::optional<base::Diagnostic> error;
};

struct TestResult {
    std::vector<tester::RenewedFile> renewed;  ///< Saving them is left to the caller.
    std::vector<TestOutcome> outcomes;
    std::vector<tester::CoveredCondition> conditions;
    std::optional<TestScore> coverage;
    std::vector<tester::Mutant> survivors;
    std::optional<TestScore> mutation;
    Assumed assumed = Assumed();  ///< Each test that rests on an open one has failed.

    long count(TestStatus status) const;
    /// Whether a test failed or a score is under its threshold.
    bool fails() const;
};

/// Finds, reads and runs the tests. Throws InputError if there are none.
TestResult test(const TestRequest& request);

}  // namespace holdcheck::commands
