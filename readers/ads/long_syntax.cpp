#include <algorithm>
#include <bit>
#include <cstring>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/text.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

/// Every line of a history goes through this, so it takes sixteen bytes at a time where the processor can.
[[gnu::always_inline]] inline std::size_t lengthOfName(std::string_view line) {
    std::size_t at = 0;
#ifdef __SSE2__
    // NOLINTBEGIN(portability-simd-intrinsics)
    const auto within = [](__m128i bytes, char low, char high) {
        return _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(static_cast<char>(low - 1))),
                             _mm_cmplt_epi8(bytes, _mm_set1_epi8(static_cast<char>(high + 1))));
    };
    for (__m128i bytes; at + sizeof bytes <= line.size(); at += sizeof bytes) {
        std::memcpy(&bytes, line.data() + at, sizeof bytes);
        const __m128i inside = _mm_or_si128(
            _mm_or_si128(within(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z'), within(bytes, '0', '9')),
            _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')));
        const auto length = static_cast<std::size_t>(std::countr_one(static_cast<unsigned>(_mm_movemask_epi8(inside))));
        if (length < sizeof bytes) return at + length;
    }
    // NOLINTEND(portability-simd-intrinsics)
#endif
    while (at < line.size() && base::isNameCharacter(line[at])) ++at;
    return at;
}

/// Takes a line, with its line break, from the front of `text`.
std::string_view takeLongLine(std::string_view& text) {
    const std::string_view line(text.data(), std::min(text.find('\n'), text.size()));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

bool endsLongAd(std::string_view line) { return isBannerLine(line) || trimPasted(line).empty(); }

std::size_t endOfWholeLongAds(std::string_view text) {
    for (std::size_t end = text.rfind('\n'); end != std::string_view::npos && end > 0;) {
        const std::size_t before = text.rfind('\n', end - 1);
        if (endsLongAd(text.substr(before + 1, end - before - 1))) return end + 1;
        end = before;
    }
    return 0;
}

/// A comment, the heading of `condor_q`, or the command itself, pasted with its output.
bool isRemarkLine(std::string_view line) {
    line = trimPasted(line);
    return line.starts_with('#') || line.starts_with("--") || line.starts_with("$ ");
}

/// Takes the lines that are as HTCondor itself writes them, which need no closer look until their value is wanted.
/// Gives the end of the last; null if there is none.
const char* takePlainLines(std::string_view& text, std::vector<AdField>& fields) {
    const char* const end = text.data() + text.size();
    const char* lineEnd = nullptr;
    const char* at = text.data();
    while (at != end) {
        // Sought from the line's start, so that the processor need not wait for the name.
        const void* const lineBreak = std::memchr(at, '\n', static_cast<std::size_t>(end - at));
        const std::size_t name = lengthOfName({at, end});
        if (name == 0 || !std::string_view(at + name, end).starts_with(" = ")) break;
        const char* const value = at + name + 3;
        lineEnd = lineBreak != nullptr ? static_cast<const char*>(lineBreak) : end;
        // Filling the field in place is several times faster than copying one in.
        AdField& field = fields.emplace_back();
        field.name = {at, name};
        field.text = {value, lineEnd};
        at = lineBreak != nullptr ? lineEnd + 1 : end;
    }
    text = {at, end};
    return lineEnd;
}

bool takeLongAd(std::string_view& text, const AdFile&, RawAd& ad) {
    const char* begin = nullptr;
    while (!text.empty()) {
        const char* const first = text.data();
        if (const char* const last = takePlainLines(text, ad.fields)) {
            if (begin == nullptr) begin = first;
            ad.text = {begin, last};
            continue;
        }
        const std::string_view line = takeLongLine(text);
        if (endsLongAd(line)) {
            if (begin == nullptr) continue;
            if (isBannerLine(line)) ad.banner = base::trim(line);
            break;
        }
        if (isRemarkLine(line)) continue;
        if (begin == nullptr) begin = line.data();
        ad.text = {begin, line.data() + line.size()};
        if (const std::optional<AdField> field = splitAssignment(line)) {
            ad.fields.push_back(*field);
        } else {
            ad.markDamaged("this line is not `Name = value`", static_cast<std::size_t>(line.data() - begin));
        }
    }
    return begin != nullptr;
}

}  // namespace

std::optional<AdField> splitAssignment(std::string_view line) {
    line = trimPasted(line);
    const std::string_view name = line.substr(0, lengthOfName(line));
    const std::string_view rest = trimPasted(line.substr(name.size()));
    if (name.empty() || !rest.starts_with('=')) return std::nullopt;
    return AdField{name, trimPasted(rest.substr(1))};
}

const AdSyntax kLongAdSyntax{endOfWholeLongAds, takeLongAd};

}  // namespace holdcheck::readers
