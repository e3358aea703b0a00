#include "base/utf8.h"

#include <algorithm>
#include <array>

namespace holdcheck::base {

Character firstCharacter(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead, 1};
    const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) return {};
    char32_t code = lead & (0x7FU >> bytes);
    for (std::size_t i = 1; i < bytes; ++i) {
        if ((text[i] & 0xC0) != 0x80) return {};
        code = code << 6 | (text[i] & 0x3F);
    }
    constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
    if (code < kSmallest[bytes] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
    return {code, bytes};
}

std::string shortened(std::string_view text, std::size_t width) {
    std::size_t end = 0;
    std::size_t cut = 0;
    for (std::size_t count = 0; end < text.size() && count < width; ++count) {
        if (count + 3 == width) cut = end;
        end += std::max<std::size_t>(firstCharacter(text.substr(end)).bytes, 1);
    }
    return end == text.size() ? std::string(text) : std::string(text.substr(0, cut)) + "...";
}

}  // namespace holdcheck::base
