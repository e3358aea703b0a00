#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "commands/test.h"

namespace holdcheck::cli {

struct RuleDescription {
    std::string name;
    base::Severity severity = base::Severity::Warning;
    std::string summary;  ///< One line.
    std::string help;     ///< Markdown; may be empty.
};

struct TestReport {
    using Status = commands::TestStatus;

    std::string suite;  ///< The file.
    std::string name;
    base::Location place;
    Status status = Status::Passed;
    std::string message;  ///< One line.
    std::string detail;   ///< Any number of lines.
};

using Diagnostics = std::vector<base::Diagnostic>;

/// `sarif`, `junit`, `github`, `gitlab` and `line`.
const std::vector<std::string>& ciFormatNames();

/// Findings in one of ciFormatNames(). SARIF describes those of `rules` that fired. Assumptions follow as
/// findings; in JUnit, only one that blocks the gate is a failure.
std::string renderFindingsForCi(const std::string& format, const Diagnostics& findings,
                                const std::vector<RuleDescription>& rules,
                                const commands::Assumed& assumed = commands::Assumed());

/// Tests in one of ciFormatNames(). JUnit lists them all; in the others, each that failed or errored is a finding.
std::string renderTestsForCi(const std::string& format, const std::vector<TestReport>& tests,
                             const commands::Assumed& assumed = commands::Assumed());

}  // namespace holdcheck::cli
