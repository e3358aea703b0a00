#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/utf8.h"

namespace holdcheck::cli {

using base::shortened;

enum class Ink { Plain, Bold, Dim, Red, Yellow, Green, Blue };

struct Style {
    bool colour = false;

    /// `text` made printable, in that ink.
    std::string operator()(Ink ink, std::string_view text) const;
};

/// `text` on one line, as valid UTF-8 with nothing that a terminal would obey: the rest is written as `\x1b` or `\n`.
std::string printable(std::string_view text);

/// The columns that printable text takes.
std::size_t displayWidth(std::string_view text);

/// Printable text broken at spaces into lines of at most 100 columns. The first is taken to start at column `indent`,
/// and the others are indented to it.
std::string wrapped(std::string_view text, std::size_t indent);

/// A wrapped line for each, after `note: `.
std::string renderNotes(const std::vector<std::string>& notes, const Style& style);

struct Cell {
    std::string text;
    Ink ink = Ink::Plain;
    bool alignRight = false;
};

/// Rows in aligned columns, two spaces apart. Cells are made printable.
std::string renderTable(const std::vector<std::vector<Cell>>& rows, const Style& style, std::string_view indent = "");

}  // namespace holdcheck::cli
