#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/json.h"
#include "grammar/printer.h"
#include "readers/file_kind.h"
#include "readers/macros/macro_expander.h"
#include "readers/submit/submit.h"

namespace holdcheck::cli {
namespace {

using ExpandedSettings = std::vector<std::pair<std::string, std::string>>;

constexpr long long kJobsShownAsText = 10;

Json settingsAsJson(const ExpandedSettings& settings) {
    Json object = Json::object();
    auto& members = object.get_ref<Json::object_t&>();
    // The names differ already, and the object's own insertion would search for each.
    for (const auto& [name, text] : settings) members.emplace_back(name, text);
    return object;
}

/// In the syntax of a config file, so a value of several lines is a block.
std::string settingsAsText(const ExpandedSettings& settings, const Style& style) {
    std::string text;
    for (const auto& [name, value] : settings) {
        text += style(Ink::Bold, name);
        if (value.find('\n') == std::string::npos) {
            text += value.empty() ? " =\n" : fmt::format(" = {}\n", printable(value));
            continue;
        }
        text += " @=end\n";
        for (const std::string_view line : base::splitWords(value, "\n"))
            text += fmt::format("    {}\n", printable(line));
        text += "@end\n";
    }
    return text;
}

/// The attributes that differ from those of `base`, if there is one.
ExpandedSettings printedAttributes(const readers::Job& job, const htcondor::Release& release,
                                   const ExpandedSettings& base = {}) {
    ExpandedSettings settings;
    for (std::size_t i = 0; i < job.attributes.size(); ++i) {
        settings.emplace_back(job.attributes[i].name, grammar::print(job.attributes[i].expression->root, release));
        if (i < base.size() && base[i] == settings.back()) settings.pop_back();
    }
    return settings;
}

/// An item of a list two levels deep.
std::string jobAsJson(const readers::Job& job, const htcondor::Release& release) {
    const std::string object = renderJson(settingsAsJson(printedAttributes(job, release)));
    std::string text;
    for (const std::string_view line : base::splitWords(object, "\n")) text.append("\n    ").append(line);
    return text;
}

/// `first` holds the attributes of the first job of the cluster, which the others do not repeat.
std::string jobAsText(const readers::Job& job, const htcondor::Release& release, ExpandedSettings& first,
                      const Style& style) {
    if (job.proc == 0) first.clear();
    const ExpandedSettings settings = printedAttributes(job, release, first);
    const std::string relation =
        job.proc == 0 ? "" : fmt::format(": as {}.0{}", job.cluster, settings.empty() ? "" : ", but for");
    if (job.proc == 0) first = settings;
    return fmt::format("{}\n{}", style(Ink::Dim, fmt::format("# job {}.{}{}", job.cluster, job.proc, relation)),
                       settingsAsText(settings, style));
}

int expandSubmitFile(const base::SourcePtr& source, const Arguments& arguments, const PolicyInputs& inputs,
                     Console& console) {
    const htcondor::Release release = releaseOf(arguments);
    const bool asJson = arguments.value("--format") == "json";
    const long long most = arguments.integer("--max-jobs", 1, INT_MAX).value_or(asJson ? INT_MAX : kJobsShownAsText);
    const readers::Config config = inputs.config(release);
    console.complain(config.notes());

    // The first reading only checks, so that a faulty file prints nothing and no job need be kept.
    long long count = 0;
    auto notes = readers::readSubmitFile(source, config, inputs.options(release),
                                         [&](const readers::Job&) { return ++count <= most; });
    for (base::Diagnostic& note : notes) {
        if (note.rule == readers::kNoExecutableRule) throw base::InputError(note.as(base::Severity::Error, note.rule));
    }
    if (count > most)
        notes.push_back(base::Diagnostic(fmt::format("stopped after {}", base::counted(most, "job")))
                            .as(base::Severity::Note)
                            .help("`--max-jobs` shows more"));

    long long written = 0;
    ExpandedSettings first;
    if (asJson) console.write("{\n  \"jobs\": [");
    readers::readSubmitFile(source, config, inputs.options(release), [&](const readers::Job& job) {
        if (written > 0) console.write(asJson ? "," : "\n");
        console.write(asJson ? jobAsJson(job, release) : jobAsText(job, release, first, console.style()));
        return ++written < most;
    });
    if (asJson) console.write(written > 0 ? "\n  ]\n}\n" : "]\n}\n");
    console.complain(notes);
    return kExitFine;
}

int expandConfig(const readers::Config& config, const Arguments& arguments, Console& console) {
    std::vector<std::string> names;
    for (const std::string& name : arguments.list("--knob")) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    if (names.empty()) {
        for (const readers::Definition* definition : config.table().inForce()) names.push_back(definition->name);
    }
    readers::Problems problems(false);
    for (const base::Diagnostic& note : config.notes()) problems.add(note);
    std::map<readers::Daemon, readers::MacroExpander> expanders;
    ExpandedSettings knobs;
    for (const std::string& name : names) {
        const auto [knob, daemon] = readers::splitDaemonPrefix(name);
        readers::MacroExpander& expander =
            expanders.try_emplace(daemon, config.expander(daemon, problems)).first->second;
        knobs.emplace_back(name, expander.lookup(knob).value_or(base::MappedText()).text());
    }
    const bool asJson = arguments.value("--format") == "json";
    console.write(asJson ? renderJson({{"knobs", settingsAsJson(knobs)}}) : settingsAsText(knobs, console.style()));
    console.complain(problems.all());
    return kExitFine;
}

int runExpand(const Arguments& arguments, Console& console) {
    const std::string path = arguments.value("FILE");
    const PolicyInputs inputs(arguments, {path});
    const readers::ReadOptions options = inputs.options(releaseOf(arguments));
    const base::SourcePtr source = inputs.files().isFolder(path) ? nullptr : inputs.files().read(path);
    const readers::FileKind kind = source ? readers::kindOf(*source) : readers::FileKind::Config;
    if (kind == readers::FileKind::Dag)
        throw base::InputError(
            base::Diagnostic("`expand` takes a submit or config file, not a DAG").label(base::fileLocation(path)));
    if (kind == readers::FileKind::Submit && arguments.has("--knob"))
        throw base::InputError("`--knob` is for config files, but this is a submit file", base::fileLocation(path));
    if (kind == readers::FileKind::Submit) return expandSubmitFile(source, arguments, inputs, console);

    std::vector<std::string> paths = arguments.values("--config");
    paths.push_back(path);
    return expandConfig(readers::Config::read(paths, options), arguments, console);
}

}  // namespace

Command expandCommand() {
    return {"expand",
            "Show what a submit file or a configuration comes to once its macros are expanded",
            withPolicyOptions(
                {{"FILE", "", "A submit file, a config file, a config.d folder, or - for standard input", false, true},
                 {"--knob", "NAME", "Show just this knob; SCHEDD.X is X as the schedd sees it; repeatable", true},
                 {"--max-jobs", "N", "Stop after N jobs; default 10 for text, all for JSON"},
                 releaseOption(),
                 formatOption({"text", "json"})}),
            {"holdcheck expand job.sub", "holdcheck expand config.d --knob SCHEDD.SYSTEM_PERIODIC_HOLD"},
            runExpand};
}

}  // namespace holdcheck::cli
