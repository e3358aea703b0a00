#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace holdcheck::base {

struct Character {
    char32_t code = 0;
    std::size_t bytes = 0;  ///< 0 if the text does not start with valid UTF-8.
};

/// `text` must not be empty.
Character firstCharacter(std::string_view text);

/// At most `width` characters, ending in `...` if any were cut.
std::string shortened(std::string_view text, std::size_t width);

}  // namespace holdcheck::base
