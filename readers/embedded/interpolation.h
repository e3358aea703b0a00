#pragma once

#include <functional>
#include <string_view>

#include "readers/embedded/passage.h"

namespace holdcheck::readers {

/// What is special in a string.
struct Quoting {
    enum class Escapes { None, Quotes, Shell, All };

    Escapes escapes = Escapes::None;
    bool dollars = false;   ///< `$name` and `${name}`.
    bool commands = false;  ///< `$(command)` and back-quotes.
    bool braces = false;    ///< `{name}`, `{0}` and `{}`; a doubled brace is a plain one.
    bool percents = false;  ///< `%(name)s` and `%s`.
};

/// What goes in a field, given its name or code, which is empty for "the next argument", and its place.
using FieldFiller = std::function<Passage(std::string_view, const base::Location&)>;

/// The text with its escapes undone and its fields filled.
Passage interpolate(const base::MappedText& text, const Quoting& quoting, const FieldFiller& fill);
Passage interpolate(const Passage& passage, const Quoting& quoting, const FieldFiller& fill);

}  // namespace holdcheck::readers
