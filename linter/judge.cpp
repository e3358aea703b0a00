#include "linter/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "grammar/printer.h"
#include "htcondor/attributes.h"
#include "linter/context.h"
#include "linter/merging.h"
#include "linter/nodes.h"
#include "linter/suppressions.h"
#include "readers/submit/submit_reader.h"
#include "simulator/simulate_command.h"

namespace holdcheck::linter {
namespace {

// Jobs of one `queue` line mostly differ in file names alone, so a few stand for all.
constexpr std::size_t kJobsReadPerQueueLine = 100;
constexpr std::size_t kJobsJudgedPerQueueLine = 4;
// A program that writes a `queue` line for each job repeats itself long before this.
constexpr std::size_t kQueueLinesRead = 2000;

/// What tells apart two jobs that rules could judge differently: their policies, and the constants that those read.
class JobVariant {
public:
    JobVariant(const readers::Job& job, const std::vector<PolicyExpression>& policies) {
        base::NameMap<bool> read;
        for (const PolicyExpression& policy : policies) {
            add(policy.attribute, *policy.expression, policy.statement);
            for (const AttributeUse& use : attributesIn(policy.root())) read.emplace(use.name, true);
        }
        for (const readers::JobAttribute& attribute : job.attributes) {
            if (attribute.statement && read.contains(attribute.name))
                add(attribute.name, *attribute.expression, attribute.statement);
        }
    }

    bool operator<(const JobVariant& other) const { return settings_ < other.settings_; }

    /// Where the first thing is set that differs in `other`.
    base::Location differenceFrom(const JobVariant& other) const {
        if (settings_.empty()) return other.places_.front();
        const auto differing = std::ranges::mismatch(settings_, other.settings_).in1;
        return differing == settings_.end() ? places_.back()
                                            : places_[static_cast<std::size_t>(differing - settings_.begin())];
    }

private:
    void add(const std::string& name, const grammar::Expression& value, const base::Location& place) {
        // What `condor_submit` works out, such as a quoted string, may have no text.
        const bool hasText = !value.text.text().empty();
        settings_.push_back(name + '=' + (hasText ? value.text.text() : grammar::print(value.root)));
        places_.push_back(place);
    }

    std::vector<std::string> settings_;
    std::vector<base::Location> places_;
};

Finding variantsLeftOut(const base::Location& place) {
    return {base::Diagnostic(fmt::format("this differs between the jobs of a `queue` line, and only the first {} "
                                         "variants were checked",
                                         kJobsJudgedPerQueueLine))
                .as(base::Severity::Note, "analysis-incomplete")
                .label(place)
                .help("to have another checked, give it a `queue` line of its own")};
}

Finding queueLinesLeftOut(const base::Location& file) {
    return {base::Diagnostic(fmt::format("only the first {} `queue` lines of this file were checked", kQueueLinesRead))
                .as(base::Severity::Note, "analysis-incomplete")
                .label(base::fileLocation(file.source->name()))};
}

/// Makes notes of findings on text that HTCondor may never be given.
void lowerIfNeverSubmitted(base::Diagnostic& finding, const LintTarget& unit) {
    if (finding.severity == base::Severity::Note) return;
    if (unit.isUnitTest) {
        finding.as(base::Severity::Note, finding.rule)
            .note("this file is a unit test; name it to have it judged in full");
    } else if (unit.isGuess && finding.rule == "invalid-statement") {
        finding.as(base::Severity::Note, finding.rule).note("a program may rework this file before it is submitted");
    }
}

std::vector<base::Location> sideReferencesOf(const policy::PolicySet& pool) {
    std::vector<base::Location> references;
    base::NameMap<bool> stopsJobs;
    const auto isAside = [](const PolicyExpression& each) {
        return each.origin == Origin::Machine && !isPolicySetting(each.attribute, false);
    };
    for (const bool wanted : {false, true}) {
        for (const PolicyExpression& each : pool) {
            if (isAside(each) != wanted) continue;
            for (const auto& expansion : each.expression->text.expansions()) {
                if (!wanted) stopsJobs.emplace(expansion.macro, true);
                if (!stopsJobs.contains(expansion.macro) && references.size() < base::kProblemsPerFile.value)
                    references.push_back(expansion.reference);
            }
        }
    }
    return references;
}

/// The copy of a grid job at another schedd, which gets each `+remote_Name` as `Name`; nothing if that is no policy.
std::optional<Subject> remoteSubjectOf(const Subject& local) {
    constexpr std::string_view kPrefix = "remote_";
    const auto isRemote = [&](const readers::JobAttribute& each) { return base::startsWithName(each.name, kPrefix); };
    const auto isRemotePolicy = [&](const readers::JobAttribute& each) {
        return isRemote(each) && kindOfJobAttribute(each.name.substr(kPrefix.size()));
    };
    if (std::ranges::none_of(local.job.attributes, isRemotePolicy)) return std::nullopt;
    Subject remote = local;
    remote.isOpen = true;
    remote.simulateCommand.clear();
    std::erase_if(remote.job.attributes, [](const readers::JobAttribute& each) {
        const std::optional<policy::PolicyKind> kind = kindOfJobAttribute(each.name);
        return (kind && kind->role != Role::Request) || base::sameName(each.name, "JobUniverse");
    });
    for (const readers::JobAttribute& each : local.job.attributes) {
        if (isRemote(each)) remote.job.set({each.name.substr(kPrefix.size()), each.expression, each.statement});
    }
    remote.policies = policy::PolicySet::ofJob(remote.job, remote.release).expressions;
    return remote;
}

}  // namespace

/// One unit on one release.
struct Judge::Reading {
    const LintTarget& unit;
    const Rendering* rendering;  ///< Null if the target is judged as it stands.
    readers::ReadOptions options;
    std::vector<std::string> configPaths;
    const std::vector<std::string>& allowedPaths;
    const SuppliedNames& supplied;
    readers::Problems problems{true};
    std::vector<Finding> findings;
    std::vector<base::Location> texts;
    /// The macro references that reach none but the knobs that stop no job, such as `START`.
    std::vector<base::Location> sideReferences;
    base::Assumptions assumptions;

