#pragma once

#include "policy/policy.h"
#include "tester/files/test_case.h"

namespace holdcheck::tester {

/// An attribute that nothing reads is harmless, unless it is close to one that something does.
std::optional<base::Diagnostic> misspeltAttribute(const std::string& name, const policy::Policy& policy);
/// A macro may be a knob that only HTCondor reads, so it counts only if it is close to one of the policy's own.
std::optional<base::Diagnostic> misspeltMacro(const std::string& name, const policy::Policy& policy);

/// Throws InputError for a misspelt status, kind, attribute or macro, which could let the test pass by accident.
void checkTestNames(const TestCase& test, const policy::Policy& policy, const readers::Trace& trace);

}  // namespace holdcheck::tester
