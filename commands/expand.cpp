#include "commands/expand.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "grammar/printer.h"
#include "htcondor/release_assumption.h"
#include "policy/policy_loader.h"
#include "readers/file_kind.h"
#include "readers/macros/macro_expander.h"
#include "readers/submit/submit.h"

namespace holdcheck::commands {
namespace {

ExpandedJob printedJob(const readers::Job& job, const htcondor::Release& release) {
    ExpandedJob printed{job.cluster, job.proc};
    for (const readers::JobAttribute& attribute : job.attributes) {
        printed.attributes.emplace_back(attribute.name, grammar::print(attribute.expression->root, release));
        if (!attribute.transform.empty()) printed.setBy.emplace_back(attribute.name, attribute.transform);
    }
    return printed;
}

ExpandResult expandJobs(const ExpandRequest& request, PoolInputs& inputs) {
    const htcondor::Release release = inputs.release();
    const bool isQueued = request.isQueued || !request.route.empty();
    policy::PolicyLoader loader({.config = request.pool.configPaths,
                                 .submit = request.path,
                                 .route = request.route,
                                 .node = request.node,
                                 .isOfKnownKind = true},
                                inputs.options(release));
    if (!isQueued) inputs.say(loader.config().notes());
    ExpandResult result;
    const auto finished = [&](const readers::Job& job) {
        if (!isQueued) return job;
        policy::Policy policy = loader.policyOf(job);
        policy.adopt({});
        result.assumed.add(policy::assumptionsOfQueuedJob(policy), request.pool.accepted);
        return policy.queuedJob();
    };

    // The first reading only checks, so that a faulty file prints nothing and no job need be kept.
    long long count = 0;
    std::vector<base::Diagnostic> notes = loader.forEachJob([&](const readers::Job& job) {
        if (++count > request.mostJobs) return false;
        finished(job);
        return true;
    });
    for (base::Diagnostic& note : notes) {
        if (note.rule == readers::kNoExecutableRule) throw base::InputError(note.as(base::Severity::Error, note.rule));
    }
    if (count > request.mostJobs) {
        notes.push_back(base::Diagnostic(fmt::format("stopped after {}", base::counted(request.mostJobs, "job")))
                            .as(base::Severity::Note)
                            .hint("to see more", "max-jobs"));
    }
    count = 0;
    loader.forEachJob([&](const readers::Job& job) {
        request.onJob(printedJob(finished(job), release));
        return ++count < request.mostJobs;
    });
    inputs.say(isQueued ? loader.notes() : std::vector<base::Diagnostic>());
    inputs.say(notes);
    return result;
}

ExpandResult expandKnobs(const ExpandRequest& request, PoolInputs& inputs) {
    std::vector<std::string> paths = request.pool.configPaths;
    paths.push_back(request.path);
    const readers::Config config = readers::Config::read(paths, inputs.options(inputs.release()));
    std::vector<std::string> names;
    for (const std::string& name : request.knobs) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    if (names.empty()) {
        for (const readers::Definition* definition : config.table().inForce()) names.push_back(definition->name);
    }
    readers::Problems problems(false);
    for (const base::Diagnostic& note : config.notes()) problems.add(note);
    std::map<readers::Daemon, readers::MacroExpander> expanders;
    ExpandResult result{.isConfig = true};
    for (const std::string& name : names) {
        const auto [knob, daemon] = readers::splitDaemonPrefix(name);
        readers::MacroExpander& expander =
            expanders.try_emplace(daemon, config.expander(daemon, problems)).first->second;
        result.knobs.emplace_back(name, expander.lookup(knob).value_or(base::MappedText()).text());
    }
    inputs.say(problems.all());
    return result;
}

}  // namespace

ExpandResult expand(const ExpandRequest& request) {
    PoolInputs inputs(request.pool, {request.path});
    const bool isConfig = inputs.files().isFolder(request.path) ||
                          readers::kindOf(*inputs.files().read(request.path)) == readers::FileKind::Config;
    const base::Location file = base::fileLocation(request.path);
    if (!isConfig && !request.knobs.empty())
        throw base::InputError("knobs are in config files, but this is a submit file", file);
    if (isConfig && (request.isQueued || !request.route.empty() || !request.node.empty()))
        throw base::InputError(base::Diagnostic("this is a configuration, and has no jobs")
                                   .label(file)
                                   .hint("to apply it to a submit file", "config", request.path));
    ExpandResult result = isConfig ? expandKnobs(request, inputs) : expandJobs(request, inputs);
    result.assumed.add(htcondor::assumptionsOf(inputs.release()), request.pool.accepted);
    return result;
}

}  // namespace holdcheck::commands
