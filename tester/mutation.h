#pragma once

#include <functional>

#include "tester/inputs.h"
#include "tester/mutants.h"

namespace holdcheck::tester {

struct MutationResult {
    std::size_t tried = 0;
    std::vector<Mutant> survivors;  ///< By file and position.
};

/// Tries each mutant of the policies that `tests` name on those tests, which must all pass. No file is written.
MutationResult mutate(const std::vector<TestCase>& tests, const readers::ReadOptions& options,
                      const std::function<void(std::size_t done, std::size_t total)>& progress);

}  // namespace holdcheck::tester
