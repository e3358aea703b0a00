#include "readers/streams/cells.h"

#include <algorithm>

#include "base/text.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

/// Moves what stands before the closing quote to `cell`. False if there is none.
bool takeQuotedCell(std::string_view& line, std::string& cell) {
    for (std::size_t quote = line.find('"'); quote != std::string_view::npos; quote = line.find('"')) {
        cell += line.substr(0, quote);
        line.remove_prefix(quote + 1);
        if (!line.starts_with('"')) return true;
        cell += '"';
        line.remove_prefix(1);
    }
    cell += line;
    return false;
}

bool isAllDigits(std::string_view text) { return std::ranges::all_of(text, base::isDigit); }

/// The digits of `1,234,567` or `1 234`.
std::optional<std::string> withoutGrouping(std::string_view whole) {
    if (isAllDigits(whole)) return std::string(whole);
    for (const std::string_view mark : {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x99"}) {
        const std::size_t first = whole.find(mark);
        if (first == 0 || first > 3) continue;
        std::string digits(whole.substr(0, first));
        std::string_view rest = whole.substr(first);
        for (; rest.starts_with(mark) && rest.size() >= mark.size() + 3; rest.remove_prefix(mark.size() + 3))
            digits += rest.substr(mark.size(), 3);
        if (rest.empty() && isAllDigits(digits) && digits.front() != '0') return digits;
    }
    return std::nullopt;
}

}  // namespace

bool splitCells(std::string_view line, char delimiter, std::vector<std::string>& cells, bool continued) {
    if (delimiter == ' ' && !continued) line = trimPasted(line);
    for (;; continued = false) {
        if (continued) {
            cells.back() += '\n';
        } else {
            cells.emplace_back();
            while (line.starts_with(' ') || (delimiter == ' ' && line.starts_with('\t'))) line.remove_prefix(1);
        }
        const bool opensQuote = !continued && line.starts_with('"');
        if (opensQuote) line.remove_prefix(1);
        if ((opensQuote || continued) && !takeQuotedCell(line, cells.back())) return false;
        const std::size_t end = delimiter == ' ' ? line.find_first_of(" \t") : line.find(delimiter);
        cells.back() += trimPasted(line.substr(0, end));
        if (end == std::string_view::npos) return true;
        line.remove_prefix(end + 1);
    }
}

std::string quoteCell(std::string_view text) {
    // Spreadsheets in many countries split at semicolons too.
    if (text.find_first_of(",;\t\"\r\n") == std::string_view::npos && trimPasted(text) == text)
        return std::string(text);
    std::string cell = "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

bool looksLikeFormula(std::string_view text) {
    text = trimPasted(text);
    return !text.empty() && std::string_view("=+-@").find(text.front()) != std::string_view::npos;
}

std::optional<CellNumber> readCellNumber(std::string_view cell) {
    CellNumber number;
    if (!cell.empty() && isAllDigits(cell)) return CellNumber{std::string(cell)};
    for (const std::string_view sign : {"-", "\xe2\x88\x92", "+"}) {
        if (!cell.starts_with(sign)) continue;
        if (sign != "+") number.plain = "-";
        cell.remove_prefix(sign.size());
        break;
    }
    const std::string_view exponent = cell.substr(std::min(cell.find_first_of("eE"), cell.size()));
    cell.remove_suffix(exponent.size());
    std::size_t point = cell.find_last_of(".,");
    if (point == std::string_view::npos || cell.find(cell[point]) != point) point = cell.size();
    const std::optional<std::string> whole = withoutGrouping(cell.substr(0, point));
    if (!whole) return std::nullopt;
    number.plain += *whole;
    if (point < cell.size()) {
        number.plain.append(".").append(cell.substr(point + 1));
        if (exponent.empty() && withoutGrouping(cell)) number.doubtfulMark = cell[point];
    }
    number.plain += exponent;
    return base::toReal(number.plain) ? std::optional(number) : std::nullopt;
}

}  // namespace holdcheck::readers
