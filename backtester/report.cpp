#include "backtester/report.h"

#include <algorithm>
#include <limits>

namespace holdcheck::backtester {
namespace {

constexpr std::size_t kMostExampleJobs = 3;
constexpr std::size_t kMostSkippedShown = 10;

/// Keeps the `most` items whose key is least.
template <class Item, class Key>
void keepAmongFirst(std::vector<Item>& items, Item item, std::size_t most, const Key& key) {
    const auto place = std::ranges::upper_bound(items, key(item), {}, key);
    items.insert(place, std::move(item));
    if (items.size() > most) items.pop_back();
}

auto rankOfExample(const ExampleJob& job) { return std::pair(job.fate == Fate::Uncertain, job.order); }

void addCoreSeconds(std::int64_t& sum, std::int64_t more) {
    sum += std::min(more, std::numeric_limits<std::int64_t>::max() - sum);
}

}  // namespace

void Tally::add(const RecordedJob& job, const JobOutcome& outcome) {
    for (std::size_t measure = 0; measure < counts.size(); ++measure) {
        if (!outcome.measures[measure]) continue;
        ++counts[measure].jobs;
        if (job.succeeded) ++counts[measure].succeeded;
    }
    addCoreSeconds(coreSeconds, job.coreSeconds);
    addCoreSeconds(leastLost, outcome.leastLost);
    addCoreSeconds(mostLost, outcome.mostLost);
    if (outcome.is(Measure::Looping)) addCoreSeconds(lostInLoops, outcome.leastLost);
    if (job.example.id.empty() || (outcome.rules.empty() && !outcome.is(Measure::Changed))) return;
    const bool isUncertain = outcome.is(Measure::Uncertain);
    if (examples.size() == kMostExampleJobs &&
        rankOfExample(examples.back()) < std::pair(isUncertain, job.example.order))
        return;
    ExampleJob example = job.example;
    example.fate = outcome.fate();
    keepAmongFirst(examples, std::move(example), kMostExampleJobs, rankOfExample);
}

void Tally::merge(const Tally& other) {
    for (std::size_t measure = 0; measure < counts.size(); ++measure) {
        counts[measure].jobs += other.counts[measure].jobs;
        counts[measure].succeeded += other.counts[measure].succeeded;
    }
    addCoreSeconds(coreSeconds, other.coreSeconds);
    addCoreSeconds(leastLost, other.leastLost);
    addCoreSeconds(mostLost, other.mostLost);
    addCoreSeconds(lostInLoops, other.lostInLoops);
    for (const ExampleJob& example : other.examples) keepAmongFirst(examples, example, kMostExampleJobs, rankOfExample);
}

void Groups::add(std::string_view name, const RecordedJob& job, const JobOutcome& outcome) {
    auto group = tallies_.lower_bound(name);
    if (group == tallies_.end() || group->first != name) group = tallies_.emplace_hint(group, name, Tally());
    group->second.add(job, outcome);
    dropExcess();
}

void Groups::merge(const Groups& other) {
    for (const auto& [name, tally] : other.tallies_) tallies_[name].merge(tally);
    others_.merge(other.others_);
    dropExcess();
}

void Groups::merge(const std::optional<std::string>& name, const Tally& tally) {
    (name ? tallies_[*name] : others_).merge(tally);
    dropExcess();
}

void Groups::forEachTally(const std::function<void(Tally&)>& change) {
    for (auto& [name, tally] : tallies_) change(tally);
    change(others_);
}

// A name that is among the first of all is among the first of any part, so no part of its tally is ever dropped.
void Groups::dropExcess() {
    while (tallies_.size() > kMostGroups) {
        const auto last = std::prev(tallies_.end());
        others_.merge(last->second);
        tallies_.erase(last);
    }
}

const Tally* Groups::find(std::string_view name) const {
    const auto found = tallies_.find(name);
    return found == tallies_.end() ? nullptr : &found->second;
}

std::vector<std::pair<std::string, const Tally*>> Groups::ranked() const {
    std::vector<std::pair<std::string, const Tally*>> groups;
    groups.reserve(tallies_.size());
    for (const auto& [name, tally] : tallies_) groups.emplace_back(name, &tally);
    std::ranges::stable_sort(groups, std::greater(), [](const auto& group) {
        const Tally& tally = *group.second;
        return std::array{tally[Measure::Affected].jobs, tally[Measure::Uncertain].jobs, tally[Measure::Changed].jobs};
    });
    return groups;
}

void PolicyReport::add(const RecordedJob& job, const JobOutcome& outcome, const std::vector<std::string>& groups) {
    total.add(job, outcome);
    for (const std::string& rule : outcome.rules) byRule.add(rule, job, outcome);
    by.resize(groups.size());
    for (std::size_t at = 0; at < groups.size(); ++at) by[at].add(groups[at], job, outcome);
    byLength[static_cast<std::size_t>(std::ranges::upper_bound(kJobLengthLimits, job.wallClock) -
                                      kJobLengthLimits.begin())]
        .add(job, outcome);
}

void PolicyReport::merge(const PolicyReport& other) {
    total.merge(other.total);
    byRule.merge(other.byRule);
    by.resize(std::max(by.size(), other.by.size()));
    for (std::size_t at = 0; at < other.by.size(); ++at) by[at].merge(other.by[at]);
    for (std::size_t at = 0; at < byLength.size(); ++at) byLength[at].merge(other.byLength[at]);
}

void BacktestReport::skip(RecordOrder order, base::Diagnostic cause) {
    ++skipped;
    cause.as(base::Severity::Warning, cause.rule.empty() ? "damaged-record" : cause.rule);
    keepAmongFirst(firstSkipped, {order, std::move(cause)}, kMostSkippedShown,
                   [](const SkippedRecord& record) { return record.order; });
}

void BacktestReport::merge(const BacktestReport& other) {
    proposed.merge(other.proposed);
    if (other.old) (old ? *old : old.emplace()).merge(*other.old);
    for (const auto& [fates, tally] : other.changes) changes[fates].merge(tally);
    variants.resize(std::max(variants.size(), other.variants.size()));
    for (std::size_t at = 0; at < other.variants.size(); ++at) variants[at].merge(other.variants[at]);
    findings.merge(other.findings);
    duplicates += other.duplicates;
    skipped += other.skipped - std::ssize(other.firstSkipped);
    for (const SkippedRecord& record : other.firstSkipped) skip(record.order, record.cause);
}

void BacktestReport::append(BacktestReport later, std::size_t parts, std::size_t files) {
    const auto move = [&](Tally& tally) {
        for (ExampleJob& job : tally.examples) {
            job.order.chunk = parts;
            job.file += files;
            for (std::size_t& file : job.moreFiles) file += files;
        }
    };
    move(later.proposed.total);
    later.proposed.byRule.forEachTally(move);
    for (Groups& groups : later.proposed.by) groups.forEachTally(move);
    std::ranges::for_each(later.proposed.byLength, move);
    std::ranges::for_each(later.variants, move);
    for (auto& [fates, tally] : later.changes) move(tally);
    for (SkippedRecord& record : later.firstSkipped) record.order.chunk = parts;
    merge(later);
}

}  // namespace holdcheck::backtester
