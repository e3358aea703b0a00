#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::cli {

/// A diagnostic's advice, with each hint put as a flag to add.
std::vector<std::string> helpsOf(const base::Diagnostic& diagnostic);

}  // namespace holdcheck::cli
