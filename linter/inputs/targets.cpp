#include "linter/inputs/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/limits.h"
#include "base/shell_word.h"
#include "linter/inputs/git_ignore.h"
#include "linter/inputs/renderings.h"
#include "linter/inputs/siblings.h"
#include "readers/config/config.h"
#include "readers/embedded/policy_words.h"
#include "readers/macros/lines.h"
#include "readers/macros/macro_file.h"
#include "readers/traces/formats.h"

namespace holdcheck::linter {
namespace {

using readers::FileKind;

bool isConfigFolder(const std::string& folder, const base::Files& files) {
    const std::string key = files.canonical(folder);
    const std::string_view name = base::fileNameOf(key);
    const auto describesJobs = [](const std::string& path) {
        const std::optional<FileKind> kind = readers::kindOfName(path);
        return kind == FileKind::Submit || kind == FileKind::Dag || path.ends_with(".test.yaml");
    };
    return name.ends_with(".d") &&
           (name.find("conf") != std::string_view::npos || std::ranges::none_of(files.list(folder), describesJobs));
}

/// Enough of a file to tell whether the rest is worth reading.
constexpr std::size_t kGlance = 16'000;

/// Whether the rest of a file that starts so could hold a policy.
bool isWorthReadingOn(const std::string& path, std::string_view start) {
    const std::optional<readers::Host> host = readers::recognise(path, start).host;
    // Long JSON is data.
    return host ? !path.ends_with(".json") : readers::kindOfName(path) || readers::isMadeOfStatements(start);
}

bool isDocument(std::optional<readers::Host> host) {
    return host == readers::Host::Markdown || host == readers::Host::Rst;
}

bool isUnitTest(std::string_view path, std::string_view text) {
    const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
    return base::lower(base::fileNameOf(path)).find("test") != std::string::npos &&
           std::ranges::any_of(std::array{"assert", "expect(", "expect:", "testing.T"}, has);
}

bool isEventLog(const base::Source& source) {
    const std::string_view text = source.text();
    return readers::isTextEventLog({text.substr(0, text.find('\n'))});
}

class TargetFinder {
public:
    explicit TargetFinder(const LintOptions& options) : options_(options), files_(options.read.files) {}

    void addNamed(const std::string& path) {
        if (path != "-" && settingsFor(base::folderOf(path))->excludes(path)) return passOver(path, kExcluded);
        if (files_->isFolder(path)) return addFolder(path, true, GitIgnore::startingAt(path, *files_));
        if (options_.detects && files_->exists(path)) return attempt(path, [&] { addFound(path, nullptr); });
        base::SourcePtr source;
        try {
            source = files_->read(path);
        } catch (const base::LimitError& error) {
            addProblem(path, error.diagnostic());
            return;
        }
        const readers::Recognition found = readers::recognise(path, source->text());
        if (found.host) return addEmbedded(source, *found.host);
        addOwn(source,
               readers::kindOfName(path) ? readers::kindOf(*source) : found.kind.value_or(readers::kindOf(*source)),
               path);
    }

    /// A file that was named, with what its folder adds to it.
    void addOwn(const base::SourcePtr& source, FileKind kind, const std::string& path) {
        const bool isFile = path != "-" && files_->exists(path);
        if (isFile && kind == FileKind::Config && addAsPartOfFolder(path)) return;
        if (isFile && kind == FileKind::Submit) readNeighbouringDags(base::folderOf(path));
        add(source, kind, isFile ? path : "");
    }

    void add(const base::SourcePtr& source, FileKind kind, const std::string& path) {
        if (!path.empty() && !seen_.insert(files_->canonical(path)).second) return;
        if (isEventLog(*source)) {
            addProblem(
                source->name(),
                base::Diagnostic("this is a job's event log, which has no policy to check")
                    .as(base::Severity::Error, "invalid-statement")
                    .help(fmt::format("to replay it against a policy, run `holdcheck simulate job.sub --trace {}`",
                                      base::shellWord(path.empty() ? "job.log" : path))));
        } else if (kind == FileKind::Dag) {
            addDag(source, true);
        } else {
            LintTarget target{kind == FileKind::Submit, path, readers::wholeFile(source),
                              settingsFor(base::folderOf(source->name()))};
            addTarget(std::move(target), {source}, source->name());
        }
    }

