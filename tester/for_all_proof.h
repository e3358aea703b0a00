#pragma once

#include "tester/run_test.h"

namespace holdcheck::tester {

/// Proves a `for-all` test, or fails it with a job that breaks it. Throws InputError if it is undecided, if it could
/// never fail, or if there is no `z3`.
TestVerdict proveTest(const TestCase& test, TestInputs& inputs);

}  // namespace holdcheck::tester
