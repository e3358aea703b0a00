#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "evaluator/regex.h"

namespace holdcheck::evaluator {

/// One table of `userMap`. The first entry that fits counts.
class UserMap {
public:
    void addExact(const std::string& key, const std::string& result) { table(false).try_emplace(key, result); }
    /// Among prefixes, the longest counts.
    void addPrefix(const std::string& key, const std::string& result) { table(true).try_emplace(key, result); }
    /// In `result`, `\1` stands for the first group.
    void addPattern(Regex pattern, std::string result);

    std::optional<std::string> find(std::string_view input, Budget& budget) const;

private:
    using Table = std::map<std::string, std::string, std::less<>>;
    /// A pattern, or a run of keys.
    struct Entry {
        std::optional<Regex> pattern;
        std::string result;
        Table keys;
        bool arePrefixes = false;
    };

    Table& table(bool ofPrefixes);

    std::vector<Entry> entries_;
};

/// The maps that one daemon has loaded, by `name.method`. A name alone means the method `*`.
struct UserMaps {
    base::NameMap<UserMap> tables;

    std::optional<std::string> find(std::string_view name, std::string_view input, Budget& budget) const;
};

/// `text` with `\0` to `\9` replaced by those groups that exist.
std::string withGroups(std::string_view text, const Regex::Groups& groups);

}  // namespace holdcheck::evaluator
