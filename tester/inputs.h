#pragma once

#include <map>
#include <memory>
#include <set>

#include "policy/policy_loader.h"
#include "simulator/simulate.h"
#include "tester/files/test_case.h"

namespace holdcheck::tester {

/// All that a run of one test needs.
struct PreparedTest {
    std::shared_ptr<simulator::Simulator> simulator;
    std::shared_ptr<const readers::Trace> trace;
    simulator::Conditions conditions;
};

/// Reads what tests name. Tests share most policies and traces, so the recent ones are kept.
class TestInputs {
public:
    /// Each test brings its own release and macros.
    explicit TestInputs(readers::ReadOptions options) : options_(std::move(options)) {}

    /// Throws InputError.
    PreparedTest prepare(const TestCase& test);
    std::shared_ptr<simulator::Simulator> simulatorFor(const TestCase& test);
    policy::PolicyLoader loaderFor(const TestCase& test) const;
    readers::ReadOptions optionsFor(const TestCase& test) const;

    const readers::ReadOptions& options() const { return options_; }
    /// Reads policies through `files` from now on.
    void useFiles(const base::Files& files);
    /// What the readers skipped or doubted, each once.
    const std::vector<base::Diagnostic>& warnings() const { return warnings_; }
    void warn(const std::vector<base::Diagnostic>& diagnostics);

private:
    policy::Policy readPolicy(const TestCase& test);
    std::shared_ptr<const readers::Trace> traceFor(const TestCase& test, const policy::Policy& policy);
    readers::Trace readTraceFile(const Written& path, const policy::Policy& policy);

    readers::ReadOptions options_;
    std::map<std::string, std::shared_ptr<simulator::Simulator>> simulators_;
    std::map<std::string, std::shared_ptr<const readers::Trace>> traces_;
    std::vector<base::Diagnostic> warnings_;
    std::set<std::string> warned_;
};

}  // namespace holdcheck::tester
