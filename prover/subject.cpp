#include "prover/subject.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "grammar/printer.h"
#include "readers/submit/submit.h"

namespace holdcheck::prover {
namespace {

policy::PolicySet poolOf(const readers::Config& config, const htcondor::Release& release) {
    readers::Problems problems(false);
    return policy::PolicySet::ofPool(config, release, problems);
}

bool usesMacros(const policy::Transform& transform) {
    return std::ranges::any_of(transform.steps, [](const policy::TransformStep& step) {
        return step.dependsOnJob || step.kind == policy::TransformStep::Kind::Condition;
    });
}

/// The same jobs, had the schedd given them another cluster; none if the file then makes no sense.
std::map<std::size_t, readers::Job> jobsInOtherCluster(const policy::PolicyFiles& files, readers::ReadOptions options,
                                                       const std::set<std::size_t>& procs) {
    for (const char* macro : {"Cluster", "ClusterId", "JobListId"}) options.presets.emplace_back(macro, "987654320");
    options.presets.emplace_back("JobId", "987654320.$(Process)");
    try {
        return policy::PolicyLoader(files, options).jobs(procs);
    } catch (const base::InputError&) {
        return {};
    }
}

/// An attribute of the policy that `other` has otherwise; null if none. The words of a reason decide nothing.
const readers::JobAttribute* attributeUnlike(const ProofSubject& subject, const readers::Job& other) {
    for (const auto& [job, twin] : {std::pair(&subject.job(), &other), {&other, &subject.job()}}) {
        for (const readers::JobAttribute& each : job->attributes) {
            const std::optional<policy::PolicyKind> kind = policy::kindOfJobAttribute(each.name);
            if (!subject.isPartOfPolicy(each.name) || (kind && kind->part == policy::Part::Reason)) continue;
            const readers::JobAttribute* same = twin->find(each.name);
            if (same == nullptr || grammar::print(same->expression->root) != grammar::print(each.expression->root))
                return &each;
        }
    }
    return nullptr;
}

}  // namespace

ProofSubject::ProofSubject(readers::Config config, readers::ReadOptions options, std::optional<readers::Job> job)
    : config_(std::move(config)),
      options_(std::move(options)),
      hasOneJob_(job.has_value()),
      job_(job ? std::move(*job) : readers::defaultJob(config_, release())),
      pool_(poolOf(config_, release())),
      policy_(job_, config_, pool_, release()) {
    for (const policy::PolicyExpression& each : pool_) addWordsOf(each.expression->text.text(), poolWords_);
    for (const policy::PolicyExpression& each : policy_.set()) {
        if (each.origin == policy::Origin::Job) addWordsOf(each.expression->text.text(), jobWords_);
    }
    for (const readers::JobAttribute& attribute : job_.attributes) {
        if (hasOneJob_ || attribute.statement)
            queueKey_ += fmt::format("{}={}\n", attribute.name, grammar::print(attribute.expression->root));
    }
    std::string steps;
    for (const policy::Transform* transform : transforms()) steps += keyOf(*transform);
    addWordsOf(steps, poolWords_);
    queueKey_ += steps;
    if (std::ranges::none_of(transforms(), [](const policy::Transform* each) { return usesMacros(*each); })) return;
    // Such steps are expanded only when a job comes, with whatever knobs they name.
    base::NameMap<bool> words;
    addWordsOf(steps, words);
    std::vector<std::string> knobs;
    for (const auto& [word, isThere] : words) {
        if (const auto text = config_.lookup(word, readers::Daemon::Schedd))
            knobs.push_back(fmt::format("{}={}", word, text->text()));
    }
    std::ranges::sort(knobs);
    for (const std::string& knob : knobs) queueKey_ += knob + '\n';
}

std::vector<const policy::Transform*> ProofSubject::transforms() const {
    std::vector<const policy::Transform*> applied;
    for (const policy::Transform& transform : pool_.transforms) {
        if (transform.isAppliedBySchedd()) applied.push_back(&transform);
    }
    return applied;
}

base::Assumptions ProofSubject::assumptions() const {
    base::Assumptions kept;
    // These are about the one job that a simulation would make up, and a proof covers them all.
    for (const base::Assumption& each : policy_.assumptions()) {
        if (each.kind != "made-up-attribute" && (hasOneJob_ || each.kind != "refused-job")) kept.add(each);
    }
    return kept;
}

bool ProofSubject::isPartOfPolicy(std::string_view name) const {
    return policy::kindOfJobAttribute(name) || steersJob(name) || mentions(name);
}

LoadedSubjects loadSubjects(policy::PolicyFiles files, const readers::ReadOptions& options, std::size_t mostJobs) {
    files.attributes.clear();
    files.route.clear();
    files.keepsRefusedJob = true;
    policy::PolicyLoader loader(files, options);
    LoadedSubjects loaded;
    if (files.submit.empty()) {
        loaded.subjects.emplace_back(loader.config(), options);
        loaded.notes = loader.notes();
        return loaded;
    }
    std::set<std::size_t> procs;
    while (procs.size() < mostJobs) procs.insert(procs.size());
    std::map<std::size_t, readers::Job> jobs = loader.jobs(procs);
    if (jobs.empty()) throw base::InputError("the file queues no job", base::fileLocation(files.submit));
    const base::Assumptions ofReading = loader.policyOf(jobs.begin()->second).assumptions();
    std::map<std::size_t, readers::Job> elsewhere = jobsInOtherCluster(files, options, procs);
    for (auto& [proc, job] : jobs) {
        ProofSubject& subject = loaded.subjects.emplace_back(loader.config(), options, std::move(job));
        for (const base::Assumption& each : ofReading) {
            if (each.kind == "skipped-input") subject.assume(each);
        }
        if (const readers::JobAttribute* unlike = attributeUnlike(subject, elsewhere[proc])) {
            subject.assume({.kind = "cluster-number",
                            .detail = base::Diagnostic(fmt::format("`{}` depends on `$(Cluster)`, which is read as {}",
                                                                   unlike->name, subject.job().cluster))
                                          .label(unlike->statement)
                                          .help("an expression that reads `ClusterId` is proved for every cluster")});
        }
    }
    loaded.notes = loader.notes();
    return loaded;
}

bool steersJob(std::string_view name) {
    const auto starts = [&](std::string_view prefix) { return base::startsWithName(name, prefix); };
    const auto is = [&](std::string_view each) { return base::sameName(name, each); };
    return std::ranges::any_of(std::array{"Request", "RetryRequest", "MaxRequest", "NextRequest", "Transform",
                                          "MaxTransfer", "SuccessCheckpointExit", "Deferral", "JobMachineAttrs"},
                               starts) ||
           std::ranges::any_of(std::array{"JobStatus", "JobUniverse", "JobMaxVacateTime", "KillSigTimeout",
                                          "MaxJobRetirementTime", "WantGracefulRemoval", "JobLeaseDuration",
                                          "WantDocker", "NextJobStartDelay", "ShouldTransferFiles"},
                               is);
}

void addWordsOf(std::string_view text, base::NameMap<bool>& words) {
    for (const auto* end = text.begin(); end != text.end();) {
        const auto* const begin = std::find_if(end, text.end(), base::isNameCharacter);
        end = std::find_if_not(begin, text.end(), base::isNameCharacter);
        words.emplace(std::string(begin, end), true);
    }
}

std::string refusingKnobOf(const policy::Policy& policy) { return policy.refusal() ? policy.refusal()->rule : ""; }

std::string keyOf(const policy::Transform& transform) {
    std::string key = fmt::format("{} {}\n", transform.universe.value_or(0),
                                  transform.requirements ? grammar::print(transform.requirements->root) : "");
    for (const policy::TransformStep& step : transform.steps) {
        const bool isPlain = step.expression && !step.dependsOnJob;
        key += fmt::format(
            "{} {} {} {}\n", static_cast<int>(step.kind), step.isPattern, step.name,
            isPlain ? grammar::print(step.expression->root) : fmt::format("{} {}", step.value.text(), step.target));
    }
    return key;
}

}  // namespace holdcheck::prover
