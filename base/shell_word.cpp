#include "base/shell_word.h"

#include <algorithm>

#include "base/text.h"

namespace holdcheck::base {

std::string shellWord(const std::string& word) {
    const auto isPlain = [](char c) {
        return isNameCharacter(c) || std::string_view("./-=+,:@%").find(c) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain)) return word;
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + '\'';
}

}  // namespace holdcheck::base
