#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "base/diagnostic.h"

namespace holdcheck::base {

/// A bound on what input can make us do. docs/limits.md lists them all.
struct Limit {
    std::string_view name;
    std::size_t value;
    std::string_view unit;

    /// Throws LimitError if `amount` is past the limit.
    void check(std::size_t amount, const Location& location) const {
        if (amount > value) refuse(location);
    }
    /// An overload, since a default `Location` would keep the check from being inlined.
    void check(std::size_t amount) const {
        if (amount > value) refuse();
    }
    [[noreturn]] void refuse(const Location& location) const;
    [[noreturn]] void refuse() const;
    /// The sentence that refuse() uses.
    std::string complaint() const;
    /// Such as "16 MiB" or "20,000 jobs".
    std::string amount() const;
};

/// Its diagnostic has the rule `limit-exceeded`.
class LimitError : public InputError {
public:
    using InputError::InputError;
};

inline constexpr std::size_t kMiB = std::size_t{1} << 20;

inline constexpr Limit kFileSize{"file size", 16 * kMiB, "bytes"};
inline constexpr Limit kDagSize{"DAG size", 128 * kMiB, "bytes in a `.dag` file"};
inline constexpr Limit kLineSize{"line size", 1 * kMiB, "bytes"};
inline constexpr Limit kRecordSize{"record size", 4 * kMiB, "bytes"};
inline constexpr Limit kExpressionSize{"expression size", kMiB / 4, "bytes"};
inline constexpr Limit kNesting{"nesting", 200, "levels of brackets, prefix operators and conditionals"};
inline constexpr Limit kTreeDepth{"expression depth", 2000, "chained operators"};
inline constexpr Limit kMacroSize{"expanded macro size", 1 * kMiB, "bytes"};
inline constexpr Limit kMacroDepth{"macro depth", 100, "macros inside each other"};
inline constexpr Limit kMacroWork{"macro work", 1'000'000, "substitutions"};
inline constexpr Limit kIncludeDepth{"include depth", 20, "files inside each other"};
inline constexpr Limit kIncludeCount{"include count", 1000, "included files"};
inline constexpr Limit kDefinitions{"definitions", 200'000, "settings in one submit file or configuration"};
inline constexpr Limit kProblemsPerFile{"problems", 1000, "problems in one submit file or configuration"};
inline constexpr Limit kHostFileSize{"host file size", 2 * kMiB, "bytes in a program or template that embeds a policy"};
inline constexpr Limit kEmbeddedWork{"embedded work", 2'000'000, "steps to put together what one file embeds"};
inline constexpr Limit kDraftBranches{"branches", 16, "ways through the conditions of one template or description"};
inline constexpr Limit kDraftsPerFile{"embedded descriptions", 200, "descriptions in one file"};
inline constexpr Limit kQueueItems{"queue items", 1'000'000, "items in one `queue` line"};
inline constexpr Limit kMatchingWork{"matching work", 150'000,
                                     "names that `queue matching` finds; a folder searched counts 20"};
inline constexpr Limit kEvaluationSteps{"evaluation steps", 2'000'000, "steps in one evaluation"};
inline constexpr Limit kEvaluationDepth{"evaluation depth", 4000, "operators and references inside each other"};
inline constexpr Limit kStringSize{"string size", 1 * kMiB, "bytes"};
inline constexpr Limit kListSize{"list size", 100'000, "members"};
inline constexpr Limit kRegexWork{"regular-expression work", 1'000'000, "steps in one match"};
inline constexpr Limit kJobsPerFile{"jobs per file", 20'000, "jobs"};
inline constexpr Limit kJobsPerReport{"jobs per report", 1000, "jobs in one `simulate` or `explain`"};
inline constexpr Limit kVariants{"variants", 100, "policies in one backtest, values and releases multiplied out"};
inline constexpr Limit kCauseGroups{"causes", 10'000, "groups in one `explain`"};
inline constexpr Limit kTraceSize{"trace size", 8'000'000, "samples"};
inline constexpr Limit kTraceColumns{"trace width", 1000, "columns"};
inline constexpr Limit kSimulatedEvents{"simulated events", 20'000, "events in one run"};
inline constexpr Limit kSimulationWork{"simulation work", 400'000'000, "steps in one run"};
inline constexpr Limit kAnalysisEffort{"analysis effort", 5'000'000, "steps for one expression"};
inline constexpr Limit kSearchWork{"search work", 35'000'000,
                                   "steps in the runs that `lint` makes for one set of policies"};
inline constexpr Limit kPolicySets{"policy sets", 500, "transforms and routes that set policies in one configuration"};
inline constexpr Limit kMapPatterns{"map patterns", 10'000, "regular expressions in one user map"};
inline constexpr Limit kTransformWork{"transform work", 20'000'000, "steps to take one job through the transforms"};
inline constexpr Limit kFormulaSize{"formula size", 500'000, "terms in one question to the solver"};
inline constexpr Limit kYamlNodes{"YAML size", 200'000, "nodes, aliases expanded"};
inline constexpr Limit kYamlFileSize{"test file size", kMiB / 2, "bytes"};
inline constexpr Limit kYamlNesting{"YAML nesting", 32, "lists and maps inside each other"};
inline constexpr Limit kYamlKeys{"YAML map size", 1000, "keys"};
inline constexpr Limit kTestCases{"test cases", 10'000, "cases in one file, workloads and releases multiplied out"};
inline constexpr Limit kTestCaseBytes{"test case size", 64 * kMiB, "bytes in the cases of one file"};

inline constexpr std::array kAllLimits{
    &kFileSize,        &kLineSize,        &kRecordSize,      &kExpressionSize, &kNesting,       &kTreeDepth,
    &kMacroSize,       &kMacroDepth,      &kMacroWork,       &kIncludeDepth,   &kIncludeCount,  &kDefinitions,
    &kProblemsPerFile, &kHostFileSize,    &kEmbeddedWork,    &kDraftBranches,  &kDraftsPerFile, &kQueueItems,
    &kMatchingWork,    &kEvaluationSteps, &kEvaluationDepth, &kStringSize,     &kListSize,      &kRegexWork,
    &kJobsPerFile,     &kJobsPerReport,   &kVariants,        &kCauseGroups,    &kTraceSize,     &kTraceColumns,
    &kSimulatedEvents, &kSimulationWork,  &kAnalysisEffort,  &kSearchWork,     &kPolicySets,    &kMapPatterns,
    &kDagSize,         &kTransformWork,   &kYamlNodes,       &kYamlFileSize,   &kYamlNesting,   &kYamlKeys,
    &kTestCases,       &kTestCaseBytes,   &kFormulaSize};

}  // namespace holdcheck::base
