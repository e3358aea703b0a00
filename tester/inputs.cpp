#include "tester/inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "grammar/parser.h"
#include "policy/policy_loader.h"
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
    for (const Written& path : test.config) add('c', path.text);
    for (const auto& [name, macro] : test.macros) add('m', name + "=" + macro->value);
    for (const auto& [name, attribute] : test.job) add('j', name + "=" + attribute->expression.text());
    return key;
}

simulator::Conditions conditionsOfTest(const TestCase& test) {
    simulator::Conditions conditions{.scheddPhase = test.scheddPhase, .sampleAge = test.sampleAge, .until = test.until};
    for (const std::optional<base::Seconds>& delay : test.startDelays)
        conditions.startDelays.push_back(delay.value_or(simulator::kNever));
    for (const Written& name : test.faults) conditions.faults.add(blamingSetting(name, simulator::faultNamed));
    return conditions;
}

}  // namespace

PreparedTest TestInputs::prepare(const TestCase& test) {
    PreparedTest prepared{simulatorFor(test), nullptr, conditionsOfTest(test)};
    prepared.trace = traceFor(test, prepared.simulator->policy());
    if (test.submitTime) {
        const auto moved = std::make_shared<readers::Trace>(*prepared.trace);
        moved->submitTime = test.submitTime;
        prepared.trace = moved;
    }
    return prepared;
}

std::shared_ptr<simulator::Simulator> TestInputs::simulatorFor(const TestCase& test) {
    if (simulators_.size() > kMostPoliciesKept) simulators_.clear();
    std::shared_ptr<simulator::Simulator>& simulator = simulators_[policyKeyOf(test)];
    if (!simulator) simulator = std::make_shared<simulator::Simulator>(readPolicy(test));
    return simulator;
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

policy::PolicyLoader TestInputs::loaderFor(const TestCase& test) const {
    policy::PolicyFiles files{.configOption = "config:", .traceOption = "trace:"};
    std::ranges::transform(test.config, std::back_inserter(files.config), &Written::text);
    for (const auto& [name, attribute] : test.job)
        files.attributes.push_back(
            {attribute->name.text, grammar::parseOrThrow(attribute->expression, test.release), attribute->name.place});
    return blamingSetting(test.submit.value_or(Written()), [&](const std::string& submit) {
        files.submit = submit;
        return policy::PolicyLoader(files, optionsFor(test));
    });
}

Policy TestInputs::readPolicy(const TestCase& test) {
    policy::PolicyLoader loader = loaderFor(test);
    Policy policy = loader.policyOf(loader.job());
    // HTCondor would go on without the rule, and then `held: never` would pass for the wrong reason.
    if (std::vector<Diagnostic> unusable = policy::knobsLeftOut(policy); !unusable.empty()) {
        unusable.front().severity = base::Severity::Error;
        throw InputError(unusable.front());
    }
    warn(loader.notes());
    return policy;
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