    bool isSubmitFile() const { return rendering != nullptr ? rendering->isSubmitFile : unit.isSubmitFile; }

    std::string simulateCommand() const {
        if (unit.path.empty() || rendering != nullptr) return {};
        simulator::PolicySources sources{
            .submit = unit.isSubmitFile ? unit.path : "",
            .configPaths = configPaths,
            .macros = options.defines,
            .release = options.release == htcondor::Release() ? "" : options.release.text(),
            .allowedPaths = allowedPaths,
            .useEnvironment = options.useEnvironment};
        if (!unit.isSubmitFile && std::ranges::count(configPaths, unit.path) == 0)
            sources.configPaths.push_back(unit.path);
        return simulateCommandOf(sources);
    }

    Subject subject(const readers::Config& config, readers::MacroExpander& macros,
                    const policy::PolicySet& pool) const {
        Subject result{.isSubmitFile = isSubmitFile(),
                       .release = options.release,
                       .config = config,
                       .pool = &pool,
                       .siteAttributes = unit.settings->siteAttributes,
                       .macros = &macros,
                       .isIncomplete = problems.leftSettingsUnread(),
                       .isOpen = rendering != nullptr && rendering->isOpen,
                       .supplied = &supplied,
                       .simulateCommand = simulateCommand()};
        for (const auto& dag : unit.dags) std::ranges::copy(dag->attributes, std::back_inserter(result.siteAttributes));
        for (const auto& dag : unit.dags) {
            for (const readers::DagRetry& retry : dag->retries) {
                const bool isOfThis = retry.file.empty() ? unit.path.empty() && retry.description.span == unit.text.span
                                                         : base::fileNameOf(retry.file) == base::fileNameOf(unit.path);
                if (isOfThis) result.dagRetry = retry.place;
            }
        }
        std::ranges::copy(unit.attributes, std::back_inserter(result.siteAttributes));
        std::ranges::copy(pool.attributesSet(), std::back_inserter(result.siteAttributes));
        return result;
    }

    /// The attributes that policies read, and that jobs get in ways that the subject's own lines do not show.
    void addSuppliedAttributes(Subject& subject) const {
        MacroNames names;
        for (const PolicyExpression& policy : subject.policies) {
            for (const AttributeUse& use : attributesIn(policy.root())) names.emplace(use.name);
        }
        for (const std::string& name : names) {
            const auto setsIt = [&](const readers::UnreadCommand& each) {
                return base::sameName(each.attribute, name);
            };
            const bool isFromOtherFile = supplied.hasAttribute(name, subject.isSubmitFile) &&
                                         htcondor::findAttribute(name) == nullptr &&
                                         subject.macros->definitionOf(name) == nullptr;
            if (subject.job.find(name) == nullptr &&
                (isFromOtherFile || std::ranges::any_of(subject.job.unread, setsIt)))
                subject.siteAttributes.push_back(name);
        }
    }

