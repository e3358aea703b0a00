#include "tester/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "grammar/parser.h"
#include "policy/policy_loader.h"
#include "simulator/machine/read_machines.h"
#include "simulator/node_retries.h"
#include "simulator/workloads.h"

namespace holdcheck::tester {
namespace {

using base::Diagnostic;
using base::InputError;
using policy::Policy;

constexpr std::size_t kMostPoliciesKept = 64;
constexpr std::size_t kMostTracesKept = 8;

/// Gives an error that has no place that of the setting which led to it.
template <class Read>
auto blamingSetting(const Written& setting, const Read& read) {
    try {
        return read(setting.text);
    } catch (const InputError& error) {
        if (error.diagnostic().location()) throw;
        throw InputError(Diagnostic(error.diagnostic()).label(setting.place));
    }
}

std::string policyKeyOf(const TestCase& test) {
    std::string key = test.release.text();
    const auto add = [&](char kind, std::string_view text) { key += fmt::format("{}{}:{}", kind, text.size(), text); };
    if (test.submit) add('s', test.submit->text);
    if (test.node) add('n', test.node->text);
    if (test.route) add('r', test.route->text);
    for (const Written& path : test.config) add('c', path.text);
    for (const auto& [name, macro] : test.macros) add('m', name + "=" + macro->value);
    for (const auto& [name, attribute] : test.job) add('j', name + "=" + attribute->expression.text());
    return key;
}

simulator::Conditions conditionsOfTest(const TestCase& test) {
    simulator::Conditions conditions{.scheddPhase = test.scheddPhase, .sampleAge = test.sampleAge, .until = test.until};
    for (const std::optional<base::Seconds>& delay : test.startDelays)
        conditions.startDelays.push_back(delay.value_or(simulator::kNever));
    conditions.stopDelay = test.stopDelay.value_or(simulator::kNever);
    for (const Written& name : test.faults) conditions.faults.add(blamingSetting(name, simulator::faultNamed));
    return conditions;
}

/// Makes `run`, which began `start` after the first try did, the sequel of `before`.
void appendTry(simulator::Run before, base::Seconds start, simulator::Run& run) {
    for (simulator::Event& event : run.events) event.time += start;
    run.endTime += start;
    if (run.last) {
        simulator::Moment last = *run.last;
        last.time += start;
        run.last = std::make_shared<const simulator::Moment>(std::move(last));
    }
    std::ranges::move(run.events, std::back_inserter(before.events));
    run.events = std::move(before.events);
    if (!before.hazards.empty()) run.hazards = std::move(before.hazards);
    run.assumptions.add(before.assumptions);
}

}  // namespace

TestedRun PreparedTest::run(const simulator::Conditions& timing, CoverageWatcher* watcher) const {
    simulator->adopt(*trace);
    if (watcher != nullptr && !simulator->policy().submission().changesNothing())
        Policy(simulator->policy()).adopt(*trace, watcher);
    TestedRun tested{.facts = {simulator->policy().refusal()}};
    if (tested.facts.refusal) {
        tested.run.release = simulator->policy().release();
        tested.run.ending = simulator::Ending::NeverStarts;
        for (const base::Assumption& assumption : simulator->policy().assumptions()) {
            if (assumption.kind != "refused-job") tested.run.assumptions.add(assumption);
        }
        return tested;
    }
    tested.run = simulator->run(*trace, timing, watcher);
    if (!node) return tested;
    readers::Trace next = simulator::traceAfter(tested.run, *trace);
    simulator::NodeResult result = simulator::nodeResultOf(*node, 0, tested.run);
    for (int& tries = tested.facts.tries; result == simulator::NodeResult::Retried; ++tries) {
        base::kJobsPerReport.check(static_cast<std::size_t>(tries) + 1, node->retryLine);
        const base::Seconds start = tested.run.endTime;
        simulator::Conditions later = timing;
        if (later.until) *later.until -= start;
        simulator::Run retried = simulatorOfTry(tries)->run(next, later, watcher);
        result = simulator::nodeResultOf(*node, tries, retried);
        next = simulator::traceAfter(retried, std::move(next));
        appendTry(std::move(tested.run), start, retried);
        tested.run = std::move(retried);
    }
    tested.facts.nodeResult = nameOf(result);
    tested.run.assumptions.add(simulator::assumptionsOnScripts(*node));
    return tested;
}

PreparedTest TestInputs::prepare(const TestCase& test) {
    const ReadPolicy first = policyOf(test, 0);
    PreparedTest prepared{first.simulator, nullptr, conditionsOfTest(test), first.node,
                          [this, &test](int retry) { return policyOf(test, retry).simulator; }};
    if (test.machine) {
        std::shared_ptr<const simulator::Machines>& machines = machines_[test.machine->text];
        if (!machines) {
            machines = blamingSetting(*test.machine, [&](const std::string& description) {
                return simulator::readMachines(description, *options_.files, test.release);
            });
        }
        prepared.conditions.machines = machines;
    }
    prepared.trace = traceFor(test, prepared.simulator->policy());
    if (test.submitTime) {
        const auto moved = std::make_shared<readers::Trace>(*prepared.trace);
        moved->submitTime = test.submitTime;
        prepared.trace = moved;
    }
    return prepared;
}

TestInputs::ReadPolicy TestInputs::policyOf(const TestCase& test, int retry) {
    if (simulators_.size() > kMostPoliciesKept) simulators_.clear();
    ReadPolicy& known = simulators_[fmt::format("{} {}", retry, policyKeyOf(test))];
    if (!known.simulator) known = readPolicy(test, retry);
    return known;
}

void TestInputs::useFiles(const base::Files& files) {
    options_.files = &files;
    simulators_.clear();
}

readers::ReadOptions TestInputs::optionsFor(const TestCase& test) const {
    readers::ReadOptions options = options_;
    options.release = test.release;
    for (const auto& [name, macro] : test.macros) options.defines.emplace_back(macro->name.text, macro->value);
    return options;
}

policy::PolicyFiles TestInputs::filesFor(const TestCase& test) {
    policy::PolicyFiles files{.configOption = "config:", .traceOption = "trace:", .keepsRefusedJob = true};
    if (test.submit) files.submit = test.submit->text;
    if (test.route) files.route = test.route->text;
    if (test.node) files.node = test.node->text;
    std::ranges::transform(test.config, std::back_inserter(files.config), &Written::text);
    for (const auto& [name, attribute] : test.job)
        files.attributes.push_back(
            {attribute->name.text, grammar::parseOrThrow(attribute->expression, test.release), attribute->name.place});
    return files;
}

policy::PolicyLoader TestInputs::loaderFor(const TestCase& test) const {
    const policy::PolicyFiles files = filesFor(test);
    return blamingSetting(test.submit.value_or(Written()),
                          [&](const std::string& /*submit*/) { return policy::PolicyLoader(files, optionsFor(test)); });
}

TestInputs::ReadPolicy TestInputs::readPolicy(const TestCase& test, int retry) {
    policy::PolicyLoader loader = loaderFor(test);
    if (test.node && loader.node() == nullptr) throw InputError("`node` needs a DAG as `submit`", test.node->place);
    Policy policy = blamingSetting(test.route.value_or(Written()), [&](const std::string& /*route*/) {
        return loader.policyOf(loader.jobOfTry(retry));
    });
    // HTCondor would go on without the rule, and then `held: never` would pass for the wrong reason.
    for (const base::Assumption& assumption : policy.assumptions()) {
        if (assumption.kind == "unparsed-knob")
            throw InputError(Diagnostic(assumption.detail).as(base::Severity::Error, assumption.detail.rule));
    }
    warn(loader.notes());
    return {std::make_shared<simulator::Simulator>(std::move(policy)),
            loader.node() != nullptr ? std::make_shared<const readers::DagNode>(*loader.node()) : nullptr};
}

std::shared_ptr<const readers::Trace> TestInputs::traceFor(const TestCase& test, const Policy& policy) {
    if (test.rows) return {test.rows, &test.rows->trace};
    if (test.workload) {
        return std::make_shared<const readers::Trace>(blamingSetting(
            *test.workload, [&](const std::string& name) { return simulator::makeWorkload(name, policy); }));
    }
    if (traces_.size() > kMostTracesKept) traces_.clear();
    std::shared_ptr<const readers::Trace>& trace = traces_[test.traceFile->text];
    if (!trace) trace = std::make_shared<const readers::Trace>(readTraceFile(*test.traceFile, policy));
    return trace;
}

readers::Trace TestInputs::readTraceFile(const Written& path, const Policy& policy) {
    const readers::TraceOptions options = policy::traceOptionsFor(policy);
    std::optional<readers::Trace> only;
    const auto take = [&](readers::Trace trace) {
        if (only)
            throw InputError(Diagnostic("this trace has several jobs, and a test takes one")
                                 .label(path.place)
                                 .help("write one out with `holdcheck trace FILE --job ID`"));
        only = std::move(trace);
    };
    warn(blamingSetting(path, [&](const std::string& file) { return readers::readTraces(file, options, take); }));
    return std::move(*only);
}

void TestInputs::warn(const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        const base::Location place = diagnostic.location();
        if (warned_.insert(diagnostic.message + (place ? place.source->name() : "")).second)
            warnings_.push_back(diagnostic);
    }
}

}  // namespace holdcheck::tester
