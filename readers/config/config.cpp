#include "readers/config/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "evaluator/interpreter.h"
#include "grammar/parser.h"
#include "htcondor/knob_defaults.h"
#include "readers/config/daemon_maps.h"
#include "readers/embedded/drafts.h"
#include "readers/macros/holes.h"
#include "readers/macros/macro_file.h"

namespace holdcheck::readers {
namespace {

using htcondor::KnobDefault;

constexpr std::array kPrefixedDaemons{Daemon::Schedd, Daemon::Shadow, Daemon::Startd, Daemon::Starter};
constexpr std::string_view kExclusionKnob = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP";

/// The macros that tell a file which daemon is reading it.
std::optional<BuiltInMacro> daemonMacro(std::string_view name, Daemon daemon) {
    if (base::sameName(name, "SUBSYSTEM"))
        return BuiltInMacro{daemon == Daemon::None ? "TOOL" : std::string(nameOf(daemon))};
    for (const std::string_view kind : {"Schedd", "Shadow", "Startd", "Starter", "Master", "Collector", "Negotiator"}) {
        if (base::startsWithName(name, "Is") && base::sameName(name.substr(2), kind))
            return BuiltInMacro{base::sameName(kind, nameOf(daemon)) ? "true" : "false"};
    }
    return std::nullopt;
}

MacroExpander configExpander(const MacroTable& table, const ReadOptions& options, Daemon daemon, Problems& problems,
                             bool* askedForDaemon = nullptr) {
    const auto builtIns = [&options, daemon, askedForDaemon](std::string_view name) -> std::optional<BuiltInMacro> {
        if (auto macro = daemonMacro(name, daemon)) {
            if (askedForDaemon != nullptr) *askedForDaemon = true;
            return macro;
        }
        const KnobDefault* knob = htcondor::findKnobDefault(name, options.release);
        if (knob == nullptr || knob->kind == KnobDefault::Kind::Internal) return std::nullopt;
        return BuiltInMacro{std::string(knob->value), knob->kind == KnobDefault::Kind::Machine};
    };
    return {table, builtIns, options, problems, daemon == Daemon::None ? "" : std::string(nameOf(daemon)) + "."};
}

std::vector<std::string> filesNotMatching(const std::string& pattern, const std::string& folder,
                                          const base::Files& files) {
    static const grammar::ExpressionPtr kMatches =
        grammar::parseOrThrow(base::MappedText::generated("regexp(Pattern, Name)"), {});
    evaluator::Ad ad;
    ad.set("Pattern", evaluator::Value::ofString(pattern));
    std::vector<std::string> paths = files.list(folder);
    std::erase_if(paths, [&](const std::string& path) {
        ad.set("Name", evaluator::Value::ofString(std::string(base::fileNameOf(path))));
        const evaluator::Value matches = evaluator::evaluate(kMatches, ad, {});
        return files.isFolder(path) || !files.exists(path) ||
               (!pattern.empty() && matches.isNumber() && matches.boolean());
    });
    return paths;
}

/// Saved output of `condor_config_val -dump` or `-summary`, which has the local files in it already.
bool isDump(const base::Source& source) {
    const std::string_view start = std::string_view(source.text()).substr(0, source.text().find('\n'));
    return start.find("# Configuration from ") != std::string_view::npos ||
           start.find("# condor_config_val $CondorVersion") != std::string_view::npos;
}

/// One daemon's reading of the files.
class ConfigReading {
public:
    ConfigReading(const ReadOptions& options, Daemon daemon, Problems& problems)
        : options_(options),
          problems_(problems),
          expander_(configExpander(table_, options, daemon, problems, &askedForDaemon_)) {
        defineFromCommandLine(table_, options);
    }

    void readPath(const std::string& path) {
        if (options_.files->isFolder(path)) {
            readFolder(path);
        } else if (isNew(path)) {
            readSource(descriptionIn(options_.files->read(path), Language::Config, options_));
        }
    }

    void readSource(const base::SourcePtr& source) { readSource(source, main_.empty() ? source->name() : main_); }

    /// The files that it names are looked for beside `base`.
    void readSource(const base::SourcePtr& source, const std::string& base) {
        sources_.push_back(source);
        bases_.push_back(base);
        NamedFiles files(options_.files, base, problems_);
        MacroFileReader(Language::Config, table_, expander_, files).read(wholeFile(source));
    }

    void readAgain(const std::vector<base::SourcePtr>& sources, const std::vector<std::string>& bases) {
        for (std::size_t i = 0; i < sources.size(); ++i) readSource(sources[i], bases[i]);
    }

