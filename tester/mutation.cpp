#include "tester/mutation.h"

#include <algorithm>
#include <tuple>

#include "base/files.h"
#include "base/limits.h"
#include "tester/policy_parts.h"
#include "tester/run_test.h"

namespace holdcheck::tester {
namespace {

using TestList = std::vector<const TestCase*>;

enum class MutantFate { Killed, Survived, Invalid };

/// Moves a test that kills the mutant to the front, as it is likely to kill the next one too.
MutantFate fateOfMutant(TestList& tests, TestInputs& inputs) {
    const auto notices = [&](const TestCase* test) {
        try {
            return !stillPasses(*test, inputs);
        } catch (const base::LimitError&) {
            return true;
        }
    };
    try {
        const auto killer = std::ranges::find_if(tests, notices);
        if (killer == tests.end()) return MutantFate::Survived;
        std::rotate(tests.begin(), killer, killer + 1);
        return MutantFate::Killed;
    } catch (const base::InputError&) {
        return MutantFate::Invalid;
    }
}

}  // namespace

MutationResult mutate(const std::vector<TestCase>& tests, const readers::ReadOptions& options,
                      const std::function<void(std::size_t, std::size_t)>& progress) {
    TestInputs inputs(options);
    std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>, Mutant> mutants;
    std::map<std::string, TestList> testsOfFile;
    for (const TestCase& test : tests) {
        for (const Mutant& mutant : mutantsOf(inputs.simulatorFor(test)->policy())) {
            const std::string file = base::normalPath(mutant.place.source->name());
            mutants.try_emplace({file, mutant.place.span.begin, mutant.place.span.end, mutant.replacement}, mutant);
            TestList& readers = testsOfFile[file];
            if (readers.empty() || readers.back() != &test) readers.push_back(&test);
        }
    }
    MutationResult result;
    std::size_t done = 0;
    for (const auto& [key, mutant] : mutants) {
        progress(done++, mutants.size());
        const MutatedFiles files(*options.files, mutant);
        inputs.useFiles(files);
        const MutantFate fate = fateOfMutant(testsOfFile[std::get<0>(key)], inputs);
        if (fate != MutantFate::Invalid) ++result.tried;
        if (fate == MutantFate::Survived) result.survivors.push_back(mutant);
    }
    return result;
}

}  // namespace holdcheck::tester
