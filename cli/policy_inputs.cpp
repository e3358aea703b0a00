#include "cli/policy_inputs.h"

#include <fmt/core.h>

#include "base/text.h"
#include "cli/console.h"

namespace holdcheck::cli {

Option releaseOption() {
    return {"--htcondor", "VERSION",
            "The release to predict, such as 8.6.13 or 24; default " + htcondor::Release().text()};
}

Option releasesOption() {
    return {"--htcondor", "VERSIONS",
            "The releases to predict, such as 8.6,23.0,25; default " + htcondor::Release().text()};
}

Option formatOption(std::vector<std::string> formats) {
    return {"--format", "FORMAT", "The form of the result", false, false, std::move(formats)};
}

std::vector<Option> withPolicyOptions(std::vector<Option> options) {
    options.push_back({"--config", "PATH", "Pool configuration: a file or a config.d folder; repeatable", true});
    options.push_back({"-D", "NAME=VALUE", "Set a macro; repeatable", true});
    options.push_back({"--allow-path", "PATH", "Let inputs name files under PATH too; repeatable", true});
    options.push_back({"--allow-env", "", "Let $ENV() read the environment, whose values may then be shown"});
    options.push_back({"--assume", "NAME", "Accept an assumption, or all of its kind; repeatable", true});
    return options;
}

commands::PoolRequest poolRequestOf(const Arguments& arguments, Console& console) {
    return {.releases = arguments.has("--htcondor") ? releasesOf(arguments) : std::vector<htcondor::Release>(),
            .configPaths = arguments.values("--config"),
            .macros = arguments.assignments("-D"),
            .useEnvironment = arguments.has("--allow-env"),
            .accepted = arguments.values("--assume"),
            .allowedPaths = arguments.values("--allow-path"),
            .onNote = [&console](const base::Diagnostic& note) { console.complain(note); }};
}

htcondor::Release releaseOf(const Arguments& arguments) {
    return arguments.has("--htcondor") ? htcondor::Release::parse(arguments.value("--htcondor")) : htcondor::Release();
}

std::vector<htcondor::Release> releasesOf(const Arguments& arguments) {
    std::vector<htcondor::Release> releases;
    for (const std::string& text : arguments.list("--htcondor")) releases.push_back(htcondor::Release::parse(text));
    if (releases.empty()) releases.emplace_back();
    return releases;
}

std::vector<std::pair<std::string, std::string>> attributeSettingsOf(const Arguments& arguments) {
    std::vector<std::pair<std::string, std::string>> settings = arguments.assignments("--set");
    for (const auto& [name, text] : settings) {
        if (base::isName(name)) continue;
        base::Diagnostic error(fmt::format("`--set` cannot set `{}`, which is not an attribute name", name));
        if (name.starts_with('+') || base::startsWithName(name, "MY.")) error.help("leave out the `+` or `MY.`");
        throw base::InputError(error);
    }
    return settings;
}

commands::AttributeTexts attributeTextsOf(const Arguments& arguments) {
    commands::AttributeTexts texts;
    for (const auto& [name, text] : attributeSettingsOf(arguments))
        texts.emplace_back(name, base::MappedText::standalone("--set " + name, text));
    return texts;
}

}  // namespace holdcheck::cli