    /// Goes on to the local files that `main` names, as far as they are here. They are read from its folder, as if
    /// that were the working directory.
    void followLocalFiles(const std::string& main) {
        main_ = options_.files->isFolder(main) ? main + "/." : main;
        NamedFiles files(options_.files, main_, problems_);
        while (follow("LOCAL_CONFIG_DIR", files) || follow("LOCAL_CONFIG_FILE", files)) continue;
        main_.clear();
    }

    /// Whether `daemon` could take another way through the files' conditions.
    bool mayDifferFor(Daemon daemon) const {
        return askedForDaemon_ || std::ranges::any_of(table_.definitions(), [&](const Definition& definition) {
                   return splitDaemonPrefix(definition.name).second == daemon;
               });
    }

    const std::vector<base::SourcePtr>& sources() const { return sources_; }
    const std::vector<std::string>& bases() const { return bases_; }
    std::shared_ptr<const MacroTable> takeTable() { return std::make_shared<const MacroTable>(std::move(table_)); }

private:
    /// A file counts once, though both the command line and `LOCAL_CONFIG_DIR` may lead to it.
    bool isNew(const std::string& path) {
        return followed_.insert(std::filesystem::path(path).lexically_normal().string()).second;
    }

    void readFolder(const std::string& folder) {
        const std::string exclusion = expander_.lookup(kExclusionKnob).value_or(base::MappedText()).text();
        NamedFiles inside(options_.files, folder + "/.", problems_);
        for (const std::string& path : filesNotMatching(exclusion, folder, *options_.files)) {
            const bool isAllowed =
                inside.find(std::string(base::fileNameOf(path)), base::fileLocation(path), NamedFiles::Need::Required)
                    .has_value();
            if (isAllowed && isNew(path)) readSource(options_.files->read(path));
        }
    }

    bool follow(std::string_view knob, NamedFiles& files) {
        const Definition* definition = expander_.definitionOf(knob);
        if (definition == nullptr || isDump(*definition->place.source) || !followedKnobs_.insert(definition).second)
            return false;
        const std::string names = expander_.lookup(knob)->text();
        if (names.ends_with('|')) {
            problems_.add(commandNotRun(definition->place));
            return true;
        }
        for (const std::string_view name : base::splitWords(names)) {
            const auto path = files.find(std::string(name), definition->place, NamedFiles::Need::Optional);
            if (!path) {
                problems_.add(
                    skippedInput(fmt::format("`{}` is not here, so it was not read", name), definition->place));
            } else if (options_.files->isFolder(*path)) {
                readFolder(*path);
            } else if (isNew(*path)) {
                readSource(options_.files->read(*path));
            }
        }
        return true;
    }

    const ReadOptions& options_;
    Problems& problems_;
    MacroTable table_;
    bool askedForDaemon_ = false;
    std::string main_;  ///< While its local files are being followed.
    MacroExpander expander_;
    std::vector<base::SourcePtr> sources_;
    std::vector<std::string> bases_;  ///< By source.
    std::set<std::string> followed_;
    std::set<const Definition*> followedKnobs_;
};

/// Timers and limits are looked up one by one, with nobody to hear that a macro of theirs has a stand-in value.
void noteStandIns(const MacroTable& table, const ReadOptions& options, Problems& problems) {
    if (options.tolerant) return;
    MacroExpander expander = configExpander(table, options, Daemon::None, problems);
    for (const Definition* definition : table.inForce()) {
        if (definition->value.text().find('$') == std::string::npos) continue;
        const KnobDefault* known =
            htcondor::findKnobDefault(splitDaemonPrefix(definition->name).first, options.release);
        if (known != nullptr &&
            (known->kind == KnobDefault::Kind::Setting || known->kind == KnobDefault::Kind::Internal))
            expander.lookup(definition->name);
    }
}

}  // namespace

struct Config::State {
    ReadOptions options;
    std::array<std::shared_ptr<const MacroTable>, kPrefixedDaemons.size() + 1> tables;
    std::array<DaemonMaps, kPrefixedDaemons.size() + 1> maps;
    std::vector<base::SourcePtr> sources;
    std::vector<std::string> bases;
    std::vector<base::Diagnostic> notes;

