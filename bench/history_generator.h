#pragma once

#include <cstddef>
#include <string>

namespace holdcheck::bench {

/// Writes a history file of varied jobs that run for four hours on average. The same count gives the same file.
void writeHistory(const std::string& path, std::size_t jobs, bool hasOwnPolicyTexts = false);

}  // namespace holdcheck::bench
