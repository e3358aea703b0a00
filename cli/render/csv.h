#pragma once

#include <string>
#include <string_view>

namespace holdcheck::cli {

/// Any text as one cell, on one line, that no spreadsheet runs as a formula.
std::string csvCell(std::string_view text);

}  // namespace holdcheck::cli
