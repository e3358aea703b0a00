#include "explainer/triage.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/utf8.h"

namespace holdcheck::explainer {
namespace {

using htcondor::JobStatus;
using policy::Attr;

constexpr std::size_t kMostWordingsOfACode = 200;

std::string equalityFor(const QueuedJob& job, Attr attr) {
    const evaluator::Value value = job.value(attr);
    const std::string& name = job.ad().name(policy::slotOf(attr));
    if (value.isNumber() && static_cast<double>(job.integer(attr).value_or(0)) == value.number())
        return fmt::format("{} == {}", name, *job.integer(attr));
    return fmt::format("{} =?= {}", name, print(value));
}

/// The words that are names in this job's reason, however they look.
std::vector<std::string> namesOfJob(const QueuedJob& job) {
    const std::string slot = job.text(Attr::LastRemoteHost);
    const std::string host = slot.substr(slot.find('@') + 1);
    std::vector names{job.text("Owner"), job.text("AcctGroup"), host.substr(0, host.find('.'))};
    std::erase(names, "");
    return names;
}

std::optional<std::int64_t> earlierOf(std::optional<std::int64_t> one, std::optional<std::int64_t> other) {
    return one && other ? std::min(one, other) : std::max(one, other);
}

void addNext(CauseGroup& group, const CauseGroup::Next& more) {
    const auto same = std::ranges::find_if(group.next, [&](const CauseGroup::Next& next) {
        return next.action == more.action && next.policy == more.policy && next.isKnown == more.isKnown;
    });
    if (same == group.next.end()) return group.next.push_back(more);
    same->jobs += more.jobs;
    same->first = earlierOf(same->first, more.first);
    same->last = std::max(same->last, more.last);
}

void addToGroup(CauseGroup& group, const JobExplanation& job) {
    constexpr std::size_t kLongestExample = 2000;
    const bool isPremature = job.stop && job.stop->prematurity;
    if (group.jobs++ == 0 || (isPremature && group.premature.empty())) {
        group.example = job.job;
        group.exampleReason = job.stop ? base::shortened(job.stop->reason, kLongestExample) : "";
    }
    group.status = job.status;
    if (!job.owner.empty()) ++group.owners[job.owner];
    if (const std::optional<Outlook>& next = job.outlook)
        addNext(group, {next->action, next->policy, next->isKnown, 1, next->date, next->date});
    if (job.afterRelease) ++group.afterRelease.at(static_cast<std::size_t>(job.afterRelease->verdict));
    if (!job.stop) return;
    group.code = job.stop->code;
    group.isCodeKnown = job.stop->isCodeKnown;
    group.subcode = job.stop->subcode;
    group.since = earlierOf(group.since, job.stop->date);
    if (!job.stop->policy.empty()) ++group.policies[job.stop->policy];
    if (isPremature) ++group.premature[std::string(nameOf(job.stop->prematurity->kind))];
    if (!job.stop->premature) ++group.unjudged;
}

void mergeGroups(CauseGroup& group, const CauseGroup& other) {
    if (group.premature.empty() && !other.premature.empty()) {
        group.example = other.example;
        group.exampleReason = other.exampleReason;
    }
    group.jobs += other.jobs;
    group.unjudged += other.unjudged;
    group.since = earlierOf(group.since, other.since);
    for (const auto counts : {&CauseGroup::owners, &CauseGroup::policies, &CauseGroup::premature}) {
        for (const auto& [name, count] : other.*counts) (group.*counts)[name] += count;
    }
    for (const CauseGroup::Next& next : other.next) addNext(group, next);
    for (std::size_t at = 0; at < group.afterRelease.size(); ++at) group.afterRelease[at] += other.afterRelease[at];
}

}  // namespace

std::size_t CauseGroup::prematureJobs() const {
    std::size_t total = 0;
    for (const auto& [kind, count] : premature) total += count;
    return total;
}

std::vector<std::pair<std::string, std::size_t>> ranked(const CauseGroup::Counts& counts) {
    std::vector<std::pair<std::string, std::size_t>> all(counts.begin(), counts.end());
    std::ranges::stable_sort(all, std::greater{}, &std::pair<std::string, std::size_t>::second);
    return all;
}

void Triage::add(const QueuedJob& job, const JobExplanation& explanation) {
    std::vector clauses{equalityFor(job, Attr::JobStatus)};
    for (const Attr attr : {Attr::HoldReasonCode, Attr::HoldReasonSubCode}) {
        if (job.status() != JobStatus::Held) break;
        clauses.push_back(equalityFor(job, attr));
        if (!job.isPartial() || !job.value(attr).isUndefined()) givenClauses_.insert(clauses.size() - 1);
    }
    Family& family = families_[clauses];
    std::optional<ReasonPattern> pattern;
    if (!family.isMixed && explanation.stop &&
        job.value(job.status() == JobStatus::Held ? Attr::HoldReason : Attr::RemoveReason).isString()) {
        pattern.emplace(explanation.stop->reason, namesOfJob(job));
    }
    const auto [entry, isNew] = family.wordings.try_emplace(pattern ? pattern->shape() : "");
    Wording& wording = entry->second;
    if (isNew) {
        base::kCauseGroups.check(++wordings_);
        wording.pattern = std::move(pattern);
    } else if (pattern) {
        wording.pattern->widen(*pattern);
    }
    addToGroup(wording.group, explanation);
    if (family.wordings.size() <= kMostWordingsOfACode) return;

    CauseGroup all = family.wordings.begin()->second.group;
    for (auto other = std::next(family.wordings.begin()); other != family.wordings.end(); ++other)
        mergeGroups(all, other->second.group);
    all.reason = "*";
    wordings_ -= kMostWordingsOfACode;
    family = {{{"", {std::nullopt, std::move(all)}}}, true};
}

std::vector<CauseGroup> Triage::groups(const std::string& scope) const {
    std::vector<CauseGroup> groups;
    for (const auto& [clauses, family] : families_) {
        std::string constraint = clauses.front();
        for (const std::size_t given : givenClauses_) {
            if (given < clauses.size()) constraint += " && " + clauses[given];
        }
        // Two that may share a reason, as when an owner's name is a plain word in another's, cannot be kept apart.
        // Widening one may make it overlap a third.
        std::vector<Wording> apart;
        for (const auto& entry : family.wordings) {
            Wording wording = entry.second;
            const auto overlaps = [&](const Wording& other) {
                return wording.pattern && other.pattern && wording.pattern->overlaps(*other.pattern);
            };
            for (auto other = std::ranges::find_if(apart, overlaps); other != apart.end();
                 other = std::ranges::find_if(apart, overlaps)) {
                wording.pattern->widen(*other->pattern);
                mergeGroups(wording.group, other->group);
                apart.erase(other);
            }
            apart.push_back(std::move(wording));
        }
        for (const Wording& wording : apart) {
            CauseGroup& group = groups.emplace_back(wording.group);
            std::ranges::stable_sort(group.next, std::greater{}, &CauseGroup::Next::jobs);
            if (wording.pattern) group.reason = wording.pattern->text();
            group.constraint = scope.empty() ? constraint : fmt::format("{} && {}", scope, constraint);
            // Without codes, only the reason tells these jobs from the rest of a real queue.
            const bool needsReason = wording.pattern && clauses.size() > 1 && givenClauses_.empty();
            if (apart.size() == 1 && !needsReason) continue;
            std::vector<const ReasonPattern*> others;
            for (const Wording& other : apart) {
                if (&other != &wording && other.pattern) others.push_back(&*other.pattern);
            }
            const char* reason = group.status == JobStatus::Held ? "HoldReason" : "RemoveReason";
            group.constraint +=
                wording.pattern ? fmt::format(" && regexp(\"{}\", {})", wording.pattern->regexApartFrom(others), reason)
                                : fmt::format(" && !isString({})", reason);
        }
    }
    std::ranges::stable_sort(groups, std::greater{}, &CauseGroup::jobs);
    return groups;
}

}  // namespace holdcheck::explainer
