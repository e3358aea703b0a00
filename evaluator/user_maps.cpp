#include "evaluator/user_maps.h"

namespace holdcheck::evaluator {

UserMap::Table& UserMap::table(bool ofPrefixes) {
    if (entries_.empty() || entries_.back().pattern) entries_.emplace_back().arePrefixes = ofPrefixes;
    return entries_.back().keys;
}

void UserMap::addPattern(Regex pattern, std::string result) {
    entries_.push_back({std::move(pattern), std::move(result)});
}

std::optional<std::string> UserMap::find(std::string_view input, Budget& budget) const {
    for (const Entry& entry : entries_) {
        budget.spend(1);
        if (entry.pattern) {
            const auto groups = entry.pattern->find(input, 0, Regex::Start::Anywhere, budget);
            if (groups && !groups->empty()) return withGroups(entry.result, *groups);
            continue;
        }
        for (std::string_view key = input; !key.empty(); key.remove_suffix(entry.arePrefixes ? 1 : key.size())) {
            budget.spend(1);
            if (const auto found = entry.keys.find(key); found != entry.keys.end())
                return withGroups(found->second, {key});
        }
    }
    return std::nullopt;
}

std::optional<std::string> UserMaps::find(std::string_view name, std::string_view input, Budget& budget) const {
    const auto table =
        name.find('.') == std::string_view::npos ? tables.find(std::string(name) + ".*") : tables.find(name);
    return table == tables.end() ? std::nullopt : table->second.find(input, budget);
}

std::string withGroups(std::string_view text, const Regex::Groups& groups) {
    std::string result;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool isGroup = text[at] == '\\' && at + 1 < text.size() && base::isDigit(text[at + 1]) &&
                             static_cast<std::size_t>(text[at + 1] - '0') < groups.size();
        if (isGroup) {
            result += groups[static_cast<std::size_t>(text[++at] - '0')];
        } else {
            result += text[at];
        }
        base::kStringSize.check(result.size());
    }
    return result;
}

}  // namespace holdcheck::evaluator
