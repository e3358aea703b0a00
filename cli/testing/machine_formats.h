#pragma once

#include "cli/render/ci_formats.h"
#include "commands/test.h"

namespace holdcheck::cli {

std::string renderTestJson(const commands::TestResult& result);

/// For the CI formats: the tests, then a failure for each gap that keeps a score under its threshold.
std::vector<TestReport> testReportsOf(const commands::TestResult& result);

}  // namespace holdcheck::cli
