#include "commands/expand.h"

#include <fmt/core.h>

#include <climits>
#include <map>

#include "cli/command.h"
#include "cli/console.h"
#include "cli/policy_inputs.h"
#include "cli/render/assumptions.h"
#include "cli/render/json.h"

namespace holdcheck::cli {
namespace {

using ExpandedSettings = commands::Assignments;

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

/// Each line on a new one, after `margin`.
std::string indentedJson(const Json& json, std::string_view margin) {
    const std::string plain = renderJson(json);
    std::string text;
    for (const std::string_view line : base::splitWords(plain, "\n")) text.append("\n").append(margin).append(line);
    return text;
}

/// `first` holds the attributes of the first job of the cluster, which the others do not repeat.
std::string jobAsText(const commands::ExpandedJob& job, std::map<std::string, std::string>& first, const Style& style) {
    if (job.proc == 0) first.clear();
    const std::map<std::string, std::string> setBy(job.setBy.begin(), job.setBy.end());
    ExpandedSettings own;
    std::map<std::string, ExpandedSettings> ofSite;
    for (const auto& setting : job.attributes) {
        const auto same = first.find(setting.first);
        if (same != first.end() && same->second == setting.second) continue;
        const auto knob = setBy.find(setting.first);
        (knob == setBy.end() ? own : ofSite[knob->second]).push_back(setting);
    }
    const std::map<std::string, std::string> all(job.attributes.begin(), job.attributes.end());
    for (const auto& [name, value] : first) {
        if (!all.contains(name)) own.emplace_back(name, "undefined");
    }
    const std::string relation =
        job.proc == 0 ? "" : fmt::format(": as {}.0{}", job.cluster, own.empty() && ofSite.empty() ? "" : ", but for");
    if (job.proc == 0) first = all;
    std::string text =
        fmt::format("{}\n{}", style(Ink::Dim, fmt::format("# job {}.{}{}", job.cluster, job.proc, relation)),
                    settingsAsText(own, style));
    for (const auto& [knob, settings] : ofSite)
        text += fmt::format("{}\n{}", style(Ink::Dim, "# set by " + printable(knob)), settingsAsText(settings, style));
    return text;
}

int runExpand(const Arguments& arguments, Console& console) {
    const bool asJson = arguments.value("--format") == "json";
    constexpr std::string_view kJsonStart = "{\n  \"jobs\": [";
    bool hasWritten = false;
    std::map<std::string, std::string> first;
    const commands::ExpandResult result = commands::expand(
        {.pool = poolRequestOf(arguments, console),
         .path = arguments.value("FILE"),
         .knobs = arguments.list("--knob"),
         .mostJobs = arguments.integer("--max-jobs", 1, INT_MAX).value_or(asJson ? INT_MAX : kJobsShownAsText),
         .isQueued = arguments.has("--queued"),
         .route = arguments.value("--route"),
         .node = arguments.value("--node"),
         .onJob = [&](const commands::ExpandedJob& job) {
             if (asJson)
                 console.write(fmt::format("{}{}", hasWritten ? "," : kJsonStart,
                                           indentedJson(settingsAsJson(job.attributes), "    ")));
             if (!asJson) console.write((hasWritten ? "\n" : "") + jobAsText(job, first, console.style()));
             hasWritten = true;
         }});
    const bool assumes = !result.assumed.entries().empty();
    if (result.isConfig && asJson) {
        Json json{{"knobs", settingsAsJson(result.knobs)}};
        if (assumes) json["assumptions"] = toJson(result.assumed);
        console.write(renderJson(json));
    } else if (asJson) {
        console.write(fmt::format("{}]", hasWritten ? "\n  " : kJsonStart));
        if (assumes) {
            const std::string list = indentedJson(toJson(result.assumed), "  ");
            console.write(fmt::format(",\n  \"assumptions\": {}", base::trim(list)));
        }
        console.write("\n}\n");
    } else {
        if (result.isConfig) console.write(settingsAsText(result.knobs, console.style()));
        console.complain(result.assumed.diagnostics());
    }
    return kExitFine;
}

}  // namespace

Command expandCommand() {
    return {"expand",
            "Show what a submit file or a configuration comes to once its macros are expanded",
            withPolicyOptions(
                {{"FILE", "", "A submit file, a DAG, a config file, a config.d folder, or - for standard input", false,
                  true},
                 {"--knob", "NAME", "Show just this knob; SCHEDD.X is X as the schedd sees it; repeatable", true},
                 {"--queued", "", "Show jobs as the schedd stores them, after its transforms and requirements"},
                 {"--route", "NAME", "The same, after this route of the job router"},
                 {"--node", "NAME", "Which node of a DAG"},
                 {"--max-jobs", "N", "Stop after N jobs; default 10 for text, all for JSON"},
                 releaseOption(),
                 formatOption({"text", "json"})}),
            {"holdcheck expand job.sub", "holdcheck expand job.sub --config config.d --queued",
             "holdcheck expand config.d --knob SCHEDD.SYSTEM_PERIODIC_HOLD"},
            runExpand};
}

}  // namespace holdcheck::cli
