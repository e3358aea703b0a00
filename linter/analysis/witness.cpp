#include "linter/analysis/witness.h"

#include <fmt/core.h>

#include <algorithm>

#include "evaluator/views.h"
#include "grammar/printer.h"
#include "readers/macros/holes.h"
#include "readers/traces/csv_writer.h"
#include "simulator/report/summary.h"
#include "simulator/simulate_command.h"

namespace holdcheck::linter {
namespace {

using simulator::assignmentFlag;

bool mentionsHole(const readers::JobAttribute& attribute) { return attribute.expression->root.hasHole; }

/// Whether `simulate` reads from the files just what the linter did.
bool filesCanBeSimulated(const PolicyGroup& group) {
    const auto hasHole = [](const PolicyExpression& policy) { return policy.root().hasHole; };
    const auto isTemplate = [](const readers::Definition& definition) {
        return readers::hasHole(definition.value.text());
    };
    const Subject& subject = group.subject();
    return !subject.simulateCommand.empty() && group.isReadable() && std::ranges::none_of(subject.policies, hasHole) &&
           std::ranges::none_of(group.job().attributes, mentionsHole) &&
           std::ranges::none_of(subject.macros->table().definitions(), isTemplate);
}

/// The policies as flags, for input that is no file or that `simulate` would refuse.
std::string commandWithoutFiles(const PolicyGroup& group) {
    const Subject& subject = group.subject();
    std::string command = "holdcheck simulate";
    for (const readers::JobAttribute& attribute : group.job().attributes) {
        const auto isRead = [&](const PolicyExpression* policy) {
            return findAttributeIn(policy->root(), attribute.name) != nullptr;
        };
        const bool matters = group.find(attribute.name) != nullptr ||
                             (attribute.statement && std::ranges::any_of(group.policies(), isRead));
        const grammar::Node& value = attribute.expression->root;
        const bool isUnknown = value.isHole && group.standInFor(value.name) == nullptr;
        if (matters && !isUnknown) command += assignmentFlag("--set", attribute.name, grammar::print(value));
    }
    std::map<std::string_view, std::string> tags;
    for (const PolicyExpression& policy : *subject.pool) {
        if (policy.origin != Origin::System && policy.origin != Origin::Machine) continue;
        command += assignmentFlag("-D", policy.name, grammar::print(policy.root()));
        if (!policy.tag.empty() && policy.part == Part::Condition)
            tags[policy::splitPolicyKnob(policy.attribute)->family] += policy.tag + ",";
    }
    for (const auto& [base, list] : tags) command += assignmentFlag("-D", fmt::format("{}_NAMES", base), list);
    return subject.release == htcondor::Release() ? command : command + " --htcondor " + subject.release.text();
}

std::string commandWithFiles(const PolicyGroup& group) {
    std::string command = group.subject().simulateCommand;
    if (group.job().proc != 0) command += fmt::format(" --proc {}", group.job().proc);
    for (const PolicyExpression* policy : group.policies()) {
        if (policy->origin != Origin::Job && followsPhases(*policy) && policy->origin != Origin::System)
            command += assignmentFlag("--set", policy->attribute, grammar::print(policy->root()));
    }
    return command;
}

std::string csvOfTrace(readers::Trace trace) {
    trace.job.clear();
    readers::CsvTraceWriter writer;
    writer.add(trace);
    return writer.text();
}

std::vector<std::string> shortTimeline(const simulator::Run& run) {
    constexpr std::size_t kMostLines = 10;
    std::vector<std::string> timeline = simulator::timelineLines(run);
    if (timeline.size() > kMostLines || run.ending == simulator::Ending::NeverStarts) {
        timeline.resize(std::min(timeline.size(), kMostLines - 1));
        timeline.push_back("...      " + simulator::outcomeOf(run));
    }
    return timeline;
}

}  // namespace

policy::Policy policyFor(const PolicyGroup& group, const Probe& probe) {
    const Subject& subject = group.subject();
    readers::Job job = group.job();
    AttributeValues values = probe.attributes;
    for (const StandIn& each : group.standIns())
        values.emplace_back(each.hole, evaluator::Value::ofInteger(each.value));
    for (const auto& [name, value] : values) {
        auto literal = std::make_shared<grammar::Expression>();
        literal->root.literal = evaluator::literalOf(value.view());
        job.set({name, std::move(literal)});
    }
    if (probe.knobs.empty()) return {job, subject.config, *subject.pool, subject.release};
    policy::PolicySet pool = *subject.pool;
    std::erase_if(pool.expressions,
                  [&](const PolicyExpression& each) { return probe.knobs.contains("STARTD." + each.attribute); });
    readers::ReadOptions options = subject.macros->options();
    options.defines.insert(options.defines.end(), probe.knobs.begin(), probe.knobs.end());
    return {job, subject.config.reread(options), pool, subject.release};
}

std::string settingsOf(const Probe& probe) {
    std::string flags;
    for (const auto& [name, value] : probe.knobs) flags += assignmentFlag("-D", name, value);
    for (const auto& [name, value] : probe.attributes) flags += assignmentFlag("--set", name, print(value));
    return flags;
}

Witness witnessOf(const PolicyGroup& group, const Trial& trial) {
    const Probe& probe = trial.probe;
    std::string command =
        (filesCanBeSimulated(group) ? commandWithFiles(group) : commandWithoutFiles(group)) + settingsOf(probe);
    for (const StandIn& each : group.standIns())
        command += assignmentFlag("--set", each.hole, std::to_string(each.value));
    command += probe.needsTrace() ? " --trace witness.csv" : " --workload " + probe.workload.text();
    const std::string conditions = simulator::flagsFor(probe.conditions);
    if (!conditions.empty()) command += " " + conditions;
    return {probe.job, shortTimeline(trial.run), std::move(command), probe.needsTrace() ? csvOfTrace(trial.trace) : ""};
}

}  // namespace holdcheck::linter
