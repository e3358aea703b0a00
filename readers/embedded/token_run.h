#pragma once

#include <algorithm>
#include <vector>

#include "readers/embedded/host_tokens.h"

namespace holdcheck::readers {

/// Some tokens in a row, whose brackets are paired among themselves.
class TokenRun {
public:
    TokenRun(const std::vector<HostToken>& all, std::size_t begin, std::size_t end)
        : all_(&all), begin_(begin), end_(std::max(begin, end)) {}

    std::size_t size() const { return end_ - begin_; }
    bool empty() const { return size() == 0; }
    const HostToken& operator[](std::size_t at) const { return (*all_)[begin_ + at]; }
    bool is(std::size_t at, std::string_view word) const { return at < size() && (*this)[at].is(word); }
    bool is(std::size_t at, HostToken::Kind kind) const { return at < size() && (*this)[at].kind == kind; }
    /// Whether the token is one of the blank-separated `words`.
    bool isAny(std::size_t at, std::string_view words) const;
    /// The index after that token, and after all that it brackets.
    std::size_t after(std::size_t at) const { return std::min((*this)[at].partner - begin_ + 1, size()); }
    /// The first of `words` outside brackets; size() if there is none.
    std::size_t find(std::string_view words, std::size_t from = 0) const;
    std::vector<TokenRun> split(std::string_view words) const;

    TokenRun first(std::size_t count) const { return {*all_, begin_, begin_ + std::min(count, size())}; }
    TokenRun from(std::size_t at) const { return {*all_, begin_ + std::min(at, size()), end_}; }
    /// What the bracket at `at` holds.
    TokenRun inside(std::size_t at) const { return first(after(at) - 1).from(at + 1); }

private:
    const std::vector<HostToken>* all_;
    std::size_t begin_;
    std::size_t end_;
};

/// Whether `word` is one of the blank-separated `words`.
bool isAmongWords(std::string_view word, std::string_view words);

}  // namespace holdcheck::readers
