#include "readers/embedded/policy_words.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "base/text.h"

namespace holdcheck::readers {
namespace {

/// As in `periodic_hold`, `+PeriodicHold` and `periodic-hold`.
std::string squeezedName(std::string_view name) {
    if (base::startsWithName(name, "MY.")) name.remove_prefix(3);
    std::string squeezed = base::lower(name);
    std::erase_if(squeezed, [](char c) { return c == '_' || c == '+' || c == '-'; });
    return squeezed;
}

}  // namespace

bool mentionsPolicy(std::string_view text) {
    constexpr std::array<std::string_view, 6> kWords{"periodic",  "on_exit_",       "onexit",
                                                     "want_hold", "job_transform_", "job_router_"};
    // Setting one bit folds case in a loop that compilers vectorise; `_` is folded alike on both sides.
    const auto folded = [](std::string_view original) {
        std::string result(original);
        for (char& c : result) c = static_cast<char>(c | ' ');
        return result;
    };
    const std::string all = folded(text);
    return std::ranges::any_of(kWords, [&](std::string_view word) {
        const std::string wanted = folded(word);
        const char* const end = all.data() + all.size();
        for (const char* at = all.data();; at += word.size()) {
            at = static_cast<const char*>(memmem(at, static_cast<std::size_t>(end - at), wanted.data(), wanted.size()));
            if (at == nullptr) return false;
            // Not "periodically", nor a "periodic table".
            const std::string_view next = text.substr(static_cast<std::size_t>(at - all.data()) + word.size(), 3);
            const std::string stem = squeezedName(next).substr(0, 2);
            if (word.starts_with('j') || word.starts_with('w') || stem == "ho" || stem == "re" || stem == "va")
                return true;
        }
    });
}

std::optional<Language> languageOfPolicy(std::string_view name) {
    const std::string squeezed = squeezedName(name);
    for (const std::string_view start : {"periodicho", "periodicre", "periodicvac", "onexitho", "onexitre"}) {
        if (squeezed.starts_with(start)) return Language::Submit;
    }
    const std::string knob = base::upper(name.substr(name.rfind('.') + 1));
    for (const std::string_view start :
         {"SYSTEM_PERIODIC_", "WANT_HOLD", "JOB_TRANSFORM_", "JOB_ROUTER_", "SUBMIT_REQUIREMENT_"}) {
        if (knob.starts_with(start)) return Language::Config;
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
