#include "policy/policy_loader.h"

#include <fmt/core.h>

#include <algorithm>

#include "policy/unapplied.h"
#include "readers/file_kind.h"
#include "readers/submit/submit.h"

namespace holdcheck::policy {
namespace {

using base::Diagnostic;
using base::InputError;
using readers::FileKind;

bool isRecordOfJobs(const base::SourcePtr& source) {
    if (readers::kindOfName(source->name())) return false;
    // Any `Name = value` lines pass for an ad, so one without an id must have run.
    bool found = false;
    try {
        readers::readTraces(source, {}, [&](const readers::Trace& trace) {
            found = found || !trace.job.empty() ||
                    (!trace.attempts.empty() && !readers::looksLike(FileKind::Submit, source->text()));
        });
    } catch (const InputError&) {
        return found;
    }
    return found;
}

/// Nearly any `name = value` lines pass for a submit file, so another kind of file would be read as one with no policy.
base::SourcePtr readAsSubmitFile(const PolicyFiles& named, const base::Files& files) {
    const auto mistaken = [&](std::string_view kind, std::string help) {
        return InputError(
            Diagnostic(fmt::format("`{}` is {}, not a submit file", named.submit, kind)).help(std::move(help)));
    };
    const auto giveWith = [](std::string_view option) { return fmt::format("give it with `{}`", option); };
    if (files.isFolder(named.submit))
        throw mistaken("a folder", "if it is a pool's configuration, " + giveWith(named.configOption));
    base::SourcePtr source = files.read(named.submit);
    if (named.isOfKnownKind || source->name().ends_with(".dag")) return source;
    if (isRecordOfJobs(source)) throw mistaken("a record of jobs", giveWith(named.traceOption));
    const FileKind kind = readers::kindOf(*source);
    if (kind == FileKind::Config && !readers::looksLike(FileKind::Submit, source->text()) &&
        (readers::kindOfName(source->name()) || readers::looksLike(FileKind::Config, source->text())))
        throw mistaken("a config file", giveWith(named.configOption));
    return source;
}

Diagnostic emptyConfigFolder(const std::string& folder, const base::Files& files) {
    Diagnostic warning(fmt::format("`{}` has no config files", folder));
    for (const std::string& path : files.list(folder)) {
        if (path.ends_with(".d") && files.isFolder(path)) warning.help(fmt::format("did you mean `{}`?", path));
    }
    return warning.as(base::Severity::Warning);
}

}  // namespace

PolicyLoader::PolicyLoader(PolicyFiles files, readers::ReadOptions options)
    : files_(std::move(files)),
      options_(std::move(options)),
      submit_(files_.submit.empty() ? nullptr : readAsSubmitFile(files_, *options_.files)),
      config_(readers::Config::read(files_.config, options_)) {
    note(notesOnConfig(config_, files_.config, *options_.files));
    if (submit_ && readers::kindOf(*submit_) == FileKind::Dag) {
        node_ = readers::readDagNode(submit_, files_.node, options_);
    } else if (!files_.node.empty()) {
        throw InputError(fmt::format("there is no DAG to take the node `{}` from", files_.node));
    }
}

std::vector<Diagnostic> PolicyLoader::forEachJob(const std::function<bool(readers::Job)>& take, int retry) const {
    if (!submit_) {
        take(readers::defaultJob(config_, options_.release));
        return {};
    }
    if (!node_) return readers::readSubmitFile(submit_, config_, options_, take);
    return readers::readSubmitFile(node_->description, config_, node_->optionsOfTry(options_, retry),
                                   [&](readers::Job job) {
                                       job.cluster += retry;
                                       return take(std::move(job));
                                   });
}

std::map<std::size_t, readers::Job> PolicyLoader::jobs(const std::set<std::size_t>& procs, int retry) {
    std::map<std::size_t, readers::Job> found;
    jobsRead_ = 0;
    const auto take = [&](readers::Job job) {
        if (procs.contains(jobsRead_)) found.emplace(jobsRead_, std::move(job));
        return procs.lower_bound(++jobsRead_) != procs.end();
    };
    note(forEachJob(take, retry));
    return found;
}

readers::Job PolicyLoader::jobOfTry(int retry, std::size_t proc) {
    std::map<std::size_t, readers::Job> found = jobs({submit_ ? proc : 0}, retry);
    if (!found.empty()) return std::move(found.begin()->second);
    throw InputError(jobsRead_ == 0 ? "the file queues no job"
                                    : "the file queues only " + base::counted(static_cast<long long>(jobsRead_), "job"),
                     base::fileLocation(submit_->name()));
}

Policy PolicyLoader::policyOf(readers::Job job) {
    for (const readers::JobAttribute& attribute : files_.attributes) job.set(attribute);
    readers::Problems problems(config_.isTolerant());
    if (!pool_) pool_ = PolicySet::ofPool(config_, options_.release, problems);
    Policy policy(job, config_, *pool_, options_.release, submit_ ? RecordedPolicy::Ignore : RecordedPolicy::Apply,
                  files_.route);
    if (submit_ && policy.refusal() && !files_.keepsRefusedJob) throw RefusedSubmission(*policy.refusal());
    for (const base::Assumption& assumption : assumptions_) policy.assume(assumption);
    return policy;
}

void PolicyLoader::note(const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        if (isSkippedInput(diagnostic)) {
            assumptions_.add(assumptionOfSkipped(diagnostic));
            continue;
        }
        const base::Location place = diagnostic.location();
        const std::string where = place ? fmt::format("{}:{}", place.source->name(), place.span.begin) : "";
        if (noted_.insert(diagnostic.message + where).second) notes_.push_back(diagnostic);
    }
}

std::vector<Diagnostic> notesOnConfig(const readers::Config& config, const std::vector<std::string>& paths,
                                      const base::Files& files) {
    std::vector<Diagnostic> notes = config.notes();
    for (const std::string& path : paths) {
        if (files.isFolder(path) && readers::configFilesIn(path, files).empty())
            notes.push_back(emptyConfigFolder(path, files));
    }
    return notes;
}

bool isSubmitFile(const std::string& path, const base::Files& files) {
    if (files.isFolder(path)) return false;
    const base::SourcePtr source = files.read(path);
    return readers::kindOf(*source) == FileKind::Submit &&
           (readers::kindOfName(path) || !readers::looksLike(FileKind::Config, source->text()));
}

std::vector<Diagnostic> knobsLeftOut(const Policy& policy) {
    std::vector<Diagnostic> warnings = policy.warnings();
    std::erase_if(warnings, [](const Diagnostic& warning) { return warning.severity == base::Severity::Note; });
    return warnings;
}

base::Assumptions assumptionsOfQueuedJob(const Policy& policy) {
    base::Assumptions kept;
    for (const base::Assumption& assumption : policy.assumptions()) {
        const bool isOfLaterLife =
            assumption.kind.starts_with("unapplied-") || assumption.kind == "not-routed" ||
            (assumption.kind == "unparsed-knob" && !base::startsWithName(assumption.subject, "SUBMIT_"));
        if (!isOfLaterLife) kept.add(assumption);
    }
    return kept;
}

bool isEmpty(const Policy& policy) { return policy.allRules().empty() && policy.retries().empty(); }

readers::TraceOptions traceOptionsFor(const Policy& policy, std::string job) {
    readers::TraceOptions options{.job = std::move(job)};
    for (evaluator::Slot slot = 0; slot < policy.original().slotCount(); ++slot)
        options.knownAttributes.push_back(policy.original().name(slot));
    return options;
}

}  // namespace holdcheck::policy
