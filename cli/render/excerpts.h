#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"

namespace holdcheck::cli {

/// A label's share of one line.
struct Underline {
    base::Span span;
    std::string_view text;
    bool primary = false;
};

/// The labelled lines of one file.
struct Excerpt {
    base::Location first;
    std::map<std::size_t, std::vector<Underline>> lines;
};

/// In the order of the labels, whose text they point into.
std::vector<Excerpt> excerptsOf(const base::Diagnostic& diagnostic);

bool isWholeFile(const base::Location& location);

}  // namespace holdcheck::cli
