#pragma once

#include <string>
#include <vector>

namespace holdcheck::prover {

/// Up to `most` strings that are likely to tell uses of `literals` apart: what each matches as a regular expression,
/// its items as a list, and near misses of those. The plainest come first.
std::vector<std::string> sampleStrings(const std::vector<std::string>& literals, std::size_t most);

}  // namespace holdcheck::prover
