#include "explainer/reason_pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace holdcheck::explainer {
namespace {

constexpr std::size_t kMostReasonWords = 120;
constexpr std::size_t kLongestReasonWord = 200;

std::string_view withoutPunctuation(std::string_view word) {
    while (!word.empty() && !base::isNameCharacter(word.front())) word.remove_prefix(1);
    while (!word.empty() && !base::isNameCharacter(word.back())) word.remove_suffix(1);
    return word;
}

/// A number, path, file, host or address, or a word in quotes.
bool looksLikeName(std::string_view word) {
    const std::string_view core = withoutPunctuation(word);
    const auto isQuote = [](char c) { return c == '\'' || c == '"' || c == '`'; };
    return word.size() > kLongestReasonWord || std::ranges::any_of(core, base::isDigit) ||
           word.find_first_of("/\\@") != std::string_view::npos || core.find('.') != std::string_view::npos ||
           std::ranges::count_if(word, isQuote) >= 2;
}

/// In a policy, the attributes and operators are the cause.
bool looksLikeLiteral(std::string_view word) {
    const std::string_view core = withoutPunctuation(word);
    return word.size() > kLongestReasonWord || (!core.empty() && base::isDigit(core.front())) || word.starts_with('"');
}

bool isAmongNames(std::string_view word, const std::vector<std::string>& names) {
    word = withoutPunctuation(word);
    for (const std::string_view possessive : {"'s", "\u2019s"}) {
        if (word.ends_with(possessive)) word.remove_suffix(possessive.size());
    }
    return std::ranges::find(names, word) != names.end();
}

/// Whether HTCondor puts the name of a user or a machine after the words `before`.
bool isPlaceOfName(std::string_view before, std::string_view word) {
    return before.ends_with("by user ") || (before == "Error from " && word.ends_with(':')) ||
           (before.starts_with("Transfer ") && before.ends_with(" point "));
}

std::string regexOfWord(std::string_view word) {
    std::string regex;
    for (const char c : word) {
        if (c < ' ' || c > '~' || std::string_view("\\\"'^]!").find(c) != std::string_view::npos) {
            regex += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
        } else if (std::string_view(".$|?*+()[{}").find(c) != std::string_view::npos) {
            regex += {'[', c, ']'};
        } else {
            regex += c;
        }
    }
    return regex;
}

std::string regexOfChoice(const std::set<std::string>& words, std::string_view end) {
    std::string regex;
    for (const std::string& word : words) regex.append(regexOfWord(word)).append(end) += '|';
    regex.pop_back();
    return regex;
}

}  // namespace

ReasonPattern::ReasonPattern(std::string_view reason, const std::vector<std::string>& names) {
    const bool quotesPolicy = reason.find(" expression '") != std::string_view::npos;
    for (std::size_t at = 0; at <= reason.size() && !goesOn_;) {
        const std::string_view word = reason.substr(at, reason.find(' ', at) - at);
        Word& added = words_.emplace_back();
        if (word.size() <= kLongestReasonWord) added.text = word;
        added.anyName = !quotesPolicy && looksLikeName(word);
        added.anyLiteral = quotesPolicy && looksLikeLiteral(word);
        added.isName =
            added.anyName || added.anyLiteral || isPlaceOfName(reason.substr(0, at), word) || isAmongNames(word, names);
        at += word.size() + 1;
        goesOn_ = words_.size() == kMostReasonWords && at <= reason.size();
    }
}

std::string ReasonPattern::shape() const {
    std::string shape(1, goesOn_ ? '+' : '.');
    for (const Word& word : words_) (word.isName ? shape.append("*") : shape.append("=").append(*word.text)) += ' ';
    return shape;
}

bool ReasonPattern::Word::mayBe(const std::string& word) const {
    if (text) return *text == word;
    return listed.contains(word) || (anyName && looksLikeName(word)) || (anyLiteral && looksLikeLiteral(word));
}

bool ReasonPattern::Word::meets(const Word& other) const {
    if (text) return other.mayBe(*text);
    if (other.text) return mayBe(*other.text);
    return (isOpen() && other.isOpen()) ||
           std::ranges::any_of(listed, [&](const std::string& word) { return other.mayBe(word); }) ||
           std::ranges::any_of(other.listed, [&](const std::string& word) { return mayBe(word); });
}

bool ReasonPattern::overlaps(const ReasonPattern& other) const {
    return hasLengthOf(other) && std::ranges::equal(words_, other.words_, [](const Word& own, const Word& theirs) {
               return own.meets(theirs);
           });
}

void ReasonPattern::widen(const ReasonPattern& other) {
    for (std::size_t at = 0; at < words_.size(); ++at) {
        Word& own = words_[at];
        const Word& theirs = other.words_[at];
        if (own.text && own.text == theirs.text) continue;
        for (const Word* word : std::array<const Word*, 2>{&own, &theirs}) {
            if (word->text && !word->anyName && !word->anyLiteral) own.listed.insert(*word->text);
        }
        own.listed.insert(theirs.listed.begin(), theirs.listed.end());
        own.text.reset();
        own.isName = true;
        own.anyName |= theirs.anyName;
        own.anyLiteral |= theirs.anyLiteral;
    }
}

std::string ReasonPattern::text() const {
    std::string text;
    for (const Word& word : words_) text.append(&word == words_.data() ? "" : " ").append(word.text.value_or("*"));
    return goesOn_ ? text + " ..." : text;
}

std::string ReasonPattern::regexApartFrom(const std::vector<const ReasonPattern*>& others) const {
    constexpr std::size_t kWordsToRecognise = 4;
    std::size_t words = kWordsToRecognise;
    std::vector<std::set<std::string>> excluded(words_.size());
    std::vector<bool> isSpeltOut(words_.size());
    for (const ReasonPattern* other : others) {
        const std::size_t shared = std::min(words_.size(), other->words_.size());
        const auto firstToDiffer = [&](bool mustBeFixed) {
            std::size_t at = 0;
            while (at < shared && ((mustBeFixed && !words_[at].text) || words_[at].meets(other->words_[at]))) ++at;
            return at;
        };
        // A word that never varies, or the length, tells them apart most briefly.
        std::size_t at = firstToDiffer(true);
        if (at == shared && hasLengthOf(*other)) {
            at = firstToDiffer(false);
            const Word& theirs = other->words_.at(at);
            if (theirs.text) excluded[at].insert(*theirs.text);
            if (!theirs.text && !words_[at].isOpen()) isSpeltOut[at] = true;
            if (words_[at].isOpen()) excluded[at].insert(theirs.listed.begin(), theirs.listed.end());
        }
        words = std::max(words, at + 1);
    }
    std::string regex = "^";
    for (std::size_t at = 0; at < std::min(words, words_.size()); ++at) {
        const Word& word = words_[at];
        const std::string_view end = at + 1 < words_.size() || goesOn_ ? " " : "$";
        if (word.text) {
            regex += regexOfWord(*word.text);
        } else if (isSpeltOut[at]) {
            regex += fmt::format("({})", regexOfChoice(word.listed, ""));
        } else {
            regex += excluded[at].empty() ? "[^ ]*" : fmt::format("(?!{})[^ ]*", regexOfChoice(excluded[at], end));
        }
        regex += end;
    }
    return regex;
}

}  // namespace holdcheck::explainer
