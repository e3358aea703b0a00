#include <algorithm>
#include <bit>
#include <cstring>

#include "base/text.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

/// The top bit of each byte that isNameCharacter() refuses.
std::uint64_t bytesOutsideName(std::uint64_t bytes) {
    constexpr std::uint64_t kEach = 0x0101010101010101;
    const auto within = [](std::uint64_t ascii, std::uint64_t low, std::uint64_t high) {
        return (ascii + (0x80 - low) * kEach) & ~(ascii + (0x7F - high) * kEach);
    };
    const std::uint64_t ascii = bytes & 0x7F * kEach;
    const std::uint64_t inside =
        within(ascii | 0x20 * kEach, 'a', 'z') | within(ascii, '0', '9') | within(ascii, '_', '_');
    return (bytes | ~inside) & 0x80 * kEach;
}

/// Every line of a history goes through this, so it takes eight bytes at a time.
std::size_t lengthOfName(std::string_view line) {
    std::size_t at = 0;
    for (std::uint64_t bytes = 0; std::endian::native == std::endian::little && at + sizeof bytes <= line.size();
         at += sizeof bytes) {
        std::memcpy(&bytes, line.data() + at, sizeof bytes);
        if (const std::uint64_t outside = bytesOutsideName(bytes))
            return at + static_cast<std::size_t>(std::countr_zero(outside)) / 8;
    }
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

bool takeLongAd(std::string_view& text, const AdFile&, RawAd& ad) {
    const char* begin = nullptr;
    while (!text.empty()) {
        // What HTCondor itself writes needs no closer look until the value is wanted.
        const std::size_t name = lengthOfName(text);
        const std::string_view line = takeLongLine(text);
        const bool isPlain =
            name > 0 && line.size() >= name + 3 && line[name] == ' ' && line[name + 1] == '=' && line[name + 2] == ' ';
        if (!isPlain && endsLongAd(line)) {
            if (begin == nullptr) continue;
            if (isBannerLine(line)) ad.banner = base::trim(line);
            break;
        }
        if (!isPlain && isRemarkLine(line)) continue;
        if (begin == nullptr) begin = line.data();
        ad.text = {begin, line.data() + line.size()};
        if (isPlain) {
            // Filling the field in place is several times faster than copying one in.
            AdField& field = ad.fields.emplace_back();
            field.name = {line.data(), name};
            field.text = {line.data() + name + 3, line.size() - name - 3};
        } else if (const std::optional<AdField> field = splitAssignment(line)) {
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
