#include "cli/render/terminal.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace holdcheck::cli {
namespace {

using base::Character;
using base::firstCharacter;

/// Controls, zero-width and direction marks, line separators, and what XML forbids.
bool isInvisibleCharacter(char32_t c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x200B && c <= 0x200F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2060 && c <= 0x2069) || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF;
}

bool isWideCharacter(char32_t c) {
    return (c >= 0x1100 && c <= 0x115F) || (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFAFF) ||
           (c >= 0xFF00 && c <= 0xFF60) || (c >= 0x1F300 && c <= 0x1FAFF) || c >= 0x20000;
}

}  // namespace

std::string Style::operator()(Ink ink, std::string_view text) const {
    constexpr std::array<std::string_view, 7> kCodes{"", "1", "2", "1;31", "1;33", "1;32", "1;34"};
    if (!colour || ink == Ink::Plain || text.empty()) return printable(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", kCodes[static_cast<std::size_t>(ink)], printable(text));
}

std::string printable(std::string_view text) {
    std::string shown;
    shown.reserve(text.size());
    while (!text.empty()) {
        const Character character = firstCharacter(text);
        if (character.bytes > 0 && !isInvisibleCharacter(character.code)) {
            shown += text.substr(0, character.bytes);
        } else if (text.front() == '\n' || text.front() == '\t') {
            shown += text.front() == '\n' ? "\\n" : "\\t";
        } else if (character.bytes > 1) {
            shown += fmt::format("\\u{:04x}", static_cast<unsigned>(character.code));
        } else {
            shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        text.remove_prefix(std::max<std::size_t>(character.bytes, 1));
    }
    return shown;
}

std::size_t displayWidth(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const Character character = firstCharacter(text);
        const bool combining = character.code >= 0x300 && character.code <= 0x36F;
        width += combining ? 0 : isWideCharacter(character.code) ? 2 : 1;
        text.remove_prefix(std::max<std::size_t>(character.bytes, 1));
    }
    return width;
}

std::string wrapped(std::string_view text, std::size_t indent) {
    constexpr std::size_t kPageWidth = 100;
    std::string lines;
    std::size_t column = indent;
    while (!text.empty()) {
        // Code in backticks stays on one line, so that it can be copied.
        std::size_t end = text.find_first_not_of(' ');
        for (bool quoted = false; end < text.size() && (quoted || text[end] != ' '); ++end) quoted ^= text[end] == '`';
        std::string_view word = text.substr(0, end);
        text.remove_prefix(word.size());
        if (column > indent && column + displayWidth(word) > kPageWidth) {
            lines += "\n" + std::string(indent, ' ');
            column = indent;
            word.remove_prefix(std::min(word.find_first_not_of(' '), word.size()));
        }
        lines += word;
        column += displayWidth(word);
    }
    return lines;
}

std::string renderNotes(const std::vector<std::string>& notes, const Style& style) {
    const std::string_view label = "note: ";
    std::string text;
    for (const std::string& note : notes)
        text += style(Ink::Blue, label) + wrapped(printable(note), label.size()) + "\n";
    return text;
}

std::string renderTable(const std::vector<std::vector<Cell>>& rows, const Style& style, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const std::vector<Cell>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], displayWidth(printable(row[i].text)));
    }
    std::string table;
    for (const std::vector<Cell>& row : rows) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - displayWidth(printable(row[i].text)), ' ');
            const std::string text = style(row[i].ink, row[i].text);
            line += row[i].alignRight ? padding + text : text + padding;
            line += "  ";
        }
        table += line.erase(line.find_last_not_of(' ') + 1) + "\n";
    }
    return table;
}

}  // namespace holdcheck::cli
