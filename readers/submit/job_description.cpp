// The commands that say what a job is and whose it is.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "htcondor/hold_codes.h"
#include "htcondor/job_status.h"
#include "readers/macros/holes.h"
#include "readers/macros/path_parts.h"
#include "readers/submit/job_attributes.h"

namespace holdcheck::readers {
namespace {

constexpr std::int64_t kVanillaUniverse = 5;
constexpr std::array<std::pair<std::string_view, std::int64_t>, 10> kUniverses{{{"vanilla", kVanillaUniverse},
                                                                                {"docker", kVanillaUniverse},
                                                                                {"container", kVanillaUniverse},
                                                                                {"standard", 1},
                                                                                {"scheduler", 7},
                                                                                {"grid", 9},
                                                                                {"java", 10},
                                                                                {"parallel", 11},
                                                                                {"local", 12},
                                                                                {"vm", 13}}};

std::string withoutQuotes(std::string_view text) { return pathParts(base::trim(text), ""); }

void applyImage(JobDraft& draft, const std::optional<Setting>& universe) {
    const bool isDocker = universe && base::sameName(universe->text(), "docker");
    const auto docker = draft.command("docker_image");
    const auto container = draft.command("container_image");
    if (docker) draft.setLiteral("DockerImage", withoutQuotes(docker->text()), docker->place);
    if (container) draft.setLiteral("ContainerImage", withoutQuotes(container->text()), container->place);
    if (docker || container) {
        draft.setLiteral(isDocker ? "WantDocker" : "WantContainer", true, docker ? docker->place : container->place);
    } else if (isDocker || (universe && base::sameName(universe->text(), "container"))) {
        const std::string kind = base::lower(universe->text());
        draft.expander().problems().reject(
            problem("invalid-value", fmt::format("a {0} job needs `{0}_image`", kind), universe->place));
    }
}

void applyUniverse(JobDraft& draft) {
    if (draft.job.proc > 0) return;
    auto setting = draft.command("universe");
    if (!setting) setting = draft.knob("DEFAULT_UNIVERSE");
    applyImage(draft, setting);
    draft.setDefault("JobUniverse", kVanillaUniverse);
    if (!setting) return;
    const auto* const found = std::ranges::find_if(kUniverses, [&](const auto& universe) {
        return base::sameName(universe.first, setting->text()) || base::toInteger(setting->text()) == universe.second;
    });
    const bool isGone = found != kUniverses.end() && found->first == "standard" &&
                        draft.release().has(htcondor::Behaviour::NoStandardUniverse);
    if (found == kUniverses.end() || isGone) {
        draft.reject(*setting, "a universe of this release, such as `vanilla`");
    } else {
        draft.setLiteral("JobUniverse", found->second, setting->place);
    }
}

/// The words of `arguments = "a 'b c'"`, written again as the job ad holds them; nothing if a quote is left open.
std::optional<std::string> quotedArguments(std::string_view text) {
    if (text.size() < 2 || !text.ends_with('"')) return std::nullopt;
    text = text.substr(1, text.size() - 2);
    std::string result;
    bool isQuoted = false;
    bool needsSpace = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const bool isDoubled = text.substr(at + 1).starts_with(c) && (c == '"' || (c == '\'' && isQuoted));
        if (c == '"' && !isDoubled) return std::nullopt;
        if (isDoubled) ++at;
        if (base::isSpace(c) && !isQuoted) {
            needsSpace = !result.empty();
        } else if (c == '\'' && !isDoubled) {
            isQuoted = !isQuoted;
        } else {
            if (std::exchange(needsSpace, false)) result += ' ';
            result += c == '\'' ? "''''" : base::isSpace(c) ? fmt::format("'{}'", c) : std::string(1, c);
        }
    }
    return isQuoted ? std::nullopt : std::optional(result);
}

std::optional<std::string> plainArguments(std::string_view text) {
    std::string result;
    for (const std::string_view word : base::splitWords(text, " \t\n")) {
        if (!result.empty()) result += ' ';
        for (const char c : word) {
            if (c == '"' && !result.ends_with('\\')) return std::nullopt;
            if (c == '"') result.pop_back();
            result += c;
        }
    }
    return result;
}

void applyArguments(JobDraft& draft) {
    const auto setting = draft.command("arguments");
    if (!setting) return;
    const std::string_view text = base::trim(setting->text());
    const bool isQuoted = text.starts_with('"');
    if (const auto words = isQuoted ? quotedArguments(text) : plainArguments(text)) {
        draft.setLiteral(isQuoted ? "Arguments" : "Args", *words, setting->place);
    } else {
        draft.reject(*setting, isQuoted ? "in matching quotes, with inner `\"` doubled"
                                        : "all in double quotes, or free of bare ones");
    }
}

void applyHold(JobDraft& draft) {
    const auto setting = draft.command("hold");
    if (setting && draft.boolean(*setting).value_or(false)) {
        draft.setLiteral("JobStatus", static_cast<std::int64_t>(htcondor::JobStatus::Held), setting->place);
        draft.setLiteral("HoldReason", std::string("submitted on hold at user's request"), setting->place);
        draft.setLiteral("HoldReasonCode", std::int64_t{htcondor::hold_code::kSubmittedOnHold}, setting->place);
    } else if (draft.job.find("JobStatus") != nullptr) {
        draft.setLiteral("JobStatus", static_cast<std::int64_t>(htcondor::JobStatus::Idle));
    }
}

void applyAccounting(JobDraft& draft) {
    const auto nice = draft.command("nice_user");
    auto group = draft.command("accounting_group");
    if (nice && draft.boolean(*nice).value_or(false)) {
        if (!group) group = Setting{nice->name, base::MappedText::generated("nice-user"), nice->place};
        draft.setLiteral("MaxJobRetirementTime", std::int64_t{0}, nice->place);
    }
    const auto user = draft.command("accounting_group_user");
    if (!group && !user) return;
    // Otherwise it is the name of whoever submits.
    const std::string userName = user                                     ? user->text()
                                 : draft.expander().problems().tolerant() ? holeFor("user")
                                                                          : "user";
    const base::Location& place = group ? group->place : user->place;
    if (group) draft.setLiteral("AcctGroup", group->text(), place);
    draft.setLiteral("AcctGroupUser", userName, place);
    draft.setLiteral("AccountingGroup", group ? group->text() + "." + userName : userName, place);
}

void applyFileTransfer(JobDraft& draft) {
    auto setting = draft.command("should_transfer_files");
    if (!setting) setting = draft.knob("SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES");
    draft.setDefault("ShouldTransferFiles", std::string("IF_NEEDED"));
    if (!setting) return;
    const std::string word = base::upper(base::trim(setting->text()));
    const std::string choice = word == "TRUE" || word == "ALWAYS"   ? "YES"
                               : word == "FALSE" || word == "NEVER" ? "NO"
                                                                    : word;
    if (choice == "YES" || choice == "NO" || choice == "IF_NEEDED") {
        draft.setLiteral("ShouldTransferFiles", choice, setting->place);
    } else {
        draft.reject(*setting, "`YES`, `NO` or `IF_NEEDED`");
    }
}

}  // namespace

void applyDescription(JobDraft& draft) {
    applyUniverse(draft);
    applyArguments(draft);
    applyHold(draft);
    applyAccounting(draft);
    applyFileTransfer(draft);
    if (const auto name = draft.command("batch_name"))
        draft.setLiteral("JobBatchName", withoutQuotes(name->text()), name->place);
    if (const auto priority = draft.command("priority")) draft.setInteger("JobPrio", *priority);
    draft.setDefault("JobPrio", std::int64_t{0});
}

}  // namespace holdcheck::readers