    State(ReadOptions readOptions, const std::function<void(ConfigReading&)>& read) : options(std::move(readOptions)) {
        Problems problems(options.tolerant);
        ConfigReading general(options, Daemon::None, problems);
        read(general);
        for (const Daemon daemon : kPrefixedDaemons) {
            if (!general.mayDifferFor(daemon)) continue;
            ConfigReading reading(options, daemon, problems);
            reading.readAgain(general.sources(), general.bases());
            tables[static_cast<std::size_t>(daemon)] = reading.takeTable();
        }
        sources = general.sources();
        bases = general.bases();
        const auto shared = general.takeTable();
        std::ranges::replace(tables, nullptr, shared);
        noteStandIns(*shared, options, problems);
        for (const Daemon daemon : kPrefixedDaemons) {
            const auto index = static_cast<std::size_t>(daemon);
            MacroExpander expander = configExpander(*tables[index], options, daemon, problems);
            maps[index] = readDaemonMaps(nameOf(daemon), expander);
        }
        notes = problems.all();
        options.files = nullptr;
    }
};

Config::Config(const htcondor::Release& release)
    : state_(std::make_shared<const State>(ReadOptions{.release = release}, [](ConfigReading&) {})) {}

Config Config::read(const std::vector<std::string>& paths, const ReadOptions& options) {
    Config config;
    config.state_ = std::make_shared<const State>(options, [&](ConfigReading& reading) {
        for (const std::string& path : paths) {
            reading.readPath(path);
            reading.followLocalFiles(path);
        }
    });
    return config;
}

Config Config::read(const std::vector<base::SourcePtr>& sources, const ReadOptions& options) {
    Config config;
    config.state_ = std::make_shared<const State>(options, [&](ConfigReading& reading) {
        for (const base::SourcePtr& source : sources) reading.readSource(source);
    });
    return config;
}

Config Config::reread(const ReadOptions& options, const std::vector<base::SourcePtr>& more) const {
    Config config;
    config.state_ = std::make_shared<const State>(options, [&](ConfigReading& reading) {
        reading.readAgain(state_->sources, state_->bases);
        for (const base::SourcePtr& source : more) reading.readSource(source);
    });
    return config;
}

std::optional<base::MappedText> Config::lookup(std::string_view knob, Daemon daemon) const {
    Problems problems(state_->options.tolerant);
    MacroExpander once = expander(daemon, problems);
    return lookup(knob, once);
}

std::optional<base::MappedText> Config::lookup(std::string_view knob, MacroExpander& expander) {
    std::optional<base::MappedText> value = expander.lookup(knob);
    if (value && !base::endsWithName(knob, "_REASON")) requireFilledIn(*value, knob);
    if (value && !base::trim(value->text()).empty()) return value;
    const KnobDefault* fallback = htcondor::findKnobDefault(knob, expander.options().release);
    if (fallback == nullptr || fallback->kind == KnobDefault::Kind::Macro) return std::nullopt;
    return base::MappedText::generated(fallback->value);
}

bool Config::isSet(std::string_view knob, Daemon daemon) const {
    Problems problems(true);
    return expander(daemon, problems).definitionOf(knob) != nullptr;
}

const std::vector<base::Diagnostic>& Config::notes() const { return state_->notes; }

bool Config::isTolerant() const { return state_->options.tolerant; }

const DaemonMaps& Config::maps(Daemon daemon) const { return state_->maps[static_cast<std::size_t>(daemon)]; }

const MacroTable& Config::table(Daemon daemon) const { return *state_->tables[static_cast<std::size_t>(daemon)]; }

MacroExpander Config::expander(Daemon daemon, Problems& problems) const {
    return configExpander(table(daemon), state_->options, daemon, problems);
}

const std::vector<base::SourcePtr>& Config::sources() const { return state_->sources; }

void requireFilledIn(const base::MappedText& value, std::string_view knob) {
    for (std::size_t at = 0; const auto tag = findTemplateTag(value.text(), at); at = tag->span.end) {
        // `{name}` and `{{1}}` are lists.
        const std::string_view text = partOf(value.text(), tag->span);
        const bool isJinja = text.starts_with("{{") && base::isLetter(skipBlanks(text.substr(2)).front());
        if (!isJinja && !text.starts_with("<%=")) continue;
        std::string_view macro = knob;
        for (const base::MappedText::Expansion& expansion : value.expansions()) {
            if (expansion.span.contains(tag->span) && !expansion.macro.empty()) macro = expansion.macro;
        }
        throw base::InputError(
            base::Diagnostic(fmt::format("`{}` has a value that a template has yet to fill in", macro))
                .label(value.locate(tag->span))
                .hint("to give it", "define", fmt::format("{}=VALUE", macro)));
    }
}

std::string_view nameOf(Daemon daemon) {
    constexpr std::array<std::string_view, 5> kNames{"", "SCHEDD", "SHADOW", "STARTD", "STARTER"};
    return kNames[static_cast<std::size_t>(daemon)];
}

std::pair<std::string_view, Daemon> splitDaemonPrefix(std::string_view name) {
    const std::size_t dot = name.find('.');
    for (const Daemon daemon : kPrefixedDaemons) {
        if (dot != std::string_view::npos && base::sameName(name.substr(0, dot), nameOf(daemon)))
            return {name.substr(dot + 1), daemon};
    }
    return {name, Daemon::None};
}

std::vector<std::string> configFilesIn(const std::string& folder, const base::Files& files) {
    return filesNotMatching(std::string(htcondor::findKnobDefault(kExclusionKnob, {})->value), folder, files);
}

}  // namespace holdcheck::readers
