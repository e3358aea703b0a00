#include "readers/embedded/token_run.h"

namespace holdcheck::readers {

bool isAmongWords(std::string_view word, std::string_view words) {
    for (std::size_t at = 0; !word.empty() && (at = words.find(word, at)) != std::string_view::npos; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

bool TokenRun::isAny(std::size_t at, std::string_view words) const {
    return at < size() && (*this)[at].kind != HostToken::Kind::String && isAmongWords((*this)[at].text, words);
}

std::size_t TokenRun::find(std::string_view words, std::size_t from) const {
    while (from < size() && !isAny(from, words)) from = after(from);
    return std::min(from, size());
}

std::vector<TokenRun> TokenRun::split(std::string_view words) const {
    std::vector<TokenRun> parts;
    for (std::size_t begin = 0, end = 0; begin < size(); begin = end + 1) {
        end = find(words, begin);
        if (end > begin) parts.push_back(first(end).from(begin));
    }
    return parts;
}

}  // namespace holdcheck::readers
