#include "server/protocol.h"

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/text.h"
#include "base/utf8.h"

namespace holdcheck::server {
namespace {

struct CharacterSize {
    std::uint32_t bytes = 1;
    std::uint32_t units = 1;
};

CharacterSize sizeOfCharacterAt(const base::Source& source, std::uint32_t offset, bool countsBytes) {
    const auto bytes = static_cast<std::uint32_t>(
        std::max<std::size_t>(base::firstCharacter(std::string_view(source.text()).substr(offset)).bytes, 1));
    if (countsBytes) return {bytes, bytes};
    return {bytes, bytes == 4 ? 2U : 1U};
}

}  // namespace

std::optional<std::string> pathOfUri(std::string_view uri) {
    std::optional<std::string> path;
    for (const std::string_view start : {"file:///", "file://localhost/"}) {
        if (!base::startsWithName(uri, start)) continue;
        path = "/";
        for (std::size_t i = start.size(); i < uri.size(); ++i) {
            unsigned char byte = 0;
            const bool isEscape = uri[i] == '%' && i + 2 < uri.size() &&
                                  std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ptr == &uri[i + 2] + 1;
            *path += isEscape ? static_cast<char>(byte) : uri[i];
            if (isEscape) i += 2;
        }
    }
    if (!path || path->find('\0') != std::string::npos) return std::nullopt;
    return base::normalPath(*path);
}

Message Positions::at(const base::Source& source, std::uint32_t offset) const {
    const std::size_t line = source.lineOf(offset);
    std::size_t character = 0;
    for (std::uint32_t next = source.lineSpan(line).begin;
         next < std::min<std::size_t>(offset, source.text().size());) {
        const CharacterSize size = sizeOfCharacterAt(source, next, countsBytes);
        next += size.bytes;
        character += size.units;
    }
    return {{"line", line - 1}, {"character", character}};
}

Message Positions::rangeOf(const base::Location& location) const {
    return {{"start", at(*location.source, location.span.begin)}, {"end", at(*location.source, location.span.end)}};
}

std::uint32_t Positions::offsetOf(const base::Source& source, const Message& position) const {
    // As reals, because no number is then too large to convert.
    const double line = std::max(position.at("line").get<double>(), 0.0) + 1;
    if (line > static_cast<double>(source.lastLine())) return static_cast<std::uint32_t>(source.text().size());
    const base::Span span = source.lineSpan(static_cast<std::size_t>(line));
    std::uint32_t offset = span.begin;
    double left = position.at("character").get<double>();
    while (left > 0 && offset < span.end) {
        const CharacterSize size = sizeOfCharacterAt(source, offset, countsBytes);
        offset += size.bytes;
        left -= size.units;
    }
    return offset;
}

base::Span Positions::spanOf(const base::Source& source, const Message& range) const {
    const std::uint32_t begin = offsetOf(source, range.at("start"));
    return {begin, std::max(begin, offsetOf(source, range.at("end")))};
}

}  // namespace holdcheck::server
