#pragma once

#include <string_view>

#include "base/mapped_text.h"
#include "readers/macros/problems.h"

namespace holdcheck::readers {

/// A character that mail, web pages and word processors put in the place of a plain one.
struct OddCharacter {
    std::string_view bytes;
    std::string_view name;
    std::string_view meant;

    bool isBlank() const { return meant.empty() || meant == " "; }
};

/// The one that `text` starts with; null if none.
const OddCharacter* oddCharacterAt(std::string_view text);

/// `text` with its odd characters outside strings and comments replaced by what was meant. They are rejected as one
/// problem, with a fix for each.
base::MappedText mendCharacters(const base::MappedText& text, Problems& problems);

}  // namespace holdcheck::readers
