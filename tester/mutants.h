#pragma once

#include <string>
#include <vector>

#include "policy/policy.h"

namespace holdcheck::tester {

/// A small change to the text of a policy file.
struct Mutant {
    base::Location place;
    std::string replacement;
    bool dropsClause = false;  ///< The replacement is the `true` or `false` that makes the clause count for nothing.

    /// "`>` becomes `<=`", "`a > b` is dropped".
    std::string describe() const;
};

/// A macro that is used twice gives its mutants twice.
std::vector<Mutant> mutantsOf(const policy::Policy& policy);

}  // namespace holdcheck::tester
