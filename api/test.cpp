#include "commands/test.h"

#include <fmt/core.h>

#include "api/bridge.h"

namespace holdcheck {
namespace {

TestedCase::Status publicStatus(commands::TestStatus status) {
    switch (status) {
    case commands::TestStatus::Passed: return TestedCase::Status::Passed;
    case commands::TestStatus::Failed: return TestedCase::Status::Failed;
    case commands::TestStatus::Errored: return TestedCase::Status::Errored;
    case commands::TestStatus::Skipped: break;
    }
    return TestedCase::Status::Skipped;
}

TestedCase publicCase(const commands::TestOutcome& outcome) {
    TestedCase result{outcome.file, outcome.name, outcome.release ? outcome.release->text() : "",
                      publicStatus(outcome.status)};
    if (outcome.error) result.findings.push_back(api::findingOf(*outcome.error));
    if (!outcome.failure) return result;
    for (const tester::Mismatch& mismatch : outcome.failure->mismatches) {
        base::Diagnostic failure(fmt::format("expected: {}; actual: {}", mismatch.expected, mismatch.actual));
        if (!mismatch.help.empty()) failure.help(mismatch.help);
        result.findings.push_back(
            api::findingOf(failure.as(base::Severity::Error, "test-failed").label(mismatch.place)));
    }
    for (const base::Diagnostic& evidence : outcome.failure->evidence)
        result.findings.push_back(api::findingOf(evidence));
    return result;
}

}  // namespace

TestRun test(const std::vector<std::string>& paths, const Pool& pool, const TestOptions& options) {
    return api::withPublicErrors([&] {
        if (!pool.htcondor.empty() || !pool.config.empty() || !pool.macros.empty())
            throw base::InputError("each test names its own release, configuration and macros, so the pool must not");
        TestRun run;
        commands::TestRequest request{
            .pool = api::requestOf(pool, run.warnings), .paths = paths, .filter = options.only};
        if (options.coverage) request.coverage.emplace();
        if (options.mutate) request.mutation.emplace();
        const commands::TestResult result = commands::test(request);
        for (const commands::TestOutcome& outcome : result.outcomes) run.cases.push_back(publicCase(outcome));
        run.passed = !result.fails() && result.count(commands::TestStatus::Errored) == 0;
        if (result.coverage) run.percentCovered = result.coverage->percent();
        if (result.mutation) run.percentKilled = result.mutation->percent();
        run.assumptions = api::assumptionsOf(result.assumed);
        return run;
    });
}

}  // namespace holdcheck