    void addTarget(LintTarget target, const std::vector<base::SourcePtr>& sources, const std::string& name) {
        for (const base::SourcePtr& source : sources) {
            target.isSubmitFile ? result_.supplied.addSubmitFile(source->text())
                                : result_.supplied.addConfig(source->text());
        }
        attempt(name, [&] {
            // finish() keeps those that another file sets.
            target.supplied = macrosLeftUnset(sources);
            addRenderings(target, sources, options_.read);
        });
        result_.targets.push_back(std::move(target));
    }

    void addEmbedded(base::SourcePtr source, readers::Host host) {
        if (auto lines = readers::withLineFeeds(source->text()))
            source = base::makeSource(source->name(), std::move(*lines));
        if (files_ != nullptr && !seen_.insert(files_->canonical(source->name())).second) return;
        if (!isDocument(host)) result_.supplied.addProgram(source->text());
        std::optional<LintTarget> target = embeddedTarget(source, host, options_.read);
        if (!target) return passOver(source->name(), "sets no policy");
        target->settings = settingsFor(base::folderOf(source->name()));
        result_.targets.push_back(std::move(*target));
    }

    LintTargets finish() {
        for (LintTarget& target : result_.targets) {
            const auto supplied = target.path.empty() || supplied_.empty()
                                      ? supplied_.end()
                                      : supplied_.find(files_->canonical(target.path));
            if (supplied != supplied_.end()) target.dags = supplied->second;
            const bool hasSiblings = !target.isSubmitFile && target.text && !target.path.empty();
            std::erase_if(target.supplied, [&](const std::string& name) {
                return !result_.supplied.hasSetting(name, target.isSubmitFile) &&
                       !(hasSiblings && siblings_.areSetting(name, base::folderOf(target.path), *files_));
            });
        }
        for (auto& [path, problem] : problems_)
            result_.problems[settingsFor(base::folderOf(path))].push_back({std::move(problem)});
        return std::move(result_);
    }

private:
    static constexpr std::string_view kExcluded = "excluded by the settings";
    static constexpr std::string_view kIgnored = "ignored by git";

    std::shared_ptr<const Settings> settingsFor(const std::string& folder) {
        if (options_.settings) return options_.settings;
        std::shared_ptr<const Settings>& settings = settingsByFolder_[folder];
        if (settings) return settings;
        const auto path = files_ == nullptr ? std::nullopt : findSettingsFile(folder, *files_);
        std::shared_ptr<const Settings>& read = settingsByFile_[path ? files_->canonical(*path) : ""];
        if (!read) read = std::make_shared<const Settings>(path ? Settings::read(*path, *files_) : Settings());
        return settings = read;
    }

    void addProblem(const std::string& path, base::Diagnostic problem) {
        if (problem.labels.empty()) problem.label(base::fileLocation(path));
        problems_.emplace_back(path, std::move(problem));
    }

    /// Runs a step whose failure is a finding rather than the end of the run.
    template <class Step>
    void attempt(const std::string& path, const Step& step) {
        try {
            step();
        } catch (const base::InputError& error) {
            base::Diagnostic diagnostic = error.diagnostic();
            if (diagnostic.rule.empty()) throw;
            if (diagnostic.rule == "outside-root") diagnostic.severity = base::Severity::Note;
            addProblem(path, std::move(diagnostic));
        }
    }

    /// A whole file of a folder, unless it is a link to somewhere outside the root.
    base::SourcePtr readEntry(const std::string& path) const {
        return files_->read(files_->resolve(std::string(base::fileNameOf(path)), base::fileLocation(path)));
    }

    void passOver(const std::string& path, std::string_view reason) { result_.passedOver.push_back({path, reason}); }

