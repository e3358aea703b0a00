#include "explainer/reason_pattern.h"

#include <fmt/core.h>

#include <algorithm>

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
    return std::ranges::any_of(core, base::isDigit) || word.find_first_of("/\\@") != std::string_view::npos ||
           core.find('.') != std::string_view::npos || std::ranges::count_if(word, isQuote) >= 2;
}

/// In a policy, the attributes and operators are the cause.
bool looksLikeLiteral(std::string_view word) {
    const std::string_view core = withoutPunctuation(word);
    return (!core.empty() && base::isDigit(core.front())) || word.starts_with('"');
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

}  // namespace

ReasonPattern::ReasonPattern(std::string_view reason, const std::vector<std::string>& names) {
    const bool quotesPolicy = reason.find(" expression '") != std::string_view::npos;
    std::string_view previous;
    for (std::size_t at = 0; at <= reason.size() && !goesOn_;) {
        const std::string_view word = reason.substr(at, reason.find(' ', at) - at);
        const bool isName = previous == "user" || std::ranges::count(names, withoutPunctuation(word)) > 0 ||
                            (quotesPolicy ? looksLikeLiteral(word) : looksLikeName(word));
        words_.push_back(word.size() > kLongestReasonWord ? Word{std::nullopt, true} : Word{std::string(word), isName});
        previous = word;
        at += word.size() + 1;
        goesOn_ = words_.size() == kMostReasonWords && at <= reason.size();
    }
}

std::string ReasonPattern::shape() const {
    std::string shape(1, goesOn_ ? '+' : '.');
    for (const Word& word : words_) (word.isName ? shape.append("*") : shape.append("=").append(*word.text)) += ' ';
    return shape;
}

bool ReasonPattern::overlaps(const ReasonPattern& other) const {
    return words_.size() == other.words_.size() && goesOn_ == other.goesOn_ && wordsToTellFrom(other) > words_.size();
}

void ReasonPattern::widen(const ReasonPattern& other) {
    for (std::size_t at = 0; at < words_.size(); ++at) {
        if (words_[at].text != other.words_[at].text) words_[at] = {std::nullopt, true};
    }
}

std::string ReasonPattern::text() const {
    std::string text;
    for (const Word& word : words_) text.append(&word == words_.data() ? "" : " ").append(word.text.value_or("*"));
    return goesOn_ ? text + " ..." : text;
}

std::size_t ReasonPattern::wordsToTellFrom(const ReasonPattern& other) const {
    const std::size_t shared = std::min(words_.size(), other.words_.size());
    for (std::size_t at = 0; at < shared; ++at) {
        if (words_[at].text && other.words_[at].text && words_[at].text != other.words_[at].text) return at + 1;
    }
    return shared + 1;
}

std::string ReasonPattern::regex(std::size_t words) const {
    std::string regex = "^";
    for (std::size_t at = 0; at < std::min(words, words_.size()); ++at)
        regex.append(at == 0 ? "" : " ").append(words_[at].text ? regexOfWord(*words_[at].text) : "[^ ]*");
    return regex + (words < words_.size() || goesOn_ ? " " : "$");
}

}  // namespace holdcheck::explainer
