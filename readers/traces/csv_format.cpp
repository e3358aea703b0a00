#include "readers/traces/csv_format.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "readers/ads/syntaxes.h"
#include "readers/streams/cells.h"
#include "readers/streams/lines.h"

namespace holdcheck::readers {
namespace {

using base::Diagnostic;
using base::InputError;
using base::sameName;

struct ColumnTitle {
    std::string name;
    std::string unit;
};

/// Reads `ResidentSetSize (KiB)`, `resident_set_size` and `+Site`.
ColumnTitle readColumnTitle(std::string_view cell) {
    ColumnTitle title;
    cell = trimPasted(cell);
    if (const std::size_t open = cell.find_first_of("([");
        open != std::string_view::npos && cell.find_first_of(")]") == cell.size() - 1) {
        title.unit = trimPasted(cell.substr(open + 1, cell.size() - open - 2));
        cell = trimPasted(cell.substr(0, open));
    }
    if (cell.starts_with('+')) cell.remove_prefix(1);
    if (base::startsWithName(cell, "MY.")) cell.remove_prefix(3);
    title.name = attributeTitled(cell);
    return title;
}

bool isCsvHeading(std::string_view line, char delimiter) {
    std::vector<std::string> cells;
    splitCells(line, delimiter, cells);
    const auto isTime = [](const std::string& cell) { return sameName(readColumnTitle(cell).name, "time"); };
    const auto isKnown = [](const std::string& cell) { return htcondor::findAttribute(cell) != nullptr; };
    if (std::ranges::none_of(cells, isTime)) return false;
    // A title or a hold reason may well hold the word.
    if (cells.size() == 1) return delimiter == ',';
    return delimiter != ' ' || std::ranges::any_of(cells, isKnown);
}

/// The unit that `unit` is another spelling of, as the catalogue writes it. HTCondor's "KB" and "MB" are binary.
std::string plainUnit(std::string_view unit) {
    std::string plain = base::lower(unit);
    if (plain == "sec" || plain == "secs" || plain == "seconds") return "s";
    if (plain == "kib" || plain == "mib") plain.erase(1, 1);
    return plain;
}

CsvColumn readCsvColumn(const std::string& cell, const base::Location& place) {
    const ColumnTitle title = readColumnTitle(cell);
    if (title.name.empty() || cell.starts_with("Unnamed: ")) return {};
    if (title.name.find('=') != std::string::npos) return {.name = title.name};  // A remark, such as `Note a=b`.
    if (!base::isName(title.name))
        throw InputError(Diagnostic(fmt::format("`{}` cannot be the name of a column", cell))
                             .label(place)
                             .help("name each column after a job attribute, such as `ResidentSetSize`"));
    CsvColumn column{CsvColumn::Role::Attribute, title.name, htcondor::findAttributeOrPattern(title.name)};
    for (std::size_t role = 0; role < kCsvRoleNames.size(); ++role)
        if (sameName(title.name, kCsvRoleNames[role])) column.role = static_cast<CsvColumn::Role>(role);
    const std::string_view unit = column.role == CsvColumn::Role::Time ? "s"
                                  : column.info != nullptr             ? nameOf(column.info->unit)
                                                                       : "";
    if (!title.unit.empty() && !unit.empty() && plainUnit(title.unit) != plainUnit(unit))
        throw InputError(fmt::format("`{}` must be in {}, not {}", title.name, unit, title.unit), place);
    return column;
}

std::optional<std::string> intendedColumn(const CsvColumn& column, const TraceOptions& options) {
    if (column.role != CsvColumn::Role::Attribute || column.info != nullptr) return std::nullopt;
    if (std::ranges::any_of(options.knownAttributes,
                            [&](const std::string& known) { return sameName(known, column.name); }))
        return std::nullopt;
    std::vector<std::string_view> candidates(kCsvRoleNames.begin(), kCsvRoleNames.end());
    candidates.insert(candidates.end(), options.knownAttributes.begin(), options.knownAttributes.end());
    candidates.insert(candidates.end(), htcondor::attributeNames().begin(), htcondor::attributeNames().end());
    return base::closestName(column.name, candidates);
}

}  // namespace

bool isCsvComment(std::string_view line) { return line.starts_with('#') || line.starts_with("```"); }

std::optional<CsvHeading> findCsvHeading(const std::vector<std::string_view>& lines) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
        // A line of an ad may list `time` in its value; a heading has `=` only in a quoted title.
        if (isCsvComment(lines[at]) || lines[at].find('=') < lines[at].find('"')) continue;
        for (const char delimiter : kCellDelimiters)
            if (isCsvHeading(lines[at], delimiter)) return CsvHeading{at + 1, delimiter};
    }
    return std::nullopt;
}

std::vector<CsvColumn> readCsvColumns(const std::vector<std::string>& cells, const base::Location& place,
                                      const TraceOptions& options, std::vector<Diagnostic>& warnings) {
    base::kTraceColumns.check(cells.size(), place);
    std::vector<CsvColumn> columns;
    for (const std::string& cell : cells) {
        CsvColumn column = readCsvColumn(cell, place);
        if (!column.name.empty() &&
            std::ranges::any_of(columns, [&](const CsvColumn& other) { return sameName(other.name, column.name); }))
            throw InputError(fmt::format("there are two columns named `{}`", column.name), place);
        if (const std::optional<std::string> intended = intendedColumn(column, options))
            warnings.push_back(Diagnostic(fmt::format("HTCondor has no attribute `{}`", column.name))
                                   .as(base::Severity::Warning, "misspelt-column")
                                   .label(place)
                                   .help(fmt::format("did you mean `{}`?", *intended)));
        columns.push_back(std::move(column));
    }
    return columns;
}

}  // namespace holdcheck::readers
