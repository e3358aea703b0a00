#pragma once

#include "base/files.h"
#include "tester/files/test_case.h"

namespace holdcheck::tester {

inline constexpr std::string_view kTestFileSuffix = ".test.yaml";

/// Every case of a test file, once for each of its workloads and releases. Throws InputError.
std::vector<TestCase> readTestFile(const base::SourcePtr& source, const base::Files& files);

/// The files among `paths`, and the test files in and below the folders, hidden ones apart. Throws InputError.
std::vector<std::string> findTestFiles(const std::vector<std::string>& paths, const base::Files& files);

}  // namespace holdcheck::tester
