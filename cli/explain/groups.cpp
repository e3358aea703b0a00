#include "cli/explain/groups.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/explain/group_phrases.h"
#include "cli/explain/render.h"
#include "cli/render/assumptions.h"
#include "cli/render/csv.h"
#include "cli/render/svg.h"

namespace holdcheck::cli {
namespace {

using explainer::AfterRelease;
using explainer::CauseGroup;

constexpr std::string_view kTriageStyle = R"(
.command { display: block; padding: 6px 10px; border-radius: 4px; background: var(--panel); user-select: all; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 4px 16px; margin: 8px 0; }
dt { color: var(--muted); } dd { margin: 0; }
@media (max-width: 640px) { dl { display: block; } dd { margin-bottom: 6px; } }
)";

std::string sizeOfGroup(const CauseGroup& group) { return base::withThousands(static_cast<std::int64_t>(group.jobs)); }

std::optional<int> knownCodeOf(const CauseGroup& group) { return group.isCodeKnown ? group.code : std::nullopt; }

std::string renderCauseGroup(const CauseGroup& group, std::optional<std::int64_t> now, const Style& style) {
    constexpr std::size_t kOneLine = 89;
    const auto line = [&](std::string_view label, const std::string& text, Ink ink = Ink::Dim) {
        return text.empty()
                   ? text
                   : fmt::format("  {}{}\n", style(ink, fmt::format("{:9}", label)), wrapped(printable(text), 11));
    };
    std::string jobs = ownersPhrase(group, 3);
    if (!group.example.empty()) jobs += fmt::format("{}for example {}", jobs.empty() ? "" : "; ", group.example);
    const std::string verdict = verdictPhrase(group);
    return style(Ink::Bold, fmt::format("{} {}", sizeOfGroup(group), causePhrase(group))) +
           (verdict.empty() ? "" : ": " + style(group.premature.empty() ? Ink::Plain : Ink::Red, verdict)) + "\n" +
           line("reason", reasonPhrase(group, kOneLine)) + line("jobs", jobs) + line("next", nextPhrase(group, now)) +
           line("release", releasePhrase(group)) + "  " + printable(queryFor(group)) + "\n";
}

Html causeSection(const CauseGroup& group, std::size_t number, std::optional<std::int64_t> now) {
    Html facts;
    const auto add = [&](const char* label, const Html& value) {
        if (!value.empty()) facts += tag("dt", label) + tag("dd", value);
    };
    add("Reason", group.reason);
    add("Owners", ownersPhrase(group, 20));
    if (group.since) add("Oldest hold", explainer::dateText(*group.since));
    const std::string verdict = verdictPhrase(group);
    add("Verdict", group.premature.empty() ? Html(verdict) : tag("strong", verdict));
    add("Next", prose(nextPhrase(group, now)));
    add("After a release", releasePhrase(group));
    if (!group.example.empty())
        add("Example",
            tag("code", group.example) + (group.exampleReason == group.reason ? Html() : " " + group.exampleReason));
    add("These jobs", tag("code.command", queryFor(group)));
    return tag("section", {{"id", fmt::format("group-{}", number)}},
               tag("h2", prose(fmt::format("Group {}: {} {}", number, sizeOfGroup(group), causePhrase(group)))) +
                   tag("dl", facts));
}

Json countsJson(const CauseGroup::Counts& counts, const char* key) {
    Json all = Json::array();
    for (const auto& [name, count] : explainer::ranked(counts)) all.push_back({{key, name}, {"jobs", count}});
    return all;
}

}  // namespace

std::string renderCauseGroups(const commands::ExplainResult& result, bool listsAll, const Style& style) {
    constexpr std::size_t kGroupsOnAScreen = 6;
    std::string text = style(Ink::Bold, wrapped(triageHeadline(result), 0)) + "\n";
    std::size_t shown = 0;
    std::size_t jobsLeft = result.count;
    for (const CauseGroup& group : result.groups) {
        if (!listsAll && shown == kGroupsOnAScreen) break;
        text += "\n" + renderCauseGroup(group, result.now, style);
        ++shown;
        jobsLeft -= group.jobs;
    }
    if (jobsLeft > 0)
        text += fmt::format("\nand {} more in {}; `--show groups` lists them all\n",
                            base::withThousands(static_cast<std::int64_t>(jobsLeft)),
                            base::counted(static_cast<long long>(result.groups.size() - shown), "smaller group"));
    return text;
}

