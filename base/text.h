#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace holdcheck::base {

// HTCondor ignores case in ASCII only, whatever the locale.
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - ('a' - 'A')) : c; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return lower(c) >= 'a' && lower(c) <= 'z'; }
constexpr bool isNameCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_'; }
constexpr bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

std::string lower(std::string_view text);
std::string upper(std::string_view text);
int compareIgnoringCase(std::string_view left, std::string_view right);
/// The eight bytes of `text` from `at` on, or its last eight if fewer follow.
inline std::uint64_t eightBytesOf(std::string_view text, std::size_t at) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + std::min(at, text.size() - sizeof bytes), sizeof bytes);
    return bytes;
}
inline bool sameName(std::string_view left, std::string_view right) {
    if (left.size() != right.size()) return false;
    if (left.size() < 8) return left == right || compareIgnoringCase(left, right) == 0;
    // Names are mostly spelt alike, and that is many times faster to see.
    for (std::size_t at = 0; at < left.size(); at += 8)
        if (eightBytesOf(left, at) != eightBytesOf(right, at)) return compareIgnoringCase(left, right) == 0;
    return true;
}
template <class Names = std::initializer_list<std::string_view>>
bool isAnyOf(std::string_view name, const Names& names) {
    return std::ranges::any_of(names, [&](std::string_view other) { return sameName(name, other); });
}
/// Whether an attribute can have this name without quotes.
inline bool isName(std::string_view text) {
    return !text.empty() && !isDigit(text.front()) && std::ranges::all_of(text, isNameCharacter);
}
inline bool startsWithName(std::string_view text, std::string_view prefix) {
    return sameName(text.substr(0, prefix.size()), prefix);
}
inline bool endsWithName(std::string_view text, std::string_view suffix) {
    return text.size() >= suffix.size() && sameName(text.substr(text.size() - suffix.size()), suffix);
}

std::string_view trim(std::string_view text);
/// The non-empty pieces between any of the separators.
std::vector<std::string_view> splitWords(std::string_view text, std::string_view separators = ", \t\r\n");

/// The whole of `text` as a number, or nothing.
std::optional<long long> toInteger(std::string_view text);
std::optional<double> toReal(std::string_view text);

/// The candidate that `name` is most likely a misspelling of.
std::optional<std::string> closestName(std::string_view name, const std::vector<std::string_view>& candidates);

/// `12,345`
std::string withThousands(std::int64_t number);
/// "1 job", "2 jobs".
std::string counted(long long count, std::string_view noun);
/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");

struct NameHash {
    using is_transparent = void;
    [[gnu::always_inline]] std::size_t operator()(std::string_view name) const {
        // Eight bytes at a time, each with the bit set that makes a letter lower case.
        std::uint64_t hash = name.size();
        const auto mix = [&](std::uint64_t bytes) {
            hash = (hash ^ (bytes | 0x2020202020202020U)) * 0x9E3779B97F4A7C15U;
            hash ^= hash >> 32;
        };
        if (name.size() < 8) {
            std::uint64_t bytes = 0;
            for (const char c : name) bytes = bytes << 8 | static_cast<unsigned char>(c);
            mix(bytes);
            return hash;
        }
        for (std::size_t at = 0; at < name.size(); at += 8) mix(eightBytesOf(name, at));
        return hash;
    }
};
struct NameEqual {
    using is_transparent = void;
    bool operator()(std::string_view left, std::string_view right) const { return sameName(left, right); }
};
/// A map whose keys ignore case.
template <class T>
using NameMap = std::unordered_map<std::string, T, NameHash, NameEqual>;

}  // namespace holdcheck::base
