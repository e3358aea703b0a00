#include "cli/explain/group_phrases.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/shell_word.h"
#include "base/text.h"
#include "base/utf8.h"
#include "htcondor/hold_codes.h"

namespace holdcheck::cli {
namespace {

using explainer::AfterRelease;
using explainer::CauseGroup;

std::string jobCount(std::size_t count) { return base::withThousands(static_cast<std::int64_t>(count)); }

/// "all: ", "12: ", or nothing for a group of one.
std::string shareOfGroup(std::size_t count, const CauseGroup& group) {
    if (group.jobs == 1) return {};
    return count == group.jobs ? "all " : jobCount(count) + " ";
}

/// "not known", for so many of the group.
std::string unknownFor(std::size_t count, const CauseGroup& group) {
    return count == group.jobs ? "not known" : "not known for " + jobCount(count);
}

void addClause(std::string& text, const std::string& clause) { text.append(text.empty() ? "" : "; ").append(clause); }

std::string whenOfNext(const CauseGroup::Next& next, std::optional<std::int64_t> now) {
    if (!next.first || !now) return {};
    const auto wait = [&](std::int64_t date) {
        const base::Seconds seconds = std::max<base::Seconds>(date - *now, 0);
        const base::Seconds step = seconds > base::kDay ? base::kHour : seconds > base::kHour ? base::kMinute : 1;
        return base::formatDuration(seconds / step * step);
    };
    if (next.last <= now) return " at the next check";
    if (next.first <= now) return " within " + wait(*next.last);
    return wait(*next.first) == wait(*next.last) ? " in " + wait(*next.first)
                                                 : fmt::format(" in {} to {}", wait(*next.first), wait(*next.last));
}

std::string_view pastOfAction(simulator::Event::Kind action) {
    using enum simulator::Event::Kind;
    switch (action) {
    case Hold: return "held";
    case Release: return "released";
    case Remove: return "removed";
    case Suspend: return "suspended";
    default: return "evicted";
    }
}

}  // namespace

std::string triageHeadline(const commands::ExplainResult& result) {
    std::size_t held = 0;
    std::size_t premature = 0;
    std::size_t heldAgain = 0;
    std::size_t unjudged = 0;
    std::size_t stopped = 0;
    for (const CauseGroup& group : result.groups) {
        held += group.status == htcondor::JobStatus::Held ? group.jobs : 0;
        premature += group.prematureJobs();
        unjudged += group.unjudged;
        stopped += group.code || group.status == htcondor::JobStatus::Removed ? group.jobs : 0;
        for (const auto verdict : {AfterRelease::Verdict::HeldAtOnce, AfterRelease::Verdict::HeldLater})
            heldAgain += group.afterRelease.at(static_cast<std::size_t>(verdict));
    }
    std::string text = fmt::format("{} {}job{} in {}", jobCount(result.count), held == result.count ? "held " : "",
                                   result.count == 1 ? "" : "s", base::counted(std::ssize(result.groups), "group"));
    if (held > 0 && held < result.count) text += fmt::format(", {} of them held", jobCount(held));
    if (held == 0 && premature == 0) return text;
    if (premature > 0) {
        text += fmt::format(": {} look{} premature", jobCount(premature), premature == 1 ? "s" : "");
    } else if (unjudged == stopped) {
        text += ": none can be judged";
    } else {
        text += unjudged == 0 ? ": none looks premature" : ": none that can be judged looks premature";
    }
    return text + (heldAgain == 0 ? ", and none is sure to be held again after a release"
                                  : fmt::format(", and {} would be held again after a release", jobCount(heldAgain)));
}

std::string causePhrase(const CauseGroup& group) {
    std::string text(group.status ? nameOf(*group.status) : "with no status");
    if (!group.policies.empty())
        text += fmt::format(" by `{}`{}", explainer::ranked(group.policies).front().first,
                            group.policies.size() > 1 ? " and others" : "");
    if (!group.code || !group.isCodeKnown) return text;
    const htcondor::HoldCodeInfo* info = htcondor::findHoldCode(*group.code);
    if (group.policies.empty() && info != nullptr) text += fmt::format(" for `{}`", info->name);
    return text + fmt::format(" (code {}{})", *group.code,
                              group.subcode == 0 ? "" : fmt::format(", subcode {}", group.subcode));
}

std::string reasonPhrase(const CauseGroup& group, std::size_t width) {
    std::string_view reason = group.reason;
    if (reason.size() <= width) return group.reason;
    // HTCondor's own words come first, and what tells two reasons apart after them or last of all.
    constexpr std::string_view kQuote = " expression '";
    if (const std::size_t quote = reason.find(kQuote); quote != std::string_view::npos) {
        reason.remove_prefix(quote + kQuote.size());
        reason = reason.substr(0, reason.rfind(" evaluated to TRUE"));
        if (reason.ends_with('\'')) reason.remove_suffix(1);
    } else if (reason.starts_with("Error from ")) {
        reason.remove_prefix(reason.find(' ', reason.find(' ', reason.find(' ') + 1) + 1) + 1);
    }
    if (reason.size() <= width) return std::string(reason);
    const std::size_t headEnd = reason.rfind(' ', width * 2 / 5);
    const std::size_t tailStart = reason.find(' ', reason.size() - width / 2);
    if (headEnd == std::string_view::npos || tailStart == std::string_view::npos) return base::shortened(reason, width);
    return fmt::format("{} ...{}", reason.substr(0, headEnd), reason.substr(tailStart));
}

std::string ownersPhrase(const CauseGroup& group, std::size_t mostNames) {
    std::vector<std::string> names;
    for (const auto& [owner, count] : explainer::ranked(group.owners)) {
        if (names.size() == mostNames) break;
        names.push_back(group.owners.size() == 1 ? owner : fmt::format("{} ({})", owner, jobCount(count)));
    }
    if (group.owners.size() > names.size()) names.push_back(jobCount(group.owners.size() - names.size()) + " more");
    return base::listed(names);
}

std::string verdictPhrase(const CauseGroup& group) {
    std::string text;
    for (const auto& [kind, count] : explainer::ranked(group.premature))
        addClause(text,
                  fmt::format("{}look{} premature ({})", shareOfGroup(count, group), count == 1 ? "s" : "", kind));
    if (group.unjudged > 1 && group.unjudged == group.jobs) return "none can be judged from its ad";
    if (group.unjudged > 0) addClause(text, shareOfGroup(group.unjudged, group) + "cannot be judged from the ad");
    return text.empty() && !group.policies.empty() ? "none looks premature" : text;
}

std::string nextPhrase(const CauseGroup& group, std::optional<std::int64_t> now) {
    std::string text;
    for (const CauseGroup::Next& next : group.next) {
        const std::string share = shareOfGroup(next.jobs, group);
        if (next.action) {
            addClause(text, fmt::format("{}{} by `{}`{}", share, pastOfAction(*next.action), next.policy,
                                        whenOfNext(next, now)));
        } else {
            addClause(text, next.isKnown ? share + (group.code ? "left on hold" : "left alone")
                                         : unknownFor(next.jobs, group));
        }
    }
    return text;
}

std::string releasePhrase(const CauseGroup& group) {
    constexpr std::array<std::string_view, AfterRelease::kVerdicts> kPhrases{
        "held again at once", "held again if the next run is like the last", "left to run by policy",
        "held again unless the cause is mended"};
    const bool isPolicys = group.code && (explainer::isPolicyCode(*group.code) || !group.isCodeKnown ||
                                          group.code == htcondor::hold_code::kUserRequest ||
                                          group.code == htcondor::hold_code::kSubmittedOnHold);
    std::string text;
    for (std::size_t at = 0; at < kPhrases.size(); ++at) {
        const std::size_t count = group.afterRelease[at];
        const bool isUnknown = static_cast<AfterRelease::Verdict>(at) == AfterRelease::Verdict::Unknown && isPolicys;
        if (count > 0)
            addClause(text, isUnknown ? unknownFor(count, group) : shareOfGroup(count, group).append(kPhrases[at]));
    }
    return text;
}

std::string queryFor(const CauseGroup& group) {
    const bool hasLeft = group.status == htcondor::JobStatus::Completed || group.status == htcondor::JobStatus::Removed;
    return fmt::format("{} -constraint {}", hasLeft ? "condor_history" : "condor_q -all",
                       base::shellWord(group.constraint));
}

}  // namespace holdcheck::cli
