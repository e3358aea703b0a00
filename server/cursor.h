#pragma once

#include <optional>
#include <string_view>

#include "base/source.h"

namespace holdcheck::server {

/// What stands at one place of a text. It is found from the line alone, since the rest may be half typed.
struct Cursor {
    enum class Place {
        Comment,
        Setting,    ///< The name before the `=`.
        Attribute,  ///< The same, after `+` or `MY.`.
        MacroName,  ///< Inside `$(` or `$INT(`.
        Value,
    };

    Place place = Place::Value;
    base::Location word;        ///< The name or number there; it may be empty.
    bool isCall = false;        ///< A bracket follows the word.
    bool isReasonCode = false;  ///< The word is compared with `HoldReasonCode` or one of its kin.
};

/// With `isHostFile`, policies are strings in another language, so lines have no form to go by.
Cursor cursorAt(const base::SourcePtr& source, std::uint32_t offset, bool isHostFile);

}  // namespace holdcheck::server