    void addFolder(const std::string& folder, bool wasNamed, const GitIgnore& ignore) {
        if (!seen_.insert(files_->canonical(folder)).second) return;
        const auto settings = settingsFor(folder);
        if (isConfigFolder(folder, *files_) && (wasNamed || holdsPolicy(folder)))
            return addConfigFolder({.path = folder, .settings = settings});
        for (const std::string& path : files_->list(folder)) {
            const std::string_view name = base::fileNameOf(path);
            if (name.starts_with('.')) {
                passOver(path, "hidden");
            } else if (settings->excludes(path)) {
                passOver(path, kExcluded);
            } else if (!files_->isFolder(path)) {
                attempt(path, [&] { addFound(path, &ignore); });
            } else if (files_->isLink(path)) {
                passOver(path, "a link to a folder");
            } else if (ignore.ignores(name, true)) {
                passOver(path, kIgnored);
            } else {
                attempt(path, [&] { addFolder(path, false, ignore.inside(path, *files_)); });
            }
        }
    }

    void addConfigFolder(LintTarget target) {
        std::vector<base::SourcePtr> members;
        const std::size_t problemsBefore = problems_.size();
        for (const std::string& path : readers::configFilesIn(target.path, *files_))
            attempt(path, [&] { members.push_back(readEntry(path)); });
        // Reading the folder meets the same problems.
        problems_.resize(problemsBefore);
        const std::string folder = target.path;
        addTarget(std::move(target), members, folder);
    }

    /// A file that may be anything. Without `ignore`, it was named.
    void addFound(const std::string& path, const GitIgnore* ignore) {
        const auto isIgnored = [&] { return ignore != nullptr && ignore->ignores(base::fileNameOf(path), false); };
        if (!files_->exists(path)) return passOver(path, "not a regular file");
        const bool isNamedAsOurs = readers::kindOfName(path).has_value();
        std::string text;
        try {
            if (files_->isLink(path)) files_->resolve(std::string(base::fileNameOf(path)), base::fileLocation(path));
            text = files_->readStart(path, kGlance);
        } catch (const base::InputError&) {
            if (isNamedAsOurs && !isIgnored()) throw;
            return passOver(path, "unreadable, or outside the root");
        }
        if (text.find('\0') != std::string::npos) {
            // A file of ours in UTF-16 is reported.
            const bool isWide = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
            if (!isWide || !isNamedAsOurs || isIgnored()) return passOver(path, "binary");
            std::erase(text, '\0');
            text.erase(0, 2);
        } else if (text.size() == kGlance && isWorthReadingOn(path, text)) {
            text = files_->readStart(path, isNamedAsOurs ? base::kFileSize.value : base::kHostFileSize.value);
        }
        const readers::Recognition found = readers::recognise(path, text);
        if (isDocument(found.host)) result_.supplied.addCommandLines(text);
        if (!found.kind && !readers::mentionsPolicy(text)) {
            if (found.host && !isDocument(found.host) && readers::mentionsHTCondor(text) && !isIgnored())
                result_.supplied.addProgram(text);
            return passOver(path, "no policy");
        }
        if (isDocument(found.host)) return passOver(path, "documentation, which is checked only when named");
        if (!found.kind && !found.host)
            return passOver(path, "mentions a policy, in a form that holdcheck does not read");
        if (isIgnored()) return passOver(path, kIgnored);
        // Only what is read whole counts as an input, which no report may replace; an old report is none.
        if (found.host && path.ends_with(".json") &&
            !embeddedTarget(base::makeSource(path, text), *found.host, options_.read))
            return passOver(path, "sets no policy");
        const base::SourcePtr source = files_->read(path == "-" ? "./-" : path);
        const std::size_t before = result_.targets.size();
        if (found.host) {
            addEmbedded(source, *found.host);
        } else {
            ignore == nullptr ? addOwn(source, *found.kind, path) : add(source, *found.kind, path);
        }
        if (result_.targets.size() == before) return;
        result_.targets.back().isUnitTest = found.host && isUnitTest(path, text);
        result_.targets.back().isGuess =
            found.kind == FileKind::Submit && !isNamedAsOurs && !readers::mentionsPolicy(text);
    }

    bool holdsPolicy(const std::string& folder) {
        bool found = false;
        for (const std::string& path : readers::configFilesIn(folder, *files_))
            attempt(path, [&] { found = found || readers::looksLike(FileKind::Config, readEntry(path)->text()); });
        return found;
    }

