#include "readers/embedded/policy_words.h"

#include <string>

#include "base/text.h"
#include "readers/embedded/word_finder.h"

namespace holdcheck::readers {
namespace {

/// As in `periodic_hold`, `+PeriodicHold` and `periodic-hold`.
std::string squeezedName(std::string_view name) {
    if (base::startsWithName(name, "MY.")) name.remove_prefix(3);
    if (base::startsWithName(name, "+remote_")) name.remove_prefix(std::string_view("+remote_").size());
    std::string squeezed = base::lower(name);
    std::erase_if(squeezed, [](char c) { return c == '_' || c == '+' || c == '-'; });
    return squeezed;
}

}  // namespace

bool mentionsPolicy(std::string_view text) {
    static const WordFinder kFinder{"periodic",       "on_exit_",           "onexit",         "want_hold",
                                    "job_transform_", "job_router_",        "leave_in_queue", "leavejobinqueue",
                                    "on_vacate_",     "submit_requirement_"};
    return kFinder.findsIn(text, [](std::string_view word, std::string_view rest) {
        if (word != "periodic" && word != "on_exit_" && word != "onexit") return true;
        // Not "periodically", nor a "periodic table".
        if (rest.starts_with('_') || rest.starts_with('-')) rest.remove_prefix(1);
        return base::startsWithName(rest, "ho") || base::startsWithName(rest, "re") || base::startsWithName(rest, "va");
    });
}

bool mentionsHTCondor(std::string_view text) {
    static const WordFinder kFinder{"condor", "classad"};
    return kFinder.findsIn(text, [](std::string_view, std::string_view) { return true; }) || mentionsPolicy(text);
}

std::optional<Language> languageOfPolicy(std::string_view name) {
    const std::string_view knob = name.substr(name.rfind('.') + 1);
    // Most names are turned away here, without being copied.
    if (knob.empty() || std::string_view("+-_JLOPSW").find(base::upper(knob.front())) == std::string_view::npos)
        return std::nullopt;
    const std::string squeezed = squeezedName(name);
    for (const std::string_view start :
         {"periodicho", "periodicre", "periodicvac", "onexitho", "onexitre", "leaveinqueue", "leavejobinqueue"}) {
        if (squeezed.starts_with(start)) return Language::Submit;
    }
    for (const std::string_view start : {"SYSTEM_PERIODIC_", "SYSTEM_ON_VACATE_", "WANT_HOLD", "JOB_TRANSFORM_",
                                         "JOB_ROUTER_", "SUBMIT_REQUIREMENT_"}) {
        if (base::startsWithName(knob, start)) return Language::Config;
    }
    return name == "PREEMPT" ? std::optional(Language::Config) : std::nullopt;
}

bool namesCondition(std::string_view name) {
    const std::string squeezed = squeezedName(name);
    const auto has = [&](std::string_view part) { return squeezed.find(part) != std::string::npos; };
    return languageOfPolicy(name) && !has("reason") && !has("subcode") && !squeezed.ends_with("names") &&
           !has("jobtransform") && !has("jobrouter");
}

std::string_view assignedName(std::string_view line) {
    line = skipBlanks(line);
    std::size_t end = line.starts_with('+') ? 1 : 0;
    while (end < line.size() && (base::isNameCharacter(line[end]) || line[end] == '.')) ++end;
    const std::string_view rest = skipBlanks(line.substr(end));
    const bool compares = rest.starts_with("==") || rest.starts_with("=?=") || rest.starts_with("=!=");
    return (rest.starts_with('=') && !compares) || rest.starts_with("@=") ? line.substr(0, end) : "";
}

}  // namespace holdcheck::readers
