#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/source.h"

// Changes to the text of a YAML file that leave its layout and its comments alone.
namespace holdcheck::tester::yaml {

struct TextEdit {
    base::Span span;
    std::string replacement;
};

/// Gives the key at `key` another value, whatever form the old one has. Comments inside the old value move after the
/// new one. Nothing if its extent cannot be told, as for an alias.
std::optional<TextEdit> replaceValue(const base::Location& key, const std::string& value);

/// Of edits that overlap, the one that starts first counts.
std::string withEdits(const std::string& text, std::vector<TextEdit> edits);

/// Text that YAML reads back as it is, and as a string.
std::string quoted(std::string_view text);

}  // namespace holdcheck::tester::yaml
