#pragma once

#include <string>
#include <vector>

#include "readers/macros/read_options.h"
#include "tester/coverage.h"

namespace holdcheck::tester {

/// The policy of a test file that is yet to be written. Paths are relative to that file.
struct FirstTestsRequest {
    std::string testFile;
    std::string submit;  ///< May be empty.
    std::vector<std::string> config;
    std::vector<htcondor::Release> releases;
};

struct FirstTests {
    std::string text;
    std::size_t count = 0;  ///< 0 if there is no policy to test.
    std::vector<CoveredCondition> conditions;
    base::Assumptions assumptions;
    std::vector<base::Diagnostic> warnings;  ///< What the tests record that is probably a fault.
};

/// A test file that expects just what the policy does today. Macros come from `options`. Throws InputError.
FirstTests writeFirstTests(const FirstTestsRequest& request, const readers::ReadOptions& options);

}  // namespace holdcheck::tester