std::string renderCauseGroupsCsv(const commands::ExplainResult& result) {
    std::string text = "jobs,status,code,subcode,policy,reason,owners,premature,unjudged,next,next_first,next_last";
    for (std::size_t at = 0; at < AfterRelease::kVerdicts; ++at) {
        std::string column(nameOf(static_cast<AfterRelease::Verdict>(at)));
        std::ranges::replace(column, '-', '_');
        text += ",release_" + column;
    }
    text += ",example,constraint\n";
    const auto number = [](const auto& value) { return value ? std::to_string(*value) : ""; };
    for (const CauseGroup& group : result.groups) {
        const CauseGroup::Next next = group.next.empty() ? CauseGroup::Next() : group.next.front();
        text +=
            fmt::format("{},{},{},{},{},{},{},{},{},{},{},{}", group.jobs, group.status ? nameOf(*group.status) : "",
                        number(knownCodeOf(group)), knownCodeOf(group) ? std::to_string(group.subcode) : "",
                        csvCell(group.policies.empty() ? "" : explainer::ranked(group.policies).front().first),
                        csvCell(group.reason), csvCell(ownersPhrase(group, 100)), group.prematureJobs(), group.unjudged,
                        csvCell(nextPhrase(group, result.now)), number(next.first), number(next.last));
        for (const std::size_t count : group.afterRelease) text += fmt::format(",{}", count);
        text += fmt::format(",{},{}\n", csvCell(group.example), csvCell(group.constraint));
    }
    return text;
}

std::string renderCauseGroupsHtml(const commands::ExplainResult& result) {
    constexpr std::size_t kMostBars = 12;
    constexpr std::size_t kBarLabel = 64;
    std::vector<Bar> bars;
    Html sections;
    bool hasPremature = false;
    for (std::size_t at = 0; at < result.groups.size(); ++at) {
        const CauseGroup& group = result.groups[at];
        sections += causeSection(group, at + 1, result.now);
        const std::size_t premature = group.prematureJobs();
        hasPremature = hasPremature || premature > 0;
        if (at >= kMostBars) continue;
        const std::string label = !group.reason.empty()
                                      ? reasonPhrase(group, kBarLabel)
                                      : std::string(group.status ? nameOf(*group.status) : "no status");
        bars.push_back({fmt::format("{}. {}", at + 1, label),
                        {static_cast<double>(premature), static_cast<double>(group.jobs - premature)},
                        sizeOfGroup(group)});
    }
    const std::string title = "Jobs by cause";
    Html body = tag("h1", title) +
                tag("p", {{"class", hasPremature ? "callout bad" : "callout neutral"}}, triageHeadline(result) + ".");
    if (result.now)
        body += tag("p.muted",
                    "Times count from " + explainer::dateText(*result.now) + ". A * stands for a name or a number.");
    body += barChart({{"look premature", Fill::Crosshatch}, {"the others", Fill::Solid}}, bars) + sections +
            assumptionsHtml(result.assumed);
    for (const std::string& note : notesOnInput(result)) body += tag("p.muted", prose("Note: " + note + '.'));
    return htmlPage(title, body, kTriageStyle);
}

Json toJson(const CauseGroup& group) {
    Json object{{"jobs", group.jobs},
                {"status", group.status ? Json(nameOf(*group.status)) : Json()},
                {"code", orNull(knownCodeOf(group))},
                {"subcode", knownCodeOf(group) ? Json(group.subcode) : Json()},
                {"reason", group.reason},
                {"since", orNull(group.since)},
                {"policies", countsJson(group.policies, "policy")},
                {"owners", countsJson(group.owners, "owner")},
                {"premature", group.prematureJobs()},
                {"premature_kinds", countsJson(group.premature, "kind")},
                {"unjudged", group.unjudged},
                {"next", Json::array()},
                {"after_release", Json::object()},
                {"example", group.example.empty() ? Json() : Json(group.example)},
                {"constraint", group.constraint}};
    for (const CauseGroup::Next& next : group.next) {
        object["next"].push_back({{"event", next.action ? Json(nameOf(*next.action)) : Json()},
                                  {"policy", next.action ? Json(next.policy) : Json()},
                                  {"known", next.isKnown},
                                  {"jobs", next.jobs},
                                  {"first", orNull(next.first)},
                                  {"last", orNull(next.last)}});
    }
    for (std::size_t at = 0; at < AfterRelease::kVerdicts; ++at)
        object["after_release"][std::string(nameOf(static_cast<AfterRelease::Verdict>(at)))] = group.afterRelease[at];
    return object;
}

}  // namespace holdcheck::cli