    /// A file of a config.d folder means nothing without the others.
    bool addAsPartOfFolder(const std::string& path) {
        const std::string folder = base::folderOf(path);
        if (!isConfigFolder(folder, *files_)) return false;
        const std::vector<std::string> members = readers::configFilesIn(folder, *files_);
        const auto member = std::ranges::find(members, base::fileNameOf(path), base::fileNameOf);
        if (member == members.end()) return false;
        const auto known = std::ranges::find(result_.targets, folder, &LintTarget::path);
        if (known == result_.targets.end()) {
            addConfigFolder({.path = folder, .settings = settingsFor(folder), .onlyFiles = {*member}});
        } else if (!known->onlyFiles.empty()) {
            known->onlyFiles.push_back(*member);
        }
        return true;
    }

    /// They may supply the macros of a submit file that was named alone.
    void readNeighbouringDags(const std::string& folder) {
        if (!searchedForDags_.insert(folder).second) return;
        const std::size_t problemsBefore = problems_.size();
        attempt(folder, [&] {
            for (const std::string& path : files_->list(folder)) {
                if (readers::kindOfName(path) == FileKind::Dag && files_->exists(path))
                    attempt(path, [&] { addDag(readEntry(path), false); });
            }
        });
        problems_.resize(problemsBefore);
    }

    void addDag(const base::SourcePtr& source, bool isJudged) {
        const auto dag = std::make_shared<const readers::Dag>(readers::readDag(source));
        readers::Problems problems(true);
        // Bare carriage returns or zero bytes, which it reports at once.
        const readers::LineReader lines(readers::wholeFile(source), readers::Language::Submit, problems);
        if (!problems.all().empty()) return addProblem(source->name(), problems.all().front());
        readers::NamedFiles named(files_, source->name(), problems);
        const auto follow = [&](const readers::DagFile& file, FileKind kind) {
            const auto path = named.find(file.name, file.place, readers::NamedFiles::Need::Required);
            if (!path) return;
            if (kind == FileKind::Submit) supplied_[files_->canonical(*path)].push_back(dag);
            if (isJudged && !settingsFor(base::folderOf(*path))->excludes(*path))
                attempt(*path, [&] { add(files_->read(*path), kind, *path); });
        };
        for (const readers::DagFile& file : dag->submitFiles) follow(file, FileKind::Submit);
        if (!isJudged) return;
        for (const base::Diagnostic& error : dag->errors) addProblem(source->name(), error);
        for (const base::Location& text : dag->descriptions)
            result_.targets.push_back({true, {}, text, settingsFor(base::folderOf(source->name())), {dag}});
        base::kIncludeDepth.check(++dagDepth_, base::fileLocation(source->name()));
        for (const readers::DagFile& file : dag->dags) follow(file, FileKind::Dag);
        --dagDepth_;
        if (problems.all().empty()) return;
        // The files of a DAG are mostly missing for one cause: a program makes them.
        base::Diagnostic first = problems.all().front();
        if (problems.all().size() > 1)
            first.note(fmt::format("{} of the files that this DAG names were not read", problems.all().size()));
        addProblem(source->name(), std::move(first));
    }

    const LintOptions& options_;
    const base::Files* files_;
    LintTargets result_;
    std::vector<std::pair<std::string, base::Diagnostic>> problems_;  ///< Each with the file that it concerns.
    std::set<std::string> seen_;
    std::set<std::string> searchedForDags_;
    std::size_t dagDepth_ = 0;
    SiblingMacros siblings_;
    std::map<std::string, std::vector<std::shared_ptr<const readers::Dag>>> supplied_;
    std::map<std::string, std::shared_ptr<const Settings>> settingsByFolder_;
    std::map<std::string, std::shared_ptr<const Settings>> settingsByFile_;
};

}  // namespace

LintTargets findTargets(const std::vector<std::string>& paths, const LintOptions& options) {
    TargetFinder finder(options);
    for (const std::string& path : paths) finder.addNamed(path);
    return finder.finish();
}

LintTargets findTargets(const base::SourcePtr& source, FileKind kind, const LintOptions& options) {
    TargetFinder finder(options);
    const std::optional<readers::Host> host = readers::recognise(source->name(), source->text()).host;
    host ? finder.addEmbedded(source, *host) : finder.add(source, kind, {});
    return finder.finish();
}

}  // namespace holdcheck::linter
