#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tester/inputs.h"

namespace holdcheck::tester {

/// A test file whose expectations say what the policy does now.
struct RenewedFile {
    /// One expectation that was rewritten.
    struct Change {
        std::size_t line = 0;
        std::string test;
        std::string expected;
        std::string actual;
    };

    std::string path;
    std::string text;  ///< As it is to be saved; empty if nothing changed.
    std::vector<Change> changes;
};

/// Rewrites the values that the chosen tests no longer meet, and nothing else. A value stays if another test that
/// shares it still needs it, or if the run cannot show what it should be. No file is written. Throws InputError.
RenewedFile renewExpectations(const base::SourcePtr& file, TestInputs& inputs,
                              const std::function<bool(const TestCase&)>& isChosen);

}  // namespace holdcheck::tester
