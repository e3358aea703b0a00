#pragma once

#include <string>

namespace holdcheck::base {

/// `word` as one argument of a command that users can paste, quoted if it needs to be.
std::string shellWord(const std::string& word);

}  // namespace holdcheck::base
