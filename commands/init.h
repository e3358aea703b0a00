#pragma once

#include <string>

#include "commands/test.h"

namespace holdcheck::commands {

struct InitRequest {
    PoolRequest pool;
    std::string policy;  ///< A submit file, a config file or a config.d folder.
};

/// A test file that expects just what the policy does today. Saving it is left to the caller.
struct InitResult {
    std::string path;
    std::string text;
    std::size_t tests = 0;
    TestScore coverage;
    Assumed assumed;  ///< The file accepts them all.
};

/// Where the tests of a policy belong. Its folder must exist before init() is called. Throws InputError.
std::string testFileOf(const InitRequest& request);

/// Throws InputError, also if the file is there already or there is nothing to test.
InitResult init(const InitRequest& request);

}  // namespace holdcheck::commands
