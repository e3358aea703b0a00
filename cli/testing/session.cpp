#include "cli/testing/session.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "tester/files/test_file.h"

namespace holdcheck::cli {
namespace {

using base::Diagnostic;
using base::InputError;
using TestStatus = TestReport::Status;

class TestSessionRunner {
public:
    TestSessionRunner(const Arguments& arguments, const std::vector<std::string>& paths, Console& console)
        : arguments_(arguments),
          console_(console),
          policyInputs_(arguments, paths),
          inputs_(policyInputs_.options({})) {
        session_.coverage = scoreAskedFor("--coverage", "--min-coverage");
        session_.mutation = scoreAskedFor("--mutate", "--min-killed");
    }

    const base::Files& files() const { return policyInputs_.files(); }

    void runFile(const std::string& path) {
        console_.progress(path);
        try {
            for (tester::TestCase& test : tester::readTestFile(policyInputs_.files().read(path), policyInputs_.files()))
                runCase(path, std::move(test));
        } catch (const InputError& error) {
            const base::Location place = error.diagnostic().location();
            session_.outcomes.push_back({.file = path,
                                         .place = place ? place : base::fileLocation(path),
                                         .status = TestStatus::Errored,
                                         .error = error.diagnostic()});
        }
    }

    TestSession finish() && {
        console_.complain(inputs_.warnings());
        if (session_.count(TestStatus::Skipped) == std::ssize(session_.outcomes))
            throw InputError(
                fmt::format("no test has `{}` in its name", base::listed(arguments_.values("--run"), "or")));
        if (session_.coverage) measureCoverage();
        if (session_.mutation) tryMutants();
        return std::move(session_);
    }

private:
    std::optional<TestScore> scoreAskedFor(const std::string& flag, const std::string& thresholdFlag) const {
        const TestScore score{.threshold = arguments_.integer(thresholdFlag, 0, 100)};
        return arguments_.has(flag) || score.threshold ? std::optional(score) : std::nullopt;
    }

    bool isSelected(const tester::TestCase& test) const {
        const std::string name = base::lower(fmt::format("{} [{}]", test.name, test.release.text()));
        return !arguments_.has("--run") ||
               std::ranges::any_of(arguments_.values("--run"), [&](const std::string& part) {
                   return name.find(base::lower(part)) != std::string::npos;
               });
    }

    void runCase(const std::string& path, tester::TestCase test) {
        TestOutcome& outcome =
            session_.outcomes.emplace_back(TestOutcome{path, test.name, test.place, test.release, TestStatus::Skipped});
        if (!isSelected(test)) return;
        try {
            outcome.failure = runTest(test, inputs_, session_.coverage ? &coverage_ : nullptr);
            outcome.status = outcome.failure ? TestStatus::Failed : TestStatus::Passed;
        } catch (const InputError& error) {
            outcome.error = error.diagnostic();
            outcome.status = TestStatus::Errored;
        }
        if (!outcome.error && (session_.coverage || session_.mutation)) ran_.push_back(std::move(test));
    }

    void measureCoverage() {
        for (const tester::TestCase& test : ran_) completeCoverage(test, inputs_, coverage_);
        session_.conditions = coverage_.conditions();
        session_.coverage->total = session_.conditions.size();
        session_.coverage->reached = std::ranges::count_if(session_.conditions, &tester::CoveredCondition::isCovered);
    }

    void tryMutants() {
        if (session_.count(TestStatus::Failed) + session_.count(TestStatus::Errored) > 0) {
            session_.mutation.reset();
            return console_.complain(Diagnostic("mutants are tried only when all tests pass").as(base::Severity::Note));
        }
        tester::MutationResult result =
            tester::mutate(ran_, inputs_.options(), [&](std::size_t done, std::size_t total) {
                console_.progress(fmt::format("mutant {} of {}", done + 1, total));
            });
        session_.mutation->total = result.tried;
        session_.mutation->reached = result.tried - result.survivors.size();
        session_.survivors = std::move(result.survivors);
    }

    const Arguments& arguments_;
    Console& console_;
    PolicyInputs policyInputs_;
    tester::TestInputs inputs_;
    tester::Coverage coverage_;
    std::vector<tester::TestCase> ran_;
    TestSession session_;
};

}  // namespace

double TestScore::percent() const {
    const std::size_t tenths = total == 0 ? 1000 : 1000 * reached / total;
    return static_cast<double>(tenths) / 10;
}

long TestSession::count(TestStatus status) const { return std::ranges::count(outcomes, status, &TestOutcome::status); }

int TestSession::exitStatus() const {
    if (count(TestStatus::Errored) > 0) return kExitCannotRun;
    const bool fallsShort = (coverage && coverage->fallsShort()) || (mutation && mutation->fallsShort());
    return count(TestStatus::Failed) > 0 || fallsShort ? kExitFindings : kExitFine;
}

TestSession runTestSession(const Arguments& arguments, Console& console) {
    TestSessionRunner runner(arguments, arguments.values("PATH"), console);
    const std::vector<std::string> files = tester::findTestFiles(
        arguments.has("PATH") ? arguments.values("PATH") : std::vector<std::string>{"."}, runner.files());
    if (files.empty())
        throw InputError(Diagnostic(fmt::format("found no `*{}` file", tester::kTestFileSuffix))
                             .help("`holdcheck init POLICY` writes one"));
    for (const std::string& file : files) runner.runFile(file);
    return std::move(runner).finish();
}

}  // namespace holdcheck::cli
