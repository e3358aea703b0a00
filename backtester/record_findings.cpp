#include "backtester/record_findings.h"

#include <fmt/core.h>

#include <algorithm>

namespace holdcheck::backtester {
namespace {

/// Each job may have names of its own. The first in order are among the first of any part, so merging is exact.
void keepFirstNames(auto& names) {
    constexpr std::size_t kMostNames = 100;
    while (names.size() > kMostNames) names.erase(std::prev(names.end()));
}

void addNames(std::set<std::string>& names, const auto& more) {
    names.insert(more.begin(), more.end());
    keepFirstNames(names);
}

}  // namespace

void RecordFindings::add(const base::Assumption& assumption) {
    if (std::string name = assumption.name(); !first_.contains(name))
        first_.try_emplace(std::move(name), order_, assumption);
    keepFirstNames(first_);
}

void RecordFindings::add(const policy::RecordLacks& lacks) {
    for (const std::string& name : lacks.unknown)
        if (std::ranges::find(lacks.patchy, name) == lacks.patchy.end()) unknown_.insert(name);
    keepFirstNames(unknown_);
    addNames(absent_, lacks.absent);
    addNames(present_, lacks.present);
}

void RecordFindings::merge(const RecordFindings& other) {
    for (const auto& [name, found] : other.first_) {
        auto& own = first_.try_emplace(name, found).first->second;
        if (found.first < own.first) own = found;
    }
    keepFirstNames(first_);
    addNames(unknown_, other.unknown_);
    addNames(absent_, other.absent_);
    addNames(present_, other.present_);
}

base::Assumptions RecordFindings::assumptions() const {
    base::Assumptions all;
    const auto addMissing = [&](const std::string& name, const char* consequence) {
        base::Assumption missing = policy::missingAttribute(name);
        missing.detail.note(consequence)
            .help(fmt::format("give whole history ads, or add `{}` to what is printed", name));
        all.add(std::move(missing));
    };
    for (const std::string& name : unknown_)
        addMissing(name, "a job whose outcome can depend on it counts as uncertain");
    for (const std::string& name : absent_)
        if (!present_.contains(name)) addMissing(name, "no record has it, so it is taken as undefined");
    for (const auto& [name, found] : first_) all.add(found.second);
    return all;
}

}  // namespace holdcheck::backtester