    void check(Subject& subject, std::span<const LintRule> rules) {
        addSuppliedAttributes(subject);
        LintContext context(subject);
        std::ranges::move(context.runChecks(rules), std::back_inserter(findings));
        assumptions.add(context.assumptions());
    }

    void addProblems() {
        const bool isIncomplete = problems.leftSettingsUnread();
        for (base::Diagnostic problem : problems.all()) {
            const bool isAside = std::ranges::any_of(sideReferences, [&](const base::Location& reference) {
                return reference.source == problem.location().source &&
                       reference.span.contains(problem.location().span);
            });
            if ((isIncomplete || isAside) && problem.rule == "unknown-macro" && problem.fixes.empty())
                problem.as(base::Severity::Note, problem.rule)
                    .note(isIncomplete ? "it may be set in the input that was not read"
                                       : "it may be set in another file");
            findings.push_back({std::move(problem)});
        }
    }
};

LintReport Judge::judge(const LintTarget& unit) {
    std::vector<htcondor::Release> releases = options_.releases.empty() ? unit.settings->releases : options_.releases;
    if (releases.empty()) releases.emplace_back();
    LintReport result;
    std::vector<base::Location> texts;
    for (const htcondor::Release& release : releases) {
        if (unit.originals.empty()) texts = judgeOnce(unit, nullptr, release, result);
        for (const Rendering& rendering : unit.renderings) judgeOnce(unit, &rendering, release, result);
        for (const base::Diagnostic& note : unit.notes)
            result.findings.push_back({.diagnostic = note, .releases = {release.text()}});
    }
    std::ranges::transform(unit.originals, std::back_inserter(texts), readers::wholeFile);
    // A fix is written for HTCondor's syntax, and could break the strings of another.
    for (Finding& finding : result.findings) {
        if (unit.isEmbedded) finding.diagnostic.fixes.clear();
        lowerIfNeverSubmitted(finding.diagnostic, unit);
    }
    mergeFindings(result.findings);
    noteReleases(result.findings, releases.size());
    applySuppressions(result.findings, texts);
    applySeverities(result.findings, *unit.settings);
    if (!unit.onlyFiles.empty()) keepFindingsIn(result.findings, unit.onlyFiles);
    result.files = unit.onlyFiles;
    for (const base::Location& text : texts) {
        if (unit.onlyFiles.empty()) result.files.push_back(text.source->name());
    }
    return result;
}

std::vector<base::Location> Judge::judgeOnce(const LintTarget& unit, const Rendering* rendering,
                                             const htcondor::Release& release, LintReport& report) {
    Reading reading{unit,
                    rendering,
                    options_.read,
                    options_.configPaths.empty() ? unit.settings->configPaths : options_.configPaths,
                    options_.allowedPaths,
                    supplied_};
    reading.options.release = release;
    reading.options.tolerant = true;
    reading.options.isSupplied = [&unit, rendering](std::string_view name) {
        if (unit.supplied.contains(name) || (rendering != nullptr && rendering->supplied.contains(name))) return true;
        return std::ranges::any_of(unit.dags, [&](const auto& dag) { return dag->macros.contains(name); });
    };
    try {
        reading.isSubmitFile() ? judgeSubmitFile(reading) : judgeConfig(reading);
    } catch (const base::LimitError& error) {
        base::Diagnostic diagnostic = error.diagnostic();
        if (diagnostic.labels.empty())
            diagnostic.label(base::fileLocation(unit.isEmbedded ? unit.originals.front()->name()
                                                : unit.text     ? unit.text.source->name()
                                                                : unit.path));
        reading.findings.push_back({diagnostic.note("the rest of the file was not checked")});
    }
    reading.addProblems();
    for (Finding& finding : reading.findings) finding.releases = {release.text()};
    std::ranges::move(reading.findings, std::back_inserter(report.findings));
    report.assumptions.add(reading.assumptions);
    return std::move(reading.texts);
}

void Judge::judgeSubmitFile(Reading& reading) {
    reading.texts = {reading.rendering != nullptr ? readers::wholeFile(reading.rendering->texts.front())
                                                  : reading.unit.text};
    const SitePool& pool = poolFor(reading.configPaths, reading.options);
    for (const base::Diagnostic& problem : pool.problems) {
        if (problem.severity == base::Severity::Error) reading.problems.add(problem);
    }

    readers::SubmitReader reader(pool.config, reading.options, reading.problems);
    std::vector<std::pair<readers::Job, std::vector<PolicyExpression>>> jobs;
    std::set<JobVariant> seen;
    const JobVariant* lastJudged = nullptr;
    std::size_t queueLine = 0;
    std::size_t read = 0;
    std::size_t judged = 0;
    reader.read(reading.texts.front(), [&](readers::Job job) {
        if (std::exchange(queueLine, reader.queuedAt().size()) != reader.queuedAt().size()) read = judged = 0;
        if (queueLine > kQueueLinesRead) {
            reading.findings.push_back(queueLinesLeftOut(reading.texts.front()));
            return readers::SubmitReader::Next::Stop;
        }
        std::vector<PolicyExpression> policies = policy::PolicySet::ofJob(job, reading.options.release).expressions;
        JobVariant variant(job, policies);
        const bool isNew = !seen.contains(variant);
        if (isNew && judged == kJobsJudgedPerQueueLine) {
            reading.findings.push_back(variantsLeftOut(variant.differenceFrom(*lastJudged)));
            return readers::SubmitReader::Next::QueueLine;
        }
        if (isNew) {
            lastJudged = &*seen.insert(std::move(variant)).first;
            jobs.emplace_back(std::move(job), std::move(policies));
            ++judged;
        }
        if (++read == kJobsReadPerQueueLine) return readers::SubmitReader::Next::QueueLine;
        return reader.step() == 0 ? readers::SubmitReader::Next::Job : readers::SubmitReader::Next::Item;
    });

    Subject subject = reading.subject(pool.config, reader.expander(), pool.policies);

    subject.queuedAt = reader.queuedAt();
    for (auto& [job, policies] : jobs) {
        subject.job = std::move(job);
        subject.policies = std::move(policies);
        reading.check(subject, options_.rules);
        if (std::optional<Subject> remote = remoteSubjectOf(subject)) reading.check(*remote, options_.rules);
    }
}

void Judge::judgeConfig(Reading& reading) {
    const LintTarget& unit = reading.unit;
    std::vector<std::string> paths = reading.configPaths;
    const auto readWithPool = [&] {
        if (reading.rendering != nullptr)
            return poolFor(paths, reading.options).config.reread(reading.options, reading.rendering->texts);
        if (unit.path.empty())
            return poolFor(paths, reading.options).config.reread(reading.options, {unit.text.source});
        paths.push_back(unit.path);
        return readers::Config::read(paths, reading.options);
    };
    const readers::Config config = readWithPool();
    for (const base::SourcePtr& source : config.sources()) reading.texts.push_back(readers::wholeFile(source));
    for (const base::Diagnostic& problem : config.notes()) reading.problems.add(problem);

    readers::MacroExpander macros = config.expander(readers::Daemon::None, reading.problems);
    const auto found = policy::PolicySet::ofPool(config, reading.options.release, reading.problems);
    reading.sideReferences = sideReferencesOf(found);
    Subject subject = reading.subject(config, macros, found);
    readers::SubmitReader(config, reading.options, reading.problems)
        .read(readers::wholeFile(base::makeSource({}, {})), [&](readers::Job job) {
            subject.job = std::move(job);
            return readers::SubmitReader::Next::Stop;
        });
    subject.policies = policy::PolicySet::ofJob(subject.job, subject.release).expressions;
    // `START` chooses jobs for a machine, and does nothing to them.
    std::ranges::copy_if(found, std::back_inserter(subject.policies),
                         [](const PolicyExpression& each) { return each.role != Role::Start; });
    reading.check(subject, options_.rules);
}

const SitePool& Judge::poolFor(const std::vector<std::string>& paths, const readers::ReadOptions& options) {
    const std::lock_guard lock(mutex_);
    const std::pair key(paths, options.release.version());
    if (const auto known = pools_.find(key); known != pools_.end()) return known->second;
    readers::ReadOptions poolOptions = options;
    poolOptions.isSupplied = nullptr;
    SitePool pool{readers::Config::read(paths, poolOptions)};
    readers::Problems problems(true);
    for (const base::Diagnostic& problem : pool.config.notes()) problems.add(problem);
    pool.policies = policy::PolicySet::ofPool(pool.config, options.release, problems);
    pool.problems = problems.all();
    return pools_.emplace(key, std::move(pool)).first->second;
}

}  // namespace holdcheck::linter
