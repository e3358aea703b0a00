#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/mapped_text.h"

namespace holdcheck::readers {

// A hole is a value that the file alone does not decide. Tolerant reading writes an attribute name in its place, so
// that the expression around it still parses.

/// The name that stands for `what`, such as a macro's name or a template's placeholder.
std::string holeFor(std::string_view what);
/// Whether a name, a string or any other text holds a hole.
bool hasHole(std::string_view text);

/// Whether the text is a word for a script to replace, such as `MORE_SETTINGS`, `$extra` or `<extra>`.
bool isPlaceholder(std::string_view text);

/// A tag of a Jinja, ERB or Terraform template, or a field such as `{name}`, `%(name)s` or `@NAME@`.
struct TemplateTag {
    base::Span span;
    bool isValue = false;  ///< Otherwise it is control flow or a comment, and writes nothing.
};

std::optional<TemplateTag> findTemplateTag(std::string_view text, std::size_t from);

}  // namespace holdcheck::readers
