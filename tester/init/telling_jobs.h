#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tester/init/sample_job.h"
#include "tester/inputs.h"

namespace holdcheck::tester {

/// A job that is worth a test.
struct TellingJob {
    std::string name;
    std::vector<std::string> settings;  ///< As SampleJob::settings().
};

/// A test with those settings. With `expectsToday`, it expects what the policy does; else nothing in particular.
using TestMaker = std::function<TestCase(const std::vector<std::string>& settings, bool expectsToday)>;

/// The jobs just under and just over each threshold of a policy, and others that notice a mutant which neither those
/// nor the `written` tests do. Throws InputError.
std::vector<TellingJob> findTellingJobs(const std::vector<TestCase>& written, const TestMaker& makeTest,
                                        TestInputs& inputs);

}  // namespace holdcheck::tester
