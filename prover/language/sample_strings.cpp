#include "prover/language/sample_strings.h"

#include <algorithm>
#include <set>
#include <string_view>

#include "base/text.h"

namespace holdcheck::prover {
namespace {

using Strings = std::vector<std::string>;

constexpr std::size_t kMostOfOnePattern = 24;
constexpr std::size_t kLongestSample = 200;
constexpr std::size_t kMostAffixes = 16;
constexpr std::size_t kDeepestGroup = 20;

/// Guesses at what a pattern matches. The real matcher judges them, so it need not know all of PCRE2.
class PatternSampler {
public:
    explicit PatternSampler(std::string_view pattern) : rest_(pattern) {}

    Strings alternatives(std::size_t depth = 0) {
        Strings all;
        do {
            const Strings more = sequence(depth);
            all.insert(all.end(), more.begin(), more.end());
        } while (take('|'));
        return all;
    }

private:
    bool take(char wanted) {
        if (!rest_.starts_with(wanted)) return false;
        rest_.remove_prefix(1);
        return true;
    }

    std::string_view takeThrough(char last) {
        const std::string_view taken = rest_.substr(0, rest_.find(last));
        rest_.remove_prefix(std::min(taken.size() + 1, rest_.size()));
        return taken;
    }

    /// Each piece varies alone, while the others keep their first choice.
    Strings sequence(std::size_t depth) {
        Strings made{""};
        while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
            const Strings choices = repeated(atom(depth));
            const std::string stem = made.front();
            if (stem.size() > kLongestSample) continue;
            for (std::string& text : made) text += choices.front();
            for (std::size_t i = 1; i < choices.size() && made.size() < kMostOfOnePattern; ++i)
                made.push_back(stem + choices[i]);
        }
        return made;
    }

    static Strings escaped(char letter) {
        if (letter == 'd') return {"0", "9"};
        if (letter == 'w' || letter == 'S' || letter == 'D') return {"a", "_"};
        if (letter == 's' || letter == 'W') return {" "};
        return {base::isLetter(letter) ? "" : std::string(1, letter)};
    }

    Strings atom(std::size_t depth) {
        const char first = rest_.front();
        rest_.remove_prefix(1);
        if (first == '^' || first == '$') return {""};
        if (first == '.') return {"x", "."};
        if (first == '\\' && !rest_.empty()) {
            const char letter = rest_.front();
            rest_.remove_prefix(1);
            return escaped(letter);
        }
        if (first == '[') return membersOf(takeThrough(']'));
        if (first != '(' || depth == kDeepestGroup) return {std::string(1, first)};
        if (take('?')) rest_.remove_prefix(std::min(rest_.find_first_not_of("imsx:=!"), rest_.size()));
        Strings inside = alternatives(depth + 1);
        take(')');
        return inside;
    }

    static Strings membersOf(std::string_view set) {
        if (set.empty() || set.front() == '^') return {"x", "0", "_"};
        Strings members;
        for (std::size_t i = 0; i < set.size(); ++i) {
            if (set[i] == '\\' && i + 1 < set.size()) {
                members.push_back(escaped(set[++i]).front());
            } else if (set[i] != '-' || i == 0 || i + 1 == set.size()) {
                members.emplace_back(1, set[i]);
            }
        }
        return members;
    }

    Strings repeated(Strings once) {
        std::vector<std::size_t> counts;
        if (take('*')) counts = {1, 0, 2};
        if (take('+')) counts = {1, 2};
        if (take('?') && counts.empty()) counts = {1, 0};
        if (take('{')) {
            for (const std::string_view count : base::splitWords(takeThrough('}')))
                counts.push_back(static_cast<std::size_t>(std::clamp(base::toInteger(count).value_or(1), 0LL, 64LL)));
        }
        if (counts.empty()) return once;
        Strings made;
        for (const std::size_t count : counts) {
            std::string& text = made.emplace_back();
            for (std::size_t i = 0; i < count && text.size() <= kLongestSample; ++i) text += once.front();
        }
        made.insert(made.end(), once.begin() + 1, once.end());
        return made;
    }

    std::string_view rest_;
};

}  // namespace

Strings sampleStrings(const Strings& literals, std::size_t most) {
    Strings samples;
    std::set<std::string> seen;
    const auto add = [&](const std::string& text) {
        if (samples.size() < most && text.size() <= kLongestSample && seen.insert(text).second) samples.push_back(text);
    };
    add("other");
    for (const std::string& literal : literals) {
        if (samples.size() == most) break;
        std::ranges::for_each(PatternSampler(literal).alternatives(), add);
        // No real job has a pattern for a name.
        if (literal.find_first_of("^$|\\[*?") != std::string::npos) continue;
        for (const std::string_view item : base::splitWords(literal)) add(std::string(item));
        add(literal);
    }
    // What `strcat` would make one literal of, with another. The arguments of calls come first.
    for (std::size_t i = 0; i < std::min(literals.size(), kMostAffixes); ++i) {
        const std::string& affix = literals[i];
        for (const std::string& text : Strings(samples)) {
            if (text.starts_with(affix) && text != affix) add(text.substr(affix.size()));
            if (text.ends_with(affix) && text != affix) add(text.substr(0, text.size() - affix.size()));
        }
    }
    for (const std::string& text : std::vector(samples)) {
        if (text.empty()) continue;
        for (const std::string& near : {text + 'x', 'x' + text, base::upper(text), text.substr(0, text.size() - 1),
                                        text + '1', text + ".x", text + "@x"})
            add(near);
    }
    return samples;
}

}  // namespace holdcheck::prover
