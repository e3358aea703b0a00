#pragma once

#include <algorithm>
#include <bitset>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace holdcheck::readers {

/// Looks for several words at once, in any case. It reads only every fourth place of the text, which is what lets a
/// search pass over a large checkout quickly.
class WordFinder {
public:
    /// Each word has at least six characters, and starts with a small letter.
    WordFinder(std::initializer_list<std::string_view> words) : words_(words) {
        for (const std::string_view word : words) {
            for (std::size_t at = 0; at < kStride; ++at) triples_.set(tripleAt(word, at));
        }
    }

    /// Whether `accepts(word, rest of the text)` for any place where a word stands.
    template <class Test>
    bool findsIn(std::string_view text, const Test& accepts) const {
        for (std::size_t at = 0; at + 3 <= text.size(); at += kStride) {
            if (!triples_[tripleAt(text, at)]) continue;
            for (std::size_t begin = at - std::min(at, kStride - 1); begin <= at; ++begin) {
                for (const std::string_view word : words_) {
                    if ((text[begin] | ' ') == word.front() && base::startsWithName(text.substr(begin), word) &&
                        accepts(word, text.substr(begin + word.size())))
                        return true;
                }
            }
        }
        return false;
    }

private:
    static constexpr std::size_t kStride = 4;

    /// The low five bits of a letter are the same in both cases.
    static std::size_t tripleAt(std::string_view text, std::size_t at) {
        const auto bits = [&](std::size_t offset) { return static_cast<std::size_t>(text[at + offset] & 31); };
        return bits(0) << 10 | bits(1) << 5 | bits(2);
    }

    std::vector<std::string_view> words_;
    std::bitset<std::size_t{1} << 15> triples_;
};

}  // namespace holdcheck::readers
