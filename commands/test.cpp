#include "commands/test.h"

#include <fmt/core.h>

#include <algorithm>

#include "tester/files/test_file.h"

namespace holdcheck::commands {
namespace {

class TestRunner {
public:
    explicit TestRunner(const TestRequest& request)
        : request_(request),
          pool_(request.pool, request.paths),
          inputs_(pool_.options({})),
          result_{.coverage = request.coverage, .mutation = request.mutation} {}

    TestResult run() && {
        const std::vector<std::string> files = tester::findTestFiles(
            request_.paths.empty() ? std::vector<std::string>{"."} : request_.paths, pool_.files());
        if (files.empty())
            throw base::InputError(base::Diagnostic(fmt::format("found no `*{}` file", tester::kTestFileSuffix))
                                       .help("`holdcheck init POLICY` writes one"));
        for (const std::string& file : files) runFile(file);
        pool_.say(inputs_.warnings());
        if (result_.count(TestStatus::Skipped) == std::ssize(result_.outcomes))
            throw base::InputError(fmt::format("no test has `{}` in its name", base::listed(request_.filter, "or")));
        if (result_.coverage) measureCoverage();
        if (result_.mutation) tryMutants();
        return std::move(result_);
    }

private:
    void runFile(const std::string& path) {
        request_.onProgress(path);
        try {
            for (tester::TestCase& test : tester::readTestFile(read(path), pool_.files()))
                runCase(path, std::move(test));
        } catch (const base::InputError& error) {
            const base::Location place = error.diagnostic().location();
            result_.outcomes.push_back({.file = path,
                                        .place = place ? place : base::fileLocation(path),
                                        .status = TestStatus::Errored,
                                        .error = error.diagnostic()});
        }
    }

    base::SourcePtr read(const std::string& path) {
        base::SourcePtr file = pool_.files().read(path);
        if (!request_.updates) return file;
        if (path == "-") throw base::InputError("standard input cannot be updated");
        tester::RenewedFile renewed =
            tester::renewExpectations(file, inputs_, [&](const tester::TestCase& test) { return isSelected(test); });
        if (renewed.changes.empty()) return file;
        return base::makeSource(path, result_.renewed.emplace_back(std::move(renewed)).text);
    }

    bool isSelected(const tester::TestCase& test) const {
        const std::string name = base::lower(fmt::format("{} [{}]", test.name, test.release.text()));
        return request_.filter.empty() || std::ranges::any_of(request_.filter, [&](const std::string& part) {
                   return name.find(base::lower(part)) != std::string::npos;
               });
    }

    void runCase(const std::string& path, tester::TestCase test) {
        TestOutcome& outcome =
            result_.outcomes.emplace_back(TestOutcome{path, test.name, test.place, test.release, TestStatus::Skipped});
        if (!isSelected(test)) return;
        std::ranges::copy(request_.pool.accepted, std::back_inserter(test.accepted));
        try {
            tester::TestVerdict verdict = runTest(test, inputs_, result_.coverage ? &coverage_ : nullptr);
            result_.assumed.add(verdict.assumptions, test.accepted);
            outcome.failure = std::move(verdict.failure);
            outcome.status = outcome.failure ? TestStatus::Failed : TestStatus::Passed;
        } catch (const base::InputError& error) {
            outcome.error = error.diagnostic();
            outcome.status = TestStatus::Errored;
        }
        if (!outcome.error && (result_.coverage || result_.mutation)) ran_.push_back(std::move(test));
    }

    void measureCoverage() {
        for (const tester::TestCase& test : ran_) completeCoverage(test, inputs_, coverage_);
        result_.conditions = coverage_.conditions();
        result_.coverage = coverageOf(result_.conditions);
        result_.coverage->threshold = request_.coverage->threshold;
    }

    void tryMutants() {
        if (result_.count(TestStatus::Failed) + result_.count(TestStatus::Errored) > 0) {
            result_.mutation.reset();
            return pool_.say({base::Diagnostic("mutants are tried only when all tests pass").as(base::Severity::Note)});
        }
        tester::MutationResult mutation =
            tester::mutate(ran_, inputs_.options(), [&](std::size_t done, std::size_t total) {
                request_.onProgress(fmt::format("mutant {} of {}", done + 1, total));
            });
        result_.mutation->total = mutation.tried;
        result_.mutation->reached = mutation.tried - mutation.survivors.size();
        result_.survivors = std::move(mutation.survivors);
    }

    const TestRequest& request_;
    PoolInputs pool_;
    tester::TestInputs inputs_;
    tester::Coverage coverage_;
    std::vector<tester::TestCase> ran_;
    TestResult result_;
};

}  // namespace

double TestScore::percent() const {
    const std::size_t tenths = total == 0 ? 1000 : 1000 * reached / total;
    return static_cast<double>(tenths) / 10;
}

TestScore coverageOf(std::span<const tester::CoveredCondition> conditions) {
    return {static_cast<std::size_t>(std::ranges::count_if(conditions, &tester::CoveredCondition::isCovered)),
            conditions.size()};
}

long TestResult::count(TestStatus status) const { return std::ranges::count(outcomes, status, &TestOutcome::status); }

bool TestResult::fails() const {
    return count(TestStatus::Failed) > 0 || (coverage && coverage->fallsShort()) ||
           (mutation && mutation->fallsShort());
}

TestResult test(const TestRequest& request) { return TestRunner(request).run(); }

}  // namespace holdcheck::commands
