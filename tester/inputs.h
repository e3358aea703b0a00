#pragma once

#include <map>
#include <memory>
#include <set>

#include "policy/policy_loader.h"
#include "readers/submit/dag_node.h"
#include "tester/coverage.h"
#include "tester/expectations.h"

namespace holdcheck::tester {

/// The tries of a DAG's node follow one another in one run.
struct TestedRun {
    simulator::Run run;
    RunFacts facts;
};

/// All that a run of one test needs.
struct PreparedTest {
    std::shared_ptr<simulator::Simulator> simulator;
    std::shared_ptr<const readers::Trace> trace;
    simulator::Conditions conditions;
    std::shared_ptr<const readers::DagNode> node;  ///< May be null.
    std::function<std::shared_ptr<simulator::Simulator>(int retry)> simulatorOfTry;

    /// `watcher` may be null. Throws InputError.
    TestedRun run(const simulator::Conditions& timing, CoverageWatcher* watcher = nullptr) const;
};

/// Reads what tests name. Tests share most policies and traces, so the recent ones are kept.
class TestInputs {
public:
    /// Each test brings its own release and macros.
    explicit TestInputs(readers::ReadOptions options) : options_(std::move(options)) {}

    /// The result must not outlive `test`. Throws InputError.
    PreparedTest prepare(const TestCase& test);
    std::shared_ptr<simulator::Simulator> simulatorFor(const TestCase& test) { return policyOf(test, 0).simulator; }
    static policy::PolicyFiles filesFor(const TestCase& test);
    readers::ReadOptions optionsFor(const TestCase& test) const;

    const readers::ReadOptions& options() const { return options_; }
    /// Reads policies through `files` from now on.
    void useFiles(const base::Files& files);
    /// What the readers skipped or doubted, each once.
    const std::vector<base::Diagnostic>& warnings() const { return warnings_; }
    void warn(const std::vector<base::Diagnostic>& diagnostics);

private:
    struct ReadPolicy {
        std::shared_ptr<simulator::Simulator> simulator;
        std::shared_ptr<const readers::DagNode> node;
    };

    policy::PolicyLoader loaderFor(const TestCase& test) const;
    ReadPolicy policyOf(const TestCase& test, int retry);
    ReadPolicy readPolicy(const TestCase& test, int retry);
    std::shared_ptr<const readers::Trace> traceFor(const TestCase& test, const policy::Policy& policy);
    readers::Trace readTraceFile(const Written& path, const policy::Policy& policy);

    readers::ReadOptions options_;
    std::map<std::string, ReadPolicy> simulators_;
    std::map<std::string, std::shared_ptr<const simulator::Machines>> machines_;
    std::map<std::string, std::shared_ptr<const readers::Trace>> traces_;
    std::vector<base::Diagnostic> warnings_;
    std::set<std::string> warned_;
};

}  // namespace holdcheck::tester
